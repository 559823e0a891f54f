// Schemathesis against the OpenAPI document. docs/conformance.md says how to run it deeper.
import { execFile } from "node:child_process";
import { existsSync, readFileSync } from "node:fs";
import { dirname, join } from "node:path";
import { promisify } from "node:util";
import { beforeAll, expect, test } from "vitest";
import { root } from "../cli/launcher/paths.ts";
import { findProgram } from "../runner/host/toolchain.ts";
import type { Outcome } from "./api-schema/run.ts";
import { LIMIT_METER } from "./support/patchbay.ts";
import { startProcess } from "./support/processes.ts";
import { forThisTest } from "./support/setup.ts";
import { temporaryFolder } from "./support/stdio.ts";

const PINNED = ["schemathesis==4.32.5", "hypothesis==6.179.0"];
const packages = join(root, "node_modules/.cache", PINNED.join());
const python = (await findProgram("python3")) as string;
const run = promisify(execFile);

const { API_SCHEMA_SECONDS = "", API_SCHEMA_SEED = "1", API_SCHEMA_ONLY = "" } = process.env;

beforeAll(async () => {
  if (existsSync(packages)) return;
  await run(python, ["-m", "pip", "install", "--only-binary", ":all:", "--target", packages, ...PINNED]);
}, 600_000);

/** bubblewrap's arguments for a place with no network but loopback, where no process outlives the first. */
function fence(folder: string): string[] {
  return [
    ["--unshare-net", "--unshare-pid", "--die-with-parent"],
    ["--ro-bind", "/", "/", "--dev", "/dev", "--proc", "/proc", "--tmpfs", "/run", "--tmpfs", "/tmp"],
    ["--ro-bind", root, root, "--bind", join(root, "dist"), join(root, "dist"), "--bind", folder, folder],
  ].flat();
}

test.runIf(process.platform === "linux")(
  "no operation answers with a server error, or outside its schema",
  { timeout: 400_000 + Number(API_SCHEMA_SECONDS) * 1000 },
  async () => {
    const folder = temporaryFolder();
    const env = {
      PATH: `${dirname(process.execPath)}:/usr/bin:/bin`,
      HOME: folder,
      PYTHON: (await run(python, ["-c", "import sys; print(sys.executable)"])).stdout.trim(),
      PYTHONPATH: packages,
      LIMIT_METER,
      API_SCHEMA_SECONDS,
      API_SCHEMA_SEED,
      API_SCHEMA_ONLY,
    };
    const command = [...fence(folder), process.execPath, join(import.meta.dirname, "api-schema/run.ts"), folder];
    const fenced = await forThisTest(startProcess("bwrap", command, env));
    expect(await fenced.exited, fenced.output()).toBe(0);

    const { operations, statuses, refusals, faults, code, report }: Outcome = JSON.parse(
      readFileSync(join(folder, "outcome.json"), "utf8"),
    );
    const all = Object.values(statuses).flat();
    const succeeded = (name: string, below: number) => statuses[name]?.some((status) => status < below);
    console.info(
      `${all.length} requests, of which ${all.filter((status) => status < 300).length} got a 2xx.`,
      `${operations.filter((name) => succeeded(name, 300)).length} of ${operations.length} operations gave one.`,
    );
    expect.soft(code, report).toBe(0);
    expect.soft(faults, "Patchbay logged a fault.").toEqual([]);
    const untried = operations.filter((name) => !statuses[name]);
    expect(operations).not.toEqual([]);
    expect(untried, "Every operation is tried.").toEqual([]);
    const refused = operations.filter((name) => !succeeded(name, 400)).map((name) => `${name}: ${refusals[name]}`);
    expect(refused, "Give each a request that works, in tests/api-schema.").toEqual([]);
  },
);
