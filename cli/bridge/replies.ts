import { asObject } from "../../workers/platform/json.ts";
import { serialize, toolError } from "../../workers/upstream/protocol.ts";
import { eventsOf, isStream } from "../client/event-stream.ts";
import { versionOf } from "./headers.ts";
import type { Incoming } from "./incoming.ts";
import { causeOf, Unreached } from "./line.ts";
import { errorText, type Output, peek } from "./output.ts";

/** An answer that is not JSON-RPC, from Patchbay or from a proxy in front of it. */
class HttpFailure extends Error {
  readonly status: number;

  constructor(status: number, reason: unknown) {
    super(typeof reason === "string" ? `Patchbay answered ${status}: ${reason}` : `The answer was HTTP ${status}.`);
    this.status = status;
  }
}

/** Passes on all that a response holds, and throws unless that includes the reply. */
export async function relay(response: Response, { requests, isBatch }: Incoming, output: Output): Promise<void> {
  if (isStream(response)) {
    let isAnswered = false;
    for await (const { data } of eventsOf(response)) {
      const { jsonrpc, method } = peek(data);
      if (!jsonrpc) continue;
      await output.write(data);
      isAnswered ||= method === undefined;
    }
    if (!isAnswered) throw new Error("the stream ended early");
    return;
  }
  const text = await response.text();
  const [request] = requests;
  if (request === undefined && response.ok && text === "") return;
  const { jsonrpc, id, error } = peek(text);
  if (!jsonrpc) throw new HttpFailure(response.status, error);
  // Patchbay cannot name a request that it could not read, and the client would wait for ever.
  const isNameless = id === null && request !== undefined && !isBatch;
  await output.write(isNameless ? serialize({ id: request.id, error: asObject(error) }) : text);
}

export function describeFailure(error: unknown): string {
  if (error instanceof Unreached || error instanceof HttpFailure) return error.message;
  return `The connection to Patchbay failed (${causeOf(error)}).`;
}

/** Answers in Patchbay's place. A call that may have run gets a result, which clients show to the model. */
export function failureText(error: unknown, { requests, isBatch }: Incoming): string {
  const wasTurnedAway = error instanceof Unreached || (error instanceof HttpFailure && error.status < 500);
  const texts = requests.map((request) => {
    const { id, method } = request;
    if (wasTurnedAway || method !== "tools/call") return errorText(id, describeFailure(error));
    const { result } = toolError(`${describeFailure(error)} The tool may have run, so the call was not sent again.`);
    return serialize({ id, result: { ...result, resultType: versionOf(request) && "complete" } });
  });
  return isBatch ? `[${texts.join(",")}]` : texts.join("");
}
