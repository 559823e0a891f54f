import { declaredBytes } from "../platform/body.ts";
import { limits } from "../platform/limits.ts";
import { connectionLost, replyTooLarge } from "./failures.ts";

/** A part of a long message that may be the reply to the request `id`. */
export type Piece = { id: string; text: string; isFirst: boolean; isLast: boolean };

/**
 * Passes the bulk of a long result on to the caller while it arrives, and returns the text that it left. All that it
 * leaves, joined, is the message as the rest of Patchbay gets to see it.
 */
export type Siphon = (piece: Piece) => Promise<string>;

export type Draining = { id: string; siphon?: Siphon };

/** A shorter message is cheaper to read whole. */
const LONG_MESSAGE = 512 * 1024;
/** Large, since a piece may have to cross from a Durable Object. */
const PIECE_LENGTH = 128 * 1024;

/** Collects the text of one message. With a siphon it holds little of a long one. */
export class MessageText {
  readonly #draining: Draining | undefined;
  #left = "";
  #unseen = "";
  #isLong = false;

  constructor(draining?: Draining) {
    this.#draining = draining;
  }

  add(text: string): void {
    this.#unseen += text;
  }

  /** Settles once the caller has room for more, so that a slow one slows the server down. */
  async drain(isLast = false): Promise<void> {
    const isDue = isLast || this.#unseen.length >= (this.#isLong ? PIECE_LENGTH : LONG_MESSAGE);
    if (this.#draining?.siphon === undefined || !isDue) return;
    const piece = { id: this.#draining.id, text: this.#unseen, isFirst: !this.#isLong, isLast };
    this.#unseen = "";
    this.#isLong = true;
    this.#left += await this.#draining.siphon(piece);
  }

  async end(): Promise<string> {
    if (this.#isLong) await this.drain(true);
    return this.#left + this.#unseen;
  }
}

/** A body that is one message. Throws `UpstreamFailure`. */
export function readMessageText(response: Response, draining: Draining): Promise<string> {
  if (declaredBytes(response) <= LONG_MESSAGE) return response.text().catch(() => Promise.reject(connectionLost()));
  return readInPieces(response, new MessageText(draining));
}

async function readInPieces(response: Response, message: MessageText): Promise<string> {
  const reader = response.body?.getReader();
  const decoder = new TextDecoder();
  try {
    if (declaredBytes(response) > limits.resultBytes) throw replyTooLarge();
    for (let bytes = 0; ; ) {
      const chunk = await reader?.read().catch(() => Promise.reject(connectionLost()));
      message.add(decoder.decode(chunk?.value, { stream: chunk?.done === false }));
      if (chunk === undefined || chunk.done) return await message.end();
      bytes += chunk.value.byteLength;
      if (bytes > limits.resultBytes) throw replyTooLarge();
      await message.drain();
    }
  } catch (error) {
    reader?.cancel().catch(() => undefined);
    throw error;
  }
}
