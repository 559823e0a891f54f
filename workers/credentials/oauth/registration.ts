import { eq } from "drizzle-orm";
import { database, type Statement } from "../../platform/database.ts";
import type { Env } from "../../platform/env.ts";
import type { JsonObject } from "../../platform/json.ts";
import { product } from "../../platform/product.ts";
import { fullStop, quoteWithout } from "../../platform/quoting.ts";
import { type SealContext, seal, unseal } from "../../platform/sealing.ts";
import { MINUTE_MS } from "../../platform/time.ts";
import { requireConnectionVersion } from "../../servers/index.ts";
import type { ServerRow } from "../../servers/tables.ts";
import { clientDocumentUrlOf, redirectUrlOf } from "../logins/links.ts";
import { registrations } from "../tables.ts";
import type { Provider } from "./discovery.ts";
import { stringsIn } from "./protected-resource.ts";
import { askProvider, describeRefusal, loginFailure, type Sender } from "./provider-http.ts";
import { type AuthMethod, type Client, isUnknownClient } from "./token-endpoint.ts";

/** A registration this young is replaced only on evidence: the member more likely changed their mind. */
const TRUSTED_FOR_MS = 10 * MINUTE_MS;
const ENTER_CLIENT = "Register Patchbay with the provider, and enter the client ID in the server's settings.";

type Registered = { client: Client; redirectUrl: string; expiresAt: number | null };

type Circumstances = {
  server: ServerRow;
  clientSecret: string | undefined;
  provider: Provider;
  authority: string;
  /** A provider that has forgotten a client shows an error of its own, and the member never comes back. */
  lastAttemptWasAbandoned: boolean;
};

/** How Patchbay describes itself, in a client ID metadata document or a registration. */
export function clientMetadata(env: Env, server: Pick<ServerRow, "organizationId" | "name">): JsonObject {
  return {
    client_name: product.title,
    client_uri: env.PUBLIC_URL,
    redirect_uris: [redirectUrlOf(env, server)],
    grant_types: ["authorization_code", "refresh_token"],
    response_types: ["code"],
    application_type: "web",
    token_endpoint_auth_method: "none",
  };
}

/** The client that the owner entered, else Patchbay's metadata document, else a dynamic registration. */
export async function clientFor(sender: Sender, circumstances: Circumstances): Promise<Client> {
  const { env } = sender;
  const { server, provider, authority, clientSecret, lastAttemptWasAbandoned } = circumstances;
  const stored = await database(env).select().from(registrations).where(eq(registrations.serverId, server.id)).get();

  if (server.oauth?.clientId) {
    if (stored !== undefined && stored.authority !== authority) {
      const change = `The server now names ${quoteWithout([], authority)} as its provider, where its client is not valid.`;
      throw loginFailure(`${change} If that is right, enter the client ID and secret for it in the server's settings.`);
    }
    const method = clientSecret === undefined ? "none" : secretMethodOf(provider);
    return { id: server.oauth.clientId, secret: clientSecret, method, origin: "entered" };
  }
  if (provider.metadata.client_id_metadata_document_supported === true && env.PUBLIC_URL.startsWith("https:")) {
    return { id: clientDocumentUrlOf(env, server), method: "none", origin: "document" };
  }

  const isDoubted = lastAttemptWasAbandoned && Date.now() - (stored?.createdAt.getTime() ?? 0) > TRUSTED_FOR_MS;
  if (stored?.sealedClient && stored.authority === authority && !isDoubted) {
    const known: Registered | undefined = await unseal(env, contextOf(server), stored.sealedClient).then(
      JSON.parse,
      () => undefined,
    );
    if (known?.redirectUrl === redirectUrlOf(env, server) && Date.now() < (known.expiresAt ?? Infinity)) {
      const terms = { tokenUrl: provider.tokenUrl, client: known.client };
      if (!lastAttemptWasAbandoned || !(await isUnknownClient(sender, terms, known.redirectUrl))) return known.client;
    }
  }
  const registered = await register(sender, server, provider);
  const sealed = await seal(env, contextOf(server), JSON.stringify(registered));
  await database(env).batch([requireConnectionVersion(env, server), bindClient(env, server, authority, sealed)]);
  return registered.client;
}

/** Notes the one provider at which the server's client is valid. For an entered client, a login has to prove that first. */
export function bindClient(
  env: Env,
  server: ServerRow,
  authority: string,
  sealedClient: string | null = null,
): Statement {
  const set = { authority, sealedClient, createdAt: new Date() };
  return database(env)
    .insert(registrations)
    .values({ organizationId: server.organizationId, serverId: server.id, ...set })
    .onConflictDoUpdate({ target: registrations.serverId, set });
}

/** The next login registers anew. Logins that exist carry their own copy of the client. */
export function forgetRegistration(env: Env, serverId: string): Statement {
  return database(env).delete(registrations).where(eq(registrations.serverId, serverId));
}

/** RFC 7591. */
async function register(sender: Sender, server: ServerRow, provider: Provider): Promise<Registered> {
  if (provider.registrationUrl === undefined) {
    throw loginFailure(`The provider does not let clients register themselves. ${ENTER_CLIENT}`);
  }
  // A secret is preferred, since it makes a stolen refresh token useless.
  const offered = stringsIn(provider.metadata.token_endpoint_auth_methods_supported);
  const wanted = offered.some((each) => /^client_secret_(?:basic|post)$/.test(each))
    ? secretMethodOf(provider)
    : "none";
  const answer = await askProvider(sender, provider.registrationUrl, {
    method: "POST",
    headers: { "content-type": "application/json" },
    body: JSON.stringify({ ...clientMetadata(sender.env, server), token_endpoint_auth_method: wanted }),
  });
  const { client_id: id, client_secret, client_secret_expires_at: expiry, token_endpoint_auth_method } = answer.body;
  if (answer.status >= 300 || typeof id !== "string") {
    throw loginFailure(
      `The provider refused to register Patchbay: ${fullStop(describeRefusal(answer, []))} ${ENTER_CLIENT}`,
    );
  }
  const granted = token_endpoint_auth_method ?? wanted;
  const secret = typeof client_secret === "string" && client_secret !== "" ? client_secret : undefined;
  const method =
    secret === undefined || granted === "none"
      ? "none"
      : granted === "client_secret_post"
        ? granted
        : "client_secret_basic";
  return {
    client: { id, secret, method, origin: "registered" },
    redirectUrl: redirectUrlOf(sender.env, server),
    expiresAt: typeof expiry === "number" && expiry > 0 ? expiry * 1000 : null,
  };
}

/** Basic is the default of RFC 8414. The first exchange tries the other way too. */
function secretMethodOf({ metadata }: Provider): AuthMethod {
  const offered = stringsIn(metadata.token_endpoint_auth_methods_supported);
  const onlyInBody = offered.includes("client_secret_post") && !offered.includes("client_secret_basic");
  return onlyInBody ? "client_secret_post" : "client_secret_basic";
}

function contextOf({ organizationId, id }: ServerRow): SealContext {
  return { purpose: "server-secret", organizationId, recordId: id, field: "registration" };
}
