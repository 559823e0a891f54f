import { and, eq, inArray, sql } from "drizzle-orm";
import { type Member, requireRank } from "../../accounts/index.ts";
import { members, organizations, users } from "../../accounts/tables.ts";
import { database } from "../../platform/database.ts";
import type { Runtime } from "../../platform/env.ts";
import { ApiError, invalidField } from "../../platform/errors.ts";
import { log } from "../../platform/log.ts";
import { commitIf } from "../../platform/revisions.ts";
import { features, finishOutsideDatabase } from "../features.ts";
import { belongsElsewhere } from "../members/members.ts";
import { stillHoldsRole } from "../precondition.ts";
import { readOrganization } from "./organization.ts";

/** Deletes the caller's organization in one transaction, with the users who belong to no other. */
export async function deleteOrganization(runtime: Runtime, actor: Member, confirmation: string): Promise<void> {
  const { env } = runtime;
  requireRank(actor, "owner", "delete the organization");
  const { id, name, isOperator } = await readOrganization(env, actor.organizationId);
  // Without it, first-run setup would open again to whoever once saw the setup token.
  if (isOperator) {
    const message = "The operator's organization lasts as long as this Patchbay. To erase it, delete Patchbay's data.";
    throw new ApiError(409, "operator_organization", message);
  }
  if (confirmation.trim() !== name) throw invalidField("confirm", "must be the organization's exact name.");

  const db = database(env);
  const itsUsers = db.select({ id: members.userId }).from(members).where(eq(members.organizationId, id));
  const stays = belongsElsewhere({ userId: users.id, organizationId: id });
  const statements = [
    ...features.flatMap((feature) => feature.deleteOrganization?.(env, id) ?? []),
    // Records hold on to their owners, so they go first.
    ...features
      .flatMap(({ records }) => records ?? [])
      .toReversed()
      .map(({ table }) => db.delete(table).where(eq(table.organizationId, id))),
    db.delete(users).where(and(inArray(users.id, itsUsers), sql`not ${stays}`)),
    db.delete(organizations).where(eq(organizations.id, id)),
  ];
  await commitIf(env, id, [stillHoldsRole(actor)], statements);
  // Its audit events have gone with it.
  log("info", "An organization was deleted", { organizationId: id, memberId: actor.id });
  finishOutsideDatabase(runtime, id);
}
