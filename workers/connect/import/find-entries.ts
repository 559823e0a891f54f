import { ApiError } from "../../platform/errors.ts";
import { asObject, type JsonObject } from "../../platform/json.ts";

/** One server of a config, not yet checked. No two have the same name. */
export type Found = { name: string; settings: unknown };

/** Where clients keep their servers. */
const SECTIONS = [
  ["mcpServers"],
  ["mcp_servers"],
  ["servers"],
  ["context_servers"],
  ["amp.mcpServers"],
  ["mcp.servers"],
  ["mcp", "servers"],
  ["customizations", "vscode", "mcp", "servers"],
];
/** OpenCode's and Goose's. Other programs keep other things under these names. */
const SHARED_SECTIONS = ["mcp", "extensions"];
const CONNECTION_FIELDS = ["command", "cmd", "url", "httpUrl", "serverUrl", "uri"];

function sectionsOf(config: unknown): unknown[] {
  // Claude Code keeps a section for each project beside the user's own.
  const scopes = [config, ...Object.values(asObject(asObject(config).projects))];
  return [
    ...scopes.flatMap((scope) => SECTIONS.map((path) => path.reduce((parent, key) => asObject(parent)[key], scope))),
    ...SHARED_SECTIONS.map((key) => asObject(config)[key]).filter(holdsServers),
  ].filter((section) => typeof section === "object" && !isServer(section));
}

/** Only the servers that stand where a client keeps them. */
export function findInSections(config: unknown): Found[] {
  return withDistinctNames(sectionsOf(config).flatMap(entriesOf));
}

/** The servers of a parsed config, in its order. It may be a fragment, without the key that wraps them. */
export function findEntries(config: unknown): Found[] {
  if (sectionsOf(config).length > 0) return findInSections(config);
  if (isServer(config)) return entriesOf([config]);
  if (holdsServers(config)) {
    return withDistinctNames(entriesOf(config).filter(({ name }) => name !== "$schema" && name !== "inputs"));
  }
  const problem = 'The text names no MCP servers. They are usually under "mcpServers", each with a command or a url.';
  throw new ApiError(400, "no_servers", problem, "text");
}

/** What VS Code asks for each `${input:id}`, by id. */
export function findPrompts(config: unknown): Map<string, string> {
  const inputs = asObject(config).inputs ?? asObject(asObject(config).mcp).inputs;
  const prompts = new Map<string, string>();
  for (const { id, description } of Array.isArray(inputs) ? inputs.map(asObject) : []) {
    if (typeof id === "string" && typeof description === "string") prompts.set(id, description.slice(0, 500));
  }
  return prompts;
}

function entriesOf(section: unknown): Found[] {
  if (Array.isArray(section)) return section.map((settings) => ({ name: nameOf(asObject(settings)), settings }));
  return Object.entries(asObject(section)).map(([name, settings]) => ({ name, settings }));
}

/** An entry that has no name is called after its host or its package. */
function nameOf({ name, uses, url, serverUrl, httpUrl, command, args }: JsonObject): string {
  const given = name ?? uses;
  if (typeof given === "string") return given;
  const address = url ?? serverUrl ?? httpUrl;
  const host = typeof address === "string" && URL.parse(address)?.hostname;
  if (host) return host.replace(/^(?:mcp|api|www)\./, "");
  // Only a word that says so is taken for the package: another argument could be a secret.
  const words = [command, args].flat().filter((word) => typeof word === "string" && word.length <= 200);
  const program = words.map(String).find((word) => /^[\w@][\w@./-]*$/.test(word) && /mcp|server/i.test(word));
  return program?.split("/").at(-1)?.split("@")[0] || "server";
}

function withDistinctNames(entries: Found[]): Found[] {
  const counts = new Map<string, number>();
  const written = new Set(entries.map(({ name }) => name));
  return entries.map(({ name, settings }) => {
    let count = (counts.get(name) ?? 0) + 1;
    while (count > 1 && written.has(`${name} (${count})`)) count++;
    counts.set(name, count);
    return { name: count === 1 ? name : `${name} (${count})`, settings };
  });
}

function holdsServers(section: unknown): boolean {
  return typeof section === "object" && Object.values(section ?? {}).some(isServer);
}

function isServer(value: unknown): boolean {
  const fields = asObject(value);
  const isZedCommand = typeof asObject(fields.command).path === "string";
  return (
    isZedCommand || Array.isArray(fields.command) || CONNECTION_FIELDS.some((key) => typeof fields[key] === "string")
  );
}
