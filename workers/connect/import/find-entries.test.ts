import { expect, test } from "vitest";
import { findEntries, findPrompts } from "./find-entries.ts";

const notes = { command: "notes-server" };

test.each([
  ["Claude, Cursor and most others", { theme: "dark", mcpServers: { notes } }],
  ["Claude Code's projects", { mcpServers: {}, projects: { "/home/ada": { mcpServers: { notes } }, "/tmp": {} } }],
  ["a plug-in, with no wrapping key", { $schema: "https://example.com/schema", notes }],
  ["VS Code", { inputs: [], servers: { notes } }],
  ["VS Code's settings", { mcp: { inputs: [], servers: { notes } } }],
  ["a development container", { customizations: { vscode: { mcp: { servers: { notes } } } } }],
  ["Codex", { mcp_servers: { notes }, agents: { helper: { command: "other" } } }],
  ["Gemini CLI, whose `mcp` holds settings", { mcp: { allowed: ["notes"] }, mcpServers: { notes } }],
  ["Zed", { context_servers: { notes } }],
  ["Amp", { "amp.mcpServers": { notes } }],
  ["OpenCode", { command: { commit: { template: "Commit" } }, mcp: { notes } }],
  ["Goose", { extensions: { notes } }],
])("finds the server of %s", (_client, config) => {
  expect(findEntries(config)).toEqual([{ name: "notes", settings: notes }]);
});

test.each([
  ["a list, as Continue has it", { mcpServers: [{ name: "My Notes", ...notes }] }, ["My Notes"]],
  ["a lone entry", { command: "npx", args: ["-y", "@acme/notes-mcp@2", "a-key"] }, ["notes-mcp"]],
  ["a lone remote entry", { url: "https://mcp.example.com/mcp" }, ["example.com"]],
  [
    "a name that comes twice",
    { mcpServers: { a: notes, "a (2)": notes }, servers: { a: notes } },
    ["a", "a (2)", "a (3)"],
  ],
  ["servers called like sections and fields", { servers: notes, url: notes }, ["servers", "url"]],
  ["a broken entry beside a good one", { good: notes, bad: 3 }, ["good", "bad"]],
  ["an empty section", { servers: {} }, []],
])("names %s", (_form, config, names) => {
  expect(findEntries(config).map(({ name }) => name)).toEqual(names);
});

test.each([[{}], [{ theme: "dark" }], [{ mcpServers: "notes" }], ["text"], [null]])("%j names no servers", (config) => {
  expect(() => findEntries(config)).toThrow("names no MCP servers");
});

test("finds what VS Code would ask", () => {
  const inputs = [{ id: "token", description: "Your token" }, { id: "silent" }, null];
  expect([...findPrompts({ inputs })]).toEqual([["token", "Your token"]]);
});
