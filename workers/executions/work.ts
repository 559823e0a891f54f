import type { Access } from "../access/index.ts";
import type { Runtime } from "../platform/env.ts";
import type { Journal } from "./journal.ts";
import type { Ending, Wait } from "./schemas.ts";
import type { Setup, Task } from "./setup.ts";

/** What one step of an execution has. A step may be cut off anywhere, and is then taken again from the journal. */
export type Work<Kind extends Task = Task> = {
  runtime: Runtime;
  setup: Setup<Kind>;
  journal: Journal;
  /** The member's, as of this step. */
  access: Access;
  /** Aborted by a cancellation, and when the step's time is up. */
  signal: AbortSignal;
};

export type Next =
  | "step"
  | { sleepUntil: number }
  /** Until a person or a child wakes it. Empty if it waits for children that wait for nobody. */
  | { waitFor: Wait[] }
  | { end: Ending };

/** Thrown by a repeatable built-in tool that cannot answer yet. It is called again when the execution wakes. */
export class Pause extends Error {
  readonly waitFor: Wait[];

  constructor(waitFor: Wait[]) {
    super("The call has paused.");
    this.waitFor = waitFor;
  }
}

export function failure(errorMessage: string): Next {
  return { end: { status: "failed", errorMessage } };
}
