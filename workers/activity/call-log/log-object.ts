import { DurableObject } from "cloudflare:workers";
import type { Env } from "../../platform/env.ts";
import { logFault } from "../../platform/errors.ts";
import { limits } from "../../platform/limits.ts";
import { nudge } from "../../platform/live-updates.ts";
import { withRequestId } from "../../platform/log.ts";
import { HOUR_MS } from "../../platform/time.ts";
import type { Batch } from "./entry.ts";
import { forgetOldBatches, makeRoom, pruneBefore } from "./pruning.ts";
import { type PageQuery, readEntry, readPage, readSums, type StoredPage, type Sums, type SumsQuery } from "./reads.ts";
import { forgetLog, retainedSince, scheduleSweep } from "./registry.ts";
import { schemaVersion, upgradeSchema } from "./sql-schema.ts";
import { storeBatch } from "./writes.ts";

const NUDGE_EVERY_MS = 1000;
const RETRY_SWEEP_MS = 60_000;

/** An organization's calls. It holds nothing, not even tables, before the first and after the organization's deletion. */
export class ActivityLog extends DurableObject<Env> {
  #isNudgePlanned = false;
  #nudgedAt = 0;

  constructor(ctx: DurableObjectState, env: Env) {
    super(ctx, env);
    if (!this.#isEmpty) upgradeSchema(ctx.storage);
  }

  async append(batch: Batch): Promise<void> {
    const { storage } = this.ctx;
    if (this.#isEmpty) {
      upgradeSchema(storage);
      storage.kv.put("organizationId", batch.organizationId);
      // The first sweep registers the log, or finds that this batch came after the organization's deletion.
      void storage.setAlarm(Date.now());
    }
    storage.transactionSync(() => {
      makeRoom(storage.sql, limits.activityLogBytes);
      storeBatch(storage.sql, batch);
    });
    if (!this.#isNudgePlanned) this.ctx.waitUntil(this.#nudgeSoon(batch.organizationId));
  }

  page(query: PageQuery): StoredPage {
    return this.#isEmpty ? { entries: [] } : readPage(this.ctx.storage.sql, query);
  }

  entry(id: number): ReturnType<typeof readEntry> {
    return this.#isEmpty ? undefined : readEntry(this.ctx.storage.sql, id);
  }

  sums(query: SumsQuery): Sums {
    return this.#isEmpty ? { hours: [], slowest: [], mostUsed: [] } : readSums(this.ctx.storage.sql, query);
  }

  /** Deletes some of what has expired and plans the next round, or everything if the organization is gone. */
  async sweep(organizationId: string): Promise<void> {
    const { storage } = this.ctx;
    const since = await retainedSince(this.env, organizationId);
    if (since === undefined) await storage.deleteAll();
    if (since === undefined || this.#isEmpty) return forgetLog(this.env, organizationId);

    const hasMore = storage.transactionSync(() => pruneBefore(storage.sql, since) || forgetOldBatches(storage.sql));
    const dueAt = new Date(Date.now() + (hasMore ? 0 : HOUR_MS));
    await storage.setAlarm(dueAt);
    await scheduleSweep(this.env, organizationId, dueAt);
  }

  override alarm(): Promise<void> {
    return withRequestId(async () => {
      const organizationId = this.ctx.storage.kv.get<string>("organizationId");
      try {
        if (organizationId !== undefined) await this.sweep(organizationId);
      } catch (error) {
        logFault("sweeping a call log", error);
        await this.ctx.storage.setAlarm(Date.now() + RETRY_SWEEP_MS);
      }
    });
  }

  get #isEmpty(): boolean {
    return schemaVersion(this.ctx.storage) === 0;
  }

  async #nudgeSoon(organizationId: string): Promise<void> {
    this.#isNudgePlanned = true;
    await scheduler.wait(Math.max(0, this.#nudgedAt + NUDGE_EVERY_MS - Date.now()));
    this.#isNudgePlanned = false;
    this.#nudgedAt = Date.now();
    await nudge(this.env, organizationId, "activity");
  }
}
