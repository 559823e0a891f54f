import { asObject, isObject, type JsonObject } from "../platform/json.ts";
import type { Invocation } from "./protocol.ts";

// A modern request repeats parts of its body in headers, for load balancers that do not read bodies.

/** An argument that a tool's schema marks with `x-mcp-header`. */
export type MirroredArgument = { header: string; path: string[] };

const WRAPPED = /^=\?base64\?(.*)\?=$/s;
const PLAIN = /^(?:[!-~](?:[ -~]*[!-~])?)?$/;
const HEADER_TOKEN = /^[\w!#$%&'*+.^`|~-]+$/;
const MIRRORED_TYPES: unknown[] = ["string", "integer", "boolean"];

/** The values that a request's `Mcp-*` headers stand for, by header name. */
export function mirroredValues({ method, params }: Invocation, mirrored: MirroredArgument[] = []): Map<string, string> {
  const values = new Map([["mcp-method", method]]);
  const name = method === "resources/read" ? params.uri : params.name;
  if (typeof name === "string" && ["tools/call", "prompts/get", "resources/read"].includes(method)) {
    values.set("mcp-name", name);
  }
  for (const { header, path } of mirrored) {
    const value = path.reduce((parent, key) => asObject(parent)[key], params.arguments);
    if (typeof value === "string") values.set(header, value);
    else if (typeof value === "number" || typeof value === "boolean" || JSON.isRawJSON(value)) {
      values.set(header, JSON.stringify(value));
    }
  }
  return values;
}

export function encodeHeaderValue(value: string): string {
  return PLAIN.test(value) && !WRAPPED.test(value) ? value : `=?base64?${Buffer.from(value).toString("base64")}?=`;
}

/** Undefined for malformed Base64, which `Buffer` would read leniently and a load balancer perhaps otherwise. */
export function decodeHeaderValue(value: string): string | undefined {
  const encoded = WRAPPED.exec(value)?.[1];
  if (encoded === undefined) return value;
  const bytes = Buffer.from(encoded, "base64");
  return bytes.toString("base64") === encoded ? bytes.toString() : undefined;
}

/** The marked arguments of an input schema, or undefined if a mark breaks the protocol's rules. */
export function mirroredArguments(inputSchema: JsonObject): MirroredArgument[] | undefined {
  const found = new Map<string, MirroredArgument>();
  const isValid = (schema: JsonObject, path: string[]): boolean => {
    const name = schema["x-mcp-header"];
    if (name !== undefined) {
      if (typeof name !== "string" || !HEADER_TOKEN.test(name) || !MIRRORED_TYPES.includes(schema.type)) return false;
      const header = `mcp-param-${name.toLowerCase()}`;
      if (found.has(header)) return false;
      found.set(header, { header, path });
    }
    return Object.entries(asObject(schema.properties)).every(
      ([key, property]) => !isObject(property) || isValid(property, [...path, key]),
    );
  };
  return isValid(inputSchema, []) ? [...found.values()] : undefined;
}
