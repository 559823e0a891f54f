import { randomUUID } from "node:crypto";
import { existsSync, mkdtempSync, readFileSync, rmSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { expect, onTestFinished, test } from "vitest";
import { root } from "../launcher/paths.ts";
import { randomSecret } from "../launcher/secrets.ts";
import { readOptions } from "./options.ts";
import { settleSecrets } from "./secrets.ts";

function withFile(text?: string) {
  const folder = mkdtempSync(join(tmpdir(), "patchbay-test-"));
  onTestFinished(() => rmSync(folder, { recursive: true }));
  const file = join(folder, "kept.json");
  if (text !== undefined) writeFileSync(file, text);
  return { file, options: readOptions(["--secrets-file", file]) };
}

test("only what the Worker lacks is made", async () => {
  const { file, options } = withFile();
  const { missing } = await settleSecrets(options, ["SEALING_KEYS"], false);
  expect(Object.keys(missing)).toEqual(["AUTH_SECRET", "SETUP_TOKEN"]);
  expect(JSON.parse(readFileSync(file, "utf8"))).toEqual(missing);
});

test("a kept file restores what a Worker lacks, and replaces nothing", async () => {
  const kept = { AUTH_SECRET: randomSecret(), SEALING_KEYS: randomSecret(), SETUP_TOKEN: randomSecret() };
  const { missing } = await settleSecrets(withFile(JSON.stringify(kept)).options, ["SEALING_KEYS"], true);
  expect(missing).toEqual({ AUTH_SECRET: kept.AUTH_SECRET });
});

test.each([
  ['{"AUTH_SECRET": "', "is damaged or unreadable"],
  ['{"AUTH_SECRET": "short"}', "at least 32 characters. SEALING_KEYS is not set. SETUP_TOKEN is not set."],
])("the file %s is refused, and left as it is", async (text, message) => {
  const { file, options } = withFile(text);
  await expect(settleSecrets(options, [], false)).rejects.toThrow(message);
  expect(readFileSync(file, "utf8")).toBe(text);
});

test("without a terminal, secrets in the default place wait for a second run", async () => {
  const options = readOptions(["--name", randomUUID()]);
  const file = join(root, ".deploy", `${options.name}.secrets.json`);
  onTestFinished(() => rmSync(file, { force: true }));
  await expect(settleSecrets(options, [], false)).rejects.toThrow("Copy that file and run this again");
  expect(existsSync(file)).toBe(true);
  expect((await settleSecrets(options, [], false)).missing).toEqual(JSON.parse(readFileSync(file, "utf8")));
});
