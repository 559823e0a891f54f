import { freshSnapshot, type KnownServer } from "../access/index.ts";
import type { Runtime } from "../platform/env.ts";
import { limits } from "../platform/limits.ts";
import { takesLogins } from "../servers/index.ts";
import { isStdio, type Reply, startAndList, startReporter, UpstreamFailure } from "../upstream/index.ts";
import { type Call, failureReply, sessionWith } from "./call.ts";

/** Such a server has no tools yet, so nobody can say that it lacks the one that is asked for. */
export function hasNeverStarted({ row, catalogHash }: KnownServer): boolean {
  return row.type === "stdio" && catalogHash === null && !takesLogins(row);
}

/** Starts it, or joins the start that is under way, and stores its catalog. Returns the caller's reply if that fails. */
export async function awaitFirstStart(runtime: Runtime, call: Omit<Call, "era">): Promise<Reply | undefined> {
  const { access, server, request, caller } = call;
  const onProgress = startReporter(request.params, (notification) => caller.notify(notification));
  const patience = { waitSeconds: limits.startWaitSeconds, signal: caller.controller.signal, onProgress };
  try {
    const { connection } = await sessionWith(runtime, access, server);
    if (isStdio(connection)) await startAndList(runtime.env, connection, patience);
  } catch (error) {
    if (!(error instanceof UpstreamFailure)) throw error;
    call.record.failed(error);
    return failureReply(call, new UpstreamFailure(error.code, error.message));
  }
  await freshSnapshot(runtime.env, server.row.organizationId);
  return undefined;
}
