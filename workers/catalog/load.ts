import { eq, sql } from "drizzle-orm";
import { LRUCache } from "lru-cache";
import { database } from "../platform/database.ts";
import type { Env } from "../platform/env.ts";
import { parseJson } from "../platform/json.ts";
import { MEBIBYTE } from "../platform/limits.ts";
import { servers as records } from "../servers/tables.ts";
import type { Overview } from "../upstream/index.ts";
import { buildCatalog, type Catalog } from "./catalog.ts";
import { heldOf } from "./changes.ts";
import type { Change } from "./compare.ts";
import { catalogs, definitions, OVERTAKEN, toolChanges } from "./tables.ts";

/** A server as one credential sees it. `catalogHash` is null if that has never listed it. */
export type CatalogRef = Named & {
  catalogHash: string | null;
  row: { reviewSerial: number; toolCount: number | null };
};
type Named = { id: string; name: string; login?: { id: string } };

/** By `keyOf`, so members who see the same share one. Sized by stored text; parsed, it takes a small multiple. */
const cache = new LRUCache<string, Catalog>({ maxSize: 16 * MEBIBYTE });
const ENTRY_OVERHEAD = 200;
/** About a megabyte. Each request that finds the cache cold holds its own copy of what it is reading. */
const TOOLS_PER_READ = 1000;

export async function loadCatalog(env: Env, server: CatalogRef): Promise<Catalog> {
  return cached(server) ?? (await readCatalog(env, server)) ?? emptyCatalog(server);
}

/** As it is stored now. */
export async function readCatalog(env: Env, server: Named): Promise<Catalog | undefined> {
  return (await read(env, [server])).get(server.id);
}

/** Those that are missing from the cache are read together, a page at a time. */
export async function loadCatalogs<Server extends CatalogRef>(
  env: Env,
  servers: Server[],
): Promise<[Server, Catalog][]> {
  const known = new Map(servers.map((server) => [server.id, cached(server)]));
  for (const page of pagesOf(servers.filter(({ id }) => known.get(id) === undefined))) {
    for (const [id, catalog] of await read(env, page)) known.set(id, catalog);
  }
  return servers.map((server) => [server, known.get(server.id) ?? emptyCatalog(server)]);
}

function pagesOf(servers: CatalogRef[]): CatalogRef[][] {
  let tools = 0;
  const pages = Map.groupBy(servers, ({ row }) => {
    tools += row.toolCount ?? 0;
    return Math.max(Math.ceil(tools / TOOLS_PER_READ), 1);
  });
  return [...pages.values()];
}

/** For those who review a server: what any login sees. Resources are left out, since their names are a member's own data. */
export async function readUnion(env: Env, server: { id: string; name: string }): Promise<Catalog> {
  const listed = sql`select value from ${catalogs}, json_each(${catalogs.entries}) where ${catalogs.serverId} = ${server.id}`;
  const db = database(env);
  const [rows, held] = await db.batch([
    db
      .select()
      .from(definitions)
      .where(
        sql`${eq(definitions.serverId, server.id)} and ${definitions.kind} != 'resources' and ${definitions.hash} in (${listed})`,
      )
      .groupBy(definitions.kind, definitions.name),
    db.select().from(toolChanges).where(heldOf(server.id)),
  ]);
  return buildCatalog(server.name, undefined, rows, fingerprintsOf(held));
}

function cached(server: CatalogRef): Catalog | undefined {
  return server.catalogHash === null
    ? emptyCatalog(server)
    : cache.get(keyOf(server.id, server.catalogHash, server.row.reviewSerial));
}

function keyOf(serverId: string, hash: string, reviewSerial: number | undefined): string {
  return serverId + hash + reviewSerial;
}

function fingerprintsOf(held: Omit<Change, "name">[] | undefined, withOld = false): Set<string | null> | undefined {
  return held?.length ? new Set(held.flatMap(({ before, after }) => (withOld ? [before, after] : [after]))) : undefined;
}

function emptyCatalog(server: { name: string }): Catalog {
  return buildCatalog(server.name, undefined, []);
}

/** What is held is read in the same batch, so that a newer catalog never meets an older list of that. */
async function read(env: Env, servers: Named[]): Promise<Map<string, Catalog>> {
  const db = database(env);
  const wanted = sql`json_each(${JSON.stringify(servers.map(({ id, login }) => [id, login?.id ?? null]))}) as wanted
    cross join ${catalogs} as head on head.server_id = wanted.value ->> 0 and head.login_id is wanted.value ->> 1`;
  const listed = sql`select head.server_id, entry.value from ${wanted} cross join json_each(head.entries) as entry`;
  const ids = sql`(select head.server_id from ${wanted})`;
  const [heads, rows, heldRows, serials] = await db.batch([
    db.select().from(catalogs).where(sql`rowid in (select head.rowid from ${wanted})`),
    db.select().from(definitions).where(sql`(${definitions.serverId}, ${definitions.hash}) in (${listed})`),
    db
      .select({ serverId: toolChanges.serverId, before: toolChanges.before, after: toolChanges.after })
      .from(toolChanges)
      .where(sql`${toolChanges.serverId} in ${ids} and ${eq(toolChanges.state, "held")}`),
    db.select({ id: records.id, serial: records.reviewSerial }).from(records).where(sql`${records.id} in ${ids}`),
  ]);

  const held = Map.groupBy(heldRows, ({ serverId }) => serverId);
  const serialOf = new Map(serials.map(({ id, serial }) => [id, serial]));
  const names = new Map(servers.map(({ id, name }) => [id, name]));
  const byHash = new Map(rows.map((row) => [row.hash, row]));
  const loaded = new Map<string, Catalog>();
  for (const { serverId, hash, overview, entries } of heads) {
    const ordered = (JSON.parse(entries) as string[]).flatMap((entry) => byHash.get(entry) ?? []);
    const key = keyOf(serverId, hash, serialOf.get(serverId));
    // Another request may have read the same meanwhile.
    const catalog =
      cache.get(key) ??
      buildCatalog(
        names.get(serverId) ?? "",
        parseJson(overview) as Overview,
        ordered,
        fingerprintsOf(held.get(serverId), hash.startsWith(OVERTAKEN)),
      );
    const size = ordered.reduce((sum, { json }) => sum + json.length + ENTRY_OVERHEAD, overview.length);
    cache.set(key, catalog, { size });
    loaded.set(serverId, catalog);
  }
  return loaded;
}
