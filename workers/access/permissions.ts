import type { Member } from "../accounts/index.ts";
import type { Catalog, Entry } from "../catalog/index.ts";
import { isSharedWith } from "../servers/index.ts";
import type { ListKind } from "../upstream/index.ts";
import { type Decision, decide } from "./decide.ts";
import type { KnownServer } from "./known-servers.ts";

/** Gathers the facts for `decide`. Without an entry, it is about the server as a whole. */
export function decideFor(member: Member, server: KnownServer, kind?: ListKind, entry?: Entry): Decision {
  return decide({
    shared: isSharedWith(member, server.row),
    serverEnabled: server.row.enabled,
    withheld: entry !== undefined && entry.problem !== null,
    held: entry?.isHeld ?? false,
    toolEnabled: kind !== "tools" || entry === undefined || !server.disabledTools.has(entry.name),
  });
}

export function mayUse(member: Member, server: KnownServer, kind?: ListKind, entry?: Entry): boolean {
  return decideFor(member, server, kind, entry).verdict !== "deny";
}

export function usableEntries(member: Member, server: KnownServer, catalog: Catalog, kind: ListKind): Entry[] {
  return catalog.entries[kind].filter((entry) => mayUse(member, server, kind, entry));
}
