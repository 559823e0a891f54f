// The life of a stdio server's process, with confinement and without.
import { randomUUID } from "node:crypto";
import { existsSync, readFileSync } from "node:fs";
import { join } from "node:path";
import { describe, expect, test } from "vitest";
import { startPatchbay } from "./support/patchbay.ts";
import { processes, processesWith } from "./support/process-list.ts";
import { addForThisTest, forThisTest, patchbayForThisFile } from "./support/setup.ts";
import {
  addStdioServer,
  handleFor,
  runnerOf,
  STDIO_SOURCE,
  stdioFields,
  temporaryFolder,
  writeFiles,
} from "./support/stdio.ts";

const confined = await patchbayForThisFile();
const unconfined = await patchbayForThisFile({ RUNNER_CONFINE: "false" });

const linesIn = (file: string) => (existsSync(file) ? readFileSync(file, "utf8").trim().split("\n").length : 0);

describe.each([
  ["confined", confined],
  ["not confined", unconfined],
])("a process that is %s", (_, patchbay) => {
  /** Its two grandchildren ignore SIGTERM, and one of them leaves the process group. */
  async function addStubborn() {
    const word = randomUUID();
    const server = await addStdioServer(patchbay, { args: ["--stubborn", word] });
    return { ...server, word, family: () => processesWith(word).filter(({ command }) => !command.includes("bwrap")) };
  }

  test("is stopped after a test, unless it is in use", async () => {
    const server = await addStubborn();
    expect(processesWith(server.word)).toEqual([]);
    const { instance } = await server.inspect();
    expect(server.family()).toHaveLength(3);
    expect((await patchbay.api("POST", `${server.path}/test`)).body).toMatchObject({ status: "connected" });
    expect(await server.process()).toMatchObject({ state: "running", processCount: 1 });
    expect((await server.inspect()).instance).toBe(instance);
  });

  test("leaves no descendant and no zombie after 20 starts and stops", async () => {
    const server = await addStubborn();
    for (let round = 0; round < 20; round++) {
      expect((await patchbay.api("POST", `${server.path}/test`)).body.status).toBe("connected");
    }
    expect(processesWith(server.word)).toEqual([]);
    const runner = runnerOf(patchbay);
    await expect.poll(() => processes().filter(({ parent }) => parent === runner)).toEqual([]);
  });

  test.each([
    ["switched off", "PATCH", "/toggle"],
    ["deleted", "DELETE", ""],
  ])("ends when its record is %s", async (_, method, route) => {
    const server = await addStubborn();
    await server.inspect();
    await patchbay.api(method, server.path + route);
    expect(processesWith(server.word)).toEqual([]);
    expect(existsSync(join(patchbay.dataDir, "runner/servers", server.record.id))).toBe(method !== "DELETE");
  });

  test("ends when the runner is killed outright, and the next call gets a new one", async () => {
    const server = await addStubborn();
    const { instance } = await server.inspect();
    process.kill(runnerOf(patchbay), "SIGKILL");
    await expect.poll(() => processesWith(server.word)).toEqual([]);
    await expect.poll(async () => (await patchbay.api("GET", "/api/runner")).body.available).toBe(true);
    expect((await server.inspect()).instance).not.toBe(instance);
  });

  test("gets SIGTERM if the end of its input does not stop it", async () => {
    const folder = temporaryFolder();
    await addStdioServer(patchbay, { args: ["--farewell", join(folder, "heard")], mounts: [{ path: folder }] });
    expect(readFileSync(join(folder, "heard"), "utf8")).toBe("SIGTERM");
  });

  test("is restarted after a crash, and the call that met it is not repeated", async () => {
    const server = await addStubborn();
    const { instance } = await server.inspect();
    expect(await server.call("crash")).toMatch(/exited with code 7.*may have run/);
    await expect.poll(async () => (await server.process()).state).toBe("running");
    expect((await server.inspect()).instance).not.toBe(instance);
    expect(server.family()).toHaveLength(3);
  });

  test("sees the base variables and what it declares, and nothing of Patchbay's", async () => {
    const server = await addStdioServer(patchbay, { env: { MODE: "${HOME}", OWN: "${AUTH_SECRET}" } });
    const { env } = await server.inspect();
    const base = /^(?:PATH|HOME|PWD|USER|LANG|PYTHONUNBUFFERED|DOTENV_CONFIG_QUIET|PATCHBAY_PROCESS)$|CERT|_CA/;
    expect(
      Object.entries(env)
        .filter(([name]) => !base.test(name))
        .sort(),
    ).toEqual([
      ["MODE", "${HOME}"],
      ["OWN", "${AUTH_SECRET}"],
    ]);
    expect(env.HOME).toContain(server.record.id);
  });

  test("says which command is not installed", async () => {
    const record = await addForThisTest(patchbay, { type: "stdio", command: "no-such-program" });
    expect(record).toMatchObject({ status: "failed", lastErrorCode: "cannot_start" });
    expect(record.lastError).toContain('"no-such-program" is not installed');
  });
});

