import { once } from "node:events";
import type { Writable } from "node:stream";
import { asObject, type JsonObject } from "../../workers/platform/json.ts";
import { ErrorCode, type RequestId, serialize } from "../../workers/upstream/protocol.ts";

/** For a look at the envelope. It rounds long numbers, so what is passed on is always the text. */
export function peek(text: string): JsonObject {
  try {
    const value: unknown = JSON.parse(text);
    return asObject(Array.isArray(value) ? value[0] : value);
  } catch {
    return {};
  }
}

export function errorText(id: RequestId | null, message: string, code: number = ErrorCode.internal): string {
  return serialize({ id, error: { code, message } });
}

/** The client's end: one message a line, and nothing else. */
export class Output {
  readonly #stream: Writable;
  #drained: Promise<unknown> | undefined;

  constructor(stream: Writable) {
    this.#stream = stream;
  }

  /** Resolves once the client has caught up, so that a slow reader slows the stream instead of filling memory. */
  async write(json: string): Promise<void> {
    // In JSON, a line break can only be white space.
    if (this.#stream.write(`${json.replace(/[\r\n]/g, "")}\n`)) return;
    this.#drained ??= once(this.#stream, "drain").finally(() => {
      this.#drained = undefined;
    });
    await this.#drained;
  }
}
