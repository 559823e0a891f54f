import type { JsonObject } from "../platform/json.ts";
import type { Entry, Fold } from "./journal.ts";
import type { Artifact, Content, Ending, Wait } from "./schemas.ts";
import type { ExecutionRow, Status } from "./tables.ts";

/** How far an execution of either kind has come. */
export type Progress = Pick<Content, "steps" | "context" | "lastSeq"> & {
  status: Status;
  waitingFor: Wait[];
  ending?: Ending & { at: string };
  spent: Pick<ExecutionRow, "inputTokens" | "outputTokens" | "knownCost" | "isPriced">;
  /** On models and tools. Waiting is free. */
  activeMs: number;
  artifacts: Artifact[];
  /** Ids by their key. */
  children: Map<string, string>;
  /** The latest, by `node`. */
  answers: Map<string, JsonObject>;
};

export const PROGRESS: Fold<Progress> = {
  start: () => ({
    status: "queued",
    waitingFor: [],
    steps: 0,
    context: null,
    lastSeq: 0,
    spent: { inputTokens: 0, outputTokens: 0, knownCost: 0, isPriced: true },
    activeMs: 0,
    artifacts: [],
    children: new Map(),
    answers: new Map(),
  }),
  apply,
};

function apply(progress: Progress, entry: Entry): void {
  progress.lastSeq = entry.seq;
  if ("durationMs" in entry) progress.activeMs += entry.durationMs;
  if ("usage" in entry) {
    const { spent } = progress;
    spent.inputTokens += entry.usage.inputTokens;
    spent.outputTokens += entry.usage.outputTokens;
    spent.knownCost += entry.cost ?? 0;
    spent.isPriced &&= entry.cost !== null;
  }
  switch (entry.type) {
    case "status":
      progress.status = entry.status;
      progress.waitingFor = entry.waitingFor;
      break;
    case "ended": {
      const { status, output, errorMessage, at } = entry;
      Object.assign(progress, { status, waitingFor: [], ending: { status, output, errorMessage, at } });
      break;
    }
    case "turn.finished":
      progress.steps = entry.turn;
      progress.context = { tokens: entry.usage.inputTokens + entry.usage.outputTokens, window: entry.contextWindow };
      break;
    case "artifact":
      progress.artifacts.push(entry.artifact);
      break;
    case "child.started":
      progress.children.set(entry.key, entry.executionId);
      break;
    case "input":
      progress.answers.set(entry.node, entry.data);
  }
}
