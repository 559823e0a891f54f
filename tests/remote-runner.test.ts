// A runner at RUNNER_URL, bundled as its Dockerfile does it, and not run as root.
import { execSync } from "node:child_process";
import { createHash } from "node:crypto";
import { chmodSync, copyFileSync, existsSync, readFileSync } from "node:fs";
import { join } from "node:path";
import { expect, test } from "vitest";
import { root } from "../cli/launcher/paths.ts";
import { freePort } from "../cli/launcher/ports.ts";
import { QUICK_CHECKS, watch } from "./support/health.ts";
import { startPatchbay } from "./support/patchbay.ts";
import { startProcess } from "./support/processes.ts";
import { forThisTest } from "./support/setup.ts";
import {
  handleFor,
  registerRepository,
  runnerOf,
  STDIO_SOURCE,
  stdioFields,
  temporaryFolder,
} from "./support/stdio.ts";

function bundleRunner(): string {
  const folder = temporaryFolder({ "server.mjs": STDIO_SOURCE });
  const [, command] = /^RUN npx (esbuild .*) --outfile=/m.exec(readFileSync(join(root, "runner/Dockerfile"), "utf8"));
  execSync(`node_modules/.bin/${command} --log-level=error --outfile=${folder}/runner.cjs`, { cwd: root });
  // The checkout may be in a folder that only its owner can enter.
  copyFileSync(process.execPath, join(folder, "node"));
  chmodSync(folder, 0o777);
  return folder;
}

async function startRunner(folder: string, port: number, publicKey: string, settings = {}) {
  const asNobody = process.getuid() === 0 ? ["setpriv", "--reuid=65534", "--regid=65534", "--clear-groups"] : [];
  const [command, ...args] = [...asNobody, join(folder, "node"), "runner.cjs"];
  const env = { PATH: "/usr/bin:/bin", RUNNER_PORT: String(port), RUNNER_PUBLIC_KEY: publicKey, ...settings };
  const runner = await forThisTest(startProcess(command, args, env, folder));
  await runner.printed(/listening on port/);
  return runner;
}

test("a runner elsewhere serves the Patchbay whose key it holds, and catches up on what it missed", async () => {
  const [folder, port] = [bundleRunner(), await freePort()];
  const patchbay = await forThisTest(startPatchbay({ env: { RUNNER_URL: `http://127.0.0.1:${port}` } }));
  const status = async () => (await patchbay.api("GET", "/api/runner")).body;
  const { publicKey, problem } = await status();
  expect([runnerOf(patchbay), problem]).toEqual([undefined, expect.stringContaining("cannot be reached")]);
  const script = join(folder, "server.mjs");
  const record = await patchbay.addServer({
    ...stdioFields(),
    name: "far",
    args: [script],
    mounts: [{ path: script }],
  });
  expect(record.lastErrorCode).toBe("runner_unavailable");

  const anothers = await startRunner(folder, port, createHash("sha256").update("another key").digest("base64url"));
  expect((await status()).problem).toContain("RUNNER_PUBLIC_KEY");
  await anothers.stop();

  const runner = await startRunner(folder, port, publicKey);
  expect(await status()).toMatchObject({
    available: true,
    confined: true,
    keepsFiles: false,
    readsLocalFolders: false,
  });
  expect((await fetch(`http://127.0.0.1:${port}/v1/holdings`)).status).toBe(401);
  const server = handleFor(patchbay, record);
  expect((await patchbay.api("POST", `${server.path}/test`)).body.status).toBe("connected");
  const { cwd } = await server.inspect();
  const scan = await patchbay.api("GET", `/api/mcp/servers/discover/${await registerRepository(patchbay, folder)}`);
  expect(scan.body.error).toContain("only under `npm start`");

  await runner.stop();
  expect((await patchbay.api("DELETE", server.path)).status).toBe(204);
  await startRunner(folder, port, publicKey);
  expect(existsSync(cwd)).toBe(true);
  // The first tick of cron comes with a start.
  await patchbay.restart();
  await expect.poll(() => existsSync(cwd)).toBe(false);
});

test("a runner that sleeps by ending is kept awake by a long call, and not by checks", async () => {
  const [folder, port] = [bundleRunner(), await freePort()];
  const url = `http://127.0.0.1:${port}`;
  const patchbay = await forThisTest(startPatchbay({ env: { ...QUICK_CHECKS, RUNNER_URL: url } }));
  await startRunner(folder, port, (await patchbay.api("GET", "/api/runner")).body.publicKey, {
    RUNNER_SLEEP_SECONDS: "7",
  });
  const script = join(folder, "server.mjs");
  const record = await patchbay.addServer({
    ...stdioFields(),
    name: "far",
    args: [script],
    mounts: [{ path: script }],
  });
  expect(await handleFor(patchbay, record).call("echo", { text: "awake", afterMs: 9000 })).toBe("awake");

  const monitor = watch(patchbay, record);
  expect((await monitor.nextChecks(2))[1]).toMatchObject({ isUp: true, durationMs: expect.any(Number) });
  await expect.poll(async () => (await monitor.record()).lastErrorCode).toBe("runner_unavailable");
});
