import { isAdmin, type Member, requireAdmin } from "../accounts/index.ts";
import { notOwner } from "../platform/errors.ts";
import type { AgentRow, TeamRow } from "./tables.ts";

type Owned = Pick<TeamRow, "ownerId" | "origin"> & Partial<Pick<AgentRow, "systemTools">>;

/** System Tools run code, and what is built in serves everyone. Both are for admins, whoever the owner is. */
export function canManage(member: Member, { ownerId, origin, systemTools }: Owned): boolean {
  return isAdmin(member) || (ownerId === member.id && origin !== "system" && !systemTools?.length);
}

export function requireManager(member: Member, record: Owned & { name: string }): void {
  if (canManage(member, record)) return;
  if (record.origin === "system") requireAdmin(member, `change "${record.name}", which is built in`);
  if (record.systemTools?.length) requireAdmin(member, `change "${record.name}", which has System Tools`);
  throw notOwner(`Only its owner and admins may change "${record.name}".`);
}
