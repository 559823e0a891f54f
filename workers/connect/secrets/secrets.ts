import { and, asc, eq, inArray, sql } from "drizzle-orm";
import { type Member, requireAdmin } from "../../accounts/index.ts";
import { members, users } from "../../accounts/tables.ts";
import { audit, CHANGED_A_ROW } from "../../activity/index.ts";
import {
  bareKey,
  deploymentValue,
  fullKeyName,
  sharedValuesOf,
  storeOrganizationSecret,
} from "../../credentials/index.ts";
import { organizationSecrets } from "../../credentials/tables.ts";
import { database } from "../../platform/database.ts";
import type { Env, Runtime } from "../../platform/env.ts";
import { limitReached, notFound } from "../../platform/errors.ts";
import { limits } from "../../platform/limits.ts";
import { commitChange } from "../../platform/revisions.ts";
import { servers, startups } from "../../servers/tables.ts";
import { tidyRunner } from "../runner/tidy.ts";
import type { OrganizationSecret } from "../schemas.ts";
import { planTests, wakeDueStartups } from "../startups.ts";
import { UNTESTED } from "../test-server.ts";

/** The organization's secrets, and the keys that records are pointed at but that have none. */
export async function listSecrets(env: Env, member: Member): Promise<OrganizationSecret[]> {
  requireAdmin(member, "see the organization's secrets");
  const db = database(env);
  const [secretRows, serverRows] = await Promise.all([
    db
      .select({ key: organizationSecrets.key, enteredAt: organizationSecrets.enteredAt, enteredByName: users.name })
      .from(organizationSecrets)
      .leftJoin(members, eq(members.id, organizationSecrets.enteredBy))
      .leftJoin(users, eq(users.id, members.userId))
      .where(eq(organizationSecrets.organizationId, member.organizationId)),
    db
      .select({ id: servers.id, name: servers.name, keys: servers.keys })
      .from(servers)
      .where(eq(servers.organizationId, member.organizationId))
      .orderBy(asc(servers.name)),
  ]);
  const stored = new Map(secretRows.map((row) => [row.key, row]));
  const uses = Map.groupBy(
    serverRows.flatMap(({ keys, ...server }) => keys.granted.map((key) => ({ key, server }))),
    ({ key }) => key,
  );
  return [...new Set([...stored.keys(), ...uses.keys()])].sort().map((key) => {
    const row = stored.get(key);
    const fallback = deploymentValue(env, member, key) === undefined ? "missing" : "deployment";
    return {
      name: fullKeyName(env, key),
      key,
      origin: row ? "organization" : fallback,
      enteredAt: row?.enteredAt.toISOString() ?? null,
      enteredByName: row?.enteredByName ?? null,
      usedBy: uses.get(key)?.map(({ server }) => server) ?? [],
    };
  });
}

/** Null deletes it. The records that use it get the new value from their next call, and are tested again. */
export async function setSecret(runtime: Runtime, member: Member, name: string, value: string | null): Promise<void> {
  const { env } = runtime;
  const { organizationId } = member;
  requireAdmin(member, "change the organization's secrets");
  const key = bareKey(env, name);
  const db = database(env);
  const isNew = !(await sharedValuesOf(env, member)).secretKeys.has(key);
  if (isNew && value === null) throw notFound("secret");
  const theirs = eq(organizationSecrets.organizationId, organizationId);
  if (isNew && (await db.$count(organizationSecrets, theirs)) >= limits.secretsPerOrganization) {
    throw limitReached(`An organization can have ${limits.secretsPerOrganization} secrets.`);
  }

  const usesIt = and(
    eq(servers.organizationId, organizationId),
    sql`${key} in (select value from json_each(${servers.keys}, '$.granted'))`,
  );
  const itsUsers = db.select({ id: servers.id }).from(servers).where(usesIt);
  const action = value === null ? "secret.deleted" : isNew ? "secret.created" : "secret.updated";
  await commitChange(env, organizationId, [
    ...(await storeOrganizationSecret(env, member, key, value)),
    audit(env, member, { action, target: { id: key, name: fullKeyName(env, key) }, onlyIf: CHANGED_A_ROW }),
    db
      .update(servers)
      .set({ ...UNTESTED, connectionVersion: sql`${servers.connectionVersion} + 1` })
      .where(usesIt),
    db.delete(startups).where(and(eq(startups.kind, "test"), inArray(startups.serverId, itsUsers))),
    planTests(env, member, and(usesIt, eq(servers.enabled, true)), { dueAt: Date.now() }),
  ]);
  runtime.waitUntil(tidyRunner(env, member).then(() => wakeDueStartups(env)));
}
