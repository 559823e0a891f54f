// Registering and scanning repositories.
import { existsSync, symlinkSync } from "node:fs";
import { join } from "node:path";
import { expect, test } from "vitest";
import { startGitServer } from "./fixtures/git-server.ts";
import { addMember } from "./support/members.ts";
import { created } from "./support/patchbay.ts";
import { addForThisTest, forThisTest, patchbayForThisFile } from "./support/setup.ts";
import {
  addWorking,
  gitRepository,
  registerRepository,
  STDIO_SOURCE,
  temporaryFolder,
  wipeRunner,
  writeFiles,
} from "./support/stdio.ts";
import { storedText } from "./support/stored.ts";

const patchbay = await patchbayForThisFile();
const discover = (id: string, query = "", who = patchbay) => who.api("GET", `/api/mcp/servers/discover/${id}${query}`);
const pathsIn = async (id: string) => (await discover(id)).body.candidates.map(({ repoRelative }) => repoRelative);
const SDK = 'import { Server } from "@modelcontextprotocol/sdk/server/index.js";';

test("a scan finds entries at any depth, by name, place and content, and skips what is generated", async () => {
  const entries = {
    ".claude/mcp/plain.js": "",
    ".claude/mcp/tool.py": "",
    "a/b/c/d/e/f/g/deep.mcp.ts": "",
    "late.js": `${"// Licence text\n".repeat(1000)}const sdk = require('@modelcontextprotocol/sdk/server/mcp.js');`,
    "näme with spaces.mcp.js": "",
    "new.mts": 'import { McpServer } from "@modelcontextprotocol/server";',
    "py/fast.py": "from mcp.server.fastmcp import FastMCP",
    "py/low.py": "import mcp.server.stdio",
    "src/index.ts": SDK,
  };
  const skipped = ["node_modules/x", "a/node_modules/x", ".venv/lib", "venv", "py/__pycache__", "dist"];
  const others = {
    ...Object.fromEntries(
      skipped.flatMap((folder) => [
        [`${folder}/a.mcp.js`, SDK],
        [`${folder}/a.py`, "FastMCP"],
      ]),
    ),
    ".claude/mcp/README.md": SDK,
    "src/index.test.ts": SDK,
    "src/types.d.ts": SDK,
    "src/client.ts": 'import { Client } from "@modelcontextprotocol/client";',
    "py/helper.py": "import os",
  };
  const repository = gitRepository({ ...entries, ...others });
  symlinkSync("/etc/passwd", join(repository.folder, "link.mcp.js"));
  const commit = repository.commit({});
  const id = await registerRepository(patchbay, repository.folder);
  const { body } = await discover(id);
  expect(body).toMatchObject({ repoId: id, commit, isComplete: true });
  expect(body.candidates.map(({ repoRelative, detectedLanguage }) => [repoRelative, detectedLanguage])).toEqual(
    Object.keys(entries)
      .sort()
      .map((path) => [path, path.endsWith(".py") ? "python" : "node"]),
  );
});

test("a candidate says how it would run, and which variables it and its imports read", async () => {
  const { folder } = gitRepository({
    "app/package.json": "{}",
    "app/src/main.ts": `${SDK}\nimport { url } from "./config.js";\nconst token = process.env.SERVICE_TOKEN;`,
    "app/src/config.ts": 'export const url = process.env["SERVICE_URL"] ?? "https://example.com"; // é',
    "requirements.txt": "",
    "py/server.py": 'from mcp.server import Server\nimport settings\nos.environ["PY_KEY"]',
    "py/settings.py": 'os.getenv("LEVEL", "info")',
  });
  expect((await discover(await registerRepository(patchbay, folder))).body.candidates).toEqual([
    {
      repoRelative: "app/src/main.ts",
      detectedLanguage: "node",
      command: "node --import tsx src/main.ts",
      installPath: "app",
      manifestPath: "app/package.json",
      envKeys: ["SERVICE_TOKEN"],
      optionalEnvKeys: ["SERVICE_URL"],
    },
    {
      repoRelative: "py/server.py",
      detectedLanguage: "python",
      command: "python py/server.py",
      installPath: ".",
      manifestPath: "requirements.txt",
      envKeys: ["PY_KEY"],
      optionalEnvKeys: ["LEVEL"],
    },
  ]);
});

