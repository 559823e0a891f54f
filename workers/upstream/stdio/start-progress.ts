import { asObject, type JsonObject } from "../../platform/json.ts";
import type { Invocation } from "../protocol.ts";

/** Progress must rise, so these steps stay below anything that the server will report afterwards. */
const STEP = 1e-6;

/** Tells a caller who asked for progress how a server's start is going. */
export function startReporter(params: JsonObject, notify: (notification: Invocation) => void): (step: string) => void {
  let reports = 0;
  return (message) => {
    const { progressToken } = asObject(params._meta);
    if (progressToken === undefined) return;
    notify({ method: "notifications/progress", params: { progressToken, progress: ++reports * STEP, message } });
  };
}
