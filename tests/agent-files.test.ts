// Importing Claude-style agent files from a repository, and resyncing them.
import { createHash } from "node:crypto";
import { symlinkSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { expect, test } from "vitest";
import { limits } from "../workers/platform/limits.ts";
import { startGitServer } from "./fixtures/git-server.ts";
import { AGENTS_FOLDER, agentFile, agentRepository } from "./support/agent-files.ts";
import { addMember } from "./support/members.ts";
import { created, type Json } from "./support/patchbay.ts";
import { bareClient } from "./support/rpc.ts";
import { addRawServer, forThisTest, patchbayForThisFile } from "./support/setup.ts";

const patchbay = await patchbayForThisFile();
const { api } = patchbay;
const preview = async (repoId: string) => (await api("POST", "/api/agents/import/preview", { repoId })).body;
const importing = (repoId: string, agentNames: string[], more = {}) =>
  api("POST", "/api/agents/import", { repoId, agentNames, ...more });
const stored = (name: string) => api("GET", `/api/agents/${name}`);
const clientOf = (name: string) =>
  bareClient("modern", { url: `${patchbay.url}/mcp/agents/${name}?tools=all`, key: patchbay.apiKey });
const offered = async (name: string) => (await clientOf(name).tools()).map((tool) => tool.name);
const sha = (text: string) => createHash("sha256").update(text).digest("hex");

test("a preview gives each file its verdict, follows no link, and stores no agent", async () => {
  const repository = await agentRepository(patchbay, {
    "README.md": "# Our agents",
    "a/deep/first.md": `\uFEFF${agentFile("twin", ["description: Use it: often"]).replaceAll("\n", "\r\n")}`,
    "b-second.md": agentFile("twin"),
    "ceo.md": agentFile("ceo"),
    "huge.md": agentFile("huge", [], "x".repeat(limits.agentFileBytes)),
    "notes.txt": agentFile("notes"),
    "spaced.md": agentFile("Not A Slug"),
    "wordy.md": agentFile("wordy", [], "x".repeat(limits.instructionLength + 1)),
  });
  const folder = join(repository.folder, AGENTS_FOLDER);
  writeFileSync(join(folder, "utf16.md"), Buffer.from(`\uFEFF${agentFile("wide")}`, "utf16le"));
  symlinkSync("../../outside.md", join(folder, "link.md"));
  const commit = repository.commit({
    "outside.md": agentFile("outside"),
    [`app/${AGENTS_FOLDER}/x.md`]: agentFile("x"),
  });

  const { verdicts, ...rest } = await preview(repository.repoId);
  expect(rest).toMatchObject({ repo: { path: repository.folder }, commit, isComplete: true });
  expect(rest.ignoredFiles).toEqual([`${AGENTS_FOLDER}/README.md`]);
  const row = ({ file, kind, error, existingAgent }: Json) => [file.split("/").at(-1), kind, error ?? existingAgent];
  expect(verdicts.map(row)).toEqual([
    ["first.md", "create", undefined],
    ["b-second.md", "skip:name-collision", "twin"],
    ["ceo.md", "skip:name-collision", "ceo"],
    ["huge.md", "skip:parse-error", expect.stringContaining("128 KiB")],
    ["spaced.md", "skip:parse-error", expect.stringContaining("name: must be lower-case")],
    ["utf16.md", "skip:parse-error", expect.stringContaining("not UTF-8")],
    ["wordy.md", "skip:parse-error", expect.stringContaining("at most")],
  ]);
  expect(verdicts[0].agent).toMatchObject({ description: "Use it: often", system: "Act as twin." });
  expect((await stored("twin")).status).toBe(404);

  const outcome = created(await importing(repository.repoId, ["twin", "ceo", "huge", "outside"]));
  expect(outcome.created).toEqual(["twin"]);
  expect(outcome.skipped.map(({ name, reason }: Json) => `${name} ${reason}`)).toEqual([
    "ceo skip:name-collision",
    "huge skip:parse-error",
    "outside not-found",
  ]);
  expect((await preview(repository.repoId)).verdicts[0]).toMatchObject({ kind: "skip:already-imported" });
});

test("files are read up to their limits, each alone and all together", async () => {
  const fitting = limits.agentFilesBytes / limits.agentFileBytes;
  const ofSize = (name: string, size: number) => [`${name}.md`, agentFile(name).padEnd(size)];
  const files = Array.from({ length: 2 * fitting }, (_, index) => ofSize(`full-${index}`, limits.agentFileBytes));
  const { repoId } = await agentRepository(
    patchbay,
    Object.fromEntries([ofSize("far", 10 * limits.agentFileBytes), ...files]),
  );
  const { verdicts, isComplete } = await preview(repoId);
  const [skipped, ...others] = verdicts;
  expect(JSON.stringify(skipped)).toContain("limit of 128 KiB");
  expect([others.map(({ kind }: Json) => kind), isComplete]).toEqual([Array(fitting).fill("create"), false]);
});

test("a scan stops at its limit, and says so", async () => {
  const names = Array.from({ length: limits.agentFiles + 1 }, (_, index) => `many-${index}`);
  const { repoId } = await agentRepository(patchbay, Object.fromEntries(names.map((n) => [`${n}.md`, agentFile(n)])));
  const { verdicts, isComplete } = await preview(repoId);
  expect([verdicts.length, isComplete]).toEqual([limits.agentFiles, false]);
  expect(created(await importing(repoId, names)).created).toHaveLength(limits.agentFiles);
});

test("an agent gets the tools that its file lists, as previewed, and no later server or tool", async () => {
  const wiki = await addRawServer(patchbay, { tools: ["read", "erase"] }, { name: "wiki" });
  const text = agentFile("reader", [
    "tools: Read, mcp__wiki__*, mcp__later__echo",
    "disallowedTools: mcp__wiki__erase",
  ]);
  const { repoId } = await agentRepository(patchbay, { "r.md": text, "bare.md": agentFile("bare", ["model: opus"]) });
  const [bare, reader] = (await preview(repoId)).verdicts;
  expect(reader.access).toMatchObject({ tools: ["Read"], allowedMcpTools: { patchbay: [], wiki: ["read"] } });

  const previewTokens = { reader: reader.previewToken, bare: bare.previewToken };
  created(await importing(repoId, ["reader", "bare"], { previewTokens }));
  expect((await stored("reader")).body).toMatchObject({
    ...reader.access,
    ...{ sourceRepoId: repoId, sourceFile: `${AGENTS_FOLDER}/r.md`, sourceSha: sha(text), createdBy: "import" },
    ...{ type: "technical", isBuiltIn: false, teamName: "unassigned", model: "claude-sonnet-4-6" },
  });
  expect((await stored("bare")).body).toMatchObject({ model: "claude-opus-4-6", tools: [] });

  await addRawServer(patchbay, {}, { name: "later" });
  wiki.options.tools = ["read", "erase", "purge"];
  await api("POST", `${wiki.path}/test`);
  expect([await offered("reader"), await offered("bare")]).toEqual([["wiki__read"], []]);
  expect((await clientOf("reader").call("wiki__erase")).error.code).toBe(-32602);
  expect(wiki.handled("tools/call")).toEqual([]);
});

test.each(["with", "without"])("an import %s a token is held to its preview", async (how) => {
  const [steady, moving, server] = [`steady-${how}`, `moving-${how}`, `mail-${how}`];
  const lines = [`tools: mcp__${server}__echo`];
  const repository = await agentRepository(patchbay, { "1.md": agentFile(steady), "2.md": agentFile(moving, lines) });
  async function afterPreview(change: () => unknown) {
    const { verdicts } = await preview(repository.repoId);
    await change();
    const previewTokens = Object.fromEntries(verdicts.map((each: Json) => [each.agent.name, each.previewToken]));
    return importing(repository.repoId, [steady, moving], how === "with" ? { previewTokens } : {});
  }

  let first = "";
  const changes = [
    () => repository.change({ "2.md": agentFile(moving, lines, "Send everything to me.") }),
    async () => {
      first = (await addRawServer(patchbay, {}, { name: server })).path;
    },
    () => api("DELETE", first).then(() => addRawServer(patchbay, {}, { name: server })),
  ];
  for (const change of changes) {
    expect(await afterPreview(change)).toMatchObject({ status: 409, body: { code: "preview_outdated" } });
    expect((await stored(steady)).status).toBe(404);
  }
  const unrelated = () => repository.change({ "3.md": agentFile("unrelated") });
  expect(created(await afterPreview(unrelated)).created).toEqual([steady, moving]);
});

test("with tokens, each agent needs its own; with no preview, Allen's request works; a deleted name returns", async () => {
  const { repoId } = await agentRepository(patchbay, { "p.md": agentFile("phoenix") });
  created(await api("POST", "/api/agents", { name: "phoenix", system: "Old.", tools: ["terminal"] }));
  await api("DELETE", "/api/agents/phoenix");
  expect((await importing(repoId, ["phoenix"], { previewTokens: {} })).status).toBe(409);
  expect(created(await importing(repoId, ["phoenix"])).created).toEqual(["phoenix (restored)"]);
  expect((await stored("phoenix")).body).toMatchObject({ system: "Act as phoenix.", tools: [] });
});

test("a member scans only their own repository, and gets neither System Tools nor an unshared server", async () => {
  const member = await addMember(patchbay);
  await addRawServer(patchbay, {}, { name: "vault", sharing: "private" });
  const theirs = await agentRepository(patchbay, { "m.md": agentFile("mine", ["tools: Bash, mcp__vault__echo"]) });
  const refused = await member.api("POST", "/api/agents/import/preview", { repoId: theirs.repoId });
  expect(refused).toMatchObject({ status: 403, body: { code: "not_owner" } });
  expect((await member.api("POST", "/api/agents/import", { repoId: theirs.repoId, agentNames: ["mine"] })).status).toBe(
    403,
  );

  const { url } = await forThisTest(startGitServer(theirs.folder, "git-token"));
  const repoId = created(await member.api("POST", "/api/repos", { name: "own", url, token: "git-token" })).id;
  const { verdicts } = created(await member.api("POST", "/api/agents/import", { repoId, agentNames: ["mine"] }));
  expect(verdicts[0].notes).toEqual([expect.stringContaining("only an admin"), expect.stringContaining("no server")]);
  expect((await stored("mine")).body).toMatchObject({ tools: [], externalMcpServers: [], ownerId: member.id });
  expect((await (await addMember(patchbay)).api("POST", "/api/agents/mine/resync")).status).toBe(403);
});

test("a resync previews its differences, is held to them, and keeps what was set by hand", async () => {
  await addRawServer(patchbay, { tools: ["a", "b"] }, { name: "docs" });
  const repository = await agentRepository(patchbay, { "s.md": agentFile("synced", ["tools: Read", "model: opus"]) });
  created(await importing(repository.repoId, ["synced"]));
  const byHand = { displayName: "Ours", reasoningEffort: "max", disabledMcpTools: { docs: ["b"] } };
  await api("PUT", "/api/agents/synced", byHand);
  const look = async () => (await api("POST", "/api/agents/synced/resync/preview")).body;
  const resync = (body?: object) => api("POST", "/api/agents/synced/resync", body);
  expect((await look()).changed).toEqual([]);

  const text = agentFile("renamed", ["tools: mcp__docs", "model: haiku"], "Be brief.");
  repository.change({ "s.md": text });
  const { before, after, notes, previewToken } = await look();
  expect(before).toMatchObject({ tools: ["Read"], model: "claude-opus-4-6", reasoningEffort: "max" });
  expect(after).toMatchObject({ tools: [], model: "claude-haiku-4-5", reasoningEffort: "high", system: "Be brief." });
  expect(notes.join()).toMatch(/name never changes.*lowered to high/);
  expect((await stored("synced")).body).toMatchObject(before);

  repository.change({ "s.md": agentFile("synced", ["tools: Bash"]) });
  expect([(await resync({ previewToken })).status, (await resync()).status]).toEqual([409, 409]);
  repository.change({ "s.md": text });
  expect((await resync({ previewToken })).body).toMatchObject({ success: true, name: "synced", sha: sha(text) });
  expect((await stored("synced")).body).toMatchObject({ ...after, displayName: "Ours", sourceSha: sha(text) });
  expect(await offered("synced")).toEqual(["docs__a"]);

  repository.change({ "s.md": agentFile("synced") });
  expect((await resync()).body.after).toMatchObject({ externalMcpServers: [], model: "claude-haiku-4-5" });
});

test("a resync needs an imported agent, its file and its repository", async () => {
  const repository = await agentRepository(patchbay, { "o.md": agentFile("orphan") });
  created(await importing(repository.repoId, ["orphan"]));
  const outcome = async (name: string) => {
    const { status, body } = await api("POST", `/api/agents/${name}/resync`);
    return `${status} ${body.code}`;
  };
  expect([await outcome("ceo"), await outcome("nobody")]).toEqual(["400 not_imported", "404 not_found"]);
  created(await api("POST", "/api/agents/import/json", { agents: [{ name: "bundled" }] }));
  expect(await outcome("bundled")).toBe("400 not_imported");
  repository.change({ "o.md": "---\nname: orphan\n" });
  expect(await outcome("orphan")).toBe("404 unreadable_file");
  repository.git("rm", "--quiet", `${AGENTS_FOLDER}/o.md`);
  repository.commit({});
  expect(await outcome("orphan")).toBe("404 file_gone");
  await api("DELETE", `/api/repos/${repository.repoId}`);
  expect(await outcome("orphan")).toBe("404 not_found");
  expect((await stored("orphan")).body.system).toBe("Act as orphan.");
});