test("a scan lists at most 200 entries, and says that there are more", async () => {
  const entries = Array.from({ length: 201 }, (_, n) => [`s${n}.mcp.js`, 'require("./shared")']);
  const { folder } = gitRepository({ ...Object.fromEntries(entries), "shared.js": "process.env.SHARED_KEY" });
  const { candidates, isComplete } = (await discover(await registerRepository(patchbay, folder))).body;
  expect([candidates.length, isComplete, candidates.at(-1).envKeys]).toEqual([200, false, ["SHARED_KEY"]]);
});

test("a repository and its server are taken back as they were read, but not with another commit", async () => {
  const repoId = await registerRepository(patchbay, gitRepository({ "run.mcp.js": "" }).folder);
  const repository = (await patchbay.api("GET", `/api/repos/${repoId}`)).body;
  expect((await patchbay.api("PUT", `/api/repos/${repoId}`, repository)).body).toEqual(repository);

  const source = { kind: "repo", repoId, entryPath: "run.mcp.js" };
  const record = await addForThisTest(patchbay, { type: "stdio", enabled: false, source, env: { MODE: "quiet" } });
  const put = async (request: object) => (await patchbay.api("PUT", `/api/mcp/servers/${record.id}`, request)).body;
  expect((await put({ ...record, source: { ...record.source, commit: "0" } })).field).toBe("source.commit");
  expect(await put(record)).toEqual({ ...record, updatedAt: expect.any(String) });
});

test("an entry's path can be typed, and cannot leave the repository", async () => {
  const repository = gitRepository({ "bin/run.js": "", "notes.txt": "" });
  symlinkSync("/etc", join(repository.folder, "out"));
  symlinkSync("/etc/passwd", join(repository.folder, "link.js"));
  repository.commit({});
  const repoId = await registerRepository(patchbay, repository.folder);
  expect(await pathsIn(repoId)).toEqual([]);
  expect((await discover(repoId, "?entryPath=./bin%5Crun.js")).body.candidates[0].repoRelative).toBe("bin/run.js");

  const refusals = [
    ...["../run.js", "bin/../../run.js", "/etc/run.js", "C:\\run.js"].map((entryPath) => [
      { entryPath },
      "stays inside",
    ]),
    ...["absent.js", "link.js", "out/run.js"].map((entryPath) => [{ entryPath }, "has no file"]),
    [{ entryPath: "notes.txt" }, "JavaScript, TypeScript or Python"],
    [{ entryPath: "bin/run.js", installPath: ".." }, "stays inside"],
  ];
  for (const [place, words] of refusals) {
    const { status, body } = await patchbay.api("POST", "/api/mcp/servers", {
      name: "typed",
      source: { kind: "repo", repoId, ...place },
    });
    expect([status, body.error]).toEqual([400, expect.stringContaining(words)]);
  }
});

test("only its owner may scan it or create servers from it, and only admins register folders", async () => {
  const { folder } = gitRepository({ "a.mcp.js": "" });
  const repoId = await registerRepository(patchbay, folder);
  const [admin, member] = [await addMember(patchbay, { role: "admin" }), await addMember(patchbay)];
  const source = { kind: "repo", repoId, entryPath: "a.mcp.js" };
  for (const who of [admin, member]) {
    expect((await discover(repoId, "", who)).status).toBe(403);
    expect((await who.api("POST", "/api/mcp/servers", { name: "theirs", source })).status).toBe(403);
  }
  expect((await member.api("GET", "/api/repos")).body).toEqual([]);
  expect((await member.api("DELETE", `/api/repos/${repoId}`)).status).toBe(403);
  expect((await member.api("POST", "/api/repos", { name: "theirs", url: folder })).status).toBe(403);
  expect((await discover("no-such-id")).status).toBe(404);
});

