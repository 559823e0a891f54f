import { asObject, type JsonObject } from "../../workers/platform/json.ts";
import { unlessAborted } from "../../workers/platform/patience.ts";
import { LegacySubscriptions, type Outlet } from "../../workers/upstream/legacy-subscriptions.ts";
import { type Era, type Message, Meta, RESOURCE_UPDATED, type Reply } from "../../workers/upstream/protocol.ts";

/** A `subscriptions/listen` for resources, which the Worker sends whatever the process's era. */
export type ListenRequest = { id: string; params: { notifications: { resourceSubscriptions: string[] } } };

type Process = { ask(method: string, params: object): Promise<Reply>; tell(message: JsonObject): void };

const ANSWER_WITHIN_MS = 10_000;

/** Who hears of one process's updated resources. These are no calls, so they stand in no question's way. */
export class Subscriptions {
  readonly #process: Process;
  readonly #modern = new Map<unknown, Outlet>();
  readonly #legacy = new LegacySubscriptions((method, params) =>
    unlessAborted(AbortSignal.timeout(ANSWER_WITHIN_MS), this.#process.ask(method, params)),
  );

  constructor(process: Process) {
    this.#process = process;
  }

  get isEmpty(): boolean {
    return this.#modern.size === 0 && this.#legacy.isEmpty;
  }

  /** Returns the way to leave. */
  add(era: Era, request: ListenRequest, outlet: Outlet): () => void {
    if (era === "legacy") return this.#legacy.add(request.params.notifications.resourceSubscriptions, outlet);
    const requestId = request.id;
    this.#modern.set(requestId, outlet);
    this.#process.tell(request);
    return () => {
      if (this.#modern.delete(requestId))
        this.#process.tell({ method: "notifications/cancelled", params: { requestId } });
    };
  }

  concerns(message: Message): boolean {
    return (
      this.#modern.has(listenIdOf(message)) || (message.kind === "notification" && message.method === RESOURCE_UPDATED)
    );
  }

  hear(message: Message, line: string): void {
    const id = listenIdOf(message);
    const outlet = this.#modern.get(id);
    outlet?.hear(line);
    if (message.kind === "response" || message.method === "notifications/cancelled") {
      this.#modern.delete(id);
      outlet?.end();
    } else if (message.method === RESOURCE_UPDATED) this.#legacy.announce(String(message.params.uri));
  }

  end(): void {
    this.#legacy.end();
    for (const outlet of this.#modern.values()) outlet.end();
    this.#modern.clear();
  }
}

/** A server ends a subscription with the request's reply, or by cancelling it. */
function listenIdOf(message: Message): unknown {
  if (message.kind === "response") return message.id;
  const { requestId, _meta } = message.params;
  return message.method === "notifications/cancelled" ? requestId : asObject(_meta)[Meta.subscriptionId];
}
