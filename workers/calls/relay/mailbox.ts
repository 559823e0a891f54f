import type { Runtime } from "../../platform/env.ts";
import { logFault } from "../../platform/errors.ts";
import { parseJson } from "../../platform/json.ts";
import type { Reply, RequestId } from "../../upstream/index.ts";
import { awaitRing } from "./doorbell.ts";
import { type CallRelay, relayNamed } from "./relay-object.ts";
import type { Follower, Subscribing } from "./stored-subscriptions.ts";

/** Carries a legacy client's cancellations, answers and settings to its open requests, in whichever isolate they run. */
export class Mailbox {
  readonly #runtime: Runtime;
  readonly #name: string;
  /** Without a session, several clients may share a key, and with it their request ids. */
  readonly hasSession: boolean;

  constructor(runtime: Runtime, keyId: string, sessionNonce: string | undefined) {
    this.#runtime = runtime;
    this.#name = `mailbox/${keyId}/${sessionNonce ?? ""}`;
    this.hasSession = sessionNonce !== undefined;
  }

  onCancel(id: RequestId, until: Promise<void>, cancel: () => void): void {
    const receiving = this.#relay().receive(address("cancel", id), { deliver: cancel, finished: () => until });
    this.#inBackground(receiving);
  }

  cancel(id: RequestId): void {
    this.#inBackground(this.#relay().post(address("cancel", id), "", this.hasSession));
  }

  /** Calls `sendQuestion` once the answer has somewhere to arrive. Undefined if none has come by `until`. */
  async awaitAnswer(id: string, until: Promise<void>, sendQuestion: () => void): Promise<Reply | undefined> {
    const answer = Promise.withResolvers<Reply>();
    const ended = Promise.race([answer.promise, until.then(() => undefined)]);
    // A relay that is reset is asked again, and the client is not.
    let isSent = false;
    const receiving = this.#relay().receive(address("answer", id), {
      deliver: (text) => answer.resolve(parseJson(text) as Reply),
      finished: async () => {
        if (!isSent) sendQuestion();
        isSent = true;
        await ended;
      },
    });
    return Promise.race([ended, this.#inBackground(receiving).then(() => undefined)]);
  }

  answer(id: RequestId, reply: Reply): void {
    this.#inBackground(this.#relay().post(address("answer", id), JSON.stringify(reply), true));
  }

  async setLogLevel(level: string): Promise<void> {
    await this.#relay().setLogLevel(level);
  }

  async logLevel(): Promise<string | undefined> {
    return this.#relay().logLevel();
  }

  async subscribe(scope: string, uri: string): Promise<Subscribing> {
    return this.#relay().subscribe(scope, uri);
  }

  async unsubscribe(scope: string, uri: string): Promise<void> {
    await this.#relay().unsubscribe(scope, uri);
  }

  /** Settles when the follower has finished, or hears no more. */
  followSubscriptions(scope: string, follower: Follower): Promise<void> {
    return this.#inBackground(this.#followOnceRung(scope, follower));
  }

  async #followOnceRung(scope: string, follower: Follower): Promise<void> {
    const upgrade = { headers: { upgrade: "websocket" } };
    const { webSocket } = await this.#relay().fetch(`https://relay/?${new URLSearchParams({ scope })}`, upgrade);
    if (webSocket !== null) {
      const ringing = awaitRing(webSocket, follower.finished());
      await follower.deliver([]);
      if (!(await ringing)) return follower.finished();
    }
    await this.#relay().followSubscriptions(scope, follower);
  }

  #relay(): DurableObjectStub<CallRelay> {
    return relayNamed(this.#runtime.env, this.#name);
  }

  #inBackground(work: Promise<void>): Promise<void> {
    const logged = work.catch((error) => logFault("relaying to a call", error));
    this.#runtime.waitUntil(logged);
    return logged;
  }
}

/** As JSON, so that the ids 1 and "1" stay apart. */
function address(purpose: "cancel" | "answer", id: RequestId): string {
  return `${purpose} ${JSON.stringify(id)}`;
}
