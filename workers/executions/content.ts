import type { Journal } from "./journal.ts";
import { PROGRESS, type Progress } from "./progress.ts";
import type { Content } from "./schemas.ts";
import type { Setup } from "./setup.ts";
import { progressOfWorkflow } from "./workflows/replay.ts";

/** What a parent, or a client that follows an execution, is told of it. */
export type Report = { id: string } & Pick<Progress, "status" | "waitingFor" | "artifacts"> &
  Pick<Content, "output" | "errorMessage">;

export function reportOf({ id }: Setup, journal: Journal): Report {
  const { status, waitingFor, artifacts, ending } = journal.fold(PROGRESS);
  return { id, status, waitingFor, artifacts, output: ending?.output, errorMessage: ending?.errorMessage };
}

/** `now` is ahead of the execution's row by up to a step. */
export function contentOf(
  setup: Setup,
  journal: Journal,
): { content: Content; now: Pick<Progress, "status" | "spent" | "ending"> } {
  const { task, budget, depth, place } = setup;
  const { status, spent, ending, waitingFor, steps, context, artifacts, lastSeq } = journal.fold(PROGRESS);
  const ofKind =
    task.kind === "agent"
      ? {
          input: { prompt: task.prompt },
          settings: task.runtime,
          instructions: task.profile.instructions,
          previousExecutionId: task.previousId,
        }
      : { input: task.input, ...progressOfWorkflow(task, journal) };
  const content = {
    ...{ waitingFor, steps, context, artifacts, lastSeq, place, ...ofKind },
    output: ending?.output,
    errorMessage: ending?.errorMessage,
    limits: budget,
    spawnDepth: depth,
  };
  return { content, now: { status, spent, ending } };
}
