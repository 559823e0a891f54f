import type { Env } from "../platform/env.ts";
import { logFault } from "../platform/errors.ts";
import { nudge } from "../platform/live-updates.ts";
import { wakeSendersOf } from "./webhooks/waking.ts";

/** Call it after the batch with `notify`'s statements. It never throws, and cron makes up for a call that is lost. */
export async function dispatch(env: Env, organizationId: string): Promise<void> {
  await nudge(env, organizationId, "notifications");
  await wakeSendersOf(env, organizationId).catch((error) => logFault("waking webhooks", error));
}
