import { and, eq, ne } from "drizzle-orm";
import type { Member } from "../../accounts/index.ts";
import { audit } from "../../activity/index.ts";
import { dropUnusedDefinitions } from "../../catalog/index.ts";
import {
  type Attempt,
  beginAuthorization,
  bindClient,
  claimAttempt,
  emptyRetiredVaults,
  finishAuthorization,
  loginFailure,
  newLogin,
  replaceLogin,
  retireLogins,
  vaultOf,
} from "../../credentials/index.ts";
import { type LoginRow, logins } from "../../credentials/tables.ts";
import { settleLoginNotices } from "../../notifications/index.ts";
import { database, type Statement, violates } from "../../platform/database.ts";
import type { Env, Runtime } from "../../platform/env.ts";
import { ApiError, notFound } from "../../platform/errors.ts";
import { nudge } from "../../platform/live-updates.ts";
import { commitChange } from "../../platform/revisions.ts";
import { repeating } from "../../platform/storage-faults.ts";
import {
  canSee,
  isSharedWith,
  requireConnectionVersion,
  serverChanged,
  takesLogins,
  visibleServer,
} from "../../servers/index.ts";
import { type ServerRow, servers } from "../../servers/tables.ts";
import { readWithCredentials, type ServerWithCredentials } from "../credentials.ts";
import { connectHooks } from "../hooks.ts";
import { tidyRunner } from "../runner/tidy.ts";
import { planFirstListing, testWithPatience } from "../startups.ts";

const CHANGED = "The server's settings changed while you were logging in. Log in again.";

/** A server that the member may log in to. */
export async function serverToLogInTo(env: Env, member: Member, id: string): Promise<ServerWithCredentials> {
  const found = await readWithCredentials(env, member, id);
  if (!canSee(member, found.server)) throw notFound("server");
  if (!isSharedWith(member, found.server)) throw new ApiError(403, "not_shared", "The server is not shared with you.");
  if (!takesLogins(found.server)) throw new ApiError(400, "no_logins", "The server takes no logins of members' own.");
  return found;
}

/** Returns the provider's address, or undefined for a server that takes personal keys. */
export async function beginLogin(
  env: Env,
  member: Member,
  { server, secrets, organizationSecrets }: ServerWithCredentials,
  returnTo: string | undefined,
): Promise<string | undefined> {
  if (server.oauth === null) return undefined;
  const beginning = { server, settings: server.oauth, secrets, organizationSecrets, returnTo };
  return beginAuthorization(env, member, beginning).catch(explainOutdated);
}

/** The attempt that a provider's answer belongs to. Each way of having none looks the same. */
export async function attemptFor(
  env: Env,
  member: Member,
  name: string,
  state: string,
): Promise<{ server: ServerRow; attempt: Attempt }> {
  const isNamed = and(eq(servers.organizationId, member.organizationId), eq(servers.name, name));
  const server = await database(env).select().from(servers).where(isNamed).get();
  const attempt =
    server && isSharedWith(member, server) ? await claimAttempt(env, member, server.id, state) : undefined;
  if (server !== undefined && attempt !== undefined) return { server, attempt };
  throw new ApiError(
    400,
    "stale_login",
    "This login was begun by someone else, is too old, or is complete. Log in again.",
  );
}

export async function completeLogin(
  runtime: Runtime,
  member: Member,
  { server, attempt }: { server: ServerRow; attempt: Attempt },
  answer: Record<string, string | undefined>,
): Promise<void> {
  const { env } = runtime;
  if (attempt.connectionVersion !== server.connectionVersion) throw loginFailure(CHANGED);
  const { terms, tokens } = await finishAuthorization(env, member, { server, attempt, answer });

  const login = { ...newLogin(member, server.id), scopes: attempt.scopes };
  const grant = {
    serverId: server.id,
    inOperatorOrganization: member.inOperatorOrganization,
    terms,
    tokens,
    serial: 1,
  };
  const dueAt = new Date(await vaultOf(env, login.id).deposit(login, grant));
  const flag = database(env)
    .update(servers)
    .set({ issuesNoRefreshToken: tokens.refreshToken === undefined })
    .where(eq(servers.id, server.id));
  const binding = terms.client.origin === "entered" ? [bindClient(env, server, attempt.authority)] : [];
  await storeLogin(runtime, member, server, { ...login, dueAt }, [flag, ...binding]).catch(async (error) => {
    if (error instanceof ApiError) await vaultOf(env, login.id).retire();
    throw error;
  });
}

/** Works on a server that is no longer shared with the member too, since the login is theirs. */
export async function logOut(env: Env, member: Member, id: string): Promise<void> {
  const { server, login } = await readWithCredentials(env, member, id);
  if (login === undefined) await visibleServer(env, member, id);
  const isTheirs = and(eq(logins.serverId, id), eq(logins.memberId, member.id), ne(logins.state, "signed_out"));
  await commitChange(env, member.organizationId, [
    audit(env, member, { action: "login.deleted", target: server, forEach: logins, onlyIf: isTheirs }),
    ...retireLogins(env, { memberId: member.id, serverId: id }),
    dropUnusedDefinitions(env, id),
  ]);
  if (login !== undefined) await emptyRetiredVaults(env, login);
  if (server.type === "stdio") await tidyRunner(env, member);
}

/** Makes it the member's login, and fetches the tools that it sees. */
export async function storeLogin(
  runtime: Runtime,
  member: Member,
  server: ServerRow,
  login: LoginRow,
  also: Statement[],
): Promise<void> {
  const { env } = runtime;
  const event = audit(env, member, { action: "login.created", target: server });
  const settled = settleLoginNotices(env, member.id, server.id);
  const hold = crypto.randomUUID();
  const listing = server.enabled ? planFirstListing(env, member, server, hold) : [];
  const statements = [
    requireConnectionVersion(env, server),
    ...replaceLogin(env, login),
    event,
    settled,
    ...listing,
    ...also,
  ];
  // The provider's code works once, so the member could not repeat this.
  await repeating(() => commitChange(env, member.organizationId, statements)).catch((error) => {
    const wasStoredAlready = violates(error, "UNIQUE", "logins.");
    if (!wasStoredAlready) explainOutdated(error);
  });
  runtime.waitUntil(nudge(env, member.organizationId, "notifications"));
  runtime.waitUntil(emptyRetiredVaults(env));
  if (server.type === "stdio") await tidyRunner(env, member);
  if (server.enabled) await testWithPatience(runtime, member, server.id, hold);
  await connectHooks.onLogin?.(env, member.id);
}

function explainOutdated(error: unknown): never {
  throw serverChanged(error) ? loginFailure(CHANGED) : error;
}
