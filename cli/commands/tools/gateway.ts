import { asObject, type JsonObject, parseJson } from "../../../workers/platform/json.ts";
import { NEWEST_LEGACY_VERSION } from "../../../workers/upstream/protocol.ts";
import { send, unreachable, unwrap } from "../../client/api.ts";
import { CommandError, EXIT } from "../../client/errors.ts";
import { eventsOf, isStream } from "../../client/event-stream.ts";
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
      "mcp-protocol-version": NEWEST_LEGACY_VERSION,
    },
    body: JSON.stringify({ jsonrpc: "2.0", id: 1, method: "tools/call", params: { name, arguments: given } }),
  });
  const { result, error } = asObject(await (isStream(response) ? lastMessage(response) : unwrap(response)));
  if (result !== undefined) return asObject(result);
  throw new CommandError(String(asObject(error).message ?? "The call ended without an answer."));
}

async function lastMessage(response: Response): Promise<unknown> {
  let last = "{}";
  try {
    for await (const { data } of eventsOf(response)) last = data || last;
  } catch (error) {
    throw unreachable(response.url, error);
  }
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
