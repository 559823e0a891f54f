import { limits } from "./limits.ts";

export type JsonObject = Record<string, unknown>;

/** Why a text was not parsed. The message never quotes the text, which may hold a secret. */
export class JsonError extends Error {
  readonly code: "malformed_json" | "too_deep";

  constructor(code: JsonError["code"]) {
    super(code === "too_deep" ? `JSON nested deeper than the limit of ${limits.nesting} levels` : "malformed JSON");
    this.code = code;
  }
}

/** A number that a double may not hold: sixteen digits or more, or a three-digit exponent. */
const LONG_NUMBER = /^-?(?:[\d.]{16}|[\d.]+e[+-]?\d{3})/i;
const HOLDS_LONG_NUMBER = /[:,[]\s*-?(?:[\d.]{16}|[\d.]+e[+-]?\d{3})/i;

/**
 * Parses JSON so that `JSON.stringify` gives every number its value back, 9007199254740993 included.
 * Such a number becomes a `JSON.rawJSON` object. The reviver is slow, so only text that needs it pays for it.
 */
export function parseJson(text: string): unknown {
  if (text.length > limits.nesting && nestsTooDeep(text)) throw new JsonError("too_deep");
  try {
    return HOLDS_LONG_NUMBER.test(text) ? JSON.parse(text, keepDigits) : JSON.parse(text);
  } catch {
    throw new JsonError("malformed_json");
  }
}

/** Undefined where `parseJson` throws. */
export function tryParseJson(text: string): unknown {
  try {
    return parseJson(text);
  } catch {
    return undefined;
  }
}

export function isObject(value: unknown): value is JsonObject {
  return typeof value === "object" && value !== null && !Array.isArray(value) && !JSON.isRawJSON(value);
}

/** The value if it is an object, else an empty one: for reading optional parts of untrusted messages. */
export function asObject(value: unknown): JsonObject {
  return isObject(value) ? value : {};
}

function keepDigits(_key: string, value: unknown, context?: { source?: string }): unknown {
  const source = context?.source;
  if (typeof value !== "number" || source === undefined) return value;
  return LONG_NUMBER.test(source) && String(value) !== source ? JSON.rawJSON(source) : value;
}

/** Measured on the text, because parsing megabytes of brackets would exhaust the isolate's memory first. */
function nestsTooDeep(text: string): boolean {
  let depth = 0;
  for (let at = 0; at < text.length; at++) {
    const character = text[at];
    if (character === '"') at = endOfString(text, at);
    else if (character === "]" || character === "}") depth--;
    else if ((character === "[" || character === "{") && ++depth > limits.nesting) return true;
  }
  return false;
}

/** Found without parsing the text: each value follows a comma or an opening bracket. */
export function holdsMoreValues(text: string, most: number): boolean {
  if (text.length <= most) return false;
  let count = 1;
  for (let at = 0; at < text.length; at++) {
    const character = text[at];
    if (character === '"') at = endOfString(text, at);
    else if (character === ",") count++;
    else if ((character === "[" || character === "{") && !"]}".includes(text[at + 1] ?? "]")) count++;
  }
  return count > most;
}

function endOfString(text: string, start: number): number {
  for (let quote = text.indexOf('"', start + 1); quote !== -1; quote = text.indexOf('"', quote + 1)) {
    let backslashes = 0;
    while (text[quote - 1 - backslashes] === "\\") backslashes++;
    if (backslashes % 2 === 0) return quote;
  }
  return text.length;
}
