import { globSync, readFileSync, rmSync } from "node:fs";
import { join } from "node:path";
import { DatabaseSync } from "node:sqlite";
import { expect, test } from "vitest";
import { startGitServer } from "./fixtures/git-server.ts";
import { addMember, addOrganization, apiWithCookie, ownerOf } from "./support/members.ts";
import { forThisFile, forThisTest, patchbayForThisFile } from "./support/setup.ts";
import { gitRepository, registerRepository, temporaryFolder, wipeRunner } from "./support/stdio.ts";
import { rowsNaming, storedText } from "./support/stored.ts";
import { addWorkspace, type Call, systemAgent, type toolsIn, workspaceOf } from "./support/workspaces.ts";

const patchbay = await patchbayForThisFile({ ALLOW_PRIVATE_URLS: "127.0.0.1", SIGNUP: "open" });
const { api } = patchbay;
const { model } = await forThisFile(systemAgent(patchbay));
const browser = apiWithCookie(patchbay, (await ownerOf(patchbay)).cookie);

const TOKEN = "the-git-token-of-this-test";
type Tools = ReturnType<typeof toolsIn>;

const decide = (id: string, how: string, body = {}) => browser("POST", `/api/approvals/${id}/${how}`, body);

async function confirmed({ ask }: Tools, ...call: Call) {
  const { approvalId, result } = await ask(...call);
  await decide(approvalId, "approve");
  return result();
}

async function commitFile(tools: Tools, path: string, content: string): Promise<string> {
  const [, { snapshot }] = await tools.calls(["write_file", { path, content }], ["git_status"]);
  return (await confirmed(tools, "git_commit", { message: `Write ${path}`, snapshot })).commit;
}

/** The keys in R2 that hold a workspace's id. */
function packsOf(id: string): unknown[] {
  return globSync(join(patchbay.dataDir, "v3/r2/*/*.sqlite")).flatMap((file) => {
    using database = new DatabaseSync(file, { readOnly: true, timeout: 5000 });
    const hasTable = database.prepare("select 1 from sqlite_master where name = '_mf_objects'").get();
    return hasTable ? database.prepare("select key from _mf_objects where instr(key, ?)").all(id) : [];
  });
}

test("a commit and a push each wait for a person, and reach only the workspace's branch", async () => {
  const origin = gitRepository({ "a.txt": "a\n" });
  origin.git("config", "http.receivepack", "true");
  const host = await forThisTest(startGitServer(origin.folder, TOKEN));
  const workspace = await workspaceOf(patchbay, { url: host.url, token: TOKEN });
  const { branch } = workspace.record;
  expect(branch).toMatch(/^patchbay\/work-\w{8}$/);

  const commit = await commitFile(workspace, "b.txt", "b\n");
  const denied = await workspace.ask("git_push", { commit });
  expect((await decide(denied.approvalId, "approve", { always: true })).status).toBe(403);
  await decide(denied.approvalId, "deny");
  expect(await denied.result()).toContain("denied");
  expect(origin.git("branch", "--format=%(refname:short)")).toBe("main");

  await workspace.call("write_file", { path: "uncommitted.txt", content: "" });
  expect(await confirmed(workspace, "git_push", { commit })).toEqual({ commit, branch });
  expect(origin.git("log", "-1", "--format=%H %an %ae %s", branch)).toBe(
    `${commit} Olive Owner owner@example.com Write b.txt`,
  );
  expect(origin.git("ls-tree", "--name-only", branch)).toBe("a.txt\nb.txt");
  expect(origin.git("rev-parse", "main")).toBe(origin.first);
  expect((await api("GET", workspace.path)).body.pushedCommit).toBe(commit);

  const theirs = origin.git("commit-tree", "-m", "Theirs", "-p", commit, `${commit}^{tree}`);
  origin.git("update-ref", `refs/heads/${branch}`, theirs);
  expect(await confirmed(workspace, "git_push", { commit: await commitFile(workspace, "c.txt", "") })).toContain(
    "never forces",
  );
  expect(origin.git("rev-parse", branch)).toBe(theirs);
  expect(storedText(patchbay) + JSON.stringify(model.requests)).not.toContain(TOKEN);
});

test("an approval covers nothing that was written or committed after it was asked for", async () => {
  const workspace = await addWorkspace(patchbay, {});
  const first = await commitFile(workspace, "a", "1");
  const push = await workspace.ask("git_push", { commit: first });
  const [, { snapshot }] = await workspace.calls(["write_file", { path: "a", content: "2" }], ["git_status"]);
  const commit = await workspace.ask("git_commit", { message: "Two", snapshot });
  const third = await commitFile(workspace, "a", "3");

  for (const { approvalId, result } of [commit, push]) {
    await decide(approvalId, "approve");
    expect(await result()).toContain("nothing was done");
  }
  expect((await api("GET", `${workspace.path}/commits`)).body).toMatchObject([{ id: third }, { id: first }]);
  expect(workspace.origin.git("branch", "--format=%(refname:short)")).toBe("main");
});

