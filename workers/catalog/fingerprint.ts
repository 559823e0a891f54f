import { digest } from "../platform/digest.ts";
import { isObject, type JsonObject } from "../platform/json.ts";

/** What people trust a tool by. `json` is the same for two definitions that differ only in order. */
export type ToolVersion = { name: string; fingerprint: string; json: string };

const REVIEWED_FIELDS = ["name", "title", "description", "inputSchema", "outputSchema", "annotations"];
const FINGERPRINT_LENGTH = 32;

export function versionOf(name: string, definition: JsonObject): ToolVersion {
  const json = JSON.stringify(Object.fromEntries(REVIEWED_FIELDS.map((field) => [field, inOrder(definition[field])])));
  return { name, json, fingerprint: digest(json).slice(0, FINGERPRINT_LENGTH) };
}

function inOrder(value: unknown, key?: string): unknown {
  if (Array.isArray(value)) {
    // Some generators build `required` from a set, whose order is new in every process.
    const isSetOfNames = key === "required" && value.every((item) => typeof item === "string");
    return isSetOfNames ? value.toSorted() : value.map((item) => inOrder(item));
  }
  if (!isObject(value)) return value;
  const keys = Object.keys(value).sort();
  return Object.fromEntries(keys.map((name) => [name, inOrder(value[name], name)]));
}
