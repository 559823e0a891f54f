import { randomUUID } from "node:crypto";
import { limits, MEBIBYTE } from "../../workers/platform/limits.ts";
import type { Refusal } from "../../workers/runner/protocol.ts";
import {
  isListChange,
  type Message,
  type Reply,
  type RpcNotification,
  type RpcRequest,
  readMessage,
  replyAlone,
  serialize,
} from "../../workers/upstream/protocol.ts";
import type { Child } from "../host/child.ts";
import { readLines } from "./lines.ts";
import { OpenQuestions } from "./open-questions.ts";
import { Subscriptions } from "./subscriptions.ts";

/** Whoever waits for a request's reply. Messages pass as the text that they came in, so numbers keep their digits. */
export type Recipient = { hear(json: string): void; reply(json: string): void; fail(refusal: Refusal): void };

/** With `callId` it is a request. Without `memberId` it is one of Patchbay's own. */
export type Delivery = { text: string; callId: string | null; memberId: string | null };

type Surroundings = {
  onNoise(line: string): void;
  onListChange(): void;
  /** A notification that came while no call was open, from a process that only this member has used. */
  onAside(json: string, memberId: string): void;
};

export const GONE: Refusal = { code: "session_lost", message: "The server's process keeps ending before it is asked." };
const NOT_READING: Refusal = { code: "timed_out", message: "The server's process has stopped reading its input." };
const TOO_LARGE: Refusal = {
  code: "too_large",
  message: `The server's reply is larger than the limit of ${limits.resultBytes / MEBIBYTE} MiB.`,
  mayHaveRun: true,
};
const BACKLOG_BYTES = 64 * MEBIBYTE;
/** A server may go on with a cancelled call, and what it says for that one must reach no other caller. */
const AFTER_CANCELLING_MS = 10_000;

/** The MCP session with one process, which any number of calls share. */
export class Session {
  readonly id = randomUUID();
  readonly child: Child;
  readonly subscriptions = new Subscriptions(this);
  usedAt = Date.now();
  readonly #around: Surroundings;
  readonly #calls = new Map<string, { recipient: Recipient; memberId: string | null }>();
  readonly #own = new Map<string, (reply: Reply) => void>();
  readonly #cancelledAt = new Map<string, number>();
  readonly #questions = new OpenQuestions();
  readonly #members = new Set<string>();
  #isAccepting = true;
  #onIdle: (() => void) | undefined;

