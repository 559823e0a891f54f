import { definitionOf, type Findings, loadToolbox, search } from "../../calls/index.ts";
import { inMebibytes } from "../../platform/body.ts";
import type { JsonObject } from "../../platform/json.ts";
import { limits } from "../../platform/limits.ts";
import { type Reply, toolError } from "../../upstream/index.ts";
import type { Endpoint } from "../endpoint.ts";
import { CALL_READ_ONLY_TOOL, quoteSchema, TOOL_SEARCH } from "./tools.ts";

/** The result of `ToolSearch`. No server is asked. */
export async function searchTools({ runtime, access, only }: Endpoint, given: JsonObject): Promise<Reply> {
  const { query } = given;
  const wanted = given.max_results ?? limits.defaultSearchResults;
  if (typeof query !== "string" || query.trim() === "") return refuse("query must be a string that is not empty.");
  if (query.length > limits.searchQueryLength) {
    return refuse(`query is longer than the limit of ${limits.searchQueryLength} characters.`);
  }
  if (typeof wanted !== "number") return refuse("max_results must be a number.");

  const most = Math.min(Math.max(Math.floor(wanted), 1), limits.searchResults);
  return resultOf(search(await loadToolbox(runtime.env, access, only), query.trim(), most));
}

function refuse(fault: string): Reply {
  return toolError(`${fault} ${quoteSchema(TOOL_SEARCH.name, TOOL_SEARCH.inputSchema)}`);
}

function resultOf({ tools, names, notes }: Findings): Reply {
  let room: number = limits.searchResultBytes;
  const fitting = tools.filter((tool) => {
    room -= Buffer.byteLength(JSON.stringify(definitionOf(tool)));
    return room >= 0;
  });
  const readOnly = fitting.filter((tool) => tool.isReadOnly).map((tool) => tool.name);
  const leftOut = tools.slice(fitting.length).map((tool) => tool.name);
  const remarks = [...notes];
  if (readOnly.length > 0) remarks.push(`${CALL_READ_ONLY_TOOL.name} can run: ${readOnly.join(", ")}`);
  if (leftOut.length > 0) {
    const limit = inMebibytes(limits.searchResultBytes);
    remarks.push(`Left out to stay within ${limit}, so select them apart: ${leftOut.join(", ")}`);
  }

  const definitions = fitting.map(definitionOf);
  // Clients show the model either the text or the structured content, so each has everything.
  const structuredContent = { tools: definitions, names, notes: remarks.length > 0 ? remarks : undefined };
  return { result: { content: [{ type: "text", text: JSON.stringify(structuredContent) }], structuredContent } };
}
