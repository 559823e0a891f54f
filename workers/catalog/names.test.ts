import fc from "fast-check";
import { describe, expect, test } from "vitest";
import { madeOf, seeded } from "../../tests/support/fuzz.ts";
import { fullName, qualifyUri, splitName, splitUri, wireName } from "./names.ts";

const serverName = fc.stringMatching(/^[a-z0-9]{1,8}([-_][a-z0-9]{1,7}){0,2}$/).filter((name) => name !== "mcp");
const toolName = fc.oneof(
  fc.stringMatching(/^[\w.-]{1,60}$/),
  fc.string({ unit: "binary", minLength: 1, size: "medium" }),
);

describe("a wire name", () => {
  // Clients store these names in their permission rules, so no release may change them. The hashes are sha256sum's.
  test.each([
    ["search", "docs__search"],
    ["_Get-page__2", "docs___Get-page__2"],
    ["a".repeat(42), `docs__${"a".repeat(42)}`],
    ["a".repeat(43), `docs__${"a".repeat(33)}_66d34fba`],
    ["files.read", "docs__files_read_601e4eb6"],
    ["größe", "docs__gr__e_d353a267"],
  ])("for %s is always %s", (name, expected) => {
    expect(wireName("docs", name)).toBe(expected);
  });

  test("has at most 48 safe characters, and leads back to its server", () => {
    fc.assert(
      fc.property(serverName, toolName, (server, name) => {
        const wire = wireName(server, name);
        expect(wire).toMatch(/^[A-Za-z0-9_-]{1,48}$/);
        expect(splitName(wire)).toMatchObject({ serverName: server, isFull: false });
      }),
      seeded(200),
    );
  });

  test("differs for names that differ only in what is replaced or cut off", () => {
    const endings = ["_", ".", "/", " ", "é", `${"x".repeat(48)}1`, `${"x".repeat(48)}2`];
    fc.assert(
      fc.property(serverName, toolName, (server, stem) => {
        expect(new Set(endings.map((ending) => wireName(server, stem + ending))).size).toBe(endings.length);
      }),
      seeded(200),
    );
  });
});

test("a full name splits into exactly what it was made of", () => {
  fc.assert(
    fc.property(serverName, toolName, (server, name) => {
      expect(splitName(fullName(server, name))).toEqual({ serverName: server, rest: name, isFull: true });
    }),
    seeded(200),
  );
});

test("a qualified URI splits into exactly what it was made of", () => {
  const uri = fc.oneof(fc.webUrl(), fc.string(), fc.constant("patchbay://inner/note://a"));
  fc.assert(
    fc.property(serverName, uri, (server, own) => {
      expect(splitUri(qualifyUri(server, own))).toEqual({ serverName: server, uri: own });
    }),
    seeded(200),
  );
});

test.each(["", "search", "docs_search", "mcp__docs"])("the name %j names no server", (name) => {
  expect(splitName(name)).toBeUndefined();
});

test.each(["", "patchbay://docs", "https://example.com/docs/a"])("the URI %j names no server", (uri) => {
  expect(splitUri(uri)).toBeUndefined();
});

test("any text that splits is put together again as it was", () => {
  const property = fc.property(madeOf(["mcp", "_", "__", "a", "-", "/", "patchbay://", "é", "\n"]), (text) => {
    const [name, address] = [splitName(text), splitUri(text)];
    if (name)
      expect(name.isFull ? fullName(name.serverName, name.rest) : `${name.serverName}__${name.rest}`).toBe(text);
    if (address) expect(qualifyUri(address.serverName, address.uri)).toBe(text);
    expect(name?.serverName ?? "").not.toContain("__");
    expect(address?.serverName ?? "").not.toContain("/");
  });
  fc.assert(property, seeded(500));
});
