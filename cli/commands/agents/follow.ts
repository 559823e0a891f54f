import type { ExecutionEvent, Wait } from "../../../workers/executions/schemas.ts";
import { type Client, readPages } from "../../client/api.ts";
import { EXIT, exitsWith, reportFailure } from "../../client/errors.ts";
import { canPrompt } from "../../client/input.ts";
import { eventsAfter } from "./events.ts";
import { Transcript } from "./transcript.ts";
import { attend, keyOf } from "./waits.ts";

export type FollowOptions = { json?: boolean; wait: boolean };

/** Shows an execution from its start until it ends, until it waits and `wait` is off, or until `interrupt` is aborted. */
export async function follow(
  api: Client,
  id: string,
  options: FollowOptions,
  interrupt: AbortController,
): Promise<void> {
  const transcript = new Transcript({ withWords: !options.json });
  const mayAsk = options.wait && canPrompt();
  const open = new Map<string, AbortController>();
  // One prompt at a time, and beside the stream, which tells when a wait was ended elsewhere.
  let attending = Promise.resolve();

  function setWaits(waits: Wait[]): void {
    for (const [key, over] of open) {
      if (waits.some((wait) => keyOf(wait) === key)) continue;
      over.abort();
      open.delete(key);
    }
    for (const wait of waits) {
      if (open.has(keyOf(wait))) continue;
      const over = new AbortController();
      const { signal } = over;
      open.set(keyOf(wait), over);
      attending = attending
        .then(() => (signal.aborted ? undefined : attend(wait, { api, mayAsk, signal })))
        .catch((error: unknown) => {
          if (signal.aborted) return;
          if (exitsWith(error, EXIT.interrupted)) interrupt.abort();
          else reportFailure(error);
        });
    }
  }

  const { signal } = interrupt;
  try {
    // What it waited for in the past is only history, so the pages that lead up to now prompt for nothing.
    const { traces } = api.executions[":id"];
    const read = (cursor = "0") => traces.$get({ param: { id }, query: { cursor } }, { init: { signal } });
    const past = (await readPages(read)) as ExecutionEvent[];
    for (const event of past) transcript.show(event);
    if (past.some(({ type }) => type === "ended")) return;
    setWaits(past.findLast((event) => event.type === "status")?.waitingFor ?? []);
    if (!options.wait && open.size > 0) return await attending;

    for await (const event of eventsAfter(api, id, past.at(-1)?.seq ?? 0, signal)) {
      if (event.type === "status") setWaits(event.waitingFor);
      transcript.show(event);
      if (!options.wait && open.size > 0) return await attending;
    }
  } catch (error) {
    if (!signal.aborted) throw error;
  } finally {
    setWaits([]);
    transcript.endLine();
  }
}
