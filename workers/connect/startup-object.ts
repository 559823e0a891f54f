import { DurableObject } from "cloudflare:workers";
import { eq } from "drizzle-orm";
import { findMember } from "../accounts/index.ts";
import { database } from "../platform/database.ts";
import { type Env, runtimeOf } from "../platform/env.ts";
import { ApiError } from "../platform/errors.ts";
import { withRequestId } from "../platform/log.ts";
import { MINUTE_MS } from "../platform/time.ts";
import { startups } from "../servers/tables.ts";
import { advanceReinstall } from "./runner/reinstall.ts";
import { testServer } from "./test-server.ts";

const STEP_SECONDS = 20;
const BETWEEN_STEPS_MS = 500;
const RUNNER_RETURNS_MS = 2000;
const MOST_ABSENCES = 3;
/** If no step has begun for this long, cron wakes the object. */
const LATE_AFTER_MS = 3 * MINUTE_MS;

/** Sees one test or reinstall through, for however many minutes its install takes. Its state is its row in D1. */
export class ServerStartup extends DurableObject<Env> {
  #absences = 0;

  async wake(id: string): Promise<void> {
    this.ctx.storage.kv.put("id", id);
    await this.ctx.storage.setAlarm(Date.now());
  }

  override async alarm(): Promise<void> {
    const id = this.ctx.storage.kv.get<string>("id") ?? "";
    const isOver = await withRequestId(() => this.#step(id));
    if (isOver === undefined) return;
    if (isOver) {
      await database(this.env).delete(startups).where(eq(startups.id, id));
      await this.ctx.storage.deleteAll();
    } else {
      await this.ctx.storage.setAlarm(Date.now() + BETWEEN_STEPS_MS);
    }
  }

  /** Waits a while for the runner, and says whether the work is over. Undefined leaves it to cron, after a suspension. */
  async #step(id: string): Promise<boolean | undefined> {
    const db = database(this.env);
    const dueAt = new Date(Date.now() + LATE_AFTER_MS);
    const [startup] = await db.update(startups).set({ dueAt }).where(eq(startups.id, id)).returning();
    const member = await findMember(this.env, startup?.memberId ?? "");
    if (startup === undefined || member === undefined) return true;
    if (member.suspensionReason !== null) return undefined;

    const runtime = runtimeOf({ env: this.env, executionCtx: this.ctx });
    const attempt = { hold: id, waitSeconds: STEP_SECONDS };
    try {
      if (startup.kind === "reinstall") return await advanceReinstall(runtime, member, startup.serverId, attempt);
      const outcome = await testServer(runtime, member, startup.serverId, attempt);
      if (outcome.status !== "failed" || outcome.code !== "runner_unavailable") return outcome.status !== "starting";
      // A runner that is restarted in mid-install is back in a moment.
      await scheduler.wait(RUNNER_RETURNS_MS);
      return ++this.#absences > MOST_ABSENCES;
    } catch (error) {
      if (error instanceof ApiError && error.status === 404) return true;
      throw error;
    }
  }
}
