import { asObject, type JsonObject } from "../../workers/platform/json.ts";
import {
  encodeHeaderValue,
  type MirroredArgument,
  mirroredArguments,
  mirroredValues,
} from "../../workers/upstream/mirrored-headers.ts";
import { type Invocation, META_PREFIX, Meta, serialize } from "../../workers/upstream/protocol.ts";
import type { Line } from "./line.ts";
import { peek } from "./output.ts";

export const JSON_BODY = { "content-type": "application/json" };

/** Only a modern request names its version. */
export function versionOf({ params }: Invocation): string | undefined {
  const version = asObject(params._meta)[Meta.protocolVersion];
  return typeof version === "string" ? version : undefined;
}

/** A modern request repeats parts of itself in HTTP headers, which a client on stdio knows nothing of. */
export class ModernHeaders {
  readonly #line: Line;
  #byTool = new Map<string, MirroredArgument[] | undefined>();

  constructor(line: Line) {
    this.#line = line;
  }

  of(request: Invocation): Record<string, string> {
    const values = mirroredValues(request, request.method === "tools/call" ? this.#markedIn(request.params) : []);
    values.set("mcp-protocol-version", versionOf(request) ?? "");
    return Object.fromEntries([...values].map(([name, value]) => [name, encodeHeaderValue(value)]));
  }

  /** Reads which arguments the tools want repeated. Few do, so this waits until a call is refused for the lack. */
  async learn({ params }: Invocation): Promise<void> {
    const meta = Object.entries(asObject(params._meta)).filter(([key]) => key.startsWith(META_PREFIX));
    const listing = { method: "tools/list", params: { _meta: Object.fromEntries(meta) } };
    const body = serialize({ id: 0, ...listing });
    const headers = { ...JSON_BODY, ...this.of(listing) };
    const response = await this.#line.send({ method: "POST", headers, body }, "?tools=all");
    const { tools } = asObject(peek(await response.text()).result);
    if (!Array.isArray(tools)) return;
    this.#byTool = new Map(tools.map(({ name, inputSchema }) => [name, mirroredArguments(asObject(inputSchema))]));
  }

  /** A tool also answers to its listed name behind `mcp__`, and on its server's endpoint behind the server's name. */
  #markedIn({ name }: JsonObject): MirroredArgument[] | undefined {
    const parts = String(name).split("__", 4);
    const prefixes = [0, 1, 2].map((count) => parts.slice(0, count).join("__").length + (count && 2));
    const listed = prefixes.map((length) => String(name).slice(length)).find((each) => this.#byTool.has(each));
    return listed === undefined ? undefined : this.#byTool.get(listed);
  }
}
