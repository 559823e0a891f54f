// Published servers and SDKs, fetched from the package registries and called through /mcp.
import { readFileSync } from "node:fs";
import { join } from "node:path";
import { describe, expect, test, vi } from "vitest";
import { connect } from "./support/clients.ts";
import { endpoint, textOf } from "./support/rpc.ts";
import { patchbayForThisFile } from "./support/setup.ts";
import {
  addWorking,
  gitRepository,
  registerRepository,
  STDIO_SOURCE,
  temporaryFolder,
  wipeRunner,
} from "./support/stdio.ts";

vi.setConfig({ testTimeout: 240_000 });
const patchbay = await patchbayForThisFile();

const throughNpx = (name: string, ...args: string[]) => ({
  command: "npx",
  args: ["-y", `@modelcontextprotocol/${name}@2026.8.31`, ...args],
});

async function callWithSdk(name: string, args: object = {}) {
  return textOf(await (await connect("legacy", endpoint(patchbay))).call(name, args));
}

test("server-everything, through npx", async () => {
  const { name } = await addWorking(patchbay, throughNpx("server-everything"));
  expect(await callWithSdk(`${name}__get-sum`, { a: 2, b: 3 })).toContain("is 5");
  const { sdk } = await connect("modern", endpoint(patchbay, name));
  expect((await sdk.getPrompt({ name: "simple-prompt" })).messages).toHaveLength(1);
});

test("server-filesystem, through npx, in a granted folder", async () => {
  const folder = temporaryFolder();
  const { name } = await addWorking(patchbay, {
    ...throughNpx("server-filesystem", folder),
    mounts: [{ path: folder }],
  });
  await callWithSdk(`${name}__write_file`, { path: join(folder, "note.txt"), content: "written" });
  expect(readFileSync(join(folder, "note.txt"), "utf8")).toBe("written");
});

test("server-memory, through npx, remembers over a restart", async () => {
  const { name } = await addWorking(patchbay, throughNpx("server-memory"));
  await callWithSdk(`${name}__create_entities`, {
    entities: [{ name: "Patchbay", entityType: "gateway", observations: [] }],
  });
  await patchbay.restart();
  expect(await callWithSdk(`${name}__read_graph`)).toContain("gateway");
});

test("mcp-server-time, through uvx", async () => {
  const server = await addWorking(patchbay, { command: "uvx", args: ["mcp-server-time@2026.10.19"], network: false });
  const times = { source_timezone: "UTC", time: "12:00", target_timezone: "Asia/Tokyo" };
  expect(await callWithSdk(`${server.name}__convert_time`, times)).toContain("21:00:00+09:00");
  expect((await server.process()).install.packages).toEqual(["mcp-server-time==2026.10.19"]);
});

