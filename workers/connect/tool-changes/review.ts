import { and, desc, eq, lt, lte } from "drizzle-orm";
import { alias } from "drizzle-orm/sqlite-core";
import { isAdmin, type Member } from "../../accounts/index.ts";
import { members, users } from "../../accounts/tables.ts";
import { audit } from "../../activity/index.ts";
import { acceptChanges, heldOf, kindOf, wasOvertaken } from "../../catalog/index.ts";
import { toolChanges, toolVersions } from "../../catalog/tables.ts";
import { database } from "../../platform/database.ts";
import type { Env } from "../../platform/env.ts";
import { ApiError, changedMeanwhile, notOwner } from "../../platform/errors.ts";
import { parseJson } from "../../platform/json.ts";
import { nudge } from "../../platform/live-updates.ts";
import { cutPage, type Page } from "../../platform/paging.ts";
import { commitChange } from "../../platform/revisions.ts";
import { visibleServer } from "../../servers/index.ts";
import type { Server } from "../../servers/schemas.ts";
import type { ServerRow } from "../../servers/tables.ts";
import { readServer } from "../records/views.ts";
import type { Acceptance, ToolChange, ToolChangeQuery } from "../schemas.ts";

/** Indenting a deeply nested definition can multiply its size by hundreds, so a long one stays on one line. */
const MOST_INDENTED = 64 * 1024;
const MOST_AUDITED_NAMES = 50;

export async function listToolChanges(
  env: Env,
  member: Member,
  id: string,
  { state, limit, cursor }: ToolChangeQuery,
): Promise<Page<ToolChange>> {
  await serverToReview(env, member, id);
  const [earlier, later] = [alias(toolVersions, "earlier"), alias(toolVersions, "later")];
  const rows = await database(env)
    .select({ change: toolChanges, before: earlier.json, after: later.json, acceptedByName: users.name })
    .from(toolChanges)
    .leftJoin(earlier, and(eq(earlier.serverId, id), eq(earlier.fingerprint, toolChanges.before)))
    .leftJoin(later, and(eq(later.serverId, id), eq(later.fingerprint, toolChanges.after)))
    .leftJoin(members, eq(members.id, toolChanges.acceptedBy))
    .leftJoin(users, eq(users.id, members.userId))
    .where(
      and(
        eq(toolChanges.serverId, id),
        state && eq(toolChanges.state, state),
        cursor ? lt(toolChanges.id, cursor) : undefined,
      ),
    )
    .orderBy(desc(toolChanges.id))
    .limit(limit + 1);
  const { page, nextCursor } = cutPage(rows, limit, ({ change }) => change.id);
  const changes = page.map(({ change, before, after, acceptedByName }) => ({
    id: change.id,
    toolName: change.name,
    kind: kindOf(change),
    state: change.state,
    before: before && indented(before),
    after: after && indented(after),
    detectedAt: change.detectedAt.toISOString(),
    acceptedAt: change.acceptedAt?.toISOString() ?? null,
    acceptedByName,
  }));
  return { page: changes, nextCursor };
}

export async function acceptToolChanges(env: Env, member: Member, id: string, input: Acceptance): Promise<Server> {
  const server = await serverToReview(env, member, id);
  const which = (input.withEarlier ? lte : eq)(toolChanges.id, input.id);
  const held = await database(env)
    .select({ id: toolChanges.id, name: toolChanges.name })
    .from(toolChanges)
    .where(and(heldOf(id), which));
  if (!held.some((change) => change.id === input.id)) {
    const message = "That change is not held. It has been accepted, or the server has changed the tool again.";
    throw new ApiError(409, "not_held", message, "id");
  }

  const fields = held.slice(0, MOST_AUDITED_NAMES).map(({ name }) => name);
  await commitChange(env, member.organizationId, [
    ...acceptChanges(env, server, member.id, which),
    audit(env, member, { action: "server.tools_accepted", target: server, fields }),
  ]).catch((error) => {
    if (!wasOvertaken(error)) throw error;
    throw changedMeanwhile("The server's tools changed at the same moment. Look at them again.");
  });
  await nudge(env, member.organizationId, "servers");
  return readServer(env, member, id);
}

/** Reviewing runs no code, so the owner of a stdio server may do it without being an admin. */
async function serverToReview(env: Env, member: Member, id: string): Promise<ServerRow> {
  const { row } = await visibleServer(env, member, id);
  if (isAdmin(member) || row.ownerId === member.id) return row;
  throw notOwner("Only the server's owner and admins may review its tools.");
}

function indented(json: string): string {
  return json.length > MOST_INDENTED ? json : JSON.stringify(parseJson(json), null, 2);
}
