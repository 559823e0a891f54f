import { expect, test } from "vitest";
import { buildCatalog } from "../../catalog/index.ts";
import { accessOf } from "./file-tools.ts";

const rows = ["get_page", "get.user", "delete_page"].map((name) => ({
  kind: "tools" as const,
  name,
  json: JSON.stringify({ name }),
  problem: null,
}));
const catalogs = new Map([["my-wiki", buildCatalog("my-wiki", undefined, rows)]]);

function read(tools: string[] | null, disallowedTools: string[] = [], isAdmin = true) {
  const { access, notes } = accessOf({ tools, disallowedTools }, { isAdmin, catalogs });
  const served = Object.entries(access.allowedMcpTools).flatMap(([server, names]) =>
    names.map((name) => `${server}/${name}`),
  );
  return { access, granted: [...access.tools, ...served], notes };
}

test.each([[null], [[]]])("%j grants nothing, not even the built-in tools", (tools) => {
  expect(read(tools).access).toEqual({
    tools: [],
    externalMcpServers: [],
    allowedMcpTools: { patchbay: [] },
    disabledMcpTools: {},
  });
});

test.each([
  ["Read", ["Read"]],
  ["ls", ["LS"]],
  ["Bash(*)", ["Bash"]],
  ["mcp__my-wiki__get_page", ["my-wiki/get_page"]],
  ["mcp__My-Wiki__get_page", ["my-wiki/get_page"]],
  ["mcp__my-wiki__not_yet", ["my-wiki/not_yet"]],
  ["mcp__my-wiki__get*", ["my-wiki/get_page", "my-wiki/get.user"]],
  ["mcp__my-wiki", ["my-wiki/get_page", "my-wiki/get.user", "my-wiki/delete_page"]],
  ["mcp__patchbay__list_agents", ["patchbay/list_agents"]],
])("%s grants just that", (entry, granted) => {
  expect(read([entry]).granted).toEqual(granted);
});

test.each([
  ["*", "wildcard"],
  ["mcp__*", "wildcard"],
  ["mcp__*__get_page", "wildcard"],
  ["Bash(git status:*)", "some arguments"],
  ["mcp__my-wiki__get_page(home)", "some arguments"],
  ["filesystem", "no such System Tool"],
  ["all but Bash", "no such System Tool"],
  ["mcp__other__get_page", 'no server named "other"'],
  ["mcp__my-wiki__put*", "lists no such tools"],
  ["mcp__my-wiki__*_page", "lists no such tools"],
  ["mcp__patchbay", "one by one"],
])("%s grants nothing, and says why", (entry, reason) => {
  const { access, granted, notes } = read([entry]);
  expect([granted, access.externalMcpServers]).toEqual([[], []]);
  expect(notes).toEqual([expect.stringContaining(reason)]);
  expect(notes[0]).toContain(entry);
});

test.each([
  ["bash", ["Read", "my-wiki/get_page", "my-wiki/get.user"]],
  ["Bash(rm -rf *)", ["Read", "my-wiki/get_page", "my-wiki/get.user"]],
  ...["Read Bash", "Read; Bash.", "“Read” `Bash`", "Read、Ｂａｓｈ", "Read/Bash"].map((entry): [string, string[]] => [
    entry,
    ["my-wiki/get_page", "my-wiki/get.user"],
  ]),
  ["mcp__my-wiki__get.user;", ["Read", "Bash", "my-wiki/get_page"]],
  ["mcp__my-wiki__get_user", ["Read", "Bash", "my-wiki/get_page"]],
  ["mcp__my-wiki", ["Read", "Bash"]],
  ["mcp__*__get_page", ["Read", "Bash"]],
  ["*", []],
])("disallowing %s only narrows", (entry, granted) => {
  expect(read(["Read", "Bash", "mcp__my-wiki__get*"], [entry]).granted).toEqual(granted);
});

test("a member who is no admin gives no System Tools", () => {
  expect(read(["Read", "Grep", "mcp__my-wiki__get_page"], [], false)).toMatchObject({
    granted: ["my-wiki/get_page"],
    notes: ["Read, Grep: not granted, because only an admin can give System Tools."],
  });
});
