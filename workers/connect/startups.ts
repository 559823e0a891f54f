import { and, eq, lte, notExists, type SQL, sql } from "drizzle-orm";
import pLimit from "p-limit";
import { isActive, type Member } from "../accounts/index.ts";
import { database, isAmong, type Statement } from "../platform/database.ts";
import type { Env, Runtime } from "../platform/env.ts";
import { logFault } from "../platform/errors.ts";
import { waitAtMost } from "../platform/patience.ts";
import { objectNamed } from "../platform/storage-faults.ts";
import { type ServerRow, servers, startups } from "../servers/tables.ts";
import type { TestOutcome } from "./schemas.ts";
import type { ServerStartup } from "./startup-object.ts";
import { storedOutcome, testServer } from "./test-server.ts";

/** How long saving a record waits for its test. */
const PATIENCE_MS = 10_000;
/** How long a request itself waits for a process, before it leaves the rest to the background. */
const FIRST_WAIT_SECONDS = 9;
/** How long a request for a test or a reinstall waits for the outcome. Cloudflare's edge gives up at 125 s. */
const LONG_WAIT_MS = 90_000;
const TAKEN_OVER_AFTER_MS = 30_000;
/** Taking over too early only lists an HTTP server twice. */
const LISTED_WITHIN_MS = 2000;
const LOOK_EVERY_MS = 300;
const WOKEN_AT_ONCE = 50;
/** A slow handshake holds two of an invocation's six connections. */
const TESTS_AT_ONCE = 2;

/** Waits for a test as long as a person will, and lets a slower one finish in the background. */
export async function testWithPatience(runtime: Runtime, member: Member, id: string, hold?: string): Promise<void> {
  const test = beginTest(runtime, member, id, hold).catch((error) => logFault("testing a server", error));
  runtime.waitUntil(test);
  await waitAtMost(PATIENCE_MS, test);
}

/** The same for many. Those that get no connection in that time are left to objects, which have their own. */
export async function testAllWithPatience(runtime: Runtime, member: Member, ids: string[]): Promise<void> {
  const { env } = runtime;
  const unbegun = new Set(ids);
  const tests = pLimit(TESTS_AT_ONCE).map(ids, async (id) => {
    if (unbegun.delete(id)) await beginTest(runtime, member, id).catch((error) => logFault("testing a server", error));
  });
  runtime.waitUntil(tests);
  await waitAtMost(PATIENCE_MS, tests);
  if (unbegun.size === 0) return;
  const areLeft = isAmong(servers.id, [...unbegun]);
  unbegun.clear();
  await database(env).batch([planTests(env, member, areLeft, { dueAt: Date.now() })]);
  await wakeDueStartups(env);
}

/** For somebody who asked for the outcome. Only a very slow start answers `starting`. */
export async function testAndWait(runtime: Runtime, member: Member, id: string): Promise<TestOutcome> {
  const { env } = runtime;
  const startedAt = Date.now();
  const test = beginTest(runtime, member, id);
  runtime.waitUntil(test.catch(() => undefined));
  const outcome = await test;
  if (outcome !== undefined) return outcome;
  const isOver = await awaitStartup(env, testBy(member, id));
  const stored = isOver ? await storedOutcome(env, member, id) : undefined;
  const message = "It is still being installed or started, which goes on in the background.";
  return { ...(stored ?? { status: "starting", message }), durationMs: Date.now() - startedAt };
}

/**
 * Undefined if the test goes on in the background, or one was under way already. A stdio server's test is on record
 * before it begins, so that cron finishes it if this request dies.
 */
async function beginTest(
  runtime: Runtime,
  member: Member,
  serverId: string,
  hold: string = crypto.randomUUID(),
): Promise<TestOutcome | undefined> {
  const { env } = runtime;
  const db = database(env);
  const underWay = db.select().from(startups).where(testBy(member, serverId));
  const needsRecord = and(eq(servers.id, serverId), eq(servers.type, "stdio"), notExists(underWay));
  const planning = planTests(env, member, needsRecord, { id: hold, dueAt: Date.now() + TAKEN_OVER_AFTER_MS });
  const [, [startup]] = await db.batch([planning, underWay]);
  if (startup !== undefined && startup.id !== hold) return undefined;

  const outcome = await testServer(runtime, member, serverId, { hold, waitSeconds: FIRST_WAIT_SECONDS });
  if (outcome.status === "starting") return void (await wakeStartup(env, hold));
  if (startup) await db.delete(startups).where(eq(startups.id, hold));
  return outcome;
}

/**
 * For the batch that stores a login, so that cron lists its tools if the request does not get to that. A test that is
 * under way has the earlier login, and does not count.
 */
export function planFirstListing(env: Env, member: Member, server: ServerRow, hold: string): Statement[] {
  const dueAt = Date.now() + (server.type === "stdio" ? TAKEN_OVER_AFTER_MS : LISTED_WITHIN_MS);
  return [
    database(env).delete(startups).where(testBy(member, server.id)),
    planTests(env, member, eq(servers.id, server.id), { id: hold, dueAt }),
  ];
}

function testBy(member: Member, serverId: string): SQL | undefined {
  return and(eq(startups.serverId, serverId), eq(startups.kind, "test"), eq(startups.memberId, member.id));
}

/** For each of the servers that `which` selects. `wakeDueStartups` sets them going. */
export function planTests(
  env: Env,
  member: Member,
  which: SQL | undefined,
  plan: { id?: string; dueAt: number },
): Statement {
  const id = plan.id ?? sql`lower(hex(randomblob(16)))`;
  return database(env)
    .insert(startups)
    .select(
      sql`select ${servers.organizationId}, ${servers.id}, ${id}, ${member.id}, 'test', ${plan.dueAt} from ${servers} where ${which}`,
    );
}

export function dropTests(env: Env, serverId: string): Statement {
  return database(env)
    .delete(startups)
    .where(and(eq(startups.serverId, serverId), eq(startups.kind, "test")));
}

export async function wakeStartup(env: Env, id: string): Promise<void> {
  await objectNamed<ServerStartup>(env.SERVER_STARTUP, id, ["wake"]).wake(id);
}

export async function wakeDueStartups(env: Env): Promise<void> {
  const due = await database(env)
    .select()
    .from(startups)
    .where(and(lte(startups.dueAt, new Date()), isActive(startups.organizationId)))
    .limit(WOKEN_AT_ONCE);
  for (const { id } of due) await wakeStartup(env, id);
}

/** Says whether it was over in time. */
export async function awaitStartup(env: Env, which: SQL | undefined): Promise<boolean> {
  for (let waited = 0; waited < LONG_WAIT_MS; waited += LOOK_EVERY_MS) {
    await scheduler.wait(LOOK_EVERY_MS);
    if ((await database(env).$count(startups, which)) === 0) return true;
  }
  return false;
}
