import { ANONYMOUS, type Definition, type Method, npx, setting, sharedKey, uvx } from "../definition.ts";

const REFERENCE_SERVERS = "https://github.com/modelcontextprotocol/servers/tree/main/src";

const OWN_BROWSER: Method = {
  ...sharedKey(
    ["Install Chromium on the runner's machine, under /usr or /opt, or grant its folder."],
    [
      setting(
        "PLAYWRIGHT_MCP_EXECUTABLE_PATH",
        "Browser's path",
        "The program itself, and not a script that starts it, as Debian's /usr/bin/chromium is.",
        "/usr/lib/chromium/chromium",
      ),
    ],
  ),
  id: "browser-path",
  label: "No login, with another Chromium",
};

export const UTILITIES: Definition[] = [
  {
    name: "playwright",
    title: "Playwright",
    description: "Drive a headless browser: open pages, read them, click and fill in forms.",
    category: "Utilities",
    docsUrl: "https://github.com/microsoft/playwright-mcp",
    caveat: "The runner's machine needs Chrome or Chromium. The browser can open whatever that machine can reach.",
    connection: npx("@playwright/mcp@0.0.86", "--headless", "--isolated"),
    methods: [{ ...ANONYMOUS, label: "No login, with Google Chrome" }, OWN_BROWSER],
  },
  {
    name: "filesystem",
    title: "Filesystem",
    description: "Read, search and edit files in the folders that you grant.",
    category: "Utilities",
    docsUrl: `${REFERENCE_SERVERS}/filesystem`,
    caveat: "The folders are those of the runner's machine. Read-only is enforced only where processes are confined.",
    connection: npx("@modelcontextprotocol/server-filesystem@2026.8.31"),
    needsMounts: true,
    methods: [ANONYMOUS],
  },
  {
    name: "memory",
    title: "Memory",
    description: "Keep notes between conversations, as a graph of entities and relations.",
    category: "Utilities",
    docsUrl: `${REFERENCE_SERVERS}/memory`,
    caveat: "Everyone who may use the server shares one graph, which is a file on the runner's disk.",
    connection: npx("@modelcontextprotocol/server-memory@2026.8.31"),
    methods: [ANONYMOUS],
  },
  {
    name: "time",
    title: "Time",
    description: "Tell the time, and convert it between time zones.",
    category: "Utilities",
    docsUrl: `${REFERENCE_SERVERS}/time`,
    connection: uvx("mcp-server-time==2026.10.19"),
    methods: [ANONYMOUS],
  },
];
