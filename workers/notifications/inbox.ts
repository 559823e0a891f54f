import { and, desc, eq, exists, inArray, lt, type SQL, type SQLWrapper } from "drizzle-orm";
import { isAdmin, type Member } from "../accounts/index.ts";
import { database, type Statement } from "../platform/database.ts";
import type { Env } from "../platform/env.ts";
import { notFound } from "../platform/errors.ts";
import { nudge } from "../platform/live-updates.ts";
import { cutPage, type Page } from "../platform/paging.ts";
import type { InboxQuery, Notification } from "./schemas.ts";
import { inboxEntries, notifications } from "./tables.ts";

const isUnread = eq(inboxEntries.isRead, false);

export async function listNotifications(
  env: Env,
  member: Member,
  { limit, cursor, unread }: InboxQuery,
): Promise<Page<Notification>> {
  const isOlder = cursor === undefined ? undefined : lt(inboxEntries.number, numberOf(env, member, cursor));
  const inState = unread === undefined ? undefined : eq(inboxEntries.isRead, unread === "false");
  const found = await select(env, and(seenBy(member), isOlder, inState), limit + 1);
  return cutPage(found, limit, ({ id }) => id);
}

export function countUnread(env: Env, member: Member): Promise<number> {
  return database(env).$count(inboxEntries, and(seenBy(member), isUnread));
}

export async function setRead(env: Env, member: Member, id: string, isRead: boolean): Promise<Notification> {
  const theEntry = and(seenBy(member), inArray(inboxEntries.number, numberOf(env, member, id)));
  const [found] = await select(env, theEntry, 1);
  if (found === undefined) throw notFound("notification");
  if (found.read !== isRead) await mark(env, member, theEntry, isRead);
  return { ...found, read: isRead };
}

export function markAllRead(env: Env, member: Member): Promise<void> {
  return mark(env, member, and(seenBy(member), isUnread), true);
}

/** Marks a notice as read for everybody, once what it asked for is done. */
export function settleNotice(env: Env, organizationId: string, occasion: string): Statement {
  const db = database(env);
  const ofOccasion = and(eq(notifications.organizationId, organizationId), eq(notifications.occasion, occasion));
  const numbers = db.select({ number: notifications.number }).from(notifications).where(ofOccasion);
  return db.update(inboxEntries).set({ isRead: true }).where(inArray(inboxEntries.number, numbers));
}

/** For the batch that stores a new login: what its member was told of the one before needs no act any more. */
export function settleLoginNotices(env: Env, memberId: string, serverId: string): Statement {
  const db = database(env);
  const ofLogin = and(
    eq(notifications.serverId, serverId),
    inArray(notifications.kind, ["login.expired", "login.expiring"]),
  );
  const notice = db
    .select({ id: notifications.id })
    .from(notifications)
    .where(and(eq(notifications.number, inboxEntries.number), ofLogin));
  return db
    .update(inboxEntries)
    .set({ isRead: true })
    .where(and(eq(inboxEntries.memberId, memberId), isUnread, exists(notice)));
}

async function mark(env: Env, member: Member, entries: SQL | undefined, isRead: boolean): Promise<void> {
  const { meta } = await database(env).update(inboxEntries).set({ isRead }).where(entries);
  // For the member's other tabs.
  if (meta.changes > 0) await nudge(env, member.organizationId, "notifications");
}

function seenBy(member: Member): SQL | undefined {
  return and(eq(inboxEntries.memberId, member.id), isAdmin(member) ? undefined : eq(inboxEntries.asAdmin, false));
}

function numberOf(env: Env, { organizationId }: Member, id: string): SQLWrapper {
  return database(env)
    .select({ number: notifications.number })
    .from(notifications)
    .where(and(eq(notifications.id, id), eq(notifications.organizationId, organizationId)));
}

async function select(env: Env, entries: SQL | undefined, limit: number): Promise<Notification[]> {
  const found = await database(env)
    .select({ row: notifications, read: inboxEntries.isRead })
    .from(inboxEntries)
    .innerJoin(notifications, eq(notifications.number, inboxEntries.number))
    .where(entries)
    .orderBy(desc(inboxEntries.number))
    .limit(limit);
  return found.map(({ row, read }) => ({
    id: row.id,
    kind: row.kind,
    serverId: row.serverId ?? undefined,
    serverName: row.serverName ?? undefined,
    message: row.message,
    link: env.PUBLIC_URL + row.path,
    details: row.details,
    read,
    createdAt: row.createdAt.toISOString(),
  }));
}
