import type { Env } from "../platform/env.ts";
import type { ServerRow } from "../servers/tables.ts";

/** Calls into features further down, which the Worker's entry wires. */
export const connectHooks: {
  /** Somebody's test has changed a server's status. `server` is as it was before. */
  onStatusChange?: (env: Env, server: ServerRow, passed: boolean) => Promise<void>;
  /** A new login lists tools that the others do not. A listing with another login tells whether they have changed. */
  onDoubt?: (env: Env, serverId: string, loginId: string) => Promise<void>;
  onLogin?: (env: Env, memberId: string) => Promise<void>;
} = {};
