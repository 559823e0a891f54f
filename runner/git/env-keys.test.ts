import fc from "fast-check";
import { expect, test } from "vitest";
import { madeOf, seeded } from "../../tests/support/fuzz.ts";
import { keysFrom, readsIn } from "./env-keys.ts";

test.each([
  ["process.env.SITE", ["SITE"], []],
  ["process.env['SITE']!", ["SITE"], []],
  ['process.env.SITE ?? ""', ["SITE"], []],
  ['process.env.SITE || "example.com"', [], ["SITE"]],
  ['process.env.API_KEY ?? "change me"', ["API_KEY"], []],
  ["const { SITE, LEVEL = 'info', USER_ID: id } = process.env;", ["SITE", "USER_ID"], ["LEVEL"]],
  ["process.env.NODE_ENV + process.env.HOME", [], []],
  ['os.environ["SITE"]', ["SITE"], []],
  ["os.environ.get('SITE')", ["SITE"], []],
  ['os.getenv("SITE", None)', ["SITE"], []],
  ['os.getenv("SITE", "example.com")', [], ["SITE"]],
  ['os.getenv("SITE") or "example.com"', [], ["SITE"]],
  ['os.getenv("SITE", "a") + os.environ["SITE"]', ["SITE"], []],
])("%s", (source, envKeys, optionalEnvKeys) => {
  expect(keysFrom([readsIn(source)])).toEqual({ envKeys, optionalEnvKeys });
});

test("a variable is found in every spelling, whatever code is around it", () => {
  const spellings = [
    "process.env._",
    'process.env["_"]',
    "os.environ['_']",
    'os.getenv("_")',
    "const { _ } = process.env",
  ];
  const code = madeOf(["{", "}", "'", "process.", "env", "environ[", "\n", " = ", "é"]);
  const property = fc.property(code, fc.constantFrom(...spellings), code, (before, spelling, after) => {
    expect(readsIn(`${before};\n${spelling.replace("_", "MY_URL")};\n${after}`).get("MY_URL")).toBe(true);
  });
  fc.assert(property, seeded());
});
