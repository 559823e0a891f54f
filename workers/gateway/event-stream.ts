import { limits } from "../platform/limits.ts";
import { waitAtMost } from "../platform/patience.ts";

/** Short, because a client that has gone is noticed only at the next write. */
const KEEP_ALIVE_MS = 2000;

/** A client that takes no part of a message for this long counts as gone. Its server is held up meanwhile. */
export const STALLED_AFTER_MS = 60_000;

const HEADERS = {
  "content-type": "text/event-stream",
  "cache-control": "no-cache, no-transform",
  "x-accel-buffering": "no",
};

/** A server-sent event stream to a client. */
export class EventStream {
  readonly response: Response;
  readonly #writer: WritableStreamDefaultWriter<Uint8Array>;
  readonly #keepAlive = setInterval(() => this.write(":\n\n"), KEEP_ALIVE_MS);
  readonly #onGone: () => void;
  #unreadBytes = 0;
  #isClosed = false;
  /** Set while a message goes out in parts: what has to wait for its end. */
  #waiting: string | undefined;

  constructor(onGone: () => void) {
    const { readable, writable } = new IdentityTransformStream();
    this.response = new Response(readable, { headers: HEADERS });
    this.#writer = writable.getWriter();
    this.#onGone = onGone;
    // Proxies hold back a response's headers until its first byte.
    this.write(":\n\n");
  }

  /** A server can talk faster than a client reads. Past this point, what can be left out should be. */
  get isBackedUp(): boolean {
    return this.#unreadBytes + (this.#waiting?.length ?? 0) > limits.resultBytes;
  }

  send(message: string): void {
    this.write(`event: message\ndata: ${message}\n\n`);
  }

  write(text: string): void {
    if (this.#waiting === undefined) void this.#put(text);
    else this.#waiting += text;
  }

  /** Begins a message, or goes on with it. Settles once the client has taken the part, or has gone. */
  async sendPart(text: string): Promise<void> {
    const field = this.#waiting === undefined ? "data: " : "";
    this.#waiting ??= "";
    if (!(await waitAtMost(STALLED_AFTER_MS, this.#put(field + text)))) this.#lose();
  }

  endParts(text: string, type = "message"): void {
    void this.#put(`${text}\nevent: ${type}\n\n${this.#waiting}`);
    this.#waiting = undefined;
  }

  /** An event's type may follow its data, and clients pass over a type that they do not know. */
  withdrawParts(): void {
    this.endParts("", "withdrawn");
  }

  async #put(text: string): Promise<void> {
    if (this.#isClosed) return;
    const bytes = new TextEncoder().encode(text);
    const { length } = bytes;
    this.#unreadBytes += length;
    await this.#writer.write(bytes).then(
      () => {
        this.#unreadBytes -= length;
      },
      () => this.#lose(),
    );
  }

  #lose(): void {
    if (!this.#isClosed) this.#onGone();
    this.close();
  }

  close(): void {
    if (this.#isClosed) return;
    this.#isClosed = true;
    clearInterval(this.#keepAlive);
    this.#writer.close().catch(() => undefined);
  }
}
