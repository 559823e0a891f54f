import { eq, type SQL } from "drizzle-orm";
import { accountHooks, type Member, type SignIn } from "../accounts/index.ts";
import { database, violates } from "../platform/database.ts";
import type { Env } from "../platform/env.ts";
import { ApiError, invalidField, notFound } from "../platform/errors.ts";
import { limits } from "../platform/limits.ts";
import { mapInPool } from "../platform/pool.ts";
import { visibleServers } from "../servers/index.ts";
import { describeClient, describeRedirect } from "./descriptions.ts";
import { ALL_SERVERS, endpointOfAgent, endpointOfServer } from "./endpoints.ts";
import { createGrant } from "./grants.ts";
import { loadProvider } from "./load-provider.ts";
import type { ConsentRequest, Decision } from "./schemas.ts";
import { oauthClients } from "./tables.ts";

type Pending = { clientId: string; name: string | null; redirectUri: string; endpoint: string | null };

/** What a grant of an endpoint hangs on. */
type Subject = { serverId: string | null; conditions?: SQL[] };

export async function describeRequest(env: Env, signIn: SignIn, signed: string): Promise<ConsentRequest> {
  const pending = await readPending(env, signed);
  const organizations = await mapInPool(signIn.memberships, async ({ needsSso, ...member }) => {
    const isSuspended = member.suspensionReason !== null;
    const all = needsSso || isSuspended ? [] : [...(await endpointsOf(env, member)).keys()];
    const endpoints = pending.endpoint === null ? all : all.filter((each) => each === pending.endpoint);
    return { id: member.organizationId, name: member.organizationName, needsSso, isSuspended, endpoints };
  });
  return {
    client: describeClient(pending),
    redirect: describeRedirect(pending.redirectUri),
    endpoint: pending.endpoint,
    email: signIn.user.email,
    organizations,
  };
}

/** Returns the address that takes the answer to the client: a code, or the refusal. */
export async function answerRequest(env: Env, member: Member, cookie: string, decision: Decision): Promise<string> {
  const pending = await readPending(env, decision.request);
  const grantId = decision.allow ? await grant(env, member, pending, decision.endpoint) : undefined;
  const answer = await (await loadProvider()).askProvider(env, "consent", {
    body: { accept: decision.allow, oauth_query: decision.request },
    headers: { cookie, origin: env.PUBLIC_URL },
    grantId,
  });
  const { url } = await answer.json<{ url?: string }>();
  // The provider checks the client again, whose metadata document may have changed meanwhile.
  if (url === undefined || url.startsWith("/") || url.startsWith(`${env.PUBLIC_URL}/error?`)) throw lapsed();
  return url;
}

async function grant(env: Env, member: Member, pending: Pending, chosen: string | undefined): Promise<string> {
  const endpoint = chosen ?? pending.endpoint ?? ALL_SERVERS;
  if (pending.endpoint !== null && endpoint !== pending.endpoint) {
    throw invalidField("endpoint", `must be ${pending.endpoint}, which the client asked for.`);
  }
  const subject = (await endpointsOf(env, member)).get(endpoint);
  if (subject === undefined) throw notFound("server or agent in this organization");
  const { serverId, conditions } = subject;
  const { clientId, redirectUri } = pending;
  return createGrant(env, member, { clientId, redirectUri, endpoint, serverId }, conditions).catch((error) => {
    throw violates(error, "FOREIGN KEY") ? lapsed() : error;
  });
}

/** The endpoints that a member can grant, by path. */
async function endpointsOf(env: Env, member: Member): Promise<Map<string, Subject>> {
  const endpoints = new Map<string, Subject>([[ALL_SERVERS, { serverId: null }]]);
  for (const { row } of await visibleServers(env, member, "", limits.serversPerOrganization)) {
    endpoints.set(endpointOfServer(row.name), { serverId: row.id });
  }
  for (const { name, stillExists } of (await accountHooks.listAgents?.(env, member.organizationId)) ?? []) {
    endpoints.set(endpointOfAgent(name), { serverId: null, conditions: [stillExists] });
  }
  return endpoints;
}

/** Nothing is stored until the member decides. The request travels in the page's address, signed by the provider. */
async function readPending(env: Env, signed: string): Promise<Pending> {
  if (!(await (await loadProvider()).verifyOAuthQueryParams(signed, env.AUTH_SECRET))) throw lapsed();
  const query = new URLSearchParams(signed);
  const client = await database(env)
    .select({ clientId: oauthClients.clientId, name: oauthClients.name })
    .from(oauthClients)
    .where(eq(oauthClients.clientId, query.get("client_id") ?? ""))
    .get();
  if (client === undefined) throw lapsed();
  return { ...client, redirectUri: query.get("redirect_uri") ?? "", endpoint: query.get("endpoint") };
}

function lapsed(): ApiError {
  return new ApiError(400, "request_lapsed", "The request has expired or is not valid. Start again from the client.");
}
