import { limits } from "../platform/limits.ts";
import type { Journal } from "./journal.ts";
import { PROGRESS } from "./progress.ts";
import type { Wait } from "./schemas.ts";

/** Writes down what the execution waits for, if that has changed. Without any wait it is running. */
export function setWaits(journal: Journal, waitingFor: Wait[]): void {
  const status = waitingFor.length > 0 ? "waiting_for_input" : "running";
  const now = journal.fold(PROGRESS);
  if (now.status === status && JSON.stringify(now.waitingFor) === JSON.stringify(waitingFor)) return;
  journal.append({ type: "status", status, waitingFor });
}

export function endWaits(journal: Journal, isOver: (wait: Wait) => boolean): void {
  const left = journal.fold(PROGRESS).waitingFor.filter((wait) => !isOver(wait));
  setWaits(journal, left);
}

/** Its own come first, since an approval that is not listed is withdrawn. The rest follow as these are settled. */
export function waitsThatFit(ownId: string, waits: Wait[]): Wait[] {
  let room = limits.listedWaitsBytes;
  return waits
    .toSorted((a, b) => Number(b.executionId === ownId) - Number(a.executionId === ownId))
    .filter((wait) => {
      room -= Buffer.byteLength(JSON.stringify(wait));
      return room >= 0;
    });
}
