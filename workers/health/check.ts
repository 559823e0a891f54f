import { blameLogin, recordListing, type ServerWithCredentials } from "../connect/index.ts";
import { database } from "../platform/database.ts";
import type { Env, Runtime } from "../platform/env.ts";
import { nudge } from "../platform/live-updates.ts";
import { unlessAborted } from "../platform/patience.ts";
import { isUnchanged, placeholdersIn, takesLogins } from "../servers/index.ts";
import { type ServerRow, servers } from "../servers/tables.ts";
import {
  type Connection,
  connectionTo,
  hasCode,
  inspect,
  type Listing,
  UpstreamFailure,
  withDeadline,
} from "../upstream/index.ts";

export type Finding =
  | { verdict: "up"; durationMs: number }
  | { verdict: "down"; failure: UpstreamFailure }
  /** Its process is on its way up, and the next check with the same `hold` goes on waiting. */
  | { verdict: "starting" }
  | { verdict: "unknown" };

export type Subject = ServerWithCredentials & { inOperatorOrganization: boolean; hold: string };

/** A server's own time-out is for tools that take long, and would let a hung one pass for an hour. */
const LONGEST_STEP_SECONDS = 30;
const LONGEST_CHECK_SECONDS = 120;
const START_WAIT_SECONDS = 20;
const ASKS_FOR_CREDENTIALS = ["needs_oauth", "needs_key", "key_refused"] as const;

/** A handshake and a listing, which also refreshes the catalog. It calls no tool. */
export async function check(runtime: Runtime, subject: Subject): Promise<Finding> {
  const { env } = runtime;
  const { server, login, inOperatorOrganization } = subject;
  try {
    if (login !== undefined || !takesLogins(server)) {
      const connection = await connectionTo(env, server, subject, inOperatorOrganization);
      const startedAt = Date.now();
      const listing = await exchange(runtime, connection, subject.hold);
      const durationMs = Date.now() - startedAt;
      await recordListing(env, connection, listing);
      return { verdict: "up", durationMs };
    }
  } catch (error) {
    if (!(error instanceof UpstreamFailure)) throw error;
    if (error.code === "starting") return { verdict: "starting" };
    if (hasCode(error, "runner_asleep", "runner_full", "outdated")) return { verdict: "unknown" };
    if (!(await blameLogin(env, server, login, error))) return { verdict: "down", failure: error };
  }
  return server.type === "stdio" ? { verdict: "unknown" } : knock(runtime, subject);
}

/** With no login to use, a demand for one shows that the server is there. What it lists to strangers is not kept. */
async function knock(runtime: Runtime, subject: Subject): Promise<Finding> {
  const { env } = runtime;
  const startedAt = Date.now();
  try {
    await exchange(runtime, await strangersConnection(env, subject), subject.hold);
  } catch (error) {
    if (!(error instanceof UpstreamFailure)) throw error;
    if (!ASKS_FOR_CREDENTIALS.some((code) => code === error.code)) return { verdict: "down", failure: error };
  }
  const durationMs = Date.now() - startedAt;
  await markReachable(env, subject.server);
  return { verdict: "up", durationMs };
}

/** The shared headers stay, since a proxy in front of the server may want them. */
async function strangersConnection(env: Env, subject: Subject): Promise<Connection> {
  const { server, secrets, organizationSecrets, inOperatorOrganization } = subject;
  const stranger = { ...server, authType: "none" as const };
  const connection = await connectionTo(env, stranger, { secrets, organizationSecrets }, inOperatorOrganization);
  const isPersonal = ({ key }: { key: string }): boolean => server.keys.personalKeys.includes(key);
  const shared = Object.entries(connection.headers).filter(([, value]) => !placeholdersIn(value).some(isPersonal));
  return { ...connection, headers: Object.fromEntries(shared) };
}

function exchange(runtime: Runtime, connection: Connection, hold: string): Promise<Listing> {
  const timeoutSeconds = connection.timeoutSeconds && Math.min(connection.timeoutSeconds, LONGEST_STEP_SECONDS);
  const attempt = { hold, waitSeconds: START_WAIT_SECONDS };
  return withDeadline(LONGEST_CHECK_SECONDS, (signal) =>
    unlessAborted(signal, inspect(runtime, { ...connection, timeoutSeconds, isCheck: true }, attempt)),
  );
}

/** A server stays untested until a login has listed it. */
async function markReachable(env: Env, server: ServerRow): Promise<void> {
  const testStatus = server.serverInfo === null ? "untested" : "connected";
  await database(env)
    .update(servers)
    .set({ testStatus, lastError: null, lastErrorCode: null, lastTestedAt: server.serverInfo && new Date() })
    .where(isUnchanged(server));
  if (testStatus !== server.testStatus) await nudge(env, server.organizationId, "servers");
}
