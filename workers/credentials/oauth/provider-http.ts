import { readText } from "../../platform/body.ts";
import type { Env } from "../../platform/env.ts";
import { ApiError } from "../../platform/errors.ts";
import { asObject, type JsonObject, tryParseJson } from "../../platform/json.ts";
import { limits } from "../../platform/limits.ts";
import { type Destination, outboundFetch } from "../../platform/outbound.ts";
import { product } from "../../platform/product.ts";
import { quoteWithout } from "../../platform/quoting.ts";
import { guardUrl } from "../../platform/url-guard.ts";

/** On whose behalf a request is made, which decides what the URL guard lets through. */
export type Sender = { env: Env; inOperatorOrganization: boolean };

/** `body` is empty unless the answer was a JSON object or a form. */
export type ProviderAnswer = { status: number; headers: Headers; body: JsonObject };

type ProviderRequest = { method?: "GET" | "POST"; headers?: Record<string, string>; body?: string; seconds?: number };

const DEFAULT_SECONDS = 10;
const MAX_REDIRECTS = 3;

/** A login that cannot go on. The message is for the member, or for them to pass to the server's owner. */
export function loginFailure(message: string): ApiError {
  return new ApiError(400, "login_failed", message);
}

/** Discovery hands Patchbay URLs that nobody has reviewed, so each passes the guard. */
export function checkProviderUrl({ env, inOperatorOrganization }: Sender, url: string): Destination {
  const refuse = (problem: string): Error => loginFailure(`The provider's URL ${quoteWithout([], url)} ${problem}`);
  return guardUrl(env, inOperatorOrganization, url, refuse);
}

/** One guarded request. Redirects are not followed, since it may carry a secret. */
export async function sendToProvider(sender: Sender, url: string, request: ProviderRequest): Promise<Response> {
  const destination = checkProviderUrl(sender, url);
  const { seconds = DEFAULT_SECONDS, headers, ...init } = request;
  return outboundFetch(sender.env, destination, {
    ...init,
    headers: { accept: "application/json", "user-agent": `${product.name}/${product.version}`, ...headers },
    cache: "no-store",
    signal: AbortSignal.timeout(seconds * 1000),
  }).catch(() => Promise.reject(noAnswer(url)));
}

export async function askProvider(sender: Sender, url: string, request: ProviderRequest): Promise<ProviderAnswer> {
  const response = await sendToProvider(sender, url, request);
  const text = await readText(response, limits.definitionBytes).catch(() => Promise.reject(noAnswer(url)));
  const { status, headers } = response;
  // GitHub's habit, which its imitators keep whatever they are asked for.
  const isForm = headers.get("content-type")?.startsWith("application/x-www-form-urlencoded");
  return {
    status,
    headers,
    body: isForm ? Object.fromEntries(new URLSearchParams(text)) : asObject(tryParseJson(text ?? "")),
  };
}

/** A metadata document, or undefined if there is none at that address. */
export async function fetchDocument(sender: Sender, url: string, hops = 0): Promise<JsonObject | undefined> {
  const { status, headers, body } = await askProvider(sender, url, {});
  const next = status >= 300 && status < 400 ? URL.parse(headers.get("location") ?? "", url) : null;
  if (next !== null && hops < MAX_REDIRECTS) return fetchDocument(sender, next.href, hops + 1);
  // Taking an outage for "none" would send the member to endpoints that were only guessed.
  if (status > 500 || status === 429)
    throw loginFailure(`${new URL(url).host} answered HTTP ${status}. Try again later.`);
  return status === 200 && Object.keys(body).length > 0 ? body : undefined;
}

/** The provider's code and description, without the secrets that it was sent. */
export function describeRefusal({ status, body }: Pick<ProviderAnswer, "status" | "body">, secrets: string[]): string {
  const words = [body.error, body.error_description].filter((each) => typeof each === "string").join(": ");
  if (words === "") return `HTTP ${status}${status < 300 ? ", with nothing usable" : ""}`;
  const blamesResource = /invalid_target|AADSTS901(?:0010|002)|\bresource\b/i.test(words);
  const hint = blamesResource ? ' (the setting "auth.resource" overrides or omits the resource parameter)' : "";
  return quoteWithout(secrets, words) + hint;
}

function noAnswer(url: string): ApiError {
  return loginFailure(`${new URL(url).host} could not be reached, or did not answer in time.`);
}
