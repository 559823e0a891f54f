import type { Env } from "../platform/env.ts";
import { nudge } from "../platform/live-updates.ts";

/** Call it after the batch with `notify`'s statements. It never throws, and cron makes up for a call that is lost. */
export async function dispatch(env: Env, organizationId: string): Promise<void> {
  await nudge(env, organizationId, "notifications");
}
