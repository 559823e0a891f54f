import { mediaType } from "../../platform/body.ts";
import type { Env } from "../../platform/env.ts";
import type { JsonObject } from "../../platform/json.ts";
import { type Refusal, RunnerError, runnerFetch } from "../../runner/index.ts";
import type { Connection } from "../connection.ts";
import { withDeadline } from "../deadline.ts";
import { EventReader, parseServerMessage } from "../events.ts";
import { connectionLost, FAILURE_CODES, UpstreamFailure } from "../failures.ts";
import { readMessageText } from "../message-text.ts";
import { type Era, type Reply, serialize } from "../protocol.ts";
import { type Exchange, type Outgoing, stepSeconds, type Wire } from "../wire.ts";

/** The way to one process, through the runner, which knows all its open calls and so says whose each message is. */
export class StdioWire implements Wire {
  readonly era: Era;
  readonly #env: Env;
  readonly #connection: Connection;
  readonly #path: string;

  /** Without `memberId` its requests are Patchbay's own, which do not count as use of the process. */
  constructor(env: Env, connection: Connection, process: { id: string; era: Era }, memberId = "") {
    this.era = process.era;
    this.#env = env;
    this.#connection = connection;
    this.#path = `/processes/${process.id}?member=${memberId}`;
  }

  async request(message: Outgoing, exchange: Exchange): Promise<Reply> {
    const { signal } = exchange;
    try {
      const response = await this.#post(`${this.#path}&call=${message.id}`, message, signal);
      if (mediaType(response) === "text/event-stream") return await readStream(response, message.id, exchange);
      const whole = parseServerMessage(await readMessageText(response, { id: message.id, siphon: exchange.siphon }));
      if (whole.kind === "response") return whole.reply;
      throw connectionLost();
    } catch (error) {
      throw signal.aborted ? signal.reason : asFailure(error);
    }
  }

  send(message: JsonObject): Promise<void> {
    return withDeadline(stepSeconds(this.#connection), async (signal) => {
      await this.#post(this.#path, message, signal).catch((error) => Promise.reject(asFailure(error)));
    });
  }

  #post(path: string, message: JsonObject, signal: AbortSignal): Promise<Response> {
    return runnerFetch(this.#env, this.#connection, path, { method: "POST", body: serialize(message), signal });
  }
}

export async function readStream(response: Response, id: string, { onMessage, siphon }: Exchange): Promise<Reply> {
  const events = new EventReader(response);
  try {
    for (;;) {
      const event = await events.next({ id, siphon });
      if (event === undefined) throw connectionLost();
      if (event.event === "failure") throw failureOf(JSON.parse(event.data));
      const message = parseServerMessage(event.data);
      if (message.kind === "response") return message.reply;
      onMessage(message);
    }
  } finally {
    events.close();
  }
}

export function failureOf({ code, message, mayHaveRun }: Refusal): UpstreamFailure {
  return new UpstreamFailure(FAILURE_CODES.find((known) => known === code) ?? "cannot_start", message, mayHaveRun);
}

export function asFailure(error: unknown): unknown {
  return error instanceof RunnerError ? failureOf(error.refusal) : error;
}
