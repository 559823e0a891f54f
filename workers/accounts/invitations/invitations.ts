import { and, desc, eq, gt, inArray, ne, notInArray, or, type SQL, sql } from "drizzle-orm";
import { audit } from "../../activity/index.ts";
import { database, type Statement } from "../../platform/database.ts";
import { digest, randomToken } from "../../platform/digest.ts";
import type { Env } from "../../platform/env.ts";
import { ApiError, limitReached, notFound } from "../../platform/errors.ts";
import { limits } from "../../platform/limits.ts";
import { hasMemberWithAddress, type Member } from "../members.ts";
import { requireAdmin } from "../roles.ts";
import type { CreatedInvitation, Invitation, NewInvitation } from "../schemas.ts";
import { invitations, members, users } from "../tables.ts";

/** Holds for an invitation that has not expired, and that its inviter could still issue. `members` is the inviter. */
function isLive(): SQL | undefined {
  return and(
    gt(invitations.expiresAt, new Date()),
    or(eq(members.role, "owner"), and(eq(members.role, "admin"), ne(invitations.role, "owner"))),
  );
}

/** A subquery for one column of the live invitations that match. */
export function ofLiveInvitations(env: Env, column: "id" | "role", where: SQL): SQL {
  const query = database(env)
    .select({ value: invitations[column] })
    .from(invitations)
    .innerJoin(members, eq(members.id, invitations.inviterId))
    .where(and(where, isLive()));
  return sql`${query}`;
}

export async function liveInvitations(
  env: Env,
  where: SQL,
): Promise<{ organizationId: string; invitation: Invitation }[]> {
  const rows = await database(env)
    .select({ row: invitations, inviterName: users.name })
    .from(invitations)
    .innerJoin(members, eq(members.id, invitations.inviterId))
    .innerJoin(users, eq(users.id, members.userId))
    .where(and(where, isLive()))
    .orderBy(desc(invitations.createdAt));
  return rows.map(({ row: { organizationId, id, email, role, expiresAt, createdAt }, inviterName }) => ({
    organizationId,
    invitation: {
      id,
      email,
      role,
      inviterName,
      expiresAt: expiresAt.toISOString(),
      createdAt: createdAt.toISOString(),
    },
  }));
}

/** Belongs after a change of role, so that a later promotion does not revive what the inviter could no longer issue. */
export function dropDeadInvitations(env: Env, organizationId: string): Statement {
  const here = eq(invitations.organizationId, organizationId);
  return database(env)
    .delete(invitations)
    .where(and(here, notInArray(invitations.id, ofLiveInvitations(env, "id", here))));
}

/** Belongs with every joining. An invitation left over would be a way back in after a removal. */
export function dropInvitationsTo(env: Env, organizationId: string, email: string): Statement {
  return database(env)
    .delete(invitations)
    .where(and(eq(invitations.organizationId, organizationId), eq(invitations.email, email)));
}

export async function createInvitation(env: Env, member: Member, input: NewInvitation): Promise<CreatedInvitation> {
  requireAdmin(member, "invite people");
  if (input.role === "owner" && member.role !== "owner") {
    throw new ApiError(403, "role_too_high", "Only an owner can invite an owner.", "role");
  }
  const db = database(env);
  const { organizationId } = member;
  if (await hasMemberWithAddress(env, organizationId, input.email)) {
    throw new ApiError(409, "already_a_member", `${input.email} is already a member.`, "email");
  }
  const pending = ofLiveInvitations(env, "id", eq(invitations.organizationId, organizationId));
  if ((await db.$count(invitations, inArray(invitations.id, pending))) >= limits.invitationsPerOrganization) {
    throw limitReached(
      `An organization can have ${limits.invitationsPerOrganization} open invitations. Revoke one first.`,
    );
  }

  const id = crypto.randomUUID();
  const token = randomToken();
  const createdAt = new Date();
  const expiresAt = new Date(createdAt.getTime() + limits.invitationSeconds * 1000);
  await db.batch([
    dropDeadInvitations(env, organizationId),
    db
      .insert(invitations)
      .values({ ...input, id, organizationId, inviterId: member.id, hash: digest(token), createdAt, expiresAt }),
    audit(env, member, { action: "invitation.created", target: { id, name: input.email } }),
  ]);
  const [created] = await liveInvitations(env, eq(invitations.id, id));
  if (created === undefined) throw new ApiError(403, "role_too_high", "Your role has just changed.");
  return { ...created.invitation, token, url: `${env.PUBLIC_URL}/invite?token=${token}` };
}

export async function listInvitations(env: Env, member: Member): Promise<Invitation[]> {
  requireAdmin(member, "see invitations");
  const found = await liveInvitations(env, eq(invitations.organizationId, member.organizationId));
  return found.map(({ invitation }) => invitation);
}

export async function revokeInvitation(env: Env, member: Member, id: string): Promise<void> {
  requireAdmin(member, "revoke invitations");
  const db = database(env);
  const isMeant = and(eq(invitations.organizationId, member.organizationId), eq(invitations.id, id));
  const target = { id, name: invitations.email };
  const [, deleted] = await db.batch([
    audit(env, member, { action: "invitation.revoked", forEach: invitations, target, onlyIf: isMeant }),
    db.delete(invitations).where(isMeant).returning({ id: invitations.id }),
  ]);
  if (deleted.length === 0) throw notFound("invitation");
}
