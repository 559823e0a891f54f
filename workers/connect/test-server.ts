import { and, eq } from "drizzle-orm";
import type { Member } from "../accounts/index.ts";
import { noteRefusedKey } from "../credentials/index.ts";
import { type LoginRow, logins } from "../credentials/tables.ts";
import { database, type Statement } from "../platform/database.ts";
import type { Env, Runtime } from "../platform/env.ts";
import { isUnchanged, takesLogins } from "../servers/index.ts";
import { type ServerRow, servers } from "../servers/tables.ts";
import {
  type Attempt,
  connectionTo,
  FAILURE_CODES,
  hasCode,
  inspect,
  LOGIN_FAILURES,
  UpstreamFailure,
} from "../upstream/index.ts";
import { readWithCredentials } from "./credentials.ts";
import { connectHooks } from "./hooks.ts";
import { recordListing } from "./record-listing.ts";
import type { TestOutcome } from "./schemas.ts";

const BEFORE_ANY_PROCESS = [
  "missing_credential",
  "runner_unavailable",
  "git_failed",
  "install_failed",
  "cannot_start",
] as const;

export const UNTESTED = { testStatus: "untested", lastError: null, lastErrorCode: null } as const;
export const NEVER_LISTED = {
  serverInfo: null,
  protocolVersion: null,
  toolCount: 0,
  lastTestedAt: null,
  issuesNoRefreshToken: false,
} as const;

/** Tests a server, with the member's login if it takes one, and stores the result. A failure keeps the catalog, since the server may be back in a moment. */
export async function testServer(runtime: Runtime, member: Member, id: string, attempt: Attempt): Promise<TestOutcome> {
  const { env } = runtime;
  const { server, ...credentials } = await readWithCredentials(env, member, id);

  const startedAt = Date.now();
  try {
    const connection = await connectionTo(env, server, credentials, member.inOperatorOrganization);
    const listing = await inspect(runtime, connection, attempt);
    const durationMs = Date.now() - startedAt;
    const evidence = await recordListing(env, connection, listing);
    if (server.testStatus !== "connected") await connectHooks.onStatusChange?.(env, server, true);
    return { status: "connected", ...evidence, durationMs };
  } catch (error) {
    if (!(error instanceof UpstreamFailure)) throw error;
    const durationMs = Date.now() - startedAt;
    const { message, code } = error;
    if (code === "starting") return { status: "starting", message, durationMs };
    if (!(await blameLogin(env, server, credentials.login, error))) {
      await markFailed(env, server, error);
      if (server.testStatus !== "failed") await connectHooks.onStatusChange?.(env, server, false);
    }
    return { status: "failed", error: message, code, durationMs };
  }
}

/** What the member's latest test of a stdio server left behind, unless the record has changed since. */
export async function storedOutcome(env: Env, member: Member, id: string): Promise<TestOutcome | undefined> {
  const { server, login } = await readWithCredentials(env, member, id);
  const { testStatus, serverInfo, toolCount, lastError } = server;
  const code = FAILURE_CODES.find((known) => known === server.lastErrorCode);
  const durationMs = 0;
  if (login?.problem) return { status: "failed", error: login.problem, code: "exited", durationMs };
  if (testStatus === "connected" && serverInfo) return { status: "connected", serverInfo, toolCount, durationMs };
  return lastError && code ? { status: "failed", error: lastError, code, durationMs } : undefined;
}

/** One member's login is that member's problem, and so is what their own process does. */
export function concernsOneMember(server: ServerRow, failure: UpstreamFailure): boolean {
  const isOwnProcess = server.type === "stdio" && takesLogins(server) && !hasCode(failure, ...BEFORE_ANY_PROCESS);
  return isOwnProcess || hasCode(failure, ...LOGIN_FAILURES);
}

/** Notes a failure on the login if it concerns only that, and says whether it does. */
export async function blameLogin(
  env: Env,
  server: ServerRow,
  login: LoginRow | undefined,
  failure: UpstreamFailure,
): Promise<boolean> {
  if (!concernsOneMember(server, failure)) return false;
  const isLive = and(eq(logins.id, login?.id ?? ""), eq(logins.state, "signed_in"));
  await database(env).update(logins).set({ problem: failure.message }).where(isLive);
  if (login?.sealedKey && failure.code === "needs_login") await noteRefusedKey(env, login);
  return true;
}

export function markFailed(
  env: Env,
  server: ServerRow,
  { code, message }: UpstreamFailure,
): Statement & PromiseLike<unknown> {
  return database(env)
    .update(servers)
    .set({ testStatus: "failed", lastError: message, lastErrorCode: code, lastTestedAt: new Date() })
    .where(isUnchanged(server));
}
