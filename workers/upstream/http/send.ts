import type { Env } from "../../platform/env.ts";
import { diagnose, EDGE_FAULTS, type NetworkFault, outboundFetch } from "../../platform/outbound.ts";
import type { Connection } from "../connection.ts";
import { connectionLost, UpstreamFailure } from "../failures.ts";
import { quote } from "../masking.ts";
import { withAccessToken } from "./bearer.ts";

export type HttpRequest = {
  method: "GET" | "POST" | "DELETE";
  headers: Record<string, string>;
  body?: string;
  signal: AbortSignal;
};

const MAX_REDIRECTS = 3;

/** One request to a server, with its credentials. Any status but a redirect is the caller's to judge. */
export function sendHttp(env: Env, connection: Connection, request: HttpRequest): Promise<Response> {
  if (!connection.login?.isOAuth) return follow(env, connection, request);
  return withAccessToken(env, connection.login, request.signal, (authorization) =>
    follow(env, connection, { ...request, headers: { ...request.headers, authorization } }),
  );
}

async function follow(env: Env, connection: Connection, request: HttpRequest): Promise<Response> {
  const init = { ...request, headers: { ...connection.headers, ...request.headers } };
  let target = connection;
  for (let redirects = 0; ; redirects++) {
    const response = await outboundFetch(env, target, init).catch(async () => {
      throw request.signal.aborted ? request.signal.reason : networkFailure(target, await diagnose(env, target), true);
    });
    const edgeFault = EDGE_FAULTS[response.status];
    if (edgeFault === undefined && (response.status < 300 || response.status >= 400)) return response;

    await response.body?.cancel();
    if (edgeFault !== undefined) throw networkFailure(target, { fault: edgeFault }, false);
    const next = URL.parse(response.headers.get("location") ?? "", target.url);
    // Credentials must not follow a redirect to another origin, and only 307 and 308 keep a POST as it is.
    const keepsRequest = request.method === "GET" || response.status === 307 || response.status === 308;
    if (next?.origin !== new URL(target.url).origin || !keepsRequest || redirects === MAX_REDIRECTS) {
      const where = next === null ? "elsewhere" : `to ${quote(connection, next.origin + next.pathname)}`;
      throw new UpstreamFailure(
        "redirected",
        `The server redirects ${where}. If that is its address, enter it as the URL.`,
      );
    }
    target = { ...connection, url: next.href };
  }
}

/** A probe comes after the event: a host that refuses now may have taken the request and then died. */
function networkFailure(connection: Connection, { fault, detail }: NetworkFault, probed: boolean): UpstreamFailure {
  const { host, hostname } = new URL(connection.url);
  switch (fault) {
    case "no_such_host":
      return new UpstreamFailure(fault, `There is no such host as ${hostname}. Check the URL's spelling.`);
    case "private_address":
      return new UpstreamFailure(fault, `${hostname} leads to a private address. Use the server's public URL.`);
    case "refused":
      return new UpstreamFailure(
        fault,
        `${host} refused the connection. Check that the server is running, and on that port.`,
        probed,
      );
    case "tls": {
      const reason = detail ? ` (${quote(connection, detail)})` : "";
      const remedy = "Check that it speaks HTTPS, with a valid certificate for that name.";
      return new UpstreamFailure(fault, `The TLS handshake with ${host} failed${reason}. ${remedy}`);
    }
    case "unreachable":
      return new UpstreamFailure(fault, `${host} cannot be reached. Check the address and any firewall.`, probed);
    case null:
      return connectionLost();
  }
}
