import { inMebibytes, mediaType } from "../platform/body.ts";
import { limits } from "../platform/limits.ts";
import type { Connection } from "./connection.ts";
import { ModelFailure } from "./failure.ts";
import { asOneEvent } from "./unstreamed.ts";

/** A `fetch` for the SDK, and a signal that ends a stream which falls silent or does not stop. */
export function watchOver({ name, send }: Pick<Connection, "name" | "send">): {
  fetch: typeof fetch;
  signal: AbortSignal;
  end(): void;
} {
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
    if (bytes <= modelStreamBytes) stream.enqueue(chunk);
    else {
      const message = `The provider "${name}" sent a stream that is longer than the limit of ${inMebibytes(modelStreamBytes)}.`;
      controller.abort(new ModelFailure("lasting", message));
    }
  }
  return {
    signal: controller.signal,
    async fetch(url, init = {}) {
      listenAgain();
      const response = await send(String(url), init as RequestInit);
      const type = mediaType(response);
      const watched = new Response(response.body?.pipeThrough(new TransformStream({ transform })), response);
      const stream = type === "application/json" ? await asOneEvent(watched) : watched;
      if (!stream?.body || type === "text/html") {
        const message = `The provider "${name}" did not answer with a stream of events. Check its URL and kind under Settings > Models.`;
        throw new ModelFailure("lasting", message);
      }
      return stream;
    },
    end() {
      clearTimeout(timer);
      controller.abort();
    },
  };
}
