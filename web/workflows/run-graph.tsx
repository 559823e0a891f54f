import type { ReactNode } from "react";
import type { NodeRun } from "../../workers/executions/schemas.ts";
import { type Execution, hasEnded } from "../executions/queries.ts";
import { Graph, type Mark } from "./graph.tsx";

const marks: Record<NodeRun["status"] | "waiting", Mark> = {
  running: { tone: "busy", label: "Running" },
  waiting: { tone: "warn", label: "Waiting" },
  completed: { tone: "good", label: "Completed" },
  failed: { tone: "bad", label: "Failed" },
  cancelled: { tone: "plain", label: "Cancelled" },
};

/** How far a workflow's execution has come. An agent's node leads to its latest execution. */
export function RunGraph({ execution }: { execution: Execution }): ReactNode {
  const { definition, nodeRuns = [], waitingFor = [] } = execution;
  function markOf(name: string): Mark {
    const run = nodeRuns.findLast(({ node }) => node === name);
    if (run === undefined) return { tone: "idle", label: hasEnded(execution) ? "Did not run" : "Not started" };
    const { status, attempt, executionId } = run;
    const needsPerson = executionId === undefined || waitingFor.some((wait) => wait.executionId === executionId);
    const { tone, label } = marks[status === "running" && needsPerson ? "waiting" : status];
    return { tone, executionId, label: attempt > 1 ? `${label}, run ${attempt}` : label };
  }
  return definition && <Graph definition={definition} markOf={markOf} />;
}
