import { and, eq, sql } from "drizzle-orm";
import { logins } from "../credentials/tables.ts";
import { chunksOf } from "../platform/chunks.ts";
import { database, type Statement } from "../platform/database.ts";
import { digest } from "../platform/digest.ts";
import type { Env } from "../platform/env.ts";
import { asObject, parseJson } from "../platform/json.ts";
import type { Listing } from "../upstream/index.ts";
import { advanceReview } from "./changes.ts";
import { versionOf } from "./fingerprint.ts";
import { prepareReview, type Review } from "./review.ts";
import { catalogs, definitions } from "./tables.ts";

const HASH_LENGTH = 32;

export type Place = { organizationId: string; serverId: string; login?: { id: string } };

type Prepared = {
  statements: Statement[];
  /** Whether callers will see anything new. */
  differs: boolean;
  toolCount: number;
  /** Undefined if the server or the login is gone. */
  review: Review | undefined;
};

/** The statements that make a listing the catalog of a server, or of one login to it, and note its changed tools. */
export async function prepareCatalog(env: Env, place: Place, listing: Listing): Promise<Prepared> {
  const { organizationId, serverId, login } = place;
  // The SDK's schemas are costly to evaluate, and only this cold path needs them.
  const { screen } = await import("./screening.ts");
  const rows = screen(listing).map((row) => ({ ...row, hash: digest(JSON.stringify(row)).slice(0, HASH_LENGTH) }));
  const tools = rows
    .filter(({ kind, problem }) => kind === "tools" && problem === null)
    .map(({ name, json }) => versionOf(name, asObject(parseJson(json))));
  const review = await prepareReview(env, { organizationId, serverId, login }, tools);
  const reviewed = { statements: [], differs: false, ...review, review, toolCount: tools.length };
  if (review === undefined) return reviewed;
  const overview = JSON.stringify(listing.overview);
  const entries = JSON.stringify(rows.map(({ hash }) => hash));
  const catalog = {
    hash: digest(overview + entries),
    protocolVersion: listing.overview.protocolVersion,
    overview,
    entries,
  };

  const db = database(env);
  const loginId = login?.id ?? null;
  const theCatalog = and(eq(catalogs.serverId, serverId), sql`${catalogs.loginId} is ${loginId}`);
  if ((await db.$count(catalogs, and(theCatalog, eq(catalogs.hash, catalog.hash)))) > 0) return reviewed;

  const inserts = chunksOf(rows).map((chunk) =>
    db
      .insert(definitions)
      .select(
        sql`select ${organizationId}, ${serverId}, value ->> 'hash', value ->> 'kind', value ->> 'name',
            value ->> 'json', value ->> 'problem' from json_each(${chunk}) where true`,
      )
      .onConflictDoNothing(),
  );
  const replace = [
    db.delete(catalogs).where(theCatalog),
    db.insert(catalogs).values({ organizationId, serverId, loginId, ...catalog }),
  ];
  // No catalog is stored past a review that did not see it.
  const steps = review.differs ? review.statements : [advanceReview(env, review.server), ...review.statements];
  return {
    ...reviewed,
    differs: true,
    statements: [...steps, ...inserts, ...replace, dropUnusedDefinitions(env, serverId)],
  };
}

export function dropCatalogs(env: Env, serverId: string): Statement[] {
  return [database(env).delete(catalogs).where(eq(catalogs.serverId, serverId)), dropUnusedDefinitions(env, serverId)];
}

export function dropUnusedDefinitions(env: Env, serverId: string): Statement {
  const used = sql`select value from ${catalogs}, json_each(${catalogs.entries}) where ${catalogs.serverId} = ${serverId}`;
  return database(env)
    .delete(definitions)
    .where(and(eq(definitions.serverId, serverId), sql`${definitions.hash} not in (${used})`));
}

/** Drops the definitions that only this member's logins list. It belongs before the statements that end those. */
export function dropDefinitionsOf(env: Env, memberId: string): Statement {
  const theirs = sql`from ${logins} where ${logins.memberId} = ${memberId}`;
  const theirServers = sql`(select ${logins.serverId} ${theirs})`;
  const usedByOthers = sql`select ${catalogs.serverId} || value from ${catalogs}, json_each(${catalogs.entries})
    where ${catalogs.serverId} in ${theirServers} and ifnull(${catalogs.loginId}, '') not in (select ${logins.id} ${theirs})`;
  const { serverId, hash } = definitions;
  return database(env)
    .delete(definitions)
    .where(sql`${serverId} in ${theirServers} and ${serverId} || ${hash} not in (${usedByOthers})`);
}
