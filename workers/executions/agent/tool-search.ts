import { loadToolbox, search } from "../../calls/index.ts";
import type { JsonObject } from "../../platform/json.ts";
import { limits } from "../../platform/limits.ts";
import type { ToolDefinition } from "../../providers/index.ts";
import type { Result } from "./results.ts";
import type { AgentWork } from "./run-access.ts";

export const TOOL_SEARCH: ToolDefinition = {
  name: "ToolSearch",
  description: "Loads deferred tools, which you can then call from your next turn.",
  inputSchema: {
    type: "object",
    properties: {
      query: {
        type: "string",
        description: '"select:" and names with commas between them; or keywords; or "server:" and a server\'s name.',
      },
      max_results: { type: "integer", description: `For keywords. The default is ${limits.defaultSearchResults}.` },
    },
    required: ["query"],
  },
};

/** The gateway's search. Here the definitions do not come with the result: they join the model's tools. */
export async function searchAndLoad({ runtime, access, journal }: AgentWork, given: JsonObject): Promise<Result> {
  const { query } = given;
  if (typeof query !== "string" || query.trim() === "" || query.length > limits.searchQueryLength) {
    return { outcome: "error", text: `query must be a text of 1 to ${limits.searchQueryLength} characters.` };
  }
  const most = Math.min(
    Math.max(Math.floor(Number(given.max_results) || limits.defaultSearchResults), 1),
    limits.searchResults,
  );
  const { tools, notes, names = [] } = search(await loadToolbox(runtime.env, access), query.trim(), most);
  const loaded = tools.map(({ wireName }) => wireName);
  if (loaded.length > 0) journal.append({ type: "tools.loaded", names: loaded });
  const lines = [loaded.length > 0 && `You can now call: ${loaded.join(", ")}`, names.join(" "), ...notes];
  return { outcome: "ok", text: lines.filter(Boolean).join("\n") };
}
