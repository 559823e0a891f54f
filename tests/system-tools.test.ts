import { chmodSync, readFileSync, symlinkSync } from "node:fs";
import { join } from "node:path";
import { expect, test } from "vitest";
import { listenAndRecord } from "./fixtures/http.ts";
import { addAgent } from "./support/agents.ts";
import { until } from "./support/executions.ts";
import { bareClient, endpoint } from "./support/rpc.ts";
import { forThisFile, forThisTest, patchbayForThisFile } from "./support/setup.ts";
import { gitRepository, registerRepository, temporaryFolder } from "./support/stdio.ts";
import { addWorkspace, systemAgent, toolsIn, workspaceOf } from "./support/workspaces.ts";

const patchbay = await patchbayForThisFile({ ALLOW_PRIVATE_URLS: "127.0.0.1" });
const { api } = patchbay;
const { model } = await forThisFile(systemAgent(patchbay));

const FILES = { "README.md": "# Shop\n", "src/cart.ts": "one\ntwo\nTwo\n", "src/deep/tax.ts": "rate\n" };
const SYSTEM_TOOL = /^patchbay__(\w+_files?|run_command|git_\w+|fetch_page)$/;
const offered = () =>
  model.requests
    .at(-1)
    ?.tools.flatMap(({ name }) => SYSTEM_TOOL.exec(name)?.[1] ?? [])
    .sort()
    .join(" ");
const saying = (text: string) => expect.stringContaining(text);

test("an agent has the tools that its list and its place allow, and no client has any", async () => {
  const { record, calls } = await addWorkspace(patchbay, FILES);
  const inWorkspace = { workspace_id: record.id };
  await calls();
  expect(offered()?.split(" ")).toHaveLength(12);
  expect(model.requests.at(-1)?.system).toContain(record.branch);

  const [refused] = await toolsIn(patchbay, { repo_path: record.repositoryName }).calls([
    "write_file",
    { path: "a", content: "" },
  ]);
  expect(offered()).toBe("fetch_page git_diff git_log list_files read_file search_files");
  expect(refused).toEqual(expect.any(String));
  await toolsIn(patchbay, {}).calls();
  expect(offered()).toBe("fetch_page");

  const narrow = await addAgent(patchbay, {
    tools: ["Grep", "git", "Bash(git status:*)", "database"],
    allowedMcpTools: { patchbay: [] },
  });
  expect(narrow.unsupportedTools).toEqual(["Bash(git status:*)", "database"]);
  await toolsIn(patchbay, inWorkspace, narrow.name).calls();
  expect(offered()).toBe("git_commit git_diff git_log git_push git_status search_files");
  expect(narrow.grantedTools.toSorted().join(" ")).toBe(offered());

  const planner = await addAgent(patchbay, { tools: ["fs", "bash", "git"], planMode: true });
  await until(api, await toolsIn(patchbay, inWorkspace, planner.name).start(), "waiting_for_input");
  expect(offered()).toBe("git_diff git_log git_status list_files read_file search_files");

  const client = bareClient("modern", endpoint(patchbay));
  expect(JSON.stringify(await client.call("patchbay__fetch_page", { url: "none" }))).not.toContain("full URL");
});

test.each(["workspace", "repository"])("reads, lists and searches a %s", async (kind) => {
  const origin = gitRepository({ ...FILES, "logo.png": "\0", "long.txt": `${"x".repeat(99)}\n`.repeat(1000) });
  symlinkSync("README.md", join(origin.folder, "link"));
  const second = origin.commit({ "README.md": "# Shop\nOpen\n" });
  const { record, calls: inWorkspace } = await workspaceOf(patchbay, { url: origin.folder });
  const calls = kind === "workspace" ? inWorkspace : toolsIn(patchbay, { repo_path: origin.folder }).calls;
  expect(record.baseCommit).toBe(second);
  expect(
    await calls(
      ["read_file", { path: "src/cart.ts", line: 2, lines: 1 }],
      ["read_file", { path: "src" }],
      ["read_file", { path: "." }],
      ["read_file", { path: "long.txt" }],
      ["read_file", { path: "logo.png" }],
      ["read_file", { path: "link" }],
      ["read_file", { path: "missing" }],
      ["read_file", { path: "../git/config" }],
      ["list_files", { globs: ["*.ts"] }],
      ["search_files", { pattern: "^t\\w+", ignore_case: true, globs: ["src/*"] }],
      ["search_files", { pattern: "absent" }],
      ["search_files", { pattern: "(" }],
      ["git_log"],
      ["git_diff", { of: second.slice(0, 8) }],
    ),
  ).toMatchObject([
    { text: "two\n", totalLines: 3, nextLine: 3 },
    { entries: ["cart.ts", "deep/"] },
    { entries: ["README.md", "link", "logo.png", "long.txt", "src/"] },
    { totalLines: 1000, nextLine: expect.any(Number) },
    saying("is not UTF-8 text"),
    saying('symbolic link to "README.md"'),
    saying("There is no missing"),
    saying("stays inside"),
    { paths: ["src/cart.ts", "src/deep/tax.ts"] },
    { matches: "src/cart.ts:2:two\nsrc/cart.ts:3:Two" },
    { matches: "" },
    saying("The search failed"),
    { commits: [{ id: second, author: "Test", message: "Change" }, { id: origin.first }] },
    { patch: saying("+Open") },
  ]);
});

