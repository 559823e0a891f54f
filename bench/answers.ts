import { type Era, MODERN_VERSION } from "../workers/upstream/protocol.ts";

export type Message = { id?: string | number; method: string; params: Params };
type Params = { arguments: { text: string }; protocolVersion: string };

/** About 400 bytes, as a modest real tool is. */
function definition(index: number): object {
  return {
    name: index === 0 ? "echo" : `tool_${index}`,
    description: `Tool ${index} returns the text that it is given. ${"It stands in for a real description. ".repeat(4)}`,
    inputSchema: {
      type: "object",
      properties: { text: { type: "string", description: "What to send back" }, limit: { type: "integer" } },
      required: ["text"],
    },
  };
}

/** The replies of an MCP server that does next to nothing, so that it hides none of the gateway's cost. */
export function answersOf(era: Era, toolCount: number): (message: Message) => object {
  const tools = Array.from({ length: toolCount }, (_, index) => definition(index));
  const capabilities = { tools: {} };
  const envelope = era === "modern" ? { resultType: "complete" } : {};
  const hints = { ttlMs: 0, cacheScope: "private" };

  function resultOf({ method, params }: Message): object | undefined {
    if (method === "tools/call") return { content: [{ type: "text", text: params.arguments.text }] };
    if (method === "tools/list") return { tools, ...hints };
    if (method === "ping" && era === "legacy") return {};
    if (method === "server/discover" && era === "modern") {
      return { supportedVersions: [MODERN_VERSION], capabilities, ...hints };
    }
    if (method === "initialize" && era === "legacy") {
      return { protocolVersion: params.protocolVersion, capabilities, serverInfo: { name: "bench", version: "1" } };
    }
    return undefined;
  }

  return (message) => {
    const result = resultOf(message);
    const reply = result ? { result: { ...envelope, ...result } } : { error: { code: -32000, message: "Not here" } };
    return { jsonrpc: "2.0", id: message.id, ...reply };
  };
}
