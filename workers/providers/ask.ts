import type { Member } from "../accounts/index.ts";
import type { Env } from "../platform/env.ts";
import { type Connection, connectTo } from "./connection.ts";
import type { ModelRequest, Turn } from "./conversation.ts";
import { dialectFor, isNotThere, reworded, type Wording } from "./dialects.ts";
import { ModelFailure } from "./failure.ts";
import { promptOf, toolsOf } from "./prompt.ts";
import { readTurn, sdkFailure } from "./reply.ts";
import { watchOver } from "./watch.ts";

/** One streamed turn, with no retry but for `reworded`. Throws a `ModelFailure`, or the signal's reason. */
export async function askModel(env: Env, member: Member, request: ModelRequest): Promise<Turn> {
  const connection = await connectTo(env, member, request.provider);
  return exchangeOrReword(connection, { dialect: dialectFor(connection), request });
}

async function exchangeOrReword(connection: Connection, wording: Wording): Promise<Turn> {
  try {
    return await exchange(connection, wording);
  } catch (error) {
    const next = error instanceof ModelFailure && reworded(wording, error);
    if (!next) throw error;
    return exchangeOrReword(connection, next).catch((later) => {
      // That the server lacks the other API says less than what it refused first.
      throw later instanceof ModelFailure && isNotThere(later.status) ? error : later;
    });
  }
}

async function exchange(connection: Connection, { dialect, request }: Wording): Promise<Turn> {
  const watch = watchOver(connection);
  const abortSignal = AbortSignal.any([request.signal, watch.signal]);
  try {
    const { model, options } = await dialect(connection.baseUrl, watch.fetch, request);
    const reasoning = request.reasoningEffort === "off" ? "none" : (request.reasoningEffort ?? undefined);
    const asked = { prompt: promptOf(request), tools: toolsOf(request.tools), reasoning, ...options } as const;
    const { stream } = await model.doStream({ ...asked, abortSignal });
    return await readTurn(connection, stream, request);
  } catch (error) {
    abortSignal.throwIfAborted();
    throw sdkFailure(connection, error);
  } finally {
    watch.end();
  }
}
