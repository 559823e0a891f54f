import { expect, test } from "vitest";
import { failureOf } from "./refusals.ts";

const KEY = "sk-0123456789";

function failure(status: number | undefined, error: unknown, headers: Record<string, string> = {}) {
  const body = typeof error === "string" ? error : JSON.stringify({ error });
  return failureOf({ name: "p", secrets: [KEY] }, { status, body, headers: new Headers(headers) });
}

test.each<[number | undefined, unknown, string]>([
  [408, "", "passing"],
  [429, { message: "Rate limit reached for tokens per min. Reduce the size of your context window" }, "passing"],
  [500, "", "passing"],
  [502, "<html>Bad gateway</html>", "passing"],
  [529, { type: "overloaded_error" }, "passing"],
  [undefined, { type: "server_error" }, "passing"],
  [undefined, { type: "invalid_request_error" }, "lasting"],
  [307, "", "lasting"],
  [400, { message: "tools.0.name: String should match pattern" }, "lasting"],
  [401, "", "lasting"],
  [402, { message: "Insufficient credits" }, "lasting"],
  [429, { code: "insufficient_quota" }, "lasting"],
  [400, { message: "Your credit balance is too low to access the Anthropic API." }, "lasting"],
  [400, { message: "prompt is too long: 210000 tokens > 200000 maximum" }, "context_overflow"],
  [413, { type: "request_too_large" }, "context_overflow"],
  [400, { code: "context_length_exceeded" }, "context_overflow"],
  [undefined, { message: "Your input exceeds the context window of this model." }, "context_overflow"],
  [400, { type: "exceed_context_size_error" }, "context_overflow"],
  [500, { message: "Context size has been exceeded." }, "context_overflow"],
  [400, { message: "This model's maximum context length is 4096 tokens." }, "context_overflow"],
  [400, { message: "The decoder prompt is longer than the maximum model length of 4096." }, "context_overflow"],
])("status %s with %j is %s", (status, error, kind) => {
  expect(failure(status, error).kind).toBe(kind);
});

test.each<[Record<string, string>, number | undefined]>([
  [{}, undefined],
  [{ "retry-after": "7" }, 7000],
  [{ "retry-after": "0" }, 0],
  [{ "retry-after": "7", "retry-after-ms": "250" }, 250],
  [{ "retry-after": "7", "retry-after-ms": "soon" }, 7000],
  [{ "retry-after": "Wed, 21 Oct 2015 07:28:00 GMT" }, 0],
  [{ "retry-after": "soon" }, undefined],
])("%j asks for a wait of %s ms", (headers, wait) => {
  expect(failure(429, "", headers).retryAfterMs).toBe(wait);
});

test("a date is waited for", () => {
  const date = new Date(Date.now() + 3_600_000).toUTCString();
  expect((failure(503, "", { "retry-after": date }).retryAfterMs ?? 0) / 3_600_000).toBeCloseTo(1, 1);
});

test("a message quotes the provider, but neither the key nor a page of HTML", () => {
  expect(failure(401, { message: `Incorrect key ${KEY}` }).message).toMatch(/replace it.*"Incorrect key \[secret\]"$/);
  expect(failure(502, "<html>Bad gateway</html>").message).toBe('The provider "p" failed with status 502.');
});
