import { and, eq } from "drizzle-orm";
import type { Member } from "../accounts/index.ts";
import { prepareCatalog } from "../catalog/index.ts";
import { logins } from "../credentials/tables.ts";
import { database } from "../platform/database.ts";
import type { Env, Runtime } from "../platform/env.ts";
import { commitChange } from "../platform/revisions.ts";
import { isOutdated, requireConnectionVersion } from "../servers/index.ts";
import { type ServerInfo, type ServerRow, servers } from "../servers/tables.ts";
import {
  type Attempt,
  type Connection,
  connectionTo,
  FAILURE_CODES,
  hasCode,
  inspect,
  type Listing,
  UpstreamFailure,
} from "../upstream/index.ts";
import { readWithCredentials } from "./credentials.ts";
import type { TestOutcome } from "./schemas.ts";

const INFO_LENGTH = 200;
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
    return { status: "connected", ...(await recordListing(env, connection, listing)), durationMs };
  } catch (error) {
    if (!(error instanceof UpstreamFailure)) throw error;
    const durationMs = Date.now() - startedAt;
    const { message, code } = error;
    if (code === "starting") return { status: "starting", message, durationMs };
    const db = database(env);
    // One member's login is that member's problem, and says nothing of the server. Nor does what their process does.
    const isOwnProcess = server.type === "stdio" && credentials.login && !hasCode(error, ...BEFORE_ANY_PROCESS);
    if (!isOwnProcess && !hasCode(error, "needs_login", "login_refused", "login_unavailable")) {
      await db
        .update(servers)
        .set({ testStatus: "failed", lastError: message, lastErrorCode: code, lastTestedAt: new Date() })
        .where(and(eq(servers.id, id), eq(servers.connectionVersion, server.connectionVersion)));
    } else if (credentials.login !== undefined) {
      const isLive = and(eq(logins.id, credentials.login.id), eq(logins.state, "signed_in"));
      await db.update(logins).set({ problem: message }).where(isLive);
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

/** Stores a listing as the server's catalog and as proof that it works, unless the record has changed meanwhile. */
export async function recordListing(
  env: Env,
  connection: Pick<Connection, "organizationId" | "serverId" | "connectionVersion"> & { login?: { id: string } },
  listing: Listing,
): Promise<Pick<ServerRow, "toolCount"> & { serverInfo: ServerInfo }> {
  const { statements, toolCount } = await prepareCatalog(env, connection, listing);
  const evidence = { toolCount, serverInfo: summarize(listing) };
  const db = database(env);
  const guard = requireConnectionVersion(env, { ...connection, id: connection.serverId });
  const status = db
    .update(servers)
    .set({
      ...evidence,
      protocolVersion: listing.overview.protocolVersion,
      testStatus: "connected",
      lastError: null,
      lastErrorCode: null,
      lastTestedAt: new Date(),
    })
    .where(eq(servers.id, connection.serverId));
  const mended = db
    .update(logins)
    .set({ problem: null })
    .where(and(eq(logins.id, connection.login?.id ?? ""), eq(logins.state, "signed_in")));
  try {
    // Status alone is no change of access, and must not make every isolate reload.
    if (statements.length === 0) await db.batch([guard, status, mended]);
    else await commitChange(env, connection.organizationId, [guard, status, mended, ...statements]);
  } catch (error) {
    if (!isOutdated(error)) throw error;
  }
  return evidence;
}

function summarize({ overview: { serverInfo } }: Listing): ServerInfo {
  const text = (value: unknown): string | undefined =>
    typeof value === "string" ? value.slice(0, INFO_LENGTH) : undefined;
  return { name: text(serverInfo.name) ?? "", version: text(serverInfo.version) ?? "", title: text(serverInfo.title) };
}
