import { eq, sql } from "drizzle-orm";
import { describeSuspension, type Member } from "../../accounts/index.ts";
import { organizations } from "../../accounts/tables.ts";
import { audit, type Change, changedFields } from "../../activity/index.ts";
import { stopExecutionsIn } from "../../executions/index.ts";
import { database } from "../../platform/database.ts";
import type { Env } from "../../platform/env.ts";
import { ApiError } from "../../platform/errors.ts";
import { dismissDashboards } from "../../platform/live-updates.ts";
import { commitIf } from "../../platform/revisions.ts";
import { stopContainer } from "../../runner/index.ts";
import { stillHoldsRole } from "../precondition.ts";
import type { HostedOrganization, LimitChanges } from "./schemas.ts";
import { readHosted } from "./views.ts";

type Ruling = Pick<Change, "action" | "fields"> & { columns: Partial<typeof organizations.$inferInsert> };

/** A limit that is lowered deletes and ends nothing. */
export async function setLimits(env: Env, operator: Member, id: string, changes: LimitChanges): Promise<void> {
  const stored = await readHosted(env, id);
  const fields = changedFields(stored, changes);
  if (fields.includes("hasRunner") && stored.runnerFixedBecause !== null) {
    throw new ApiError(409, "runner_fixed", `hasRunner: cannot be changed. ${stored.runnerFixedBecause}`, "hasRunner");
  }
  if (fields.length > 0) {
    const columns = Object.fromEntries(Object.entries(changes).filter(([name]) => fields.includes(name)));
    await applyRuling(env, operator, stored, { action: "organization.limits_changed", fields, columns });
  }
  if (changes.hasRunner === false) await stopContainer(env, id);
}

/** Repeating it changes the reason, and stops again whatever a fault has left running. */
export async function suspend(env: Env, operator: Member, id: string, reason: string): Promise<void> {
  const stored = await readHosted(env, id);
  if (stored.isOperator) {
    throw new ApiError(409, "operator_organization", "The operator's organization cannot be suspended.");
  }
  if (stored.suspension?.reason !== reason) {
    const columns = { suspendedAt: new Date(stored.suspension?.since ?? Date.now()), suspensionReason: reason };
    await applyRuling(env, operator, stored, { action: "organization.suspended", columns });
  }
  await Promise.all([
    stopContainer(env, id),
    dismissDashboards(env, id),
    stopExecutionsIn(env, id, describeSuspension(reason)),
  ]);
}

/** Cron's next tick finds the checks and deliveries that are overdue. */
export async function liftSuspension(env: Env, operator: Member, id: string): Promise<void> {
  const stored = await readHosted(env, id);
  if (stored.suspension === null) return;
  const columns = { suspendedAt: null, suspensionReason: null };
  await applyRuling(env, operator, stored, { action: "organization.resumed", columns });
}

/** Both organizations get an event. The tenant's names nobody, since the operator is no member there. */
async function applyRuling(env: Env, operator: Member, target: HostedOrganization, ruling: Ruling): Promise<void> {
  const db = database(env);
  const { columns, ...change } = ruling;
  const isTarget = eq(organizations.id, target.id);
  const actors = target.isOperator ? [operator] : [operator, { organizationId: target.id }];
  await commitIf(
    env,
    target.id,
    [stillHoldsRole(operator), sql`${db.$count(organizations, isTarget)} > 0`],
    [
      db
        .update(organizations)
        .set({ ...columns, updatedAt: new Date() })
        .where(isTarget),
      ...actors.map((actor) => audit(env, actor, { ...change, target })),
    ],
  );
}
