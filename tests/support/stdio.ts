// Stdio servers, folders and git repositories that end with the test that asked for them.
import { execFileSync } from "node:child_process";
import { randomUUID } from "node:crypto";
import { mkdirSync, mkdtempSync, readFileSync, realpathSync, rmSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import { dirname, join } from "node:path";
import { expect, onTestFinished } from "vitest";
import { created, type Json, type Patchbay } from "./patchbay.ts";
import { processes } from "./process-list.ts";
import { bareClient, endpoint } from "./rpc.ts";
import { addForThisTest } from "./setup.ts";

export const STDIO_FIXTURE = join(import.meta.dirname, "../fixtures/stdio-server.mjs");
export const STDIO_SOURCE = readFileSync(STDIO_FIXTURE, "utf8");

type Files = Record<string, string>;

export function temporaryFolder(files: Files = {}): string {
  const folder = realpathSync(mkdtempSync(join(tmpdir(), "patchbay-test-")));
  onTestFinished(() => rmSync(folder, { recursive: true, force: true }));
  writeFiles(folder, files);
  return folder;
}

export function writeFiles(folder: string, files: Files): void {
  for (const [path, text] of Object.entries(files)) {
    mkdirSync(dirname(join(folder, path)), { recursive: true });
    writeFileSync(join(folder, path), text);
  }
}

/** A repository on the branch `main`, with the files in its first commit. */
export function gitRepository(files: Files) {
  const folder = temporaryFolder();
  const env = { PATH: process.env.PATH, HOME: folder, GIT_CONFIG_NOSYSTEM: "1" };
  const identity = ["-c", "user.name=Test", "-c", "user.email=test@example.com"];
  const git = (...args: string[]) =>
    execFileSync("git", [...identity, ...args], { cwd: folder, env, encoding: "utf8" }).trim();
  /** Returns the new commit. */
  function commit(changed: Files): string {
    writeFiles(folder, changed);
    git("add", "--all", "--force");
    git("commit", "--quiet", "--allow-empty", "-m", "Change");
    return git("rev-parse", "HEAD");
  }
  git("init", "--quiet", "--initial-branch=main");
  return { folder, git, commit, first: commit(files) };
}

export async function registerRepository(patchbay: Patchbay, url: string, fields: object = {}): Promise<string> {
  return created(await patchbay.api("POST", "/api/repos", { name: randomUUID(), url, ...fields })).id;
}

/** The fields of a record for the fixture. `args` are its flags, and `mounts` come on top of its own file. */
export function stdioFields({ args = [], mounts = [], ...rest }: Json = {}) {
  return {
    type: "stdio",
    command: "node",
    args: [STDIO_FIXTURE, ...args],
    mounts: [{ path: STDIO_FIXTURE, readOnly: true }, ...mounts],
    ...rest,
  };
}

/** The record once its install and test are over, however long they take. */
export async function settled(patchbay: Patchbay, id: string): Promise<Json> {
  const read = async () => (await patchbay.api("GET", `/api/mcp/servers/${id}`)).body;
  await expect.poll(async () => (await read()).status, { timeout: 170_000, interval: 200 }).not.toBe("untested");
  return read();
}

/** A connected server, and ways to call it through `/mcp`. */
export async function addWorking(patchbay: Patchbay, fields: Json) {
  const record = await settled(patchbay, (await addForThisTest(patchbay, { type: "stdio", ...fields })).id);
  if (record.status !== "connected") throw new Error(`The server is ${record.status}: ${record.lastError}`);
  return handleFor(patchbay, record);
}

export function addStdioServer(patchbay: Patchbay, fields: Json = {}) {
  return addWorking(patchbay, stdioFields(fields));
}

export function handleFor(patchbay: Patchbay, record: Json, key = patchbay.apiKey) {
  const path = `/api/mcp/servers/${record.id}`;
  /** The result's text, be it an error's. */
  async function call(tool: string, args: object = {}): Promise<string> {
    const reply = await bareClient("modern", { ...endpoint(patchbay), key }).call(`${record.name}__${tool}`, args);
    return reply.result?.content[0].text ?? reply.error.message;
  }
  return {
    record,
    name: record.name as string,
    path,
    call,
    inspect: async () => JSON.parse(await call("inspect")),
    process: async () => (await patchbay.api("GET", `${path}/process`)).body,
  };
}

export function runnerOf(patchbay: Patchbay): number | undefined {
  return processes().find(({ parent, command }) => parent === patchbay.pid() && command.includes("runner/main.ts"))
    ?.pid;
}

/** What a container's sleep does: the runner ends, and comes back with an empty disk. */
export async function wipeRunner(patchbay: Patchbay): Promise<void> {
  const runner = runnerOf(patchbay) as number;
  process.kill(runner, "SIGSTOP");
  rmSync(join(patchbay.dataDir, "runner"), { recursive: true, maxRetries: 3 });
  process.kill(runner, "SIGKILL");
  await expect.poll(async () => (await patchbay.api("GET", "/api/runner")).body.available).toBe(true);
}
