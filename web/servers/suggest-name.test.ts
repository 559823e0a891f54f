import { expect, test } from "vitest";
import { suggestName, suggestProgramName } from "./suggest-name.ts";

test.each([
  ["https://mcp.linear.app/mcp", [], "linear"],
  ["mcp.notion.com/mcp", [], "notion"],
  ["https://docs.example.co.uk/sse", [], "example"],
  ["https://weather.acme.workers.dev/mcp", [], "weather"],
  ["localhost:3001/mcp", [], "local"],
  ["http://127.0.0.1:3001/mcp", ["local", "local-2"], "local-3"],
  ["https://patchbay.example/mcp", [], "patchbay-2"],
  ["https://a-very-long-company-nam-e.example/", [], "a-very-long-company-nam"],
  ["", [], ""],
])("%s, with %j taken, suggests %j", (url, taken, name) => {
  expect(suggestName(url, taken)).toBe(name);
});

test.each([
  [["npx", "-y", "@modelcontextprotocol/server-memory@1.2.3"], "memory"],
  [["npx", "@playwright/mcp@latest"], "playwright"],
  [["uvx", "mcp-server-time==1.0"], "time-2"],
  [["/usr/bin/node", "/srv/Ledger/dist/index.js"], "ledger"],
  [[".claude/mcp/stock_levels.py"], "stock-levels"],
  [["tools/weather.mcp.ts"], "weather"],
  [["billing/server/main.py"], "billing"],
  [["npx"], "server"],
  [[], ""],
])("the program %j suggests %j", (words, name) => {
  expect(suggestProgramName(words, ["time"])).toBe(name);
});
