import { and, countDistinct, eq, gt } from "drizzle-orm";
import { type Change, kindOf, type Review } from "../catalog/index.ts";
import { toolChanges } from "../catalog/tables.ts";
import { notify } from "../notifications/index.ts";
import { database, type Statement } from "../platform/database.ts";
import type { Env } from "../platform/env.ts";
import { quoteWithout } from "../platform/quoting.ts";

/** Some servers put the time or a counter into a description, and so change with every check. */
const MOST_PER_DAY = 5;
const DAY_MS = 24 * 60 * 60 * 1000;
const MOST_NAMED = 3;
const MOST_DETAILED = 20;

/** One notification for all that one listing has changed. */
export async function announceChanges(env: Env, { server, changes }: Review): Promise<Statement[]> {
  if (changes.length === 0) return [];
  const { id, name, organizationId, ownerId } = server;
  const earlier = await database(env)
    .select({ listings: countDistinct(toolChanges.detectedAt) })
    .from(toolChanges)
    .where(and(eq(toolChanges.serverId, id), gt(toolChanges.detectedAt, new Date(Date.now() - DAY_MS))))
    .get();
  const number = (earlier?.listings ?? 0) + 1;
  if (number > MOST_PER_DAY) return [];

  const byKind = Map.groupBy(changes, kindOf);
  const isHeld = server.toolChanges === "hold" && changes.some(({ after }) => after !== null);
  const sentences = [
    `The server "${name}" has ${[...byKind].map(([kind, some]) => `${kind} ${listOf(some)}`).join("; ")}.`,
    isHeld && "What is new or changed is not offered until it is accepted.",
    number === MOST_PER_DAY && "It changes often, so further changes show only on its page until it calms down.",
  ];
  const names = [...byKind].map(([kind, some]) => [kind, some.slice(0, MOST_DETAILED).map((change) => change.name)]);
  return notify(env, {
    id: `tools/${id}/${server.reviewSerial}`,
    organizationId,
    kind: "tools.changed",
    message: sentences.filter(Boolean).join(" "),
    path: `settings/servers/${id}?tab=changes`,
    audience: { ownerId },
    server: { id, name },
    details: { ...Object.fromEntries(names), count: changes.length, held: isHeld },
  });
}

function listOf(changes: Change[]): string {
  const names = changes.slice(0, MOST_NAMED).map(({ name }) => quoteWithout([], name));
  const rest = changes.length - names.length;
  const all = new Intl.ListFormat("en-GB").format(rest > 0 ? [...names, `${rest} more`] : names);
  return `${changes.length > 1 ? "the tools" : "the tool"} ${all}`;
}
