import { readText } from "../../platform/body.ts";
import type { Env } from "../../platform/env.ts";
import { limits } from "../../platform/limits.ts";
import { diagnose, EDGE_FAULTS, type NetworkFault, outboundFetch } from "../../platform/outbound.ts";
import { product } from "../../platform/product.ts";
import { quoteWithout } from "../../platform/quoting.ts";
import { allowsPrivate, urlProblem } from "../../platform/url-guard.ts";
import type { WebhookEvent } from "../kinds.ts";
import type { Attempt, WebhookRow } from "../tables.ts";
import { requestedPause } from "./retries.ts";
import { openReceiver, type Receiver } from "./secrets.ts";
import { slackMessage } from "./slack.ts";

type Answer = Pick<Attempt, "status" | "error"> & { pauseMs?: number };

const QUOTED_BYTES = 4096;
const UNREADABLE =
  "Its secrets were sealed with a key that is not in SEALING_KEYS. Enter the URL again, and rotate the signing secret.";
const NETWORK_FAULTS: Record<NonNullable<NetworkFault["fault"]>, string> = {
  no_such_host: "There is no such host. Check the URL's spelling.",
  private_address: "The host leads to a private address.",
  refused: "The receiver refused the connection.",
  tls: "The TLS handshake failed. Check the receiver's certificate.",
  unreachable: "The receiver cannot be reached.",
};

/** One attempt. `pauseMs` is how long the receiver asked to be sent nothing at all. */
export async function send(
  env: Env,
  webhook: WebhookRow,
  event: WebhookEvent,
): Promise<{ attempt: Attempt; pauseMs: number }> {
  const receiver = await openReceiver(env, webhook);
  const body = JSON.stringify(webhook.format === "slack" ? slackMessage(event) : event);
  const startedAt = new Date();
  const answer: Answer = receiver
    ? await post(env, receiver, event.data.id, body)
    : { status: null, error: UNREADABLE };
  const { status, error, pauseMs = 0 } = answer;
  const durationMs = Date.now() - startedAt.getTime();
  return { attempt: { at: startedAt.toISOString(), status, durationMs, error }, pauseMs };
}

async function post(env: Env, receiver: Receiver, id: string, body: string): Promise<Answer> {
  const { url, inOperatorOrganization } = receiver;
  const problem = urlProblem(env, inOperatorOrganization, url);
  if (problem !== undefined) return { status: null, error: `The URL ${problem}` };

  const destination = { url, allowPrivate: allowsPrivate(env, inOperatorOrganization, new URL(url)) };
  const headers = await signedHeaders(receiver, id, body);
  // Not AbortSignal.timeout, whose timer would keep the sender awake after the answer.
  const deadline = new AbortController();
  const timer = setTimeout(() => deadline.abort(), limits.webhookSeconds * 1000);
  try {
    const response = await outboundFetch(env, destination, { method: "POST", headers, body, signal: deadline.signal });
    return await judge(receiver, response);
  } catch {
    if (deadline.signal.aborted) return { status: null, error: `No answer came within ${limits.webhookSeconds} s.` };
    const { fault } = await diagnose(env, destination);
    return { status: null, error: fault ? NETWORK_FAULTS[fault] : "The connection closed without an answer." };
  } finally {
    clearTimeout(timer);
    // Drops whatever is left of the answer's body.
    deadline.abort();
  }
}

async function signedHeaders({ signingSecrets }: Receiver, id: string, body: string): Promise<HeadersInit> {
  // Loaded on first use, so that an isolate which only serves MCP never evaluates it.
  const { Webhook } = await import("standardwebhooks");
  const now = new Date();
  return {
    "content-type": "application/json",
    "user-agent": `${product.title}/${product.version}`,
    "webhook-id": id,
    "webhook-timestamp": String(Math.floor(now.getTime() / 1000)),
    "webhook-signature": signingSecrets.map((secret) => new Webhook(secret).sign(id, now, body)).join(" "),
  };
}

async function judge(receiver: Receiver, response: Response): Promise<Answer> {
  const { status, headers } = response;
  if (response.ok) return { status, error: null };
  const edgeFault = EDGE_FAULTS[status];
  if (edgeFault !== undefined) return { status: null, error: NETWORK_FAULTS[edgeFault] };
  if (status < 400) return { status, error: "The receiver redirects, which is not followed. Enter its final URL." };

  const said = (await readText(response, QUOTED_BYTES).catch(() => undefined))?.trim();
  const error = `The receiver answered ${status}${said ? `: ${quoteWithout(secretsOf(receiver), said)}` : "."}`;
  return { status, error, pauseMs: requestedPause(status, headers.get("retry-after"), Date.now()) };
}

/** An error page often repeats the path, any part of which may be the secret. */
function secretsOf({ url, signingSecrets }: Receiver): string[] {
  const { pathname, search, searchParams } = new URL(url);
  const parts = (pathname + search).split(/[/?&=]/);
  const bareSecrets = signingSecrets.map((secret) => secret.replace("whsec_", ""));
  return [pathname, ...parts, ...searchParams.values(), ...bareSecrets];
}