test("commits and uncommitted changes outlive the runner's disk, with a long history, and without the repository", async () => {
  const origin = gitRepository({ ".gitignore": "*.log\n", gone: "gone\n" });
  for (let commits = 0; commits < 52; commits++) origin.git("commit", "--quiet", "--allow-empty", "-m", "Earlier");
  const workspace = await workspaceOf(patchbay, { url: origin.folder });
  const commit = await commitFile(workspace, "a.txt", "a\n");
  await workspace.call("run_command", {
    command: "rm gone; printf '\\0\\377' > bin; chmod +x bin; ln -s a.txt link; touch x.log",
  });
  const before = await workspace.diff();
  expect(before).toMatchObject({ head: commit, totalFiles: 4 });
  expect(packsOf(workspace.record.id)).toHaveLength(2);

  await wipeRunner(patchbay);
  expect(await confirmed(workspace, "git_push", { commit })).toMatchObject({ commit });
  expect(origin.git("show", `${workspace.record.branch}:a.txt`)).toBe("a");

  rmSync(origin.folder, { recursive: true });
  await wipeRunner(patchbay);
  const [listing, log] = await workspace.calls(["run_command", { command: "ls -F" }], ["git_log", { count: 100 }]);
  expect(listing.output).toBe("a.txt\nbin*\nlink@\n");
  expect(log.commits).toHaveLength(51);
  expect([...readFileSync(join(workspace.files, "bin"))]).toEqual([0, 255]);
  expect(await workspace.diff()).toEqual(before);
  expect((await workspace.diff("of=committed")).files).toMatchObject([{ path: "a.txt" }]);
  expect((await workspace.diff("of=uncommitted&path=bin")).files).toEqual([
    { path: "bin", change: "added", added: null, removed: null },
  ]);
});

test("a folder without git can be worked in, and takes no push", async () => {
  const workspace = await workspaceOf(patchbay, { url: temporaryFolder({ a: "1" }) });
  expect(await confirmed(workspace, "git_push", { commit: await commitFile(workspace, "a", "2") })).toContain(
    "takes no push",
  );
});

test("a workspace that cannot be made leaves nothing behind", async () => {
  const repositoryId = await registerRepository(patchbay, gitRepository({}).folder, { branch: "absent" });
  const create = async (name: string) => (await api("POST", "/api/workspaces", { repositoryId, name })).body;
  expect(await create("../main")).toMatchObject({ field: "name" });
  expect(await create("work")).toMatchObject({
    code: "git_failed",
    error: expect.stringContaining("Check the branch"),
  });
  expect(rowsNaming(patchbay, repositoryId).workspaces).toBeUndefined();
});

test("only its owner uses a workspace or its repository, and an admin may see that it exists, and delete it", async () => {
  const { record, path } = await addWorkspace(patchbay, {});
  const [member, admin] = [await addMember(patchbay), await addMember(patchbay, { role: "admin" })];
  const attempts: [string, string, object?][] = [
    ["GET", `${path}/diff`],
    ["GET", `${path}/commits`],
    ["POST", "/api/workspaces", { repositoryId: record.repositoryId, name: "mine" }],
    ["POST", "/api/agents/coder/run", { prompt: "[]", workspace_id: record.id }],
    ["POST", "/api/agents/coder/run", { prompt: "[]", repo_path: record.repositoryId }],
    ["GET", path],
    ["DELETE", path],
  ];
  async function statusesOf(caller: typeof member): Promise<number[]> {
    const statuses = [];
    for (const attempt of attempts) statuses.push((await caller.api(...attempt)).status);
    return statuses;
  }
  expect((await member.api("GET", "/api/workspaces")).body).toEqual([]);
  expect(await statusesOf(member)).toEqual([404, 404, 403, 400, 400, 404, 404]);
  expect(await statusesOf(admin)).toEqual([403, 403, 403, 400, 400, 200, 204]);
});

test.each(["workspace", "repository", "member"])("deleting its %s clears the runner and R2", async (what) => {
  const owner = await addMember(patchbay, { role: "admin" });
  const { record, path, call, isOnRunner } = await addWorkspace(patchbay, {}, owner);
  await call("write_file", { path: "a", content: "a" });
  const traces = () => [
    isOnRunner(),
    packsOf(record.id).length,
    rowsNaming(patchbay, record.id).workspaces?.length ?? 0,
  ];
  expect(traces()).toEqual([true, 2, 1]);
  const paths: Record<string, string> = {
    repository: `/api/repos/${record.repositoryId}`,
    member: `/api/members/${owner.id}`,
  };
  expect((await browser("DELETE", paths[what] ?? path)).status).toBe(204);
  await expect.poll(traces).toEqual([false, 0, 0]);
});

test("an organization without a runner is told what it needs", async () => {
  const { api } = await addOrganization(patchbay);
  const { body } = await api("POST", "/api/agents/researcher/run", { prompt: "Go.", repo_path: "any" });
  expect(body).toMatchObject({ code: "no_runner", error: expect.stringContaining("System Tools need a runner") });
});
