import { DurableObject } from "cloudflare:workers";
import type { Env } from "../../platform/env.ts";
import { logFault } from "../../platform/errors.ts";
import { nudge } from "../../platform/live-updates.ts";
import { withRequestId } from "../../platform/log.ts";
import { noticeFailure } from "./failure-notice.ts";
import { nextDueAt, nextInQueue, type Outcome, record } from "./queue.ts";
import { send } from "./send.ts";

const ID = "webhookId";
const PAUSED_UNTIL = "pausedUntil";
const UNRECORDED = "unrecorded";
const AFTER_FAULT_MS = 10_000;

/**
 * Sends one webhook's deliveries, one with each alarm. Alarms never overlap, so nothing is sent twice at once, and a
 * receiver that hangs holds up only itself. The queue is in D1; an idle sender stores nothing.
 */
export class WebhookSender extends DurableObject<Env> {
  #resumptions = 0;

  /** With `resume`, it also ends a pause that the receiver asked for, or asks for in the attempt under way. */
  async wake(webhookId: string, resume = false): Promise<void> {
    if (resume) {
      this.#resumptions++;
      this.ctx.storage.kv.delete(PAUSED_UNTIL);
    }
    await this.#ringBy(webhookId, Date.now());
  }

  override async alarm(): Promise<void> {
    const webhookId = this.ctx.storage.kv.get<string>(ID);
    if (webhookId === undefined) return;
    const dueAt = await withRequestId(() =>
      this.#sendNext(webhookId).catch((error) => {
        logFault("sending a webhook", error);
        return Date.now() + AFTER_FAULT_MS;
      }),
    );
    if (dueAt !== undefined) return this.#ringBy(webhookId, dueAt);
    if ((await this.ctx.storage.getAlarm()) === null) await this.ctx.storage.deleteAll();
  }

  /** Returns when there is more to do. */
  async #sendNext(webhookId: string): Promise<number | undefined> {
    await this.#recordLast();
    const resumptions = this.#resumptions;
    const next = Date.now() < this.#pausedUntil() ? undefined : await nextInQueue(this.env, webhookId);
    if (next === undefined) return nextDueAt(this.env, webhookId);

    const { attempt, pauseMs } = await send(this.env, next.webhook, next.delivery.event);
    // Here first, so that what the receiver has accepted is not sent again if D1 fails now.
    this.ctx.storage.kv.put(UNRECORDED, { ...next, attempt } satisfies Outcome);
    if (pauseMs > 0 && resumptions === this.#resumptions) this.ctx.storage.kv.put(PAUSED_UNTIL, Date.now() + pauseMs);
    await this.#recordLast();
    return nextDueAt(this.env, webhookId);
  }

  async #recordLast(): Promise<void> {
    const outcome = this.ctx.storage.kv.get<Outcome>(UNRECORDED);
    if (outcome === undefined) return;
    await record(this.env, outcome, this.#pausedUntil());
    if (outcome.attempt.error !== null) await noticeFailure(this.env, outcome);
    this.ctx.storage.kv.delete(UNRECORDED);
    await nudge(this.env, outcome.webhook.organizationId, "webhooks");
  }

  /** Never puts an alarm off: it may be that of a wake-up which came during an attempt. */
  async #ringBy(webhookId: string, time: number): Promise<void> {
    this.ctx.storage.kv.put(ID, webhookId);
    const planned = await this.ctx.storage.getAlarm();
    const wanted = Math.max(time, this.#pausedUntil(), Date.now());
    await this.ctx.storage.setAlarm(Math.min(wanted, planned ?? wanted));
  }

  #pausedUntil(): number {
    return this.ctx.storage.kv.get<number>(PAUSED_UNTIL) ?? 0;
  }
}
