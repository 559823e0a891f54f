import { ApiError } from "../platform/errors.ts";
import type { Member } from "./members.ts";

type Role = Member["role"];

const RANKS: Record<Role, number> = { member: 0, admin: 1, owner: 2 };

export function outranks(role: Role, other: Role): boolean {
  return RANKS[role] > RANKS[other];
}

export function isAdmin({ role }: Pick<Member, "role">): boolean {
  return RANKS[role] >= RANKS.admin;
}

export function isOperator(member: Member): boolean {
  return member.inOperatorOrganization && isAdmin(member);
}

/** `act` completes the sentence "Only owners can …". Whoever is no member has no rank. */
export function requireRank(member: Pick<Member, "role"> | undefined, least: Role, act: string): asserts member {
  if (member !== undefined && RANKS[member.role] >= RANKS[least]) return;
  throw new ApiError(403, `${least}s_only`, `Only ${least}s can ${act}.`);
}

export function requireAdmin(member: Pick<Member, "role">, act: string): void {
  requireRank(member, "admin", act);
}
