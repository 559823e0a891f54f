import type { Env } from "../platform/env.ts";
import { logFault } from "../platform/errors.ts";
import { objectNamed } from "../platform/storage-faults.ts";
import type { Execution } from "./execution-object.ts";

type Methods = Pick<
  Execution,
  "start" | "wake" | "cancel" | "answer" | "read" | "report" | "events" | "history" | "erase"
>;

/** The platform's own type of a stub gives up on `unknown`, which JSON values are. */
type Stub = Fetcher & {
  [Name in keyof Methods]: (...given: Parameters<Methods[Name]>) => Promise<Awaited<ReturnType<Methods[Name]>>>;
};

/** Not `cancel` and `answer`, which would report the second time that they came too late. */
const REPEATABLE = ["start", "wake", "read", "report", "events", "history", "erase"] as const;

export function executionOf(env: Env, id: string): Stub {
  return objectNamed<Execution>(env.EXECUTION, id, REPEATABLE) as unknown as Stub;
}

/** For hooks. It never throws, since cron makes up for a wake that is lost. */
export function wakeExecution(env: Env, id: string): Promise<void> {
  return executionOf(env, id)
    .wake()
    .catch((error) => logFault("waking an execution", error));
}
