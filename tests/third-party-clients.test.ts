// Other people's clients, as they are published. Each has a temporary home, and only loopback to talk to.
import { execFile } from "node:child_process";
import { existsSync } from "node:fs";
import { dirname, join } from "node:path";
import { promisify } from "node:util";
import { beforeAll, expect, test } from "vitest";
import { findProgram } from "../runner/host/toolchain.ts";
import { listen } from "./fixtures/http.ts";
import { openAiResponses } from "./fixtures/models/responses.ts";
import type { WireFormat } from "./fixtures/models/script.ts";
import { startModelServer } from "./fixtures/models/server.ts";
import { codexEntries, homeAt, patchbayProgram, runToEnd } from "./support/bridge.ts";
import type { Json } from "./support/patchbay.ts";
import { endpoint, MODERN_VERSION } from "./support/rpc.ts";
import { forThisFile, patchbayForThisFile } from "./support/setup.ts";
import { addStdioServer, temporaryFolder } from "./support/stdio.ts";

const PYTHON_SDK = "mcp==2.4.1";
const folder = join(import.meta.dirname, "third-party");
const pythonPackages = join(folder, "node_modules", `.${PYTHON_SDK}`);
const python = (await findProgram("python3")) as string;

const patchbay = await patchbayForThisFile();
const deadEnd = await forThisFile(listen((_request, response) => response.writeHead(403).end(), ""));

beforeAll(async () => {
  const run = (command: string, ...args: string[]) => promisify(execFile)(command, args, { cwd: folder });
  const npm = (...args: string[]) => run("npm", "--prefix", folder, ...args);
  await npm("ls").catch(() => npm("ci", "--ignore-scripts", "--no-audit", "--no-fund"));
  if (existsSync(pythonPackages)) return;
  await run(python, "-m", "pip", "install", "--only-binary", ":all:", "--target", pythonPackages, PYTHON_SDK);
}, 600_000);

async function outputOf(home: string, command: string, args: string[], more = {}): Promise<string> {
  const proxies = { HTTP_PROXY: deadEnd.url, HTTPS_PROXY: deadEnd.url, NO_PROXY: "127.0.0.1" };
  const env = { ...homeAt(home), ...proxies, PATH: `${dirname(process.execPath)}:/usr/bin:/bin`, ...more };
  const { code, stdout, stderr } = await runToEnd({ command, args, env }, home);
  expect(code, stderr).toBe(0);
  return stdout;
}

const installed = (name: string) => join(folder, "node_modules/.bin", name);

async function sync(home: string): Promise<void> {
  expect((await runToEnd(patchbayProgram(patchbay, ["sync", "codex"], homeAt(home)))).code).toBe(0);
}

/** Codex groups each server's tools in a namespace, and wants a call to name it. */
const withNamespace = (namespace: string): WireFormat => ({
  ...openAiResponses,
  read: (body) =>
    openAiResponses.read({ ...body, tools: body.tools.find(({ name }: Json) => name === namespace)?.tools }),
  events(turn, request) {
    const events = openAiResponses.events(turn, request);
    for (const { item } of events.opening) if (item?.type === "function_call") item.namespace = namespace;
    for (const { response } of events.closing) response.usage.total_tokens = turn.usage.input + turn.usage.output;
    return events;
  },
});

test("Codex lists the entries, calls a tool through Patchbay, and loses them on disable and delete", async () => {
  await using model = await startModelServer(withNamespace("mcp__patchbay_notes"));
  model.reply = ({ results: [result] }) =>
    result ? `It said: ${result.text}` : { calls: [{ name: "echo", input: { text: "through Patchbay" } }] };
  const config = `model = "scripted"
model_provider = "scripted"
check_for_update_on_startup = false
web_search = "disabled"
analytics.enabled = false
feedback.enabled = false
features = { apps = false, plugins = false }

[model_providers.scripted]
name = "Scripted"
base_url = "${model.url}"
env_key = "MODEL_KEY"
`;
  const home = temporaryFolder({ ".codex/config.toml": config });
  const codex = (...args: string[]) => outputOf(home, installed("codex"), args, { MODEL_KEY: model.apiKey });
  const listed = async () => JSON.parse(await codex("mcp", "list", "--json")).map(({ name }: Json) => name);
  const notes = await addStdioServer(patchbay, { name: "notes" });
  const files = await addStdioServer(patchbay, { name: "files" });
  await sync(home);
  expect(await listed()).toEqual(["patchbay-files", "patchbay-notes"]);

  // With nobody at the terminal, Codex neither asks about a tool nor waits for a server, unless it is told to.
  const unattended = ['default_tools_approval_mode="approve"', "required=true"];
  const settings = unattended.flatMap((each) => ["-c", `mcp_servers.patchbay-notes.${each}`]);
  expect(await codex("exec", "--skip-git-repo-check", ...settings, "Echo it.")).toMatch(/It said: .*through Patchbay/s);
  await expect
    .poll(async () => (await patchbay.api("GET", "/api/activity")).body)
    .toMatchObject([{ serverName: "notes", toolName: "echo" }]);

  // Codex writes the whole section anew, and the entries are still known afterwards.
  await codex("mcp", "add", "mine", "--", "true");
  await patchbay.api("PATCH", `${notes.path}/toggle`);
  await sync(home);
  expect(await listed()).toEqual(["mine", "patchbay-files"]);
  await patchbay.api("DELETE", files.path);
  await sync(home);
  expect(await listed()).toEqual(["mine"]);
});

async function synchronizedServer() {
  const home = temporaryFolder();
  const { name } = await addStdioServer(patchbay);
  await sync(home);
  return { home, ...endpoint(patchbay, name), bridge: codexEntries(home)[`patchbay-${name}`] };
}

test("the Inspector's CLI lists and calls tools, over HTTP and through the bridge", async () => {
  const { home, url, key, bridge } = await synchronizedServer();
  const http = { type: "http", url, headers: { authorization: `Bearer ${key}` } };
  const config = join(temporaryFolder({ "mcp.json": JSON.stringify({ mcpServers: { http, bridge } }) }), "mcp.json");
  for (const server of ["http", "bridge"]) {
    const target = ["--cli", "--config", config, "--server", server, "--method"];
    const inspect = async (...args: string[]) =>
      JSON.parse(await outputOf(home, installed("mcp-inspector"), [...target, ...args]));
    expect((await inspect("tools/list")).tools).toContainEqual(expect.objectContaining({ name: "echo" }));
    expect((await inspect("tools/call", "--tool-name", "echo", "--tool-arg", "text=hi")).content[0].text).toBe("hi");
  }
});

test("the Python client lists and calls tools, over HTTP and through the bridge, in both eras", async () => {
  const { home, url, key, bridge } = await synchronizedServer();
  const args = [join(folder, "list-and-call.py"), url, JSON.stringify(bridge)];
  const lines = (await outputOf(home, python, args, { PYTHONPATH: pythonPackages, KEY: key })).trim().split("\n");
  expect(lines.map((line) => JSON.parse(line))).toEqual(
    [MODERN_VERSION, MODERN_VERSION, "2025-11-25", "2025-11-25"].map((version) => [version, true, "from Python"]),
  );
});
