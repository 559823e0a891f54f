import { and, eq } from "drizzle-orm";
import { database } from "../../platform/database.ts";
import type { Env } from "../../platform/env.ts";
import { nudge } from "../../platform/live-updates.ts";
import { notify } from "../notify.ts";
import { webhookDeliveries, webhooks } from "../tables.ts";
import type { Outcome } from "./queue.ts";

/** After a failed attempt is recorded: tells the admins if Patchbay has switched the webhook off, or given up on the delivery. */
export async function noticeFailure(env: Env, { webhook, delivery, attempt }: Outcome): Promise<void> {
  const db = database(env);
  const { id, name, organizationId, updatedAt } = webhook;
  const failed = await db
    .select({ enabled: webhooks.enabled, problem: webhooks.problem })
    .from(webhookDeliveries)
    .innerJoin(webhooks, eq(webhooks.id, webhookDeliveries.webhookId))
    .where(and(eq(webhooks.id, id), eq(webhookDeliveries.id, delivery.id), eq(webhookDeliveries.state, "failed")))
    .get();
  // Off without a problem is an admin's own doing.
  if (failed === undefined || (!failed.enabled && failed.problem === null)) return;

  const [occasion, message] = failed.enabled
    ? [
        attempt.at.split("T")[0],
        `Patchbay gave up on a delivery to the webhook "${name}" after a day. ${attempt.error}`,
      ]
    : [updatedAt.getTime(), `The webhook "${name}" gets no more notifications. ${failed.problem}`];
  await db.batch(
    notify(env, {
      id: `webhook/${id}/${occasion}`,
      organizationId,
      kind: "webhook.failed",
      message,
      path: `settings/webhooks/${id}`,
      audience: { adminsOnly: true },
      details: { webhookId: id },
    }),
  );
  await nudge(env, organizationId, "notifications");
}
