import { setTimeout as sleep } from "node:timers/promises";
import { limits } from "../../workers/platform/limits.ts";

/** `renewKey` is asked after a refusal, since a stored key may have been replaced meanwhile. */
export type Target = { url: string; key: string; renewKey?(): Promise<string> };

export type Sending = { method: "GET" | "POST"; headers: Record<string, string>; body?: string; signal?: AbortSignal };

const RETRY_MS = 250;
const GATEWAY_FAULTS = [502, 503, 504];

/** Nothing has reached Patchbay. */
export class Unreached extends Error {}

/** Only a failure to find the host or to connect to it proves that no byte was sent. */
function failedToConnect(cause: unknown): boolean {
  if (cause instanceof AggregateError) return cause.errors.every(failedToConnect);
  const { syscall, code } = Object(cause);
  return syscall === "connect" || syscall === "getaddrinfo" || code === "UND_ERR_CONNECT_TIMEOUT";
}

export function causeOf(error: unknown): string {
  const { code, message } = Object(Object(error).cause ?? error);
  return String(code ?? message);
}

/** The way to one MCP endpoint over HTTP. */
export class Line {
  readonly #target: Target;
  #key: string;
  #renewal: Promise<string> | undefined;

  constructor(target: Target) {
    this.#target = target;
    this.#key = target.key;
  }

  /** Tries once, apart from a second go with a new key. */
  async send(sending: Sending, search?: string): Promise<Response> {
    const used = this.#key;
    const response = await this.#fetch(sending, used, search);
    if (response.status !== 401) return response;
    this.#renewal ??= this.#target.renewKey?.().catch(() => used);
    this.#key = (await this.#renewal) ?? used;
    this.#renewal = undefined;
    if (this.#key === used) return response;
    await response.body?.cancel();
    return this.#fetch(sending, this.#key, search);
  }

  /** Waits for a Patchbay that is down. What is not `repeatable` goes out again only if it cannot have arrived. */
  async sendPatiently(sending: Sending, repeatable: boolean, cancelled?: AbortSignal): Promise<Response> {
    const deadline = Date.now() + limits.bridgeWaitSeconds * 1000;
    for (; ; await sleep(RETRY_MS, undefined, { signal: cancelled })) {
      const isLast = Date.now() >= deadline;
      try {
        const response = await this.send(sending);
        if (isLast || !repeatable || !GATEWAY_FAULTS.includes(response.status)) return response;
        await response.body?.cancel();
      } catch (error) {
        if (isLast || !(error instanceof Unreached || (repeatable && error instanceof TypeError))) throw error;
      }
    }
  }

  async #fetch({ headers, ...rest }: Sending, key: string, search?: string): Promise<Response> {
    const url = new URL(search ?? "", this.#target.url);
    const all = { accept: "application/json, text/event-stream", authorization: `Bearer ${key}`, ...headers };
    try {
      return await fetch(url, { ...rest, headers: all, redirect: "manual" });
    } catch (error) {
      if (!failedToConnect(Object(error).cause)) throw error;
      throw new Unreached(`Patchbay cannot be reached at ${url.origin} (${causeOf(error)}). Check that it is running.`);
    }
  }
}
