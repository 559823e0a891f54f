import { and, desc, eq, isNotNull, isNull, or, type SQL, sql } from "drizzle-orm";
import { organizations } from "../../accounts/tables.ts";
import { database } from "../../platform/database.ts";
import type { Env } from "../../platform/env.ts";
import { notFound } from "../../platform/errors.ts";
import { limits } from "../../platform/limits.ts";
import { cutPage, type Page } from "../../platform/paging.ts";
import type { HostedOrganization, OrganizationLimits, OrganizationQuery } from "./schemas.ts";

// Names are written out, since drizzle drops a column's table in the select of a single one.
const OWNERS = sql`from members join users on users.id = members.user_id
  where members.organization_id = organizations.id and members.role = 'owner'`;

/** Each reads an index, and only for the rows of the page. */
const FIGURES = {
  ownerEmails: sql<string>`(select json_group_array(email)
    from (select users.email ${OWNERS} order by members.created_at limit ${limits.listedOwners}))`,
  memberCount: sql<number>`(select count(*) from members where organization_id = organizations.id)`,
  serverCount: sql<number>`(select count(*) from servers where organization_id = organizations.id)`,
  executionCount: sql<number>`(select count(*) from executions
    where organization_id = organizations.id and completed_at is null)`,
};

/** Newest first. */
export async function listOrganizations(
  env: Env,
  { q, state, limit, cursor }: OrganizationQuery,
): Promise<Page<HostedOrganization>> {
  const inState = state && (state === "suspended" ? isNotNull : isNull)(organizations.suspendedAt);
  const which = and(q ? matches(q) : undefined, inState, cursor ? isBefore(cursor) : undefined);
  const found = await select(env, which, limit + 1);
  return cutPage(found, limit, (last) => `${Date.parse(last.createdAt)}_${last.id}`);
}

export async function readHosted(env: Env, id: string): Promise<HostedOrganization> {
  const [found] = await select(env, eq(organizations.id, id), 1);
  if (found === undefined) throw notFound("organization");
  return found;
}

export async function readLimits(env: Env, id: string): Promise<OrganizationLimits> {
  const { serverLimit, executionLimit, hasRunner, serverCount, executionCount } = await readHosted(env, id);
  return { serverLimit, executionLimit, hasRunner, serverCount, executionCount };
}

function matches(text: string): SQL | undefined {
  return or(
    eq(organizations.id, text),
    sql`instr(lower(${organizations.name}), lower(${text})) > 0`,
    sql`exists (select 1 ${OWNERS} and instr(lower(users.email), lower(${text})) > 0)`,
  );
}

function isBefore(cursor: string): SQL {
  const [createdAt, id] = cursor.split("_");
  return sql`(${organizations.createdAt}, ${organizations.id}) < (${Number(createdAt)}, ${id})`;
}

async function select(env: Env, which: SQL | undefined, limit: number): Promise<HostedOrganization[]> {
  const rows = await database(env)
    .select({ row: organizations, ...FIGURES })
    .from(organizations)
    .where(which)
    .orderBy(desc(organizations.createdAt), desc(organizations.id))
    .limit(limit);
  return rows.map(({ row, ownerEmails, ...counts }) => ({
    id: row.id,
    name: row.name,
    isOperator: row.isOperator,
    ownerEmails: JSON.parse(ownerEmails),
    createdAt: row.createdAt.toISOString(),
    ...counts,
    serverLimit: row.serverLimit,
    executionLimit: row.executionLimit,
    ...runnerOf(env, row),
    suspension: row.suspendedAt && { since: row.suspendedAt.toISOString(), reason: row.suspensionReason ?? "" },
  }));
}

function runnerOf(
  env: Env,
  { isOperator, hasRunner }: typeof organizations.$inferSelect,
): Pick<HostedOrganization, "hasRunner" | "runnerFixedBecause"> {
  if (isOperator) return { hasRunner, runnerFixedBecause: "The operator's organization always has a runner." };
  if (!env.RUNNER_URL) return { hasRunner, runnerFixedBecause: null };
  const runnerFixedBecause =
    "This Patchbay has one runner, which serves only the operator's organization. Others can have one on Cloudflare, with Containers.";
  return { hasRunner: false, runnerFixedBecause };
}
