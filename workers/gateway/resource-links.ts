import { qualifyUri } from "../catalog/index.ts";
import { asObject, isObject, type JsonObject } from "../platform/json.ts";

/** The way to blocks, with null for each item of a list, and in a block of this type the way to what has a `uri`. */
export type LinkPlace = { block: (string | null)[]; type?: string; within: string[] };

function inContentBlocks(...block: (string | null)[]): LinkPlace[] {
  return [
    { block, type: "resource_link", within: [] },
    { block, type: "resource", within: ["resource"] },
  ];
}

const PLACES = new Map<string, LinkPlace[]>([
  ["resources/read", [{ block: ["contents", null], within: [] }]],
  ["tools/call", inContentBlocks("content", null)],
  ["prompts/get", inContentBlocks("messages", null, "content")],
]);

/** Where a result holds the URIs that a client would read through /mcp. */
export function linkPlaces(method: string): LinkPlace[] {
  return PLACES.get(method) ?? [];
}

/** Rewrites those URIs in place. */
export function qualifyLinks(serverName: string, method: string, result: JsonObject): void {
  for (const { block, type, within } of linkPlaces(method)) {
    visit(result, block, (found) => {
      if (type !== undefined && found.type !== type) return;
      visit(found, within, (holder) => {
        if (typeof holder.uri === "string") holder.uri = qualifyUri(serverName, holder.uri);
      });
    });
  }
}

function visit(value: unknown, way: (string | null)[], action: (found: JsonObject) => void, depth = 0): void {
  const step = way[depth];
  if (typeof step === "string") visit(asObject(value)[step], way, action, depth + 1);
  else if (step === null && Array.isArray(value)) for (const item of value) visit(item, way, action, depth + 1);
  else if (step === undefined && isObject(value)) action(value);
}
