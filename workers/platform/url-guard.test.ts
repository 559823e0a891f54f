import fc from "fast-check";
import { describe, expect, test } from "vitest";
import { seeded } from "../../tests/support/fuzz.ts";
import { allowsPrivate, urlProblem } from "./url-guard.ts";

// The guard judges text. Nothing in this file opens a connection.

const PUBLIC_URL = "https://patchbay.example.com";
const strict = (url: string) => urlProblem({ PUBLIC_URL }, true, url);
const lifted = { PUBLIC_URL, ALLOW_PRIVATE_URLS: "true" };

test.each([
  "https://mcp.example.com/mcp",
  "HTTPS://MCP.Example.com:8443/a?b=c",
  "https://example.com./mcp",
  "https://localhost.example.com",
  "https://example.milan",
  "https://bücher.example/mcp",
])("admits %s", (url) => {
  expect(strict(url)).toBeUndefined();
});

describe.each([
  ["must be a full URL", ["", "example.com/mcp", "https://", "wss://example.com", "file:///notes.txt"]],
  ["user name or password", ["https://ann@example.com", "https://:secret@example.com"]],
  ["own address", [`${PUBLIC_URL}/mcp`, "https://PATCHBAY.example.com:443"]],
  ["must start with https://", ["http://example.com"]],
  ["not an IP address", ["https://8.8.8.8", "https://[2606:4700::1]"]],
  [
    "private address",
    [
      ...["localhost", "LOCALHOST.", "intranet", "a.localhost", "a.local", "a.internal.", "a.lan", "a.home.arpa"],
      ...["127.0.0.1", "127.1", "0x7f.1", "0177.0.0.1", "2130706433", "１２７.0.0.1", "0.0.0.0"],
      ...["10.0.0.1", "172.31.255.255", "192.168.0.1", "169.254.0.1", "100.64.0.1", "224.0.0.1"],
      ...["[::]", "[::1]", "[fe80::1]", "[fd00::1]", "[::ffff:10.0.0.1]", "[64:ff9b::a00:1]"],
    ].map((host) => `https://${host}/mcp`),
  ],
])("says %j", (problem, urls) => {
  test.each(urls)("of %j", (url) => {
    expect(strict(url)).toContain(problem);
  });
});

test("admits no IP address, however it is written", () => {
  const host = fc.oneof(
    fc.ipV4Extended(),
    fc.nat().map(String),
    fc.ipV6().map((address) => `[${address}]`),
  );
  fc.assert(
    fc.property(host, (each) => {
      expect(strict(`https://${each}/mcp`)).toBeDefined();
    }),
    seeded(),
  );
});

describe("ALLOW_PRIVATE_URLS", () => {
  test.each([
    [undefined, "http://db.lan", false],
    ["", "http://db.lan", false],
    ["false", "http://false", false],
    [" TRUE ", "http://db.lan", true],
    ["a.lan, DB.lan", "http://db.lan:3001", true],
    ["db.lan", "http://other.db.lan", false],
    ["db.lan", "http://db.lan.example.com", false],
    ["db.lan:3001", "http://db.lan:3001", true],
    ["db.lan:3001", "http://db.lan:3002", false],
    ["[::1]", "http://[::1]:3001", true],
  ])("%j lifts the guard for %s: %s", (ALLOW_PRIVATE_URLS, url, expected) => {
    expect(allowsPrivate({ PUBLIC_URL, ALLOW_PRIVATE_URLS }, true, new URL(url))).toBe(expected);
  });

  test("counts in the operator's organization alone", () => {
    expect(urlProblem(lifted, true, "http://db.lan")).toBeUndefined();
    expect(urlProblem(lifted, false, "http://db.lan")).toContain("private address");
  });

  test("admits no password and no other scheme", () => {
    expect(urlProblem(lifted, true, "http://ann:secret@db.lan")).toContain("password");
    expect(urlProblem(lifted, true, "ftp://db.lan")).toContain("full URL");
  });

  test.each(["127.0.0.1", "localhost", "[::1]"])("admits %s on any port but Patchbay's own", (host) => {
    const local = { ...lifted, PUBLIC_URL: "http://127.0.0.1:8787" };
    expect(urlProblem(local, true, `http://${host}:8787/mcp`)).toContain("own address");
    expect(urlProblem(local, true, `http://${host}:8788/mcp`)).toBeUndefined();
  });
});
