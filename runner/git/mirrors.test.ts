import { writeFileSync } from "node:fs";
import { expect, test } from "vitest";
import { temporaryFolder } from "../../tests/support/stdio.ts";
import { Host } from "../host/host.ts";
import { readSettings } from "../settings.ts";
import { Mirrors } from "./mirrors.ts";
import { listFiles } from "./tree.ts";

test("a plain folder is read even if a name in it is not UTF-8", async () => {
  const folder = temporaryFolder({ "server.js": "" });
  writeFileSync(Buffer.from(`${folder}/caf\xe9.txt`, "latin1"), "");
  const settings = readSettings({
    RUNNER_PUBLIC_KEY: "k".repeat(43),
    RUNNER_CONFINE: "false",
    RUNNER_DATA_DIR: temporaryFolder(),
    RUNNER_BESIDE_DATA_DIR: temporaryFolder(),
  });
  const mirrors = new Mirrors(await Host.open(settings));
  const files = await mirrors.atHead({ id: "r", url: folder }, AbortSignal.timeout(20_000), listFiles);
  expect(files.map(({ path }) => path)).toEqual(["caf\ufffd.txt", "server.js"]);
});
