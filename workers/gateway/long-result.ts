import { asObject, parseJson } from "../platform/json.ts";
import { type RequestId, serialize } from "../upstream/index.ts";
import type { EventStream } from "./event-stream.ts";
import { ResultSplitter, type Rewriting } from "./result-splitter.ts";

/** A result that goes out to the client, as one event, while it still comes in. */
export class LongResult {
  /** What has gone ahead of the answer. */
  bytes = 0;
  readonly #splitter: ResultSplitter;
  readonly #opening: string;
  #stream: EventStream | undefined;

  constructor(ids: { client: RequestId; upstream: string }, rewriting: Rewriting) {
    this.#splitter = new ResultSplitter(ids.upstream, rewriting);
    this.#opening = serialize({ id: ids.client, result: {} }).slice(0, -"}}".length);
  }

  /** Returns what it did not send, once the client has taken the rest. */
  async pass(piece: string, openStream: () => EventStream | undefined): Promise<string> {
    const { bulk, rest } = this.#splitter.split(piece);
    if (bulk === "") return rest;
    const opening = this.#stream === undefined ? this.#opening : "";
    this.#stream ??= openStream();
    this.bytes += Buffer.byteLength(bulk);
    await this.#stream?.sendPart(opening + bulk);
    return rest;
  }

  /** Ends the event with the answer, if that is the rest of this result. If not, it withdraws the event. */
  complete(answer: string): boolean {
    if (this.#stream === undefined) return false;
    const { marker } = this.#splitter;
    const { [marker]: mark, ...members } = asObject(asObject(parseJson(answer)).result);
    if (mark === undefined) {
      this.withdraw();
      return false;
    }
    const others = JSON.stringify(members).slice("{".length);
    this.#stream.endParts(`${others === "}" ? "" : ","}${others}}`);
    return true;
  }

  withdraw(): void {
    this.bytes = 0;
    this.#stream?.withdrawParts();
  }
}
