import { limits } from "../../platform/limits.ts";

// The three tools that stand in for all others in a deferred list.

export const TOOL_SEARCH = {
  name: "ToolSearch",
  title: "Find tools",
  description:
    'Returns the definitions of the tools named below. Query with "select:name1,name2", with keywords, or with "server:name" for one server\'s names. Then run a tool with CallTool or CallReadOnlyTool.',
  inputSchema: {
    type: "object",
    properties: {
      query: {
        type: "string",
        description:
          '"select:" and names with commas between them; or keywords, where "+word" is required; or "server:" and a server\'s name, alone for its tools\' names or followed by keywords.',
      },
      max_results: {
        type: "integer",
        description: `For keywords: ${limits.defaultSearchResults} by default, and at most ${limits.searchResults}.`,
      },
    },
    required: ["query"],
  },
  annotations: { readOnlyHint: true, openWorldHint: false },
};

const CALL_SCHEMA = {
  type: "object",
  properties: {
    name: { type: "string", description: "The tool's name or fullName, as ToolSearch gives it." },
    arguments: { type: "object", description: "As the tool's inputSchema asks.", additionalProperties: true },
  },
  required: ["name"],
  additionalProperties: false,
};

export const CALL_TOOL = {
  name: "CallTool",
  title: "Call a tool",
  description: "Runs any tool that ToolSearch names, and returns its result. Get its definition from ToolSearch first.",
  inputSchema: CALL_SCHEMA,
  annotations: { readOnlyHint: false },
};

export const CALL_READ_ONLY_TOOL = {
  name: "CallReadOnlyTool",
  title: "Call a read-only tool",
  description: "As CallTool, but it refuses a tool that is not read-only. Prefer it for those that are.",
  inputSchema: CALL_SCHEMA,
  annotations: { readOnlyHint: true },
};

export function isDeferredTool(name: unknown): name is string {
  return name === TOOL_SEARCH.name || name === CALL_TOOL.name || name === CALL_READ_ONLY_TOOL.name;
}

export function quoteSchema(name: string, inputSchema: unknown): string {
  return `The input schema of ${name}: ${JSON.stringify(inputSchema)}`;
}
