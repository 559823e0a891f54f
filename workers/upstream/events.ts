import { createParser, type EventSourceMessage } from "eventsource-parser";
import { holdsMoreValues, JsonError, parseJson } from "../platform/json.ts";
import { limits } from "../platform/limits.ts";
import { connectionLost, notMcp, replyTooLarge, UpstreamFailure } from "./failures.ts";
import { type Draining, MessageText } from "./message-text.ts";
import { type Message, readMessage } from "./protocol.ts";

const EDGE_LENGTH = 512;
const DATA_FIELD = /^data(?:: ?|(?=\n))/;

/** Reads a server's event stream, and never holds more of one event than the limit on results. */
export class EventReader {
  /** What the server said about resuming, should the stream end. */
  lastEventId: string | undefined;
  retryMs: number | undefined;

  readonly #reader: ReadableStreamDefaultReader<Uint8Array> | undefined;
  readonly #decoder = new TextDecoder();
  readonly #onOversized: ((edges: string) => void) | undefined;
  readonly #parser = createParser({
    onEvent: (event) => {
      this.#parsed = event;
    },
    onId: (id) => {
      this.lastEventId = id;
    },
    onRetry: (milliseconds) => {
      this.retryMs = milliseconds;
    },
  });
  #parsed: EventSourceMessage | undefined;
  #unread = "";
  #endedInReturn = false;
  #atLineStart = true;
  #isInData = false;
  /** Kept here, since the parser would hold all of it. */
  #data: MessageText | undefined;
  #event = { bytes: 0, head: "", tail: "" };

  /**
   * An oversized event fails the stream, unless `onOversized` is given: then it is skipped, and the callback gets its
   * first and last characters, one of which holds its id.
   */
  constructor(response: Response, onOversized?: (edges: string) => void) {
    this.#reader = response.body?.getReader();
    this.#onOversized = onOversized;
  }

  /** The next event, or undefined at a clean end of the stream. */
  async next(draining?: Draining): Promise<EventSourceMessage | undefined> {
    for (;;) {
      for (let piece = this.#nextPiece(); piece !== ""; piece = this.#nextPiece()) {
        const data = this.#data;
        const event = this.#feed(piece, draining);
        if (event !== undefined) return { ...event, data: (await data?.end()) ?? "" };
      }
      await this.#data?.drain();
      const chunk = await this.#reader?.read().catch(() => Promise.reject(connectionLost()));
      if (chunk === undefined || chunk.done) return undefined;
      const text = this.#decoder.decode(chunk.value, { stream: true });
      // A line ends in CR, LF or both, and a chunk may end between the two.
      this.#unread += (this.#endedInReturn ? text.replace(/^\n/, "") : text).replace(/\r\n?/g, "\n");
      this.#endedInReturn = text.endsWith("\r");
    }
  }

  /** Lets the stream end by itself for a moment, which keeps its connection for the next request. */
  async finish(): Promise<void> {
    const impatience = setTimeout(() => this.close(), 1000);
    const chunk = await this.#reader?.read().catch(() => undefined);
    clearTimeout(impatience);
    if (!chunk?.done) this.close();
  }

  close(): void {
    this.#reader?.cancel().catch(() => undefined);
  }

  /** A line or a part of one. The start of a line waits until its field can be told. */
  #nextPiece(): string {
    const isUndecided = this.#atLineStart && this.#unread.length < "data: ".length;
    const end = this.#unread.indexOf("\n") + 1 || (isUndecided ? 0 : this.#unread.length);
    const piece = this.#unread.slice(0, end);
    this.#unread = this.#unread.slice(end);
    return piece;
  }

  #feed(piece: string, draining: Draining | undefined): EventSourceMessage | undefined {
    const event = this.#event;
    const endsEvent = this.#atLineStart && piece === "\n";
    const dataField = this.#atLineStart ? DATA_FIELD.exec(piece)?.[0] : undefined;
    if (this.#atLineStart) this.#isInData = dataField !== undefined;
    this.#atLineStart = piece.endsWith("\n");
    if (endsEvent) this.#event = { bytes: 0, head: "", tail: "" };
    else event.bytes += Buffer.byteLength(piece);
    if (event.head.length < EDGE_LENGTH) event.head += piece.slice(0, EDGE_LENGTH);
    event.tail = (event.tail + piece.slice(-EDGE_LENGTH)).slice(-EDGE_LENGTH);

    if (event.bytes > limits.resultBytes) {
      if (this.#onOversized === undefined) throw replyTooLarge();
      this.#parser.reset();
      this.#data = undefined;
      if (endsEvent) this.#onOversized(event.head + event.tail);
      return undefined;
    }
    if (this.#isInData) {
      if (dataField !== undefined) this.#beginDataLine(draining);
      this.#data?.add(piece.slice(dataField?.length, this.#atLineStart ? -1 : undefined));
      return undefined;
    }
    if (endsEvent) this.#data = undefined;
    this.#parser.feed(piece);
    const parsed = this.#parsed;
    this.#parsed = undefined;
    return parsed;
  }

  #beginDataLine(draining: Draining | undefined): void {
    if (this.#data !== undefined) return void this.#data.add("\n");
    this.#data = new MessageText(draining);
    this.#parser.feed("data:\n");
  }
}

/** Whether an event holds a message. A resumable stream opens with an empty one. */
export function carriesMessage({ event = "message", data }: EventSourceMessage): boolean {
  return event === "message" && data.trim() !== "";
}

export function parseServerMessage(text: string): Message {
  if (holdsMoreValues(text, limits.resultValues)) {
    const excess = `The server sent more than the limit of ${limits.resultValues} JSON values in one message.`;
    throw new UpstreamFailure("too_large", excess, true);
  }
  let message: Message | undefined;
  try {
    message = readMessage(parseJson(text));
  } catch (error) {
    if (!(error instanceof JsonError)) throw error;
    if (error.code === "too_deep") throw new UpstreamFailure("too_large", `The server sent ${error.message}.`, true);
    throw notMcp("it sent malformed JSON", true);
  }
  if (message === undefined) throw notMcp("it sent JSON that is not a JSON-RPC message", true);
  return message;
}
