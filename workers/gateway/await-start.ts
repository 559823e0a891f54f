import { eq } from "drizzle-orm";
import { freshSnapshot, type KnownServer } from "../access/index.ts";
import { database } from "../platform/database.ts";
import type { Env } from "../platform/env.ts";
import { limits } from "../platform/limits.ts";
import { takesLogins } from "../servers/index.ts";
import { servers } from "../servers/tables.ts";
import { type Caller, type RpcRequest, startReporter, stillStarting, UpstreamFailure } from "../upstream/index.ts";

const LOOK_EVERY_MS = 500;
const STEP = "Installing and starting for the first time";

/** Such a server has no tools yet, so nobody can say that it lacks the one that is asked for. */
export function hasNeverStarted({ row, catalogHash }: KnownServer): boolean {
  return row.type === "stdio" && catalogHash === null && !takesLogins(row);
}

/** Waits for a server's first test, which stores its catalog. Returns the failure if none has come of it. */
export async function awaitFirstStart(
  env: Env,
  server: KnownServer,
  { params }: RpcRequest,
  caller: Caller,
): Promise<UpstreamFailure | undefined> {
  const report = startReporter(params, (notification) => caller.notify(notification));
  for (let waited = 0; waited < limits.startWaitSeconds * 1000; waited += LOOK_EVERY_MS) {
    const row = await database(env).select().from(servers).where(eq(servers.id, server.id)).get();
    if (row?.testStatus === "failed") return new UpstreamFailure("cannot_start", row.lastError ?? "");
    if (row?.testStatus !== "untested") return void (await freshSnapshot(env, server.row.organizationId));
    if (caller.controller.signal.aborted) break;
    if (waited % 2000 === 0) report(STEP);
    await scheduler.wait(LOOK_EVERY_MS);
  }
  return stillStarting(STEP);
}
