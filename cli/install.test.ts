import { execFile } from "node:child_process";
import { cpSync, existsSync, mkdirSync, mkdtempSync, readFileSync, rmSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import { dirname, join } from "node:path";
import { promisify } from "node:util";
import { expect, onTestFinished, test } from "vitest";

const lockfile = (packages: object) => JSON.stringify({ packages });

/** A checkout whose npm only counts its runs, and records the lockfile as installed. */
function checkout(files: Record<string, string>) {
  const root = mkdtempSync(join(tmpdir(), "install-"));
  onTestFinished(() => rmSync(root, { recursive: true }));
  const npm =
    "#!/bin/sh\necho >> runs; sleep 0.3; mkdir -p node_modules; cp package-lock.json node_modules/.package-lock.json";
  const wanted = lockfile({
    "": {},
    "node_modules/a": { version: "2" },
    "node_modules/b": { version: "1", optional: true },
  });
  for (const [name, content] of Object.entries({ "bin/npm": npm, "package-lock.json": wanted, ...files })) {
    mkdirSync(dirname(join(root, name)), { recursive: true });
    writeFileSync(join(root, name), content, { mode: 0o755 });
  }
  cpSync(join(import.meta.dirname, "install.mjs"), join(root, "cli/install.mjs"));

  const env = { PATH: `${join(root, "bin")}:${process.env.PATH}` };
  return {
    run: () => promisify(execFile)(process.execPath, [join(root, "cli/install.mjs")], { env }),
    installs: () => (existsSync(join(root, "runs")) ? readFileSync(join(root, "runs")).length : 0),
  };
}

const having = (version: string) => ({
  "node_modules/.package-lock.json": lockfile({ "node_modules/a": { version } }),
});

test.each([
  ["a fresh clone", {}, 1],
  ["a changed lockfile", having("1"), 1],
  ["a lock that a dead process left", { "dist/install.lock": "2147483647" }, 1],
  ["a complete install", having("2"), 0],
])("with %s, starts that overlap install no more than needed", async (_name, files, expected) => {
  const { run, installs } = checkout(files);
  await Promise.all([run(), run()]);
  expect(installs()).toBe(expected);
});

test.each([
  ["1", "Installing"],
  ["2", "Checking"],
])("with version %s on the disk and no record of it, it says %s", async (version, word) => {
  const { run } = checkout({ "node_modules/a/package.json": JSON.stringify({ version }) });
  expect([(await run()).stdout, (await run()).stdout]).toEqual([expect.stringMatching(`^${word}`), ""]);
});

test("fails when npm does", async () => {
  await expect(checkout({ "bin/npm": "#!/bin/sh\nexit 7" }).run()).rejects.toMatchObject({ code: 7 });
});