  constructor(child: Child, around: Surroundings) {
    this.child = child;
    this.#around = around;
    readLines(child.stdout, {
      maxBytes: limits.resultBytes - "data: \n".length,
      edgeBytes: 512,
      onLine: (line) => this.#receive(line.trim()),
      onOverlong: (head, tail) => {
        for (const id of this.#calls.keys()) if ((head + tail).includes(id)) this.#end(id)?.fail(TOO_LARGE);
      },
    });
    void child.exited.then(() => {
      this.#isAccepting = false;
    });
    void child.ended.then(({ words }) => {
      this.subscriptions.end();
      const message = `The server's process ${words}. The log on the server's page may say why.`;
      for (const id of this.#calls.keys()) this.#end(id)?.fail({ code: "exited", message, mayHaveRun: true });
    });
  }

  get isIdle(): boolean {
    return this.#calls.size === 0;
  }

  get openCalls(): number {
    return this.#calls.size;
  }

  get hasServed(): boolean {
    return this.#members.size > 0;
  }

  /** Returns the way to cancel it. */
  deliver({ text, callId, memberId }: Delivery, recipient: Recipient): () => void {
    const { stdin } = this.child;
    if (callId === null) {
      const message = parse(text);
      const isCancellation = message?.kind === "notification" && message.method === "notifications/cancelled";
      if (message?.kind === "response") this.#questions.close(message.id);
      if (isCancellation) this.#cancel(String(message.params.requestId));
      else stdin.write(`${text}\n`);
      recipient.reply("{}");
    } else if (!this.#isAccepting || stdin.writableLength > BACKLOG_BYTES) {
      recipient.fail(this.#isAccepting ? NOT_READING : GONE);
    } else {
      this.#calls.set(callId, { recipient, memberId });
      if (memberId) this.#members.add(memberId);
      stdin.write(`${text}\n`, (error) => error && this.#end(callId)?.fail(GONE));
    }
    return () => callId !== null && this.#cancel(callId);
  }

  /** A request of the runner's own. It does not keep the process from being idle, since some are never answered. */
  ask(method: string, params: object): Promise<Reply> {
    const id = randomUUID();
    this.tell({ id, method, params });
    return new Promise((resolve) => this.#own.set(id, resolve));
  }

  /** A server that asks without reading its answers gets no more of them. */
  tell(message: Record<string, unknown>): void {
    const { stdin } = this.child;
    if (stdin.writableLength < MEBIBYTE) stdin.write(`${serialize(message)}\n`);
  }

  /** Takes no more calls, and stops the process once those that are open have ended. */
  async retire(): Promise<void> {
    this.#isAccepting = false;
    const idle = Promise.withResolvers<void>();
    this.#onIdle = idle.resolve;
    if (!this.isIdle) await idle.promise;
    await this.child.stop();
  }

  #receive(line: string): void {
    const message = line.startsWith("{") ? parse(line) : undefined;
    if (message === undefined || (message.kind === "response" && message.id === null)) {
      this.#around.onNoise(line);
    } else if (this.subscriptions.concerns(message)) {
      this.subscriptions.hear(message, line);
    } else if (message.kind === "response") {
      const id = String(message.id);
      this.#cancelledAt.delete(id);
      this.#own.get(id)?.(message.reply);
      this.#own.delete(id);
      this.#end(id)?.reply(line);
    } else if (isListChange(message)) {
      this.#around.onListChange();
    } else if (message.method === "notifications/progress") {
      const { progressToken } = message.params;
      if (typeof progressToken === "string") this.#calls.get(progressToken)?.recipient.hear(line);
    } else if (message.kind === "request" && message.method === "ping") {
      this.tell({ id: message.id, ...replyAlone(message) });
    } else {
      if (message.method === "notifications/cancelled") this.#questions.close(message.params.requestId);
      this.#route(message, line);
    }
  }

  /** For what names no call. It goes to a caller only if it can be no other's. */
  #route(message: RpcRequest | RpcNotification, line: string): void {
    const open = [...this.#calls.values().filter(({ memberId }) => memberId)];
    const [only, another] = message.kind === "request" ? this.#questions.ableToAsk(open) : open;
    const [member, otherMember] = this.#members;
    if (only && !another && !this.#mayBeOfCancelledCall()) {
      if (message.kind === "request") this.#questions.open(only, message.id);
      only.recipient.hear(line);
    } else if (message.kind === "request") this.tell({ id: message.id, ...replyAlone(message) });
    else if (!only && member && !otherMember) this.#around.onAside(line, member);
  }

  #mayBeOfCancelledCall(): boolean {
    for (const [id, at] of this.#cancelledAt) if (Date.now() - at > AFTER_CANCELLING_MS) this.#cancelledAt.delete(id);
    return this.#cancelledAt.size > 0;
  }

  #cancel(id: string): void {
    if (!this.#calls.has(id)) return;
    this.tell({ method: "notifications/cancelled", params: { requestId: id, reason: "Cancelled" } });
    this.#mayBeOfCancelledCall();
    this.#cancelledAt.set(id, Date.now());
    this.#end(id)?.fail({ code: "timed_out", message: "The call was cancelled.", mayHaveRun: true });
  }

  #end(id: string): Recipient | undefined {
    const call = this.#calls.get(id);
    this.#calls.delete(id);
    if (call) this.#questions.forget(call);
    if (call?.memberId) this.usedAt = Date.now();
    if (this.isIdle) this.#onIdle?.();
    return call?.recipient;
  }
}

function parse(json: string): Message | undefined {
  try {
    return readMessage(JSON.parse(json));
  } catch {
    return undefined;
  }
}