test("writes and edits exactly, keeps a file's mode, and follows no link", async () => {
  const outside = temporaryFolder({ "theirs.txt": "theirs" });
  const origin = gitRepository({ "run.sh": "a a b\r\n" });
  chmodSync(join(origin.folder, "run.sh"), 0o755);
  symlinkSync(outside, join(origin.folder, "out"));
  origin.commit({});
  const { calls, diff, files } = await workspaceOf(patchbay, { url: origin.folder });
  expect(
    await calls(
      ["write_file", { path: "new/ä b.txt", content: "é\n" }],
      ["edit_file", { path: "run.sh", old_text: "a", new_text: "$&" }],
      ["edit_file", { path: "run.sh", old_text: "z", new_text: "" }],
      ["edit_file", { path: "run.sh", old_text: "a", new_text: "$&", replace_all: true }],
      ["write_file", { path: "out/theirs.txt", content: "mine" }],
      ["read_file", { path: "out/theirs.txt" }],
      ["write_file", { path: "sub/.GIT/config", content: "" }],
      ["write_file", { path: "run.sh/below", content: "" }],
      ["write_file", { path: "new", content: "" }],
    ),
  ).toEqual([
    { bytes: 3 },
    saying("2 times"),
    saying("is not in run.sh"),
    { replaced: 2 },
    saying("links are not followed"),
    saying("links are not followed"),
    saying(".git"),
    saying("run.sh is not a folder"),
    saying("not a plain file"),
  ]);
  expect(readFileSync(join(files, "run.sh"), "utf8")).toBe("$& $& b\r\n");
  expect(readFileSync(join(outside, "theirs.txt"), "utf8")).toBe("theirs");
  const { files: changed, patch } = await diff();
  expect(changed).toEqual([
    { path: "new/ä b.txt", change: "added", added: 1, removed: 0 },
    { path: "run.sh", change: "changed", added: 1, removed: 1 },
  ]);
  expect(patch).not.toContain("old mode");
  await expect.poll(async () => (await api("GET", "/api/activity")).text).toContain("edit_file");
});

test("a run cannot name a place that is not there, or a workspace with another repository", async () => {
  const { record } = await addWorkspace(patchbay, FILES);
  const other = await registerRepository(patchbay, temporaryFolder());
  for (const [place, field] of [
    [{ repo_path: "/nowhere" }, "repo_path"],
    [{ workspace_id: "none" }, "workspace_id"],
    [{ workspace_id: record.id, repo_path: other }, "repo_path"],
  ] as const) {
    expect(await api("POST", "/api/agents/coder/run", { prompt: "[]", ...place })).toMatchObject({
      status: 400,
      body: { field },
    });
  }
});

test("fetches a page as text, and holds every redirect against the guard", async () => {
  const html =
    '<script>hidden()</script><h1>Caf\xe9</h1><p>Tea &amp; <a href="menu">more</a></p><table><tr><td>a<td>b</table>';
  const site = await forThisTest(
    listenAndRecord(({ url, headers }, response) => {
      const location = {
        "/moved": "/docs/page",
        "/loop": "/loop",
        "/private": `http://${headers.host?.replace("127.0.0.1", "localhost")}/hidden`,
      }[url ?? ""];
      if (location) return response.writeHead(302, { location }).end();
      if (url === "/image") return response.writeHead(200, { "content-type": "image/png" }).end("png");
      if (url === "/huge") return response.writeHead(200, { "content-type": "text/plain" }).end("x".repeat(3 << 20));
      return response.writeHead(200, { "content-type": "text/html; charset=iso-8859-1" }).end(html, "latin1");
    }, ""),
  );
  const urls = [...["/moved", "/private", "/loop", "/image", "/huge"].map((path) => site.url + path), "no address"];
  expect(await toolsIn(patchbay, {}).calls(...urls.map((url): [string, object] => ["fetch_page", { url }]))).toEqual([
    {
      url: `${site.url}/docs/page`,
      status: 200,
      text: `Café\nTea & more [${site.url}/docs/menu]\n| a | b`,
    },
    saying("redirects to is a private address"),
    saying("redirects more than 5 times"),
    saying("not text"),
    saying("larger than 2 MiB"),
    saying("must be a full URL"),
  ]);
  expect(site.requests.map(({ url }) => url)).not.toContain("/hidden");
});