test("a server that fails at every start backs off, says why, and is tried again after a change", async () => {
  const folder = temporaryFolder();
  const starts = join(folder, "starts");
  const fields = (...flags: string[]) =>
    stdioFields({ args: ["--count-starts", starts, ...flags], mounts: [{ path: folder }] });
  const server = await addStdioServer(confined, { args: ["--count-starts", starts], mounts: [{ path: folder }] });

  const secret = { envKeys: ["TOKEN"], credentials: { TOKEN: "a-secret-token" } };
  const { body } = await confined.api("PUT", server.path, { ...fields("--fail"), ...secret });
  expect(body).toMatchObject({ status: "failed", lastErrorCode: "exited" });
  expect(body.lastError).toMatch(/exited with code 3.*Cannot connect with \[secret\]/);

  const answers: string[] = [];
  async function callThirtyTimes() {
    const before = linesIn(starts);
    const round = await Promise.all(Array.from({ length: 30 }, () => server.call("echo")));
    answers.push(...round);
    const turnedAway = round.filter((answer) => answer.includes("It is not tried again for")).length;
    return { turnedAway, started: linesIn(starts) - before };
  }
  // A round may meet the end of a pause, or the health check that the failure prompted. Each makes the next pause longer.
  await expect.poll(callThirtyTimes).toEqual({ turnedAway: 30, started: 0 });
  for (const answer of answers) expect(answer).toMatch(/exited with code 3.*did not run/);
  await expect.poll(async () => (await server.process()).state).toBe("backing_off");

  expect((await confined.api("PUT", server.path, fields())).body.status).toBe("connected");
  expect(await server.call("echo", { text: "back" })).toBe("back");
});

test("changed settings apply from the next call, and a call that is open runs to its end", async () => {
  const server = await addStdioServer(confined, { env: { COLOUR: "red-at-first" } });
  await server.inspect();
  const open = server.call("echo", { text: "finished", afterMs: 2500 });
  await server.inspect();
  await confined.api("PUT", server.path, { env: { COLOUR: "blue-afterwards" } });
  expect((await server.inspect()).env.COLOUR).toBe("blue-afterwards");
  expect(await open).toBe("finished");

  const { instance } = await server.inspect();
  await confined.api("PUT", server.path, { title: "Renamed", timeoutSeconds: 30 });
  expect((await server.inspect()).instance).toBe(instance);
});

test("a call to a server that has never started gets its error, and starts it once it can", async () => {
  const folder = temporaryFolder({ "server.mjs": "process.exit(3)" });
  const fields = { type: "stdio", command: "node", args: [join(folder, "server.mjs")], mounts: [{ path: folder }] };
  const server = handleFor(confined, await addForThisTest(confined, fields));
  expect(await server.call("echo")).toMatch(/exited with code 3.*did not run/);

  writeFiles(folder, { "server.mjs": STDIO_SOURCE });
  await expect.poll(() => server.call("echo", { text: "mended" })).toBe("mended");
  expect((await confined.api("GET", server.path)).body.status).toBe("connected");
});

test("processes are stopped when idle or in the way, their files last, and none outlives the launcher", async () => {
  const patchbay = await forThisTest(startPatchbay({ env: { RUNNER_IDLE_SECONDS: "2", RUNNER_MAX_PROCESSES: "1" } }));
  const add = async (name: string, word: string) =>
    handleFor(patchbay, await patchbay.addServer(stdioFields({ name, args: ["--stubborn", word] })));
  const words = [randomUUID(), randomUUID()];
  const [first, second] = [await add("first", words[0]), await add("second", words[1])];

  const together = await Promise.all([first, second].map((each) => each.call("echo", { text: "ran", afterMs: 500 })));
  expect(together.toSorted()).toEqual([expect.stringContaining("limit of 1 processes is reached"), "ran"]);

  await expect.poll(() => first.call("write", { path: "notes.txt", text: "kept" })).toBe("written");
  await expect.poll(() => second.call("echo", { text: "there" })).toBe("there");
  expect(await second.call("echo", { text: "in its place", afterMs: 3000 })).toBe("in its place");
  expect(processesWith(words[0])).toEqual([]);
  await expect.poll(() => processesWith(words[1])).toEqual([]);

  await patchbay.restart({ RUNNER_IDLE_SECONDS: "" });
  expect(await first.call("read", { path: "notes.txt" })).toBe("kept");
  const runner = runnerOf(patchbay);
  const launcher = patchbay.pid();
  process.kill(launcher, "SIGKILL");
  await expect.poll(() => processesWith(words[0])).toEqual([]);
  await expect.poll(() => processes().filter(({ pid, isZombie }) => pid === runner && !isZombie)).toEqual([]);
  // workerd has no way to learn of its parent's death.
  process.kill(-launcher, "SIGKILL");
});
