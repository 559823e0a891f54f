import {
  heldLease,
  type Lease,
  type LoginRef,
  noteMissingScopes,
  obtainLease,
  readChallenge,
} from "../../credentials/index.ts";
import type { Env } from "../../platform/env.ts";
import { unlessAborted } from "../../platform/patience.ts";
import { quoteWithout } from "../../platform/quoting.ts";
import { LOGIN_EXPIRED, needsLogin, UpstreamFailure } from "../failures.ts";

/** Sends a request with a login's access token. A 401 means that it has not run, and leads to one refresh and one retry. */
export async function withAccessToken(
  env: Env,
  login: LoginRef,
  signal: AbortSignal,
  send: (authorization: string) => Promise<Response>,
): Promise<Response> {
  const lease = heldLease(login) ?? (await leaseOrFail(env, login, signal));
  let response = await send(`Bearer ${lease.accessToken}`);
  // To give up a token that cannot be renewed is to end the login, and one stray 401 is no reason for that.
  if (refusesToken(response) && !lease.isRenewable) {
    await response.body?.cancel();
    response = await send(`Bearer ${lease.accessToken}`);
  }
  if (refusesToken(response)) {
    await response.body?.cancel();
    response = await send(`Bearer ${(await leaseOrFail(env, login, signal, lease)).accessToken}`);
  }
  if (response.ok || !lacksScope(response)) return response;

  await response.body?.cancel();
  const { scopes } = readChallenge(response.headers);
  const demand = `It needs more permission than your login has${scopes.length > 0 ? `: ${quoteWithout([], scopes.join(" "))}` : ""}.`;
  if (await noteMissingScopes(env, login, scopes)) throw needsLogin(demand);
  throw new UpstreamFailure(
    "login_refused",
    `${demand} Ask whoever runs the provider to grant it, and then log in again.`,
  );
}

function refusesToken(response: Response): boolean {
  return response.status === 401 && !lacksScope(response);
}

function lacksScope({ status, headers }: Response): boolean {
  return (status === 403 || status === 401) && readChallenge(headers).error === "insufficient_scope";
}

async function leaseOrFail(env: Env, login: LoginRef, signal: AbortSignal, refused?: Lease): Promise<Lease> {
  const outcome = await unlessAborted(signal, obtainLease(env, login, refused));
  if ("lease" in outcome) return outcome.lease;
  if ("ended" in outcome) throw needsLogin(LOGIN_EXPIRED);
  const message = `Your login could not be renewed just now. ${outcome.unavailable} It is kept: try again in a moment.`;
  throw new UpstreamFailure("login_unavailable", message);
}
