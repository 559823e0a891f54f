import { type Offer, pinnedAmong } from "../../calls/index.ts";
import type { Entry } from "../../catalog/index.ts";
import type { JsonObject } from "../../platform/json.ts";
import { limits } from "../../platform/limits.ts";
import type { Endpoint } from "../endpoint.ts";
import { CALL_READ_ONLY_TOOL, CALL_TOOL, isDeferredTool, TOOL_SEARCH } from "./tools.ts";

export const DEFERRED_INSTRUCTIONS =
  "Most tools here load on demand. The description of ToolSearch has their names. Get a tool's definition from ToolSearch, then run it with CallTool, or with CallReadOnlyTool if it only reads.";

/** One server's endpoint stands in for that server, so it defers only when asked to. */
export function defers({ toolMode, only }: Endpoint, offers: Offer[]): boolean {
  if (toolMode !== undefined) return toolMode === "deferred";
  return only === undefined && countTools(offers) > limits.undeferredTools;
}

export function deferredList(endpoint: Endpoint, offers: Offer[]): JsonObject[] {
  const nameOf = (entry: Entry): string => (endpoint.only ? entry.name : entry.wireName);
  // Some clients cut a description at 2 KB, so the servers come before the names.
  const description = [
    TOOL_SEARCH.description,
    `Servers (tools): ${offers.map(({ source, entries }) => `${source.name} (${entries.length})`).join(", ") || "none"}`,
    ...offers.map(({ entries }) => entries.map((entry) => asOneWord(nameOf(entry), entry)).join(" ")),
  ].join("\n");
  const pinned = pinnedAmong(endpoint.access, offers)
    .filter((entry) => !isDeferredTool(nameOf(entry)))
    .slice(0, limits.pinnedTools)
    .map((entry) => ({ ...entry.definition, name: nameOf(entry) }));
  return [{ ...TOOL_SEARCH, description }, CALL_TOOL, CALL_READ_ONLY_TOOL, ...pinned];
}

/** A server's own name for a tool may hold spaces, commas or line breaks. */
function asOneWord(name: string, { wireName }: Entry): string {
  return /[\s,]/.test(name) ? wireName : name;
}

function countTools(offers: Offer[]): number {
  return offers.reduce((count, { entries }) => count + entries.length, 0);
}