describe("found by scanning a repository", () => {
  async function addFirstCandidate(files: Record<string, string>, fields: object = {}) {
    const repository = gitRepository(files);
    const repoId = await registerRepository(patchbay, repository.folder);
    const [{ repoRelative, envKeys }] = (await patchbay.api("GET", `/api/mcp/servers/discover/${repoId}`)).body
      .candidates;
    const credentials = Object.fromEntries(envKeys.map((key: string) => [key, `value of ${key}`]));
    const server = await addWorking(patchbay, {
      source: { kind: "repo", repoId, entryPath: repoRelative },
      envKeys,
      credentials,
      ...fields,
    });
    async function reinstallWith(changed: Record<string, string>) {
      const commit = repository.commit(changed);
      await patchbay.api("POST", `${server.path}/reinstall`);
      const read = async () => (await patchbay.api("GET", server.path)).body.reinstall;
      await expect.poll(read, { timeout: 120_000 }).toMatchObject({ state: "done", commit });
    }
    return { ...server, reinstallWith };
  }

  test("a TypeScript server, with a changed pin picked up by Reinstall", async () => {
    const manifest = (pin: string) => ({
      "package.json": JSON.stringify({
        type: "module",
        dependencies: { "@modelcontextprotocol/server": "2.6.0", "is-number": pin },
      }),
    });
    const server = await addFirstCandidate({
      ...manifest("6.0.0"),
      "src/words.ts": 'export enum Word { Pin = "pin" }',
      "src/server.ts": `
        import { McpServer } from "@modelcontextprotocol/server";
        import { serveStdio } from "@modelcontextprotocol/server/stdio";
        import pinned from "is-number/package.json" with { type: "json" };
        import { Word } from "./words.js";
        const text: string = [Word.Pin, pinned.version, process.env.SERVICE_TOKEN].join(" ");
        serveStdio(() => {
          const server = new McpServer({ name: "typed", version: "1" });
          server.registerTool("report", {}, () => ({ content: [{ type: "text", text }] }));
          return server;
        });`,
    });
    expect(await callWithSdk(`${server.name}__report`)).toBe("pin 6.0.0 value of SERVICE_TOKEN");
    await server.reinstallWith(manifest("7.0.0"));
    expect(await callWithSdk(`${server.name}__report`)).toBe("pin 7.0.0 value of SERVICE_TOKEN");
  });

  const PYTHON_SERVER = `
import os, sys, six
from mcp.server.mcpserver import MCPServer

mcp = MCPServer("python")

@mcp.tool()
def report() -> str:
    return f"{six.__version__} {os.environ['SERVICE_KEY']} {sys.prefix != sys.base_prefix}"

mcp.run()
`;

  test("a Python server in its own environment, with a changed pin picked up by Reinstall", async () => {
    const requirements = (pin: string) => ({ "tools/requirements.txt": `\uFEFFmcp==2.3.0\r\nsix==${pin}\r\n` });
    const server = await addFirstCandidate({ ...requirements("1.16.0"), "tools/server.py": PYTHON_SERVER });
    expect(await callWithSdk(`${server.name}__report`)).toBe("1.16.0 value of SERVICE_KEY True");
    await server.reinstallWith(requirements("1.17.0"));
    expect(await callWithSdk(`${server.name}__report`)).toBe("1.17.0 value of SERVICE_KEY True");
  });

  test("a module of a Python package, from a pyproject.toml in a parent folder and a chosen interpreter", async () => {
    const files = {
      "pyproject.toml":
        '[project]\nname = "tools"\nversion = "1"\nrequires-python = ">=3.10"\ndependencies = ["mcp==2.3.0", "six<1.17"]',
      "src/tools/__init__.py": "",
      "src/tools/sibling.py": "",
      "src/tools/server.py": `from . import sibling\n${PYTHON_SERVER}`,
    };
    const server = await addFirstCandidate(files, { python: { interpreter: "/usr/bin/python3" } });
    await wipeRunner(patchbay);
    await expect.poll(() => server.call("report"), { timeout: 120_000 }).toBe("1.16.0 value of SERVICE_KEY True");
    const { body } = await patchbay.api("PUT", server.path, { python: { interpreter: "python2.1" } });
    expect(body.lastError).toContain("The interpreter python2.1 is not installed");
  });

  test.each([
    ["pnpm", { "pnpm-workspace.yaml": "packages:\n  - packages/*\n", "package.json": "{}" }, "workspace:*"],
    ["Yarn", { "yarn.lock": "", "package.json": '{"private": true, "workspaces": ["packages/*"]}' }, "1.0.0"],
  ])("a server in a %s workspace", async (tool, rootFiles, range) => {
    const server = await addFirstCandidate({
      ...rootFiles,
      "packages/shared/package.json": JSON.stringify({
        name: "shared",
        version: "1.0.0",
        dependencies: { "is-number": "7.0.0" },
      }),
      "packages/shared/index.js": 'process.argv.push(String(require("is-number")(1)));',
      "packages/app/package.json": JSON.stringify({ name: "app", version: "1.0.0", dependencies: { shared: range } }),
      "packages/app/app.mcp.mjs": `import "shared";\n${STDIO_SOURCE}`,
    });
    expect([(await server.inspect()).args, (await server.process()).install.tool]).toEqual([["true"], tool]);
  });
});
