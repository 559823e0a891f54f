import { asObject, type JsonObject } from "../platform/json.ts";
import { limits } from "../platform/limits.ts";

// https://www.w3.org/TR/trace-context/#traceparent-header. Only a later version may have further fields.
const TRACEPARENT =
  /^(?!ff|00.{54})[0-9a-f]{2}-(?!0{32})[0-9a-f]{32}-(?!0{16})[0-9a-f]{16}-[0-9a-f]{2}(?:-[!-~]{1,200})?$/;
const HEADER_TEXT = /^[\t -~]+$/;

type TraceContext = Record<"traceparent" | "tracestate" | "baggage", string | undefined>;

/**
 * A caller's parameters, with its trace context in `_meta`, where it reaches a server on any transport. `_meta` wins
 * over headers. What is malformed or too long is dropped, as the standards ask, and never fails the call.
 */
export function withTraceContext(params: JsonObject, headers: Headers): JsonObject {
  const meta = asObject(params._meta);
  const parent = meta.traceparent ?? headers.get("traceparent");
  const baggage = meta.baggage ?? headers.get("baggage");
  if (parent === null && baggage === null && meta.tracestate === undefined) return params;
  // A state belongs to the parent that it came with.
  const state = meta.traceparent === undefined ? headers.get("tracestate") : meta.tracestate;
  return { ...params, _meta: { ...meta, ...wellFormed({ traceparent: parent, tracestate: state, baggage }) } };
}

/** For a server's HTTP layer, which does not read `_meta`. */
export function traceHeaders(params: unknown): Record<string, string> | undefined {
  const meta = asObject(asObject(params)._meta);
  if (meta.traceparent === undefined) return undefined;
  const { traceparent, tracestate } = wellFormed(meta);
  return { ...(traceparent && { traceparent }), ...(tracestate && { tracestate }) };
}

function wellFormed({ traceparent, tracestate, baggage }: JsonObject): TraceContext {
  const hasParent = typeof traceparent === "string" && TRACEPARENT.test(traceparent);
  return {
    traceparent: hasParent ? traceparent : undefined,
    tracestate: hasParent ? headerText(tracestate, limits.tracestateLength) : undefined,
    baggage: headerText(baggage, limits.baggageLength),
  };
}

function headerText(value: unknown, most: number): string | undefined {
  return typeof value === "string" && value.length <= most && HEADER_TEXT.test(value) ? value : undefined;
}
