import { and, between, count, eq, gt } from "drizzle-orm";
import { type Change, kindOf, type Review } from "../../catalog/index.ts";
import { toolChanges } from "../../catalog/tables.ts";
import { notify } from "../../notifications/index.ts";
import { notifications } from "../../notifications/tables.ts";
import { database, type Statement } from "../../platform/database.ts";
import type { Env } from "../../platform/env.ts";
import { quoteWithout } from "../../platform/quoting.ts";
import { DAY_MS } from "../../platform/time.ts";
import type { ServerRow } from "../../servers/tables.ts";

/** Some servers put the time or a counter into a description, and so change with every check. */
const MOST_PER_TOOL_AND_DAY = 5;
const MOST_PER_SERVER_AND_DAY = 10;
const MOST_NAMED = 3;
const MOST_DETAILED = 20;

/** One notification for all that one listing has changed. */
export async function announceChanges(env: Env, review: Review): Promise<Statement[]> {
  if (review.changes.length === 0) return [];
  const { server } = review;
  const { id, name, organizationId, ownerId } = server;
  const { told, timesChanged } = await readLastDay(env, server);
  const numberOf = (change: Change): number => (timesChanged.get(change.name) ?? 0) + 1;
  const changes = review.changes.filter((change) => numberOf(change) <= MOST_PER_TOOL_AND_DAY);
  if (changes.length === 0 || told >= MOST_PER_SERVER_AND_DAY) return [];

  const isLast =
    told + 1 === MOST_PER_SERVER_AND_DAY || changes.every((change) => numberOf(change) === MOST_PER_TOOL_AND_DAY);
  const byKind = Map.groupBy(changes, kindOf);
  const isHeld = server.toolChanges === "hold" && changes.some(({ after }) => after !== null);
  const sentences = [
    `The server "${name}" has ${[...byKind].map(([kind, some]) => `${kind} ${listOf(some)}`).join("; ")}.`,
    isHeld && "What is new or changed is not offered until it is accepted.",
    isLast && "It changes often, so further changes like this show only on its page until it calms down.",
  ];
  const names = [...byKind].map(([kind, some]) => [kind, some.slice(0, MOST_DETAILED).map((change) => change.name)]);
  return notify(env, {
    id: occasionOf(server, server.reviewSerial),
    organizationId,
    kind: "tools.changed",
    message: sentences.filter(Boolean).join(" "),
    path: `settings/servers/${id}?tab=changes`,
    audience: { ownerId },
    server: { id, name },
    details: { ...Object.fromEntries(names), count: changes.length, held: isHeld },
  });
}

function occasionOf({ id }: ServerRow, serial: number | string): string {
  return `tools/${id}/${serial}`;
}

/** Notifications are counted themselves, since a few large changes can push all earlier ones out of the history. */
async function readLastDay(env: Env, server: ServerRow): Promise<{ told: number; timesChanged: Map<string, number> }> {
  const db = database(env);
  const since = new Date(Date.now() - DAY_MS);
  const isOfIt = and(
    eq(notifications.organizationId, server.organizationId),
    between(notifications.occasion, occasionOf(server, ""), occasionOf(server, "~")),
  );
  const [told, tools] = await db.batch([
    db
      .select({ id: notifications.id })
      .from(notifications)
      .where(and(isOfIt, gt(notifications.createdAt, since))),
    db
      .select({ name: toolChanges.name, times: count() })
      .from(toolChanges)
      .where(and(eq(toolChanges.serverId, server.id), gt(toolChanges.detectedAt, since)))
      .groupBy(toolChanges.name),
  ]);
  return { told: told.length, timesChanged: new Map(tools.map(({ name, times }) => [name, times])) };
}

function listOf(changes: Change[]): string {
  const names = changes.slice(0, MOST_NAMED).map(({ name }) => quoteWithout([], name));
  const rest = changes.length - names.length;
  const all = new Intl.ListFormat("en-GB").format(rest > 0 ? [...names, `${rest} more`] : names);
  return `${changes.length > 1 ? "the tools" : "the tool"} ${all}`;
}
