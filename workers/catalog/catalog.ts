import { digest } from "../platform/digest.ts";
import { asObject, type JsonObject, parseJson } from "../platform/json.ts";
import { type ListKind, type MirroredArgument, mirroredArguments, type Overview } from "../upstream/index.ts";
import { versionOf } from "./fingerprint.ts";
import { alteredName, splitName, wireName } from "./names.ts";
import type { Definition } from "./tables.ts";

export type Entry = {
  name: string;
  /** For a resource or a template, the same as `name`. */
  wireName: string;
  definition: JsonObject;
  /** Differs if anything in the definition does. */
  hash: string;
  /** Of the definition as JSON. */
  length: number;
  /** Why it is withheld from clients. */
  problem: string | null;
  /** A tool that is new or changed, and waits to be accepted. */
  isHeld: boolean;
  mirrored: MirroredArgument[];
  /**
   * What a tool of Patchbay's own does. A server's never has this. `works` changes something that an execution was
   * started in order to change, and `publishes` takes that out into the world.
   */
  role?: "logsIn" | "reads" | "works" | "changes" | "changesAgents" | "publishes";
  /** What a caller must have for a tool of Patchbay's own to exist: `execution`, `delegation`, or a System Tool. */
  needs?: string;
  /** Kept by `fingerprintOf`. */
  fingerprint?: string;
};

export type NamedKind = "tools" | "prompts";
type Index = { byName: Map<string, Entry>; byWireName: Map<string, Entry> };

/** A server's stored lists, ready for look-up. Never changed once built, so requests share it. */
export type Catalog = {
  serverName: string;
  overview: Overview | undefined;
  entries: Record<ListKind, Entry[]>;
  index: Record<NamedKind, Index>;
};

/** `held` has the fingerprints of the tools that wait to be accepted. */
export function buildCatalog(
  serverName: string,
  overview: Overview | undefined,
  rows: (Definition & { hash?: string })[],
  held?: Set<string | null>,
): Catalog {
  const entries: Catalog["entries"] = { tools: [], prompts: [], resources: [], resourceTemplates: [] };
  for (const { kind, name, json, problem, hash = digest(json) } of rows) {
    const definition = asObject(parseJson(json));
    entries[kind].push({
      name,
      wireName: kind === "tools" || kind === "prompts" ? wireName(serverName, name) : name,
      definition,
      hash,
      length: json.length,
      problem,
      isHeld: kind === "tools" && held !== undefined && held.has(versionOf(name, definition).fingerprint),
      mirrored: mirroredArguments(asObject(definition.inputSchema)) ?? [],
    });
  }
  const index = { tools: indexOf(serverName, entries.tools), prompts: indexOf(serverName, entries.prompts) };
  return { serverName, overview, entries, index };
}

export function fingerprintOf(tool: Entry): string {
  tool.fingerprint ??= versionOf(tool.name, tool.definition).fingerprint;
  return tool.fingerprint;
}

/** Finds an entry by its wire name, its full name, or the server's name joined to its own. */
export function findQualified(catalog: Catalog, kind: NamedKind, qualified: string): Entry | undefined {
  const parts = splitName(qualified);
  if (parts?.serverName !== catalog.serverName) return undefined;
  const { byName, byWireName } = catalog.index[kind];
  return (parts.isFull ? undefined : byWireName.get(qualified)) ?? byName.get(parts.rest);
}

/** Where the server is already known, its own names come first. */
export function findOwn(catalog: Catalog, kind: NamedKind, name: string): Entry | undefined {
  return catalog.index[kind].byName.get(name) ?? findQualified(catalog, kind, name);
}

function indexOf(serverName: string, entries: Entry[]): Index {
  const index: Index = { byName: new Map(), byWireName: new Map() };
  const isAltered = (entry: Entry): boolean => splitName(entry.wireName)?.rest !== entry.name;
  const alteredNames = new Set(entries.filter(isAltered).map((entry) => entry.wireName));
  for (const entry of entries) {
    if (index.byName.has(entry.name)) continue;
    // An entry that is named like another's altered name gives way, whichever the server lists first.
    if (!isAltered(entry) && alteredNames.has(entry.wireName)) entry.wireName = alteredName(serverName, entry.name);
    index.byName.set(entry.name, entry);
    const holder = index.byWireName.get(entry.wireName);
    if (holder === undefined) index.byWireName.set(entry.wireName, entry);
    else entry.problem ??= `Its name for clients, ${entry.wireName}, is taken by ${holder.name}.`;
  }
  return index;
}
