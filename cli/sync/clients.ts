import { existsSync } from "node:fs";
import { homedir } from "node:os";
import { delimiter, join, resolve } from "node:path";
import which from "which";
import type { SyncClientId } from "../../workers/connect/sync/schemas.ts";
import type { Format } from "./format.ts";
import { jsonFormat } from "./json-format.ts";
import { codexToml } from "./toml-format.ts";

export type SyncClient = { label: string; file: string; format: Format; isInstalled(): boolean };

export function settingsFolder(env: NodeJS.ProcessEnv, home: string): string {
  if (process.platform === "darwin") return join(home, "Library/Application Support");
  if (process.platform === "win32") return env.APPDATA || join(home, "AppData/Roaming");
  return env.XDG_CONFIG_HOME || join(home, ".config");
}

/** Where each client keeps the servers that it has in every project. */
export function clientsOf(env: NodeJS.ProcessEnv): Record<SyncClientId, SyncClient> {
  const home = env.HOME || homedir();
  // npm puts a project's own programs on the search path, and those are not the user's.
  const folders = (env.PATH ?? "").split(delimiter).filter((folder) => !/node_modules[/\\]\.bin$/.test(folder));
  const has = (program: string, folder: string): boolean =>
    existsSync(folder) || which.sync(program, { path: folders.join(delimiter) || delimiter, nothrow: true }) !== null;
  const vscode = join(settingsFolder(env, home), "Code/User");
  return {
    codex: {
      label: "Codex",
      file: resolve(env.CODEX_HOME || join(home, ".codex"), "config.toml"),
      format: codexToml,
      isInstalled: () => Boolean(env.CODEX_HOME) || has("codex", join(home, ".codex")),
    },
    claude: {
      label: "Claude Code",
      file: resolve(env.CLAUDE_CONFIG_DIR || home, ".claude.json"),
      format: jsonFormat("mcpServers"),
      isInstalled: () => Boolean(env.CLAUDE_CONFIG_DIR) || has("claude", join(home, ".claude.json")),
    },
    cursor: {
      label: "Cursor",
      file: join(home, ".cursor/mcp.json"),
      format: jsonFormat("mcpServers"),
      isInstalled: () => has("cursor", join(home, ".cursor")),
    },
    vscode: {
      label: "VS Code",
      file: join(vscode, "mcp.json"),
      format: jsonFormat("servers"),
      isInstalled: () => has("code", vscode),
    },
  };
}
