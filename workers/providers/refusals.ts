import { wordsInErrorBody } from "../platform/error-body.ts";
import { tryParseJson } from "../platform/json.ts";
import { quoteWithout } from "../platform/quoting.ts";
import { retryAfterMs } from "../platform/retry-after.ts";
import { ModelFailure } from "./failure.ts";

/** The provider's name, and what must not be repeated of its words. */
export type Speaker = { name: string; secrets: string[] };

/** An error within a stream has no headers, and may have no status. */
type Refusal = { status?: number; headers?: Headers; body: string };

/** In turn: Anthropic (two), OpenAI's code and sentences, which vLLM and OpenRouter share, llama.cpp, and vLLM. */
const OVERFLOW =
  /prompt is too long|exceed context limit|context_length_exceeded|maximum context length|context window|exceed_context_size|exceeds the available context|context size has been exceeded|maximum model length|request_too_large/i;
const NO_CREDIT = /insufficient_quota|billing_error|billing_hard_limit|credit balance is too low|usage limits/i;
const NEVER_PASSES = /invalid_request|invalid_prompt|authentication_error|permission_error|not_found/;
const SETTINGS = "under Settings > Models";

export function failureOf({ name, secrets }: Speaker, { status, headers, body }: Refusal): ModelFailure {
  const words = wordsOf(body);
  const said = words === "" ? "" : ` It said: ${quoteWithout(secrets, words)}`;
  const fail = (kind: ModelFailure["kind"], what: string, wait?: number): ModelFailure =>
    new ModelFailure(kind, `The provider "${name}" ${what}.${said}`, { retryAfterMs: wait, status });

  if (status !== undefined && status >= 300 && status < 400) {
    return fail(
      "lasting",
      `answered with a redirect, which is not followed. An admin can enter the new URL ${SETTINGS}`,
    );
  }
  if (status === 402 || NO_CREDIT.test(body)) return fail("lasting", "has no credit or quota left for this account");
  const wait = requestedWait(headers);
  if (status === 429) return fail("passing", "is limiting the rate of requests", wait);
  if (status === 413 || OVERFLOW.test(body))
    return fail("context_overflow", "found the conversation too long for the model");
  if (status === 401 || status === 403)
    return fail("lasting", `refused the API key. An admin can replace it ${SETTINGS}`);
  if (status === 404) {
    const remedy = `Check the model's name, and the URL ${SETTINGS}, which usually ends in /v1`;
    return fail("lasting", `does not know the model or the address. ${remedy}`);
  }
  if (status === 529 || status === 503) return fail("passing", "is overloaded", wait);
  if (status === undefined) return fail(NEVER_PASSES.test(body) ? "lasting" : "passing", "failed while it answered");
  if (status === 408 || status >= 500) return fail("passing", `failed with status ${status}`, wait);
  return fail("lasting", `refused the request with status ${status}`);
}

/** Only the message of an error in JSON. A proxy's page of HTML says nothing that its status does not. */
function wordsOf(body: string): string {
  const isProse = tryParseJson(body) === undefined && !body.trimStart().startsWith("<");
  return isProse ? body.trim() : (wordsInErrorBody(body) ?? "");
}

/** `retry-after-ms` is OpenAI's, and finer than the standard header. */
function requestedWait(headers: Headers | undefined): number | undefined {
  const precise = headers?.get("retry-after-ms");
  return precise && Number(precise) >= 0 ? Number(precise) : retryAfterMs(headers?.get("retry-after"), Date.now());
}
