import { type Catalog, findOwn, fullName } from "../../catalog/index.ts";
import { product } from "../../platform/product.ts";
import { toolsMeantBy } from "../system-tools.ts";
import type { WrittenAgent } from "./agent-file.ts";
import type { ToolAccess } from "./schemas.ts";

/** Each stays a System Tool of its own. Folding `Read` into `filesystem` would let the agent write. */
const SYSTEM_TOOLS = [
  ...["Read", "Glob", "Grep", "LS", "NotebookRead", "Write", "Edit", "MultiEdit", "NotebookEdit"],
  ...["Bash", "BashOutput", "KillBash", "KillShell", "WebFetch", "WebSearch", "TodoRead", "TodoWrite"],
];

const MCP_TOOL = /^mcp__(.+?)(?:__(.+))?$/s;
/** A name without the punctuation around it, as in `Bash; Edit.` */
const BARE_NAME = /[\p{L}\p{N}_*-]+(?:\.[\p{L}\p{N}_*-]+)*/gu;

type Written = Pick<WrittenAgent, "tools" | "disallowedTools">;
type Grant = { serverName?: string; name: string };
/** What one entry of the list grants, and what there is to say about it. */
type Reading = { grants: Grant[]; note?: string };

export type Granter = {
  isAdmin: boolean;
  /** Of the servers that `serversNamedIn` gives, those that the member can see. */
  catalogs: Map<string, Catalog>;
};

export function serversNamedIn({ tools }: Written): Set<string> {
  return new Set((tools ?? []).flatMap((entry) => MCP_TOOL.exec(entry)?.[1]?.toLowerCase() ?? []));
}

/** The access that a file's tools become. Whatever is in doubt grants nothing, and `notes` says so. */
export function accessOf(written: Written, granter: Granter): { access: ToolAccess; notes: string[] } {
  const entries = [...new Set(written.tools)];
  const readings = entries.map((entry) => ({ entry, ...readEntry(entry, granter) }));
  const isDisallowed = matcherOf(written.disallowedTools);
  const listed = readings.flatMap(({ grants }) => grants);
  const granted = listed.filter((grant) => !isDisallowed(spelled(grant)));
  const removed = [...new Set(listed.map(spelled).filter(isDisallowed))];

  const notes = [...Map.groupBy(readings, ({ note }) => note)].flatMap(([note, alike]) =>
    note === undefined ? [] : `${alike.map(({ entry }) => entry).join(", ")}: ${note}`,
  );
  if (removed.length > 0) notes.push(`${removed.join(", ")}: not granted, because of disallowedTools.`);
  if (written.tools === null) notes.push("The file has no list of tools, so the agent gets none.");

  const namesOf = (server?: string): string[] => [
    ...new Set(granted.filter(({ serverName }) => serverName === server).map(({ name }) => name)),
  ];
  const groups = [...new Set([product.name, ...granted.flatMap(({ serverName }) => serverName ?? [])])];
  const access = {
    tools: namesOf(undefined),
    externalMcpServers: groups.slice(1),
    allowedMcpTools: Object.fromEntries(groups.map((group) => [group, namesOf(group)])),
    disabledMcpTools: {},
  };
  return { access, notes };
}

function readEntry(entry: string, { isAdmin, catalogs }: Granter): Reading {
  const whole = entry.replace(/\(\*?\)$/, "");
  if (whole.includes("(")) return refused("Patchbay cannot limit a tool to some arguments");
  const [, server, tool = "*"] = MCP_TOOL.exec(whole) ?? [];
  if ((server ?? whole).includes("*")) return refused("a wildcard counts only within one named server");
  if (server !== undefined) return readMcpEntry(server.toLowerCase(), tool, catalogs);

  const name = SYSTEM_TOOLS.find((known) => known.toLowerCase() === whole.toLowerCase());
  if (name === undefined) return refused("Patchbay has no such System Tool");
  if (!isAdmin) return refused("only an admin can give System Tools");
  const isSupported = toolsMeantBy(name).length > 0;
  return { grants: [{ name }], note: isSupported ? undefined : "kept, but unsupported: it gives the agent nothing." };
}

function readMcpEntry(serverName: string, tool: string, catalogs: Granter["catalogs"]): Reading {
  // A name with the separator in it would be stored as another.
  const isPlain = !/\*|__/.test(tool);
  if (serverName === product.name) {
    return isPlain ? { grants: [{ serverName, name: tool }] } : refused("built-in tools must be named one by one");
  }
  const catalog = catalogs.get(serverName);
  if (catalog === undefined) return refused(`you have no server named "${serverName}"`);

  if (tool.endsWith("*")) {
    const matches = catalog.entries.tools.filter(({ name, isHeld }) => !isHeld && name.startsWith(tool.slice(0, -1)));
    if (matches.length === 0) return refused("the server lists no such tools");
    const note = "read as the tools that the server lists now. Those that it adds later stay off.";
    return { grants: matches.map(({ name }) => ({ serverName, name })), note };
  }
  const listed = findOwn(catalog, "tools", tool);
  if (listed !== undefined) return { grants: [{ serverName, name: listed.name }] };
  if (!isPlain) return refused("the server lists no such tools");
  return { grants: [{ serverName, name: tool }], note: "granted by name, but not among the server's tools now." };
}

function refused(reason: string): Reading {
  return { grants: [], note: `not granted, because ${reason}.` };
}

function spelled({ serverName, name }: Grant): string {
  return serverName === undefined ? name : fullName(serverName, name);
}

/** A restriction is read as widely as it can be: `Bash(rm *)` takes all of Bash, and `a*b` all that starts with a. */
function matcherOf(disallowed: string[]): (name: string) => boolean {
  // Claude Code writes an underscore for any other character of a name.
  const plain = (name: string): string => name.toLowerCase().replace(/[^\w*-]/g, "_");
  const words = disallowed.flatMap((entry) => entry.replace(/\([^()]*\)?/g, " ").match(/\S+/g) ?? []);
  const patterns = words.flatMap((word) => [word, ...(word.normalize("NFKC").match(BARE_NAME) ?? [])]).map(plain);
  const exact = new Set(patterns);
  const prefixes = patterns.flatMap((pattern) => (pattern.includes("*") ? pattern.split("*", 1) : `${pattern}__`));
  return (written) => {
    const name = plain(written);
    return exact.has(name) || prefixes.some((prefix) => name.startsWith(prefix));
  };
}
