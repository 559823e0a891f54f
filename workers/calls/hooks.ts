import type { Env, Runtime } from "../platform/env.ts";
import type { ServerRow } from "../servers/tables.ts";
import type { UpstreamFailure } from "../upstream/index.ts";
import type { BuiltInTool } from "./built-in.ts";

/** Calls into features further down, which the Worker's entry wires. */
export const callHooks: {
  /** A server has replied or, with `failure`, has not. It runs in every call, so it must be quick. */
  onOutcome?: (runtime: Runtime, server: ServerRow, failure?: UpstreamFailure) => void;
  /** A person has decided on a call that this execution waits for. */
  onVerdict?: (env: Env, executionId: string) => Promise<void>;
  loadBuiltInTools?: () => Promise<BuiltInTool[]>;
} = {};
