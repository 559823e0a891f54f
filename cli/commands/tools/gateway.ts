import { createParser } from "eventsource-parser";
import { asObject, type JsonObject, parseJson } from "../../../workers/platform/json.ts";
import { send, unreachable, unwrap } from "../../client/api.ts";
import { CommandError, EXIT } from "../../client/errors.ts";
import { currentService } from "../../client/service.ts";

export type Definition = { name: string; fullName: string; description: string; inputSchema: JsonObject };

/** One call on /mcp, for what the API has no route for: the search, and Patchbay's own tools. */
export async function callOnGateway(name: string, given: JsonObject): Promise<JsonObject> {
  const { url, apiKey } = currentService();
  const response = await send(`${url}/mcp`, {
    method: "POST",
    headers: {
      authorization: `Bearer ${apiKey}`,
      "content-type": "application/json",
      accept: "application/json, text/event-stream",
      "mcp-protocol-version": "2025-11-25",
    },
    body: JSON.stringify({ jsonrpc: "2.0", id: 1, method: "tools/call", params: { name, arguments: given } }),
  });
  const isStream = response.headers.get("content-type")?.startsWith("text/event-stream");
  const { result, error } = asObject(await (isStream ? lastMessage(response) : unwrap(response)));
  if (result !== undefined) return asObject(result);
  throw new CommandError(String(asObject(error).message ?? "The call ended without an answer."));
}

async function lastMessage(response: Response): Promise<unknown> {
  const text = await response.text().catch((error: unknown) => Promise.reject(unreachable(response.url, error)));
  let last = "{}";
  createParser({
    onEvent: ({ data }) => {
      last = data || last;
    },
  }).feed(text);
  return parseJson(last);
}

export function textsOf({ content }: JsonObject): string[] {
  return (Array.isArray(content) ? content : []).map(asObject).map((block) => {
    const { text, uri, mimeType, type } = block.type === "resource" ? { ...block, ...asObject(block.resource) } : block;
    return typeof text === "string"
      ? text
      : `[${[type, uri, mimeType].filter(Boolean).join(" ")}; --json has all of it]`;
  });
}

/** The same search that a model gets. */
export async function searchTools(query: string, most: number): Promise<{ tools: Definition[]; names?: string[] }> {
  const result = await callOnGateway("ToolSearch", { query, max_results: most });
  if (result.isError) throw new CommandError(textsOf(result).join("\n"), { exitCode: EXIT.usage });
  return result.structuredContent as { tools: Definition[]; names?: string[] };
}
