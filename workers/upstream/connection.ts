import { type Credentials, describeMissing, type LoginRef, openCredentials } from "../credentials/index.ts";
import type { Env } from "../platform/env.ts";
import type { Destination } from "../platform/outbound.ts";
import { guardUrl } from "../platform/url-guard.ts";
import type { Launch, Tenant } from "../runner/index.ts";
import { takesLogins } from "../servers/index.ts";
import type { ServerRow } from "../servers/tables.ts";
import { LOGIN_EXPIRED, needsLogin, UpstreamFailure } from "./failures.ts";
import { type Era, eraOf } from "./protocol.ts";
import { launchOf } from "./stdio/launch.ts";

/** All that it takes to talk to one server. Plain data, so that it can be cached and handed to a Durable Object. */
export type Connection = Destination &
  Tenant & {
    serverId: string;
    serverName: string;
    connectionVersion: number;
    transport: ServerRow["type"];
    /** Opened secrets. */
    headers: Record<string, string>;
    /** Further values to keep out of messages. */
    secrets: string[];
    /** The member's own. With OAuth, each request gets its token at the moment that it is sent. */
    login?: LoginRef & { isOAuth: boolean };
    timeoutSeconds: number | null;
    /** A stdio server has this in place of a URL. */
    launch?: Launch;
    /** As of its last listing. */
    era?: Era;
  };

export type StdioConnection = Connection & { launch: Launch };

const NO_ADDRESS: Destination = { url: "", allowPrivate: false };

export function isStdio(connection: Connection): connection is StdioConnection {
  return connection.launch !== undefined;
}

/** The guard runs again here, because `ALLOW_PRIVATE_URLS` may have been narrowed since the URL was saved. */
export async function connectionTo(
  env: Env,
  server: ServerRow,
  credentials: Credentials,
  inOperatorOrganization: boolean,
): Promise<Connection> {
  const { organizationId, program, protocolVersion } = server;
  const destination = program ? NO_ADDRESS : guardUrl(env, inOperatorOrganization, server.url ?? "", refuseAddress);

  const { login } = credentials;
  const isOAuth = server.authType === "oauth2";
  if (takesLogins(server) && login?.state !== "signed_in") {
    if (login?.state === "expired") throw needsLogin(LOGIN_EXPIRED);
    throw needsLogin(isOAuth ? "You have not logged in to it." : "You have not entered your personal API key for it.");
  }
  const opened = await openCredentials(env, server, credentials, inOperatorOrganization).catch(unreadable);
  if (opened.missing.length > 0) throw new UpstreamFailure("missing_credential", describeMissing(opened.missing));
  const unfit = Object.entries(opened.headers).find(([, value]) => /[^\t -~]/.test(value));
  if (unfit !== undefined) {
    const message = `A credential in the header ${unfit[0]} is not one line of ASCII characters. Enter it again.`;
    throw new UpstreamFailure("missing_credential", message);
  }

  const launch = program ? launchOf(server, program, opened, login?.id) : undefined;
  return {
    organizationId,
    inOperatorOrganization,
    serverId: server.id,
    serverName: server.name,
    connectionVersion: server.connectionVersion,
    transport: server.type,
    ...destination,
    headers: opened.headers,
    secrets: launch?.secrets ?? [...opened.values.values()],
    login: login && { id: login.id, organizationId, isOAuth },
    timeoutSeconds: server.timeoutSeconds,
    launch,
    era: protocolVersion === null ? undefined : eraOf(protocolVersion),
  };
}

function refuseAddress(problem: string): UpstreamFailure {
  return new UpstreamFailure("private_address", `The server's URL ${problem}`);
}

function unreadable(): never {
  const remedy = "Restore the key in SEALING_KEYS, or enter the server's secrets again.";
  throw new UpstreamFailure("unreadable_secret", `A stored secret cannot be opened. ${remedy}`);
}
