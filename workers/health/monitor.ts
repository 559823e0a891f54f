import { DurableObject } from "cloudflare:workers";
import { eq } from "drizzle-orm";
import { database } from "../platform/database.ts";
import { type Env, runtimeOf } from "../platform/env.ts";
import { logFault } from "../platform/errors.ts";
import { withRequestId } from "../platform/log.ts";
import { objectNamed } from "../platform/storage-faults.ts";
import { DAY_MS } from "../platform/time.ts";
import { servers } from "../servers/tables.ts";
import { History, type Readings } from "./history.ts";
import { type Carried, confirmAfterMs, isUnfinished, type Prompt, runRound } from "./round.ts";

type State = {
  serverId: string;
  /** The due time for which cron woke it last. */
  ticket?: number;
  scheduledAt?: number;
  prompted?: { at: number; by: Prompt };
  goodCallAt: number;
  lastRoundAt: number;
  carried: Carried;
};

const KEY = "state";
/** Cron no longer wakes the monitor of a deleted server, so it looks for itself. */
const LOOK_AGAIN_MS = DAY_MS;

/** Watches one server. Checks run in its alarm: one at a time, and in an invocation that no other server shares. */
export class HealthMonitor extends DurableObject<Env> {
  /** Plans a check for `at`, and returns at once. A repeated tick brings the same ticket, and changes nothing. */
  async wake(serverId: string, ticket: number, at: number): Promise<void> {
    const state = this.#state(serverId);
    if (state.ticket === ticket) return;
    await this.#store({ ...state, ticket, scheduledAt: Math.min(at, state.scheduledAt ?? at) });
  }

  async noteGoodCall(serverId: string): Promise<void> {
    const state = { ...this.#state(serverId), goodCallAt: Date.now() };
    await this.#store(state.carried.isDown ? this.#prompted(state, "doubt") : state);
  }

  /** With `passOverLoginId`, the check uses another member's login if there is one. */
  async prompt(serverId: string, by: Prompt, passOverLoginId?: string): Promise<void> {
    const state = this.#state(serverId);
    const carried = { ...state.carried, lastLoginId: passOverLoginId ?? state.carried.lastLoginId };
    await this.#store(this.#prompted({ ...state, carried, goodCallAt: 0 }, by));
  }

  readings(): Readings {
    if (this.ctx.storage.kv.get(KEY) === undefined) return { uptime: null, hours: [], checks: [] };
    return new History(this.ctx.storage.sql).read(Date.now());
  }

  override alarm(): Promise<void> {
    return withRequestId(() => this.#doWhatIsDue());
  }

  async #doWhatIsDue(): Promise<void> {
    const state = this.ctx.storage.kv.get<State>(KEY);
    if (state === undefined) return;
    const { serverId, prompted, goodCallAt, carried } = state;
    const now = Date.now();
    const isScheduled = (state.scheduledAt ?? Infinity) <= now;
    const scheduledAt = isScheduled ? undefined : state.scheduledAt;
    // A prompted check that is still to come does for a scheduled one too.
    if (prompted && prompted.at > now) {
      return this.#store({ ...state, scheduledAt, prompted: isScheduled ? { ...prompted, by: "doubt" } : prompted });
    }
    if (!prompted && !isScheduled) return this.#forgetIfDeleted(serverId);

    // Taken off first, so that what arrives during the check plans another.
    this.ctx.storage.kv.put(KEY, { ...state, scheduledAt, prompted: undefined, lastRoundAt: now });
    const runtime = runtimeOf({ env: this.env, executionCtx: this.ctx });
    const prompt = prompted && isScheduled ? "doubt" : prompted?.by;
    const next = await runRound(runtime, new History(this.ctx.storage.sql), {
      ...carried,
      serverId,
      prompt,
      goodCallAt,
    })
      // The next scheduled check makes up for this one.
      .catch((error) => void logFault("checking a server", error));
    const after = { ...this.#state(serverId), carried: next ?? carried, lastRoundAt: Date.now() };
    const by = next && isUnfinished(next) ? "doubt" : after.prompted?.by;
    await this.#store(by ? this.#prompted({ ...after, prompted: undefined }, by) : after);
  }

  /** However many calls fail, checks are a confirmation's time apart. */
  #prompted(state: State, by: Prompt): State {
    const at = state.prompted?.at ?? Math.max(Date.now(), state.lastRoundAt + confirmAfterMs(this.env));
    return { ...state, prompted: { at, by: state.prompted?.by === "doubt" ? "doubt" : by } };
  }

  #state(serverId: string): State {
    return this.ctx.storage.kv.get<State>(KEY) ?? { serverId, goodCallAt: 0, lastRoundAt: 0, carried: {} };
  }

  #store(state: State): Promise<void> {
    this.ctx.storage.kv.put(KEY, state);
    const { scheduledAt = Infinity, prompted } = state;
    return this.ctx.storage.setAlarm(Math.min(scheduledAt, prompted?.at ?? Infinity, Date.now() + LOOK_AGAIN_MS));
  }

  async #forgetIfDeleted(serverId: string): Promise<void> {
    const exists = (await database(this.env).$count(servers, eq(servers.id, serverId))) > 0;
    await (exists ? this.#store(this.#state(serverId)) : this.ctx.storage.deleteAll());
  }
}

export function monitorOf(env: Env, serverId: string): DurableObjectStub<HealthMonitor> {
  return objectNamed<HealthMonitor>(env.HEALTH_MONITOR, serverId, ["wake", "noteGoodCall", "prompt", "readings"]);
}
