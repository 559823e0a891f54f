import { DurableObject } from "cloudflare:workers";
import { type Env, runtimeOf } from "../../platform/env.ts";
import { asObject, parseJson } from "../../platform/json.ts";
import { limits } from "../../platform/limits.ts";
import { objectNamed } from "../../platform/storage-faults.ts";
import { DAY_MS } from "../../platform/time.ts";
import {
  type Attendance,
  type Caller,
  type Connection,
  sessionOf,
  type UpstreamRequest,
} from "../../upstream/index.ts";
import { Doorbell } from "./doorbell.ts";
import { ParkedCall } from "./parked-call.ts";
import { type Follower, StoredSubscriptions, type Subscribing } from "./stored-subscriptions.ts";

/** A call listens for its cancellation once it has been open this long. */
export const REGISTER_AFTER_MS = 1000;
const REGISTRATION_SLACK_MS = 500;
const SETTINGS_KEPT_MS = 7 * DAY_MS;

/** One request of a modern caller, for as long as it waits for a step. */
export type Round = Attendance & Pick<Caller, "siphon">;

type NewCall = { connection: Connection; memberId: string; request: string } & Pick<Caller, "abilities" | "logLevel">;

/**
 * The way back to an open call, since a cancellation or an answer is a new request, perhaps in another isolate.
 * A legacy client has one object as its mailbox. A modern caller's calls to one legacy server are parked in another.
 */
export class CallRelay extends DurableObject<Env> {
  readonly #runtime = runtimeOf({ env: this.env, executionCtx: this.ctx });
  readonly #receivers = new Map<Attendance, string>();
  readonly #subscriptions = new StoredSubscriptions(this.ctx.storage.kv);
  readonly #doorbell = new Doorbell(this.ctx);
  readonly #parked = new Map<string, { call: ParkedCall; expiry: ReturnType<typeof setTimeout> }>();

  /** Delivers what is posted to `address` until the receiver has finished. It is in place when `finished` is called. */
  async receive(address: string, receiver: Attendance): Promise<void> {
    this.#receivers.set(receiver, address);
    await receiver.finished().catch(() => undefined);
    this.#receivers.delete(receiver);
  }

  /** Where two calls could share the address, it waits for both to register, and then leaves both alone. */
  async post(address: string, message: string, isUnique: boolean): Promise<void> {
    const receivers = (): Attendance[] => [...this.#receivers].flatMap(([each, at]) => (at === address ? [each] : []));
    if (!isUnique || receivers().length === 0) await scheduler.wait(REGISTER_AFTER_MS + REGISTRATION_SLACK_MS);
    const [only, another] = receivers();
    if (another === undefined) await Promise.resolve(only?.deliver(message)).catch(() => undefined);
  }

  async setLogLevel(level: string): Promise<void> {
    this.ctx.storage.kv.put("logLevel", level);
    await this.#keep();
  }

  logLevel(): string | undefined {
    return this.ctx.storage.kv.get<string>("logLevel");
  }

  /** Gives a listening stream a socket to wait on, unless there is something to follow already. */
  override fetch(request: Request): Response {
    const scope = new URL(request.url).searchParams.get("scope") ?? "";
    return this.#doorbell.install(scope, this.#subscriptions.of(scope).length === 0);
  }

  /** Keeps a listening stream told of what the client has subscribed to, until it has finished. */
  async followSubscriptions(scope: string, follower: Follower): Promise<void> {
    if (this.#subscriptions.of(scope).length > 0) await this.#keep();
    const following = this.#subscriptions.follow(scope, follower);
    this.#doorbell.answer(scope);
    await following;
  }

  async subscribe(scope: string, uri: string): Promise<Subscribing> {
    await this.#keep();
    await this.#doorbell.ring(scope);
    return this.#subscriptions.add(scope, uri);
  }

  unsubscribe(scope: string, uri: string): Promise<void> {
    return this.#subscriptions.remove(scope, uri);
  }

  override async alarm(): Promise<void> {
    await this.ctx.storage.deleteAll();
  }

  /** Returns a `Step`, as JSON. */
  start(id: string, { connection, memberId, request, ...caller }: NewCall, round: Round): Promise<string> {
    const session = sessionOf(this.#runtime, connection, memberId);
    const call = new ParkedCall(this.#runtime, session, parseJson(request) as UpstreamRequest, caller);
    return this.#step(id, call, "{}", round);
  }

  /** Undefined if the call is not waiting. It is taken out first, so one state cannot answer twice. */
  async resume(id: string, answers: string, round: Round): Promise<string | undefined> {
    const parked = this.#parked.get(id);
    if (parked === undefined) return undefined;
    this.#parked.delete(id);
    clearTimeout(parked.expiry);
    return this.#step(id, parked.call, answers, round);
  }

  #keep(): Promise<void> {
    return this.ctx.storage.setAlarm(Date.now() + SETTINGS_KEPT_MS);
  }

  async #step(id: string, call: ParkedCall, answers: string, { deliver, finished, siphon }: Round): Promise<string> {
    let isStepping = true;
    const abandonIfStepping = (): void => {
      if (isStepping) call.abandon();
    };
    finished().then(abandonIfStepping, abandonIfStepping);

    let delivered: Promise<unknown> | undefined;
    const notify: Caller["notify"] = (notification) => {
      delivered = Promise.resolve(deliver(JSON.stringify(notification))).catch(() => undefined);
    };
    const step = await call.step(asObject(parseJson(answers)), { notify, siphon });
    isStepping = false;
    if ("questions" in step) {
      const expire = (): void => {
        this.#parked.delete(id);
        call.abandon();
      };
      this.#parked.set(id, { call, expiry: setTimeout(expire, limits.answerSeconds * 1000) });
    }
    await delivered;
    return JSON.stringify(step);
  }
}

export function relayNamed(env: Env, name: string): DurableObjectStub<CallRelay> {
  return objectNamed<CallRelay>(env.CALL_RELAY, name, ["receive", "post", "setLogLevel", "logLevel"]);
}
