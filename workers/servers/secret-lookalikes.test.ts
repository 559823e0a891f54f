import fc from "fast-check";
import { expect, test } from "vitest";
import { seeded } from "../../tests/support/fuzz.ts";
import { findLookalikes, withoutLookalikes } from "./secret-lookalikes.ts";

const GITHUB = `ghp_${"a1".repeat(18)}`;

test.each([
  [{ args: ["--token", "abcdefgh1234"] }, "args.1", "abcdefgh1234", "TOKEN"],
  [{ args: ["--figma-api-key=abcdefgh1234"] }, "args.0", "abcdefgh1234", "FIGMA_API_KEY"],
  [{ args: ['{\\"braveApiKey\\":\\"abcdefgh1234\\"}'] }, "args.0", "abcdefgh1234", "BRAVE_API_KEY"],
  [{ args: ["postgres://app:hunter2@db/app"] }, "args.0", "hunter2", "PASSWORD"],
  [{ args: ["Authorization: Bearer abcdefgh12345678"] }, "args.0", "abcdefgh12345678", "TOKEN"],
  [{ command: `env GH_TOKEN=${GITHUB} server` }, "command", GITHUB, "GH_TOKEN"],
  [{ description: `Uses ${GITHUB}.` }, "description", GITHUB, "GITHUB_TOKEN"],
  [{ name: "ghp_abcdefgh12345678" }, "name", "ghp_abcdefgh12345678", "GITHUB_TOKEN"],
])("%j holds a secret", (fields, field, value, suggestedKey) => {
  expect(findLookalikes(fields)).toEqual([{ field, value, suggestedKey }]);
});

test.each([
  { args: ["-y", "@modelcontextprotocol/server-filesystem@2026.8.31", "/srv/files"] },
  { args: ["--api-key", "${API_KEY}", "--token=${env:TOKEN}", "postgres://app:${PASSWORD}@db/app"] },
  { args: ["--key", "/etc/keys/server.pem", "--token", "--verbose"] },
  { description: "Needs a token: personal ones work. See https://example.com:8443/a@b" },
])("%j holds none", (fields) => {
  expect(findLookalikes(fields)).toEqual([]);
});

test.each([
  [
    "https://example.com/mcp?team=blue&apiKey=abc&sig=a%2Fb#top",
    "https://example.com/mcp?team=blue&apiKey=REDACTED&sig=REDACTED#top",
  ],
  ["https://example.com/?to=https://a.example/?key=abc", "https://example.com/?to=https://a.example/?key=REDACTED"],
  [`https://example.com/${GITHUB}/mcp?t=${GITHUB}`, "https://example.com/REDACTED/mcp?t=REDACTED"],
  [
    "https://sk-2-a-host-with-a-long-name.example.com/keys/mcp",
    "https://sk-2-a-host-with-a-long-name.example.com/keys/mcp",
  ],
])("%s is shown as %s", (url, shown) => {
  expect(withoutLookalikes({ url }).url).toBe(shown);
});

test("no part of any secret that is found is left, even where one begins with another", () => {
  const secret = fc
    .string({ unit: fc.constantFrom("7", "9"), minLength: 8, maxLength: 10 })
    .map((end) => `77777777${end.slice(8)}`);
  const forms = fc.constantFrom(
    "--token=_",
    "API_KEY=_",
    '{"password": "_"}',
    "postgres://app:_@db",
    "https://a.example/?key=_&b",
  );
  const property = fc.property(fc.array(fc.tuple(forms, secret)), (given) => {
    const args = given.map(([form, value]) => form.replace(/(?<![A-Z])_/, value));
    expect(withoutLookalikes({ args }).args?.join()).not.toMatch(/\d/);
  });
  fc.assert(property, seeded());
});

test("the most arguments, all full of secrets, are cleaned", () => {
  const args = Array.from({ length: 200 }, (_, arg) =>
    Array.from({ length: 500 }, (_, at) => `key=77${1e6 + arg * 500 + at}`).join(" "),
  );
  expect(withoutLookalikes({ args }).args?.join()).not.toMatch(/\d/);
});
