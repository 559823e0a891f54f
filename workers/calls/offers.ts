import {
  type Access,
  allServers,
  BUILT_IN,
  type KnownServer,
  mayUse,
  type ToolSource,
  usableEntries,
} from "../access/index.ts";
import { type Entry, loadCatalogs } from "../catalog/index.ts";
import { digest } from "../platform/digest.ts";
import type { Env } from "../platform/env.ts";
import type { ListKind } from "../upstream/index.ts";
import { loadBuiltIns } from "./built-in.ts";
import { awaitsLogin, loginTool } from "./login-tool.ts";

/** The entries of one server, or of Patchbay itself, that a caller may use. */
export type Offer = { source: ToolSource; entries: Entry[] };

/** Whatever is cached of a caller's offers is kept under this. */
export function viewKey({ member, agent, run, snapshot }: Access, only?: KnownServer): string {
  return `${member.id} ${agent?.id} ${snapshot.revision} ${only?.id} ${run?.id} ${run?.isPlanning}`;
}

/** The same for all who are offered the very same definitions, so that they share what is made of those. */
export function hashOfOffers(offers: Offer[]): string {
  const hashOf = ({ source, entries }: Offer): string =>
    digest(JSON.stringify([source.name, entries.map(({ wireName, hash }) => [wireName, hash])]));
  return digest(offers.map(hashOf).join());
}

/** With `only`, that server alone. */
export function usableServers(access: Access, only?: KnownServer): KnownServer[] {
  return only ? [only] : allServers(access).filter((server) => mayUse(access, server));
}

/** All that a caller may use of a kind, from the stored catalogs. Lists and searches both start here. */
export async function offersTo(env: Env, access: Access, kind: ListKind, only?: KnownServer): Promise<Offer[]> {
  const catalogs = await loadCatalogs(env, usableServers(access, only));
  const offers: Offer[] = catalogs.map(([source, catalog]) => ({
    source,
    entries:
      kind === "tools" && awaitsLogin(source)
        ? [loginTool(source)].filter((tool) => mayUse(access, source, kind, tool))
        : usableEntries(access, source, catalog, kind),
  }));
  if (kind === "tools" && only === undefined) {
    offers.push({ source: BUILT_IN, entries: usableEntries(access, BUILT_IN, (await loadBuiltIns()).catalog, kind) });
  }
  return offers.filter(({ entries }) => entries.length > 0);
}

/** The offered tools that are pinned. The agent's come first, so that they are the last to be left out. */
export function pinnedAmong({ agent }: Access, offers: Offer[]): Entry[] {
  const byAgent = offers.flatMap(({ source, entries }) =>
    entries.filter(({ name }) => agent?.pinnedTools.get(source.name)?.has(name)),
  );
  const byServer = offers.flatMap(({ source, entries }) =>
    entries.filter(({ name }) => source.row.pinnedTools.includes(name)),
  );
  return [...new Set([...byAgent, ...byServer])];
}
