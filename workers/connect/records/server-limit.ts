import { overLimit, readStanding } from "../../accounts/index.ts";
import type { Env } from "../../platform/env.ts";
import { type ApiError, limitReached } from "../../platform/errors.ts";
import { limits } from "../../platform/limits.ts";

/** How many servers an organization may have, and the error for one more. */
export async function serverLimitOf(env: Env, organizationId: string): Promise<{ most: number; refusal: ApiError }> {
  const { serverLimit } = await readStanding(env, organizationId);
  if (serverLimit === null) {
    const most = limits.serversPerOrganization;
    return { most, refusal: limitReached(`An organization can have ${most} servers.`) };
  }
  const what = `${serverLimit} ${serverLimit === 1 ? "server" : "servers"}`;
  return { most: serverLimit, refusal: overLimit(what, "Delete what you no longer need") };
}
