import { and, asc, between, eq, notExists, sql } from "drizzle-orm";
import { apiKeys } from "../accounts/tables.ts";
import { database } from "../platform/database.ts";
import type { Env } from "../platform/env.ts";
import { nudge } from "../platform/live-updates.ts";
import { DAY_MS } from "../platform/time.ts";
import { describeMoment, LONGEST_WARNING_MS, WARNED_PART } from "./expiry.ts";
import { notify } from "./notify.ts";
import { notifications } from "./tables.ts";

const KEYS_PER_TICK = 50;
/** An older expiry is no news. Notifications are kept for much longer, so none is pruned and then raised again. */
const NEWS_FOR_MS = 7 * DAY_MS;

/** For cron: tells members of their API keys that have expired, or soon will. */
export async function noticeExpiringKeys(env: Env): Promise<void> {
  const db = database(env);
  const now = Date.now();
  const { expiresAt, createdAt } = apiKeys;
  const kind = sql<"key.expired" | "key.expiring">`iif(${expiresAt} <= ${now}, 'key.expired', 'key.expiring')`;
  const occasion = sql<string>`${kind} || ':' || ${apiKeys.id}`;
  const told = db
    .select({ id: notifications.id })
    .from(notifications)
    .where(and(eq(notifications.organizationId, apiKeys.organizationId), eq(notifications.occasion, occasion)));
  const due = await db
    .select({ key: apiKeys, kind, occasion, endsAt: sql`${expiresAt}`.mapWith(expiresAt) })
    .from(apiKeys)
    .where(
      and(
        between(expiresAt, new Date(now - NEWS_FOR_MS), new Date(now + LONGEST_WARNING_MS)),
        sql`${expiresAt} - ${now} <= (${expiresAt} - ${createdAt}) * ${WARNED_PART}`,
        notExists(told),
      ),
    )
    .orderBy(asc(expiresAt))
    .limit(KEYS_PER_TICK);

  const [first, ...rest] = due.flatMap(({ key, kind, occasion, endsAt }) => {
    const event = `${kind === "key.expired" ? "expired" : "expires"} on ${describeMoment(endsAt)}`;
    return notify(env, {
      id: occasion,
      organizationId: key.organizationId,
      kind,
      message: `Your API key "${key.name}" ${event}. Create a new one for whatever uses it.`,
      path: "settings/keys?dialog=create",
      audience: { memberIds: [key.memberId] },
      details: { keyId: key.id, keyName: key.name, expiresAt: endsAt.toISOString() },
    });
  });
  if (first === undefined) return;
  await db.batch([first, ...rest]);
  for (const id of new Set(due.map(({ key }) => key.organizationId))) await nudge(env, id, "notifications");
}
