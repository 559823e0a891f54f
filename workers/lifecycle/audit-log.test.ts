import { env } from "cloudflare:workers";
import { eq } from "drizzle-orm";
import { expect, test } from "vitest";
import type { Member } from "../accounts/index.ts";
import { organizations } from "../accounts/tables.ts";
import type { AuditQuery } from "../activity/schemas.ts";
import { auditEvents } from "../activity/tables.ts";
import { database } from "../platform/database.ts";
import type { Env } from "../platform/env.ts";
import { listAuditEvents, pruneAuditEvents } from "./audit-log.ts";

const DAY_MS = 86_400_000;
const db = database(env);

/** An organization whose events, a millisecond apart, start `daysAgo`. Only the oldest ten are Ann's, and about a key. */
async function organizationWith(count: number, daysAgo: number, auditRetentionDays: number) {
  const id = crypto.randomUUID();
  const now = new Date();
  await db
    .insert(organizations)
    .values({ id, name: "Acme", isOperator: false, auditRetentionDays, createdAt: now, updatedAt: now });
  const start = now.getTime() - daysAgo * DAY_MS;
  await env.DB.prepare(
    `with recursive n(i) as (select 0 union all select i + 1 from n where i + 1 < ?2)
     insert into audit_events (organization_id, id, action, actor_id, target_kind, target_id, fields)
     select ?1, printf('%012x%020x', ?3 + i, 0), iif(i < 10, 'key.created', 'server.updated'), iif(i < 10, 'ann', 'bob'),
       iif(i < 10, 'key', 'server'), iif(i < 10, 'k', 's'), '[]' from n`,
  )
    .bind(id, count, start)
    .run();
  const admin: Member = { id: "bob", userId: "", role: "admin", organizationId: id, inOperatorOrganization: false };
  return { admin, start, stored: () => db.$count(auditEvents, eq(auditEvents.organizationId, id)) };
}

/** Runs `work` against the real database, and says how many rows its statements about events read. */
async function rowsRead(work: (env: Env) => Promise<unknown>): Promise<number> {
  const statements: D1PreparedStatement[] = [];
  const prepare = (text: string) => ({
    bind(...values: unknown[]) {
      const bound = env.DB.prepare(text).bind(...values);
      if (text.includes("audit_events")) statements.push(bound);
      return bound;
    },
  });
  await work({ ...env, DB: { prepare } as D1Database });
  const results = await env.DB.batch(statements);
  return results.reduce((sum, { meta }) => sum + meta.rows_read, 0);
}

const busy = await organizationWith(20_000, 1, 365);
const early = new Date(busy.start + 100).toISOString();
const late = new Date(busy.start + 19_000).toISOString();
const cursor = (busy.start + 100).toString(16).padStart(12, "0").padEnd(32, "0");

test.each<[string, Partial<AuditQuery>, Partial<Member>?]>([
  ["no filter", {}],
  ["a rare actor", { actor: "ann" }],
  ["a rare action", { action: "key.created" }],
  ["a rare kind", { kind: "key" }],
  ["a rare target", { target: "k" }],
  ["an early time", { to: early }],
  ["a deep cursor within a range", { to: late, from: new Date(busy.start).toISOString(), cursor }],
  ["a rare actor and a cursor", { actor: "ann", cursor: "f".repeat(32) }],
  ["several filters", { target: "k", actor: "ann", to: late }],
  ["a member's own view", {}, { id: "ann", role: "member" }],
])("a page with %s reads a few dozen of 20,000 rows", async (_name, query, who) => {
  const list = (through: Env) => listAuditEvents(through, { ...busy.admin, ...who }, { limit: 5, ...query });
  expect((await list(env)).page).toHaveLength(5);
  expect(await rowsRead(list)).toBeLessThan(40);
});

test("events past retention are hidden at once, and deleted a thousand at a time", async () => {
  const [short, long] = [await organizationWith(1500, 31, 30), await organizationWith(20, 31, 32)];
  expect((await listAuditEvents(env, short.admin, { limit: 5, from: "2000-01-01T00:00:00Z" })).page).toEqual([]);

  await pruneAuditEvents(env);
  expect(await short.stored()).toBe(500);
  await pruneAuditEvents(env);
  expect([await short.stored(), await long.stored(), await busy.stored()]).toEqual([0, 20, 20_000]);
  expect(await rowsRead(pruneAuditEvents)).toBeLessThan(40);
});
