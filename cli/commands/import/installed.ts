import { existsSync } from "node:fs";
import { homedir } from "node:os";
import { join } from "node:path";
import { findInSections, findPrompts } from "../../../workers/connect/import/find-entries.ts";
import { parseJsonc, parseToml } from "../../../workers/connect/import/syntaxes.ts";
import { SyntaxFault } from "../../../workers/platform/yaml.ts";
import { CommandError } from "../../client/errors.ts";
import { readInput, userPath } from "../../client/input.ts";
import { note } from "../../client/output.ts";
import { clientsOf, settingsFolder } from "../../sync/clients.ts";

export type Config = { client?: string; file: string; text: string; fileName?: string };

function knownFiles(): [client: string, file: string][] {
  const { XDG_CONFIG_HOME } = process.env;
  const home = homedir();
  const dotConfig = XDG_CONFIG_HOME || join(home, ".config");
  const synchronized = Object.values(clientsOf(process.env)).map(({ label, file }): [string, string] => [label, file]);
  return [
    ["Claude Desktop", join(settingsFolder(process.env, home), "Claude/claude_desktop_config.json")],
    ...synchronized,
    ["Claude Code", userPath(".mcp.json")],
    ["Cursor", userPath(".cursor/mcp.json")],
    ["VS Code", userPath(".vscode/mcp.json")],
    ["Windsurf", join(home, ".codeium/windsurf/mcp_config.json")],
    ["Gemini CLI", join(home, ".gemini/settings.json")],
    ["Zed", join(dotConfig, "zed/settings.json")],
    ["OpenCode", join(dotConfig, "opencode/opencode.json")],
  ];
}

/** The installed clients' configs, cut down to their servers: the rest, such as a client's own login, stays here. */
export async function findConfigs(): Promise<Config[]> {
  const configs: Config[] = [];
  for (const [file, client] of new Map(knownFiles().map(([client, file]) => [file, client]))) {
    try {
      const text = existsSync(file) ? serversIn(file, await readInput(file)) : undefined;
      if (text !== undefined) configs.push({ client, file, text });
    } catch (error) {
      if (!(error instanceof SyntaxFault || error instanceof CommandError)) throw error;
      note(`Left out ${file}: ${error.message}`, "yellow");
    }
  }
  return configs;
}

function serversIn(file: string, text: string): string | undefined {
  if (text.trim() === "") return undefined;
  const config = (file.endsWith(".toml") ? parseToml : parseJsonc)(text.replace(/^\uFEFF/, ""));
  const entries = findInSections(config).map(({ name, settings }) => [name, settings]);
  const inputs = [...findPrompts(config)].map(([id, description]) => ({ id, description }));
  return entries.length === 0 ? undefined : JSON.stringify({ mcpServers: Object.fromEntries(entries), inputs });
}