test("a private repository is fetched with its token, which nothing else ever sees", async () => {
  const token = "git-token-4711";
  const repository = gitRepository({ "main.mcp.js": "" });
  repository.git("checkout", "-q", "-b", "feature/x");
  repository.commit({ "branch.mcp.mjs": STDIO_SOURCE });
  const host = await forThisTest(startGitServer(repository.folder, token));
  const repoId = await registerRepository(patchbay, host.url, { branch: "main" });
  const change = (fields: object) => patchbay.api("PUT", `/api/repos/${repoId}`, fields);
  expect((await discover(repoId)).body.error).toContain("the token if it is private");

  const replies = [await change({ token })];
  expect(await pathsIn(repoId)).toEqual(["main.mcp.js"]);
  await change({ branch: "absent" });
  expect((await discover(repoId)).body.error).toContain("Check the branch");
  await change({ branch: "feature/x" });
  const server = await addWorking(patchbay, { source: { kind: "repo", repoId, entryPath: "branch.mcp.mjs" } });
  expect((await patchbay.api("DELETE", `/api/repos/${repoId}`)).body.code).toBe("repository_in_use");

  // This host serves only the heads of branches, so an older commit takes the whole history.
  repository.commit({ "branch.mcp.mjs": "throw new Error()" });
  await wipeRunner(patchbay);
  const seen = await server.inspect();
  expect(JSON.parse(await server.call("list", { path: "." }))).toEqual(["branch.mcp.mjs", "main.mcp.js"]);
  replies.push(await patchbay.api("GET", "/api/repos"), await patchbay.api("GET", "/api/organization/export"));
  const everything = [
    JSON.stringify(seen),
    ...replies.map(({ text }) => text),
    storedText(patchbay),
    patchbay.output(),
  ].join();
  for (const form of [token, btoa(`x-access-token:${token}`)]) expect(everything.includes(form)).toBe(false);

  expect((await change({ url: new URL("/moved", host.url) })).body.hasToken).toBe(false);
  expect((await discover(repoId)).body.error).toContain("It redirects");
  await patchbay.api("DELETE", server.path);
  expect((await patchbay.api("DELETE", `/api/repos/${repoId}`)).status).toBe(204);
  await expect.poll(() => existsSync(join(patchbay.dataDir, "runner/repositories", repoId))).toBe(false);
});

test("a folder that git does not manage is taken as it is, until it is reinstalled", async () => {
  const folder = temporaryFolder({
    "a.mcp.mjs": STDIO_SOURCE,
    "data.txt": "first",
    "node_modules/x.js": "",
    ".gitignore": ".env",
    ".env": "",
  });
  const repoId = await registerRepository(patchbay, folder);
  const server = await addWorking(patchbay, { source: { kind: "repo", repoId, entryPath: "a.mcp.mjs" } });
  await wipeRunner(patchbay);
  expect(JSON.parse(await server.call("list", { path: "." }))).toEqual([".gitignore", "a.mcp.mjs", "data.txt"]);

  writeFiles(folder, { "data.txt": "second" });
  await wipeRunner(patchbay);
  expect(await server.call("read", { path: "data.txt" })).toContain("Reinstall to move");
  await patchbay.api("POST", `${server.path}/reinstall`);
  expect(await server.call("read", { path: "data.txt" })).toBe("second");
});

test.each([
  [{ url: "git@git.example.com:team/tools.git" }, "must be an HTTPS git URL"],
  [{ url: "ext::sh -c true" }, "must be an HTTPS git URL"],
  [{ url: "--upload-pack=true" }, "must be an HTTPS git URL"],
  [{ url: "https://me:secret@git.example.com/tools.git" }, "its own field"],
  [{ url: "https://git.example.com/tools.git", branch: "--force" }, "not a valid branch"],
  [{ url: "https://git.example.com/tools.git", branch: "main:other" }, "not a valid branch"],
])("%j is refused", async (fields, words) => {
  const { status, body } = await patchbay.api("POST", "/api/repos", { name: "bad", ...fields });
  expect([status, body.error]).toEqual([400, expect.stringContaining(words)]);
});

test("a folder that is absent, or Patchbay's own, cannot be scanned", async () => {
  expect((await discover(await registerRepository(patchbay, "/no/such/folder"))).body.error).toContain(
    "There is no folder",
  );
  expect((await discover(await registerRepository(patchbay, patchbay.dataDir))).body.error).toContain(
    "Patchbay's own data",
  );
});

test("a removed member's repository is handed over, and its token listed for rotation", async () => {
  const leaver = await addMember(patchbay);
  const { id } = created(
    await leaver.api("POST", "/api/repos", { name: "left", url: "https://git.example.com/a.git", token: "theirs" }),
  );
  await patchbay.api("DELETE", `/api/members/${leaver.id}`);
  expect((await patchbay.api("GET", `/api/repos/${id}`)).body).toMatchObject({ isOwn: true, hasToken: true });
  expect((await patchbay.api("GET", "/api/secrets-to-rotate")).body).toMatchObject([
    { kind: "repository", recordName: "left" },
  ]);
});
