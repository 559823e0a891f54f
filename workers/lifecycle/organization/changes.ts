import { eq } from "drizzle-orm";
import { type Member, requireAdmin } from "../../accounts/index.ts";
import { organizations } from "../../accounts/tables.ts";
import { audit, changedFields } from "../../activity/index.ts";
import { database } from "../../platform/database.ts";
import type { Env } from "../../platform/env.ts";
import { commitIf } from "../../platform/revisions.ts";
import { changesIn } from "../../platform/sent-back.ts";
import { stillHoldsRole } from "../precondition.ts";
import { ORGANIZATION_READ_ONLY, type Organization, type OrganizationChanges } from "../schemas.ts";
import { readOrganization } from "./organization.ts";

export async function updateOrganization(env: Env, actor: Member, input: OrganizationChanges): Promise<Organization> {
  requireAdmin(actor, "change the organization's settings");
  const stored = await readOrganization(env, actor.organizationId);
  const changes = changesIn(input, stored, ORGANIZATION_READ_ONLY);
  const fields = changedFields(stored, changes);
  if (fields.length === 0) return stored;
  const target = { id: stored.id, name: changes.name ?? stored.name };
  const update = database(env)
    .update(organizations)
    .set({ ...changes, updatedAt: new Date() })
    .where(eq(organizations.id, actor.organizationId));
  await commitIf(
    env,
    actor.organizationId,
    [stillHoldsRole(actor)],
    [update, audit(env, actor, { action: "organization.updated", target, fields })],
  );
  return readOrganization(env, actor.organizationId);
}
