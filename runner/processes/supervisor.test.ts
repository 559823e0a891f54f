import { chmodSync, existsSync } from "node:fs";
import { join } from "node:path";
import { expect, test } from "vitest";
import { runUnprivileged } from "../../tests/support/processes.ts";
import { temporaryFolder } from "../../tests/support/stdio.ts";

const DISCARD = `
  const { Host } = await import("./runner/host/host.ts");
  const { Installs } = await import("./runner/installs/installs.ts");
  const { Supervisor } = await import("./runner/processes/supervisor.ts");
  const host = await Host.open({ dataDir: process.argv[1], confine: false });
  await new Supervisor(host, new Installs(host)).discard(JSON.parse(process.argv[2]));
  process.exit();`;

test.each([
  ["a deleted server's folder", { servers: ["a"] }, "servers/a"],
  ["an ended login's home", { instances: [{ serverId: "a", instance: "b" }] }, "servers/a/homes/b"],
])("%s is removed even if its process left a read-only folder", (_name, leftovers, gone) => {
  const dataDir = temporaryFolder({ "servers/a/homes/b/modules/file": "" });
  chmodSync(join(dataDir, "servers/a/homes/b/modules"), 0o555);
  const { stderr } = runUnprivileged(["--input-type=module", "-e", DISCARD, dataDir, JSON.stringify(leftovers)]);
  expect([stderr, existsSync(join(dataDir, gone))]).toEqual(["", false]);
});
