import { and, eq, exists, inArray, isNotNull, isNull, or, type SQL, sql } from "drizzle-orm";
import { members } from "../accounts/tables.ts";
import { database, type Statement } from "../platform/database.ts";
import type { Env } from "../platform/env.ts";
import type { Details, Kind, WebhookEvent } from "./kinds.ts";
import { inboxEntries, notifications, webhookDeliveries, webhooks } from "./tables.ts";

export type Notice = {
  /** The same for the same occasion, however often it is raised. */
  id: string;
  organizationId: string;
  kind: Kind;
  /** May hold a server's words. */
  message: string;
  /** A page below `/o/<organization>/`, such as `settings/keys`, or a full link to Patchbay. */
  path: string;
  /** A record's owner, with all admins and the webhooks; certain members alone; or the admins alone. */
  audience: { ownerId: string } | { memberIds: string[] } | { adminsOnly: true };
  server?: { id: string | null; name: string };
  details?: Details;
};

type Row = Omit<typeof notifications.$inferSelect, "number">;

const MESSAGE_LENGTH = 1000;

/** Statements for the caller's batch, which do nothing for a notice that is stored already. Then call `dispatch`. */
export function notify(env: Env, notice: Notice): [Statement, ...Statement[]] {
  const { id: occasion, organizationId, kind, message, audience, server, details = {} } = notice;
  const row: Row = {
    // New with each call. The later statements look for it, and so find nothing where the occasion was taken.
    id: crypto.randomUUID(),
    organizationId,
    occasion,
    kind,
    message: message.length > MESSAGE_LENGTH ? `${message.slice(0, MESSAGE_LENGTH).toWellFormed()}…` : message,
    path: pathOf(env, notice),
    serverId: server?.id ?? null,
    serverName: server?.name ?? null,
    details,
    createdAt: new Date(),
  };
  return [
    database(env).insert(notifications).values(row).onConflictDoNothing(),
    fillInboxes(env, row, audience),
    ...("ownerId" in audience ? queueDeliveries(env, row) : []),
  ];
}

function pathOf(env: Env, { organizationId, path }: Notice): string {
  if (path.startsWith(`${env.PUBLIC_URL}/`)) return path.slice(env.PUBLIC_URL.length);
  return `/o/${organizationId}/${path.replace(/^\//, "")}`;
}

function fillInboxes(env: Env, row: Row, audience: Notice["audience"]): Statement {
  const db = database(env);
  const named = "memberIds" in audience ? audience.memberIds : "ownerId" in audience ? [audience.ownerId] : [];
  const isNamed = inArray(members.id, named);
  const hears = "memberIds" in audience ? isNamed : or(isNamed, inArray(members.role, ["owner", "admin"]));
  const entries = db
    .select({
      memberId: members.id,
      number: notifications.number,
      asAdmin: sql`not (${isNamed})`.as("as_admin"),
      isRead: constant(0),
    })
    .from(notifications)
    .innerJoin(members, eq(members.organizationId, notifications.organizationId))
    .where(and(eq(notifications.id, row.id), hears));
  return db.insert(inboxEntries).select(entries).onConflictDoNothing();
}

function queueDeliveries(env: Env, row: Row): Statement[] {
  const db = database(env);
  const { id, organizationId, kind, createdAt } = row;
  const subject = row.serverId ?? id;
  const isNew = exists(db.select({ id: notifications.id }).from(notifications).where(eq(notifications.id, id)));
  const wantsIt = or(isNull(webhooks.kinds), sql`${kind} in (select value from json_each(${webhooks.kinds}))`);
  const deliveries = db
    .select({
      number: constant(null),
      organizationId: webhooks.organizationId,
      webhookId: webhooks.id,
      id: constant(id),
      subject: constant(subject),
      event: constant(JSON.stringify(eventOf(env, row))),
      state: constant("pending"),
      attempts: constant("[]"),
      dueAt: constant(createdAt.getTime()),
      queuedAt: constant(createdAt.getTime()),
    })
    .from(webhooks)
    .where(and(eq(webhooks.organizationId, organizationId), eq(webhooks.enabled, true), wantsIt, isNew));
  const isWaiting = and(
    eq(webhookDeliveries.organizationId, organizationId),
    eq(webhookDeliveries.subject, subject),
    isNotNull(webhookDeliveries.dueAt),
  );
  return [
    db.insert(webhookDeliveries).select(deliveries).onConflictDoNothing(),
    // Older news of the subject stops backing off, so that it still goes first.
    db.update(webhookDeliveries).set({ dueAt: createdAt }).where(and(isWaiting, isNew)),
  ];
}

function eventOf(env: Env, row: Row): WebhookEvent {
  const { id, organizationId, message, serverId, serverName, details } = row;
  const server = serverId !== null && serverName !== null && { serverId, serverName };
  return {
    type: row.kind,
    timestamp: row.createdAt.toISOString(),
    data: { id, organizationId, message, link: env.PUBLIC_URL + row.path, ...server, details },
  };
}

/** A column of an `insert … select`, which goes by position and not by name. */
function constant(value: string | number | null): SQL.Aliased {
  return sql`${value}`.as("constant");
}
