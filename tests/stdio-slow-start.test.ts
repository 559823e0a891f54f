import { readFileSync, rmSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { expect, test } from "vitest";
import { connect } from "./support/clients.ts";
import { processesWith } from "./support/process-list.ts";
import { endpoint, textOf, withTools } from "./support/rpc.ts";
import { patchbayForThisFile } from "./support/setup.ts";
import { handleFor, runnerOf, settled, stdioFields, temporaryFolder } from "./support/stdio.ts";

const patchbay = await patchbayForThisFile();

test("a slow start goes on in the background, and calls that meet it are told so", { timeout: 120_000 }, async () => {
  const folder = temporaryFolder({ "open-again": "" });
  /** It starts once the test makes its file. */
  const add = async (name: string) => {
    const args = ["--wait-for", join(folder, `open-${name}`), "--count-starts", join(folder, `starts-${name}`)];
    const fields = stdioFields({ name, args, mounts: [{ path: folder }], timeoutSeconds: 1 });
    return handleFor(patchbay, await patchbay.addServer(fields));
  };
  // One has been listed before, and two have not.
  const again = await add("again");
  rmSync(join(folder, "open-again"));
  const client = await connect("legacy", withTools(endpoint(patchbay), "all"));
  const steps = { again: [], first: [] };
  const call = (name: string) =>
    client.call(`${name}__echo`, { text: "ran" }, { onprogress: ({ message }) => steps[name].push(message) });
  const adding = Promise.all([add("first"), add("soon")]);
  const meetingRestart = call("again");
  await expect.poll(async () => (await patchbay.api("GET", "/api/mcp/servers")).body).toHaveLength(3);
  const meetingFirstStart = call("first");

  const [first, soon] = await adding;
  expect(first.record).toMatchObject({ status: "untested", starting: true });
  expect(await first.process()).toMatchObject({ state: "starting", step: "Starting the process" });

  const waiting = soon.call("echo", { text: "as soon as it could" });
  writeFileSync(join(folder, "open-soon"), "");
  expect(await waiting).toBe("as soon as it could");

  for (const result of await Promise.all([meetingRestart, meetingFirstStart])) {
    expect(result.isError).toBe(true);
    expect(textOf(result)).toMatch(/still starting.*did not run/);
  }
  for (const heard of Object.values(steps)) expect(heard).toContain("Starting the process");
  expect(processesWith(join(folder, "open-first")).filter(({ command }) => !command.includes("bwrap"))).toHaveLength(1);

  for (const name of ["first", "again"]) writeFileSync(join(folder, `open-${name}`), "");
  expect(await settled(patchbay, first.record.id)).toMatchObject({ status: "connected" });
  await expect.poll(async () => (await patchbay.api("GET", first.path)).body.starting).toBe(false);
  expect(await client.toolNames()).toContain("first__echo");
  expect(readFileSync(join(folder, "starts-first"), "utf8")).toBe("started\n");
  expect(await again.call("echo", { text: "ran" })).toBe("ran");
});

test("a start in the background survives the runner, is joined by a test, and ends with a switch-off", async () => {
  const folder = temporaryFolder();
  const add = async (name: string) => {
    const fields = stdioFields({ name, args: ["--wait-for", join(folder, name)], mounts: [{ path: folder }] });
    return handleFor(patchbay, await patchbay.addServer(fields));
  };
  const [joined, abandoned] = await Promise.all([add("joined"), add("abandoned")]);
  const testing = patchbay.api("POST", `${joined.path}/test`);
  process.kill(runnerOf(patchbay), "SIGKILL");
  await expect.poll(() => processesWith(folder)).toEqual([]);
  for (const server of [joined, abandoned])
    await expect.poll(async () => (await server.process()).state).toBe("starting");

  await patchbay.api("PATCH", `${abandoned.path}/toggle`);
  writeFileSync(join(folder, "joined"), "");
  expect((await testing).body).toMatchObject({ status: "connected", serverInfo: { name: "stdio-fixture" } });
  expect(processesWith(folder)).toEqual([]);
});
