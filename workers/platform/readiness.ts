import type { Env } from "./env.ts";
import { ApiError } from "./errors.ts";
import { log } from "./log.ts";
import { settingFaults } from "./required-settings.ts";

/** An isolate's requests share their bindings, so all but the first pay for one comparison. */
let approved: Env | undefined;

/** Why the Worker must not serve, if it must not. */
export function misconfiguration(env: Env): ApiError | undefined {
  if (env === approved) return undefined;
  const faults = settingFaults(env);
  if (faults.length === 0) {
    approved = env;
    return undefined;
  }
  const message = `Patchbay is not configured. ${faults.join(" ")}`;
  log("error", message);
  return new ApiError(503, "not_configured", message);
}
