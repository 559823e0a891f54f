import { pretty } from "../lib/json.ts";

/** `name` is what the client will call this connection. Without a key, the client signs in through the browser. */
type Target = { name: string; url: string; key: string | undefined };

export type Method = "browser" | "key";

export type Client = {
  id: string;
  label: string;
  instruction: string;
  /** How to begin signing in. Absent for a client that cannot. */
  signIn?: string;
  /** It runs on its maker's machines, and has nowhere to put a key. */
  isHosted?: boolean;
  /** It loads tools on demand by itself, so it is given all of them. */
  hasToolSearch?: boolean;
  /** Where the snippet goes. */
  place: string;
  json?: boolean;
  snippet(target: Target): string;
};

function headers(key: string | undefined): Record<string, string> | undefined {
  return key === undefined ? undefined : { Authorization: `Bearer ${key}` };
}

// Each snippet goes in the user's own configuration, never a project's, where a key would be committed.
export const clients: [Client, ...Client[]] = [
  {
    id: "claude-code",
    label: "Claude Code",
    hasToolSearch: true,
    instruction: "Run this command.",
    signIn: "Then type /mcp inside Claude Code, and choose to authenticate.",
    place: "Command",
    snippet: ({ name, url, key }) =>
      `claude mcp add --transport http --scope user ${name} "${url}"${key ? ` --header "Authorization: Bearer ${key}"` : ""}`,
  },
  {
    id: "claude",
    label: "claude.ai",
    instruction: "Under Customize → Connectors, add a custom connector with this URL. Leave its OAuth fields empty.",
    signIn: "Then choose Connect.",
    isHosted: true,
    place: "Server URL",
    snippet: ({ url }) => url,
  },
  {
    id: "chatgpt",
    label: "ChatGPT",
    instruction: "Turn on developer mode under Settings → Apps → Advanced settings, and create an app with this URL.",
    signIn: "Choose OAuth as its authentication.",
    isHosted: true,
    place: "Server URL",
    snippet: ({ url }) => url,
  },
  {
    id: "codex",
    label: "Codex",
    hasToolSearch: true,
    instruction: "Add this to your Codex configuration.",
    signIn: "Then run “codex mcp login” with the name in the first line.",
    place: "~/.codex/config.toml",
    snippet: ({ name, url, key }) =>
      `[mcp_servers.${name}]\nurl = "${url}"${key ? `\nhttp_headers = { Authorization = "Bearer ${key}" }` : ""}`,
  },
  {
    id: "cursor",
    label: "Cursor",
    instruction: "Add this to your Cursor configuration, beside any servers that are already there.",
    signIn: "Cursor then offers to sign in, in its MCP settings.",
    place: "~/.cursor/mcp.json",
    json: true,
    snippet: ({ name, url, key }) => pretty({ mcpServers: { [name]: { url, headers: headers(key) } } }),
  },
  {
    id: "vs-code",
    label: "VS Code",
    instruction: "Run “MCP: Open User Configuration” from the Command Palette, and add this.",
    signIn: "VS Code asks you to sign in when it starts the server.",
    place: "mcp.json",
    json: true,
    snippet: ({ name, url, key }) => pretty({ servers: { [name]: { type: "http", url, headers: headers(key) } } }),
  },
  {
    id: "curl",
    label: "curl",
    instruction: "This lists the tools. The endpoint keeps no session, so no handshake has to come first.",
    place: "Command",
    snippet: ({ url, key }) =>
      [
        `curl "${url}"`,
        `-H "Authorization: Bearer ${key}"`,
        `-H "Content-Type: application/json"`,
        `-H "Accept: application/json, text/event-stream"`,
        `-d '{"jsonrpc":"2.0","id":1,"method":"tools/list"}'`,
      ].join(" \\\n  "),
  },
];
