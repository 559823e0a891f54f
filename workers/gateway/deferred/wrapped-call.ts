import { isReadOnly } from "../../access/index.ts";
import { describeUnknown, findFault, loadToolbox, refusesArguments } from "../../calls/index.ts";
import type { Entry } from "../../catalog/index.ts";
import { asObject } from "../../platform/json.ts";
import { type Reply, type RpcRequest, toolError } from "../../upstream/index.ts";
import { UnknownName } from "../refusal.ts";
import { type Found, findTarget, type Search } from "../targets.ts";
import { CALL_READ_ONLY_TOOL, CALL_TOOL, quoteSchema } from "./tools.ts";

type Refused = { refusal: Reply };

/**
 * A call that came through `CallTool` or its twin, and now takes the path of any other. This is all that differs: its
 * caller may not have seen the tool's definition, so a mistake is answered with what would mend it.
 */
export class WrappedCall {
  readonly #name: string;
  readonly #mustOnlyRead: boolean;

  constructor(wrapperName: string, name: string) {
    this.#name = name;
    this.#mustOnlyRead = wrapperName === CALL_READ_ONLY_TOOL.name;
  }

  /** As `findTarget`. What is refused here, nobody is asked to approve. */
  async find(search: Search, message: RpcRequest): Promise<Found | Refused> {
    const found = await findTarget(search, message).catch((error) => this.#suggestNames(search, error));
    if (!("server" in found) || found.entry === undefined) return found;

    const { server, entry } = found;
    if (this.#mustOnlyRead && !isReadOnly(server, entry)) {
      search.record.refuse("read_only_call");
      return { refusal: toolError(`${this.#name} is not marked read-only, so it did not run. Use ${CALL_TOOL.name}.`) };
    }
    const fault = await findFault(entry.definition.inputSchema, asObject(message.params.arguments));
    if (fault === undefined) return found;
    search.record.refuse("invalid_arguments");
    return { refusal: toolError(`Invalid arguments, so the tool did not run. ${fault}\n${this.#schemaOf(entry)}`) };
  }

  /** The server's reply as it is, unless it refuses the arguments: then the schema follows its words. */
  amend(reply: Reply, entry: Entry | undefined): Reply {
    if (entry === undefined || !refusesArguments(reply)) return reply;
    const { result, error } = reply;
    const text = this.#schemaOf(entry);
    if (!error) return { result: { ...result, content: [result.content, { type: "text", text }].flat() } };
    const details = error.data === undefined ? "" : ` ${JSON.stringify(error.data)}`;
    return toolError(`${error.message}${details}\n${text}`);
  }

  async #suggestNames({ endpoint: { runtime, access, only } }: Search, error: unknown): Promise<Refused> {
    if (!(error instanceof UnknownName)) throw error;
    const { tools } = await loadToolbox(runtime.env, access, only);
    return { refusal: toolError(describeUnknown(tools, this.#name)) };
  }

  #schemaOf({ definition }: Entry): string {
    return quoteSchema(this.#name, definition.inputSchema);
  }
}
