import { setTimeout as sleep } from "node:timers/promises";
import type { ExecutionEvent } from "../../../workers/executions/schemas.ts";
import { type Client, unreachable, unwrap } from "../../client/api.ts";
import { CommandError, EXIT, exitsWith } from "../../client/errors.ts";
import { eventsOf } from "../../client/event-stream.ts";
import { note } from "../../client/output.ts";

const RETRY_MS = 1000;
/** Long enough for a restart or a deployment. */
const PATIENCE_MS = 120_000;

/** An execution's events after `cursor`, each once, to its end. A stream that ends or breaks is resumed. */
export async function* eventsAfter(
  api: Client,
  id: string,
  cursor: number,
  signal: AbortSignal,
): AsyncGenerator<ExecutionEvent> {
  let seq = cursor;
  let lostAt: number | undefined;
  for (;;) {
    try {
      const request = { param: { id }, query: { cursor: seq } };
      const response = await api.executions[":id"].stream.$get(request, { init: { signal } });
      if (response.status === 204) return;
      if (!response.ok) await unwrap(response);
      lostAt = undefined;
      for await (const event of eventsIn(response as unknown as Response)) {
        seq = event.seq;
        yield event;
        if (event.type === "ended") return;
      }
    } catch (error) {
      if (signal.aborted || !exitsWith(error, EXIT.unreachable)) throw error;
      if (lostAt === undefined) note("\nThe connection is lost. Trying again…", "yellow");
      lostAt ??= Date.now();
      if (Date.now() - lostAt > PATIENCE_MS) {
        const hint = `The run goes on once Patchbay is back. Follow it with \`patchbay agents watch ${id}\`.`;
        throw new CommandError(error.message, { exitCode: EXIT.unreachable, hint });
      }
    }
    await sleep(RETRY_MS, undefined, { signal });
  }
}

async function* eventsIn(response: Response): AsyncGenerator<ExecutionEvent> {
  try {
    for await (const { data } of eventsOf(response)) yield JSON.parse(data);
  } catch (error) {
    throw unreachable(response.url, error);
  }
}
