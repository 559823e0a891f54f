// The monitor and stdio servers, with a check every two seconds.
import { randomUUID } from "node:crypto";
import { readFileSync, rmSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { expect, test } from "vitest";
import { QUICK_CHECKS, watch } from "./support/health.ts";
import { processesWith } from "./support/process-list.ts";
import { addRawServer, patchbayForThisFile } from "./support/setup.ts";
import { addStdioServer, temporaryFolder } from "./support/stdio.ts";

const patchbay = await patchbayForThisFile({ ...QUICK_CHECKS, RUNNER_IDLE_SECONDS: "8", RUNNER_MAX_PROCESSES: "1" });

async function addCounted() {
  const folder = temporaryFolder();
  const [starts, broken] = [join(folder, "starts"), join(folder, "broken")];
  const word = randomUUID();
  const args = ["--count-starts", starts, "--fail-if", broken, word];
  const server = await addStdioServer(patchbay, { args, mounts: [{ path: folder }] });
  const startCount = () => readFileSync(starts, "utf8").split("\n").length - 1;
  return { ...server, broken, word, startCount, monitor: watch(patchbay, server.record) };
}

test("a process that is killed and cannot start again fails with its cause, and recovers by itself", async () => {
  const { monitor, broken, word, call } = await addCounted();
  await call("echo", { text: "in use" });
  writeFileSync(broken, "");
  // Its sandbox ends with it.
  process.kill(processesWith(word).at(-1).pid, "SIGKILL");
  await monitor.turns("failed");
  await monitor.nextChecks(2);
  expect(await monitor.notices()).toMatchObject([
    { kind: "server.failed", message: expect.stringMatching(/code 3.*Cannot connect/s) },
  ]);

  rmSync(broken);
  await monitor.turns("connected");
  await expect.poll(monitor.kinds).toEqual(["server.failed", "server.recovered"]);
});

test("checks use a running process without keeping it, and start an idle one less often", async () => {
  const server = await addCounted();
  const { monitor } = server;
  await server.call("echo", { text: "in use" });
  const starts = server.startCount();
  await monitor.nextChecks(2);
  expect(server.startCount()).toBe(starts);
  await expect.poll(async () => (await server.process()).state).toBe("stopped");

  await monitor.nextChecks(1);
  const [before, last] = (await monitor.health()).checks.slice(-2).map(({ at }) => Date.parse(at));
  expect([server.startCount(), last - before > 10_000]).toEqual([starts + 1, true]);
  await expect.poll(() => processesWith(server.word)).toEqual([]);
});

test("a check takes no room from a process that is in use, and interrupts no call", async () => {
  const [idle, used, clock] = [await addCounted(), await addCounted(), await addRawServer(patchbay)];
  const { instance } = await used.inspect();
  const starts = idle.startCount();
  const calling = used.call("echo", { text: "done", afterMs: 16_000 });
  await watch(patchbay, clock.record).nextChecks(7);
  expect([await calling, (await used.inspect()).instance, idle.startCount()]).toEqual(["done", instance, starts]);
  expect([(await idle.monitor.record()).status, await idle.monitor.notices()]).toEqual(["connected", []]);
});
