import type { Member } from "../accounts/index.ts";
import { mediaType } from "../platform/body.ts";
import type { Env } from "../platform/env.ts";
import { limits } from "../platform/limits.ts";
import { type Connection, connectTo } from "./connection.ts";
import type { ModelRequest, Turn } from "./conversation.ts";
import { type Dialect, dialectFor, fallbackFor } from "./dialects.ts";
import { ModelFailure } from "./failure.ts";
import { promptOf, toolsOf } from "./prompt.ts";
import { readTurn, sdkFailure, tooLong } from "./reply.ts";

/** One streamed request, with no retry. Throws a `ModelFailure`, or the signal's reason. */
export async function askModel(env: Env, member: Member, request: ModelRequest): Promise<Turn> {
  const connection = await connectTo(env, member, request.provider);
  try {
    return await exchange(connection, dialectFor(connection), request);
  } catch (error) {
    const fallback = error instanceof ModelFailure && fallbackFor(connection, error);
    if (!fallback) throw error;
    return exchange(connection, fallback, request).catch((second) => {
      throw second instanceof ModelFailure && second.status === 404 ? error : second;
    });
  }
}

async function exchange(connection: Connection, dialect: Dialect, request: ModelRequest): Promise<Turn> {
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

/** A `fetch` for the SDK, and a signal that ends a stream which falls silent or does not stop. */
function watchOver({ name, send }: Connection): { fetch: typeof fetch; signal: AbortSignal; end(): void } {
  const controller = new AbortController();
  const { modelSilenceSeconds, modelStreamBytes } = limits;
  let timer: ReturnType<typeof setTimeout> | undefined;
  let bytes = 0;
  function listenAgain(): void {
    clearTimeout(timer);
    const message = `The provider "${name}" sent nothing for ${modelSilenceSeconds} seconds.`;
    timer = setTimeout(() => controller.abort(new ModelFailure("passing", message)), modelSilenceSeconds * 1000);
  }
  function transform(chunk: Uint8Array, stream: TransformStreamDefaultController<Uint8Array>): void {
    controller.signal.throwIfAborted();
    listenAgain();
    bytes += chunk.byteLength;
    if (bytes > modelStreamBytes) controller.abort(tooLong(name));
    else stream.enqueue(chunk);
  }
  return {
    signal: controller.signal,
    async fetch(url, init = {}) {
      listenAgain();
      const response = await send(String(url), init as RequestInit);
      if (response.body === null || ["application/json", "text/html"].includes(mediaType(response))) {
        const message = `The provider "${name}" did not answer with a stream of events. Check its URL and kind under Settings > Models.`;
        throw new ModelFailure("lasting", message);
      }
      return new Response(response.body.pipeThrough(new TransformStream({ transform })), response);
    },
    end() {
      clearTimeout(timer);
      controller.abort();
    },
  };
}
