import type { JsonObject } from "../../platform/json.ts";
import type { Entry, Fold, Journal } from "../journal.ts";
import type { Event, NodeRun, WorkflowProgress } from "../schemas.ts";
import { type Graph, graphOf } from "./graph.ts";
import { Schedule } from "./schedule.ts";
import type { WorkflowTask } from "./task.ts";

export type NodeEvent = Extract<Event, { type: "node.started" | "node.finished" | "input" }>;
export type Run = NodeRun & { title?: string; question?: string; answer?: JsonObject };

const NODE_EVENTS: Fold<NodeEvent[]> = {
  start: () => [],
  apply(events, entry: Entry) {
    if (entry.type === "node.started" || entry.type === "node.finished" || entry.type === "input") events.push(entry);
  },
};

/** A workflow's execution, as far as its journal has come. */
export class Replay {
  readonly graph: Graph;
  readonly schedule: Schedule;
  /** In the order in which they started. */
  readonly runs: Run[] = [];
  readonly #journal: Journal;
  #seen = 0;

  constructor({ definition, input }: WorkflowTask, journal: Journal) {
    this.graph = graphOf(definition);
    this.schedule = new Schedule(this.graph, input);
    this.#journal = journal;
    this.catchUp();
  }

  get open(): Run[] {
    return this.runs.filter(({ status }) => status === "running");
  }

  latest(node: string | undefined): Run | undefined {
    return this.runs.findLast((run) => run.node === node);
  }

  catchUp(): void {
    const events = this.#journal.fold(NODE_EVENTS);
    for (const event of events.slice(this.#seen)) this.#apply(event);
    this.#seen = events.length;
  }

  #apply(event: NodeEvent): void {
    const run = this.latest(event.node);
    if (event.type === "node.started") {
      const { node, attempt, executionId, title, question } = event;
      this.runs.push({ node, attempt, executionId, title, question, status: "running" });
      this.schedule.start(node);
    } else if (run !== undefined && event.type === "input") run.answer = event.data;
    else if (run !== undefined && event.type === "node.finished") {
      Object.assign(run, { status: event.status, errorMessage: event.errorMessage });
      if (event.status === "completed") this.schedule.complete(run.node, event.outputs);
      if (event.status === "failed") this.schedule.fail(run.node);
    }
  }
}

export function progressOfWorkflow(task: WorkflowTask, journal: Journal): WorkflowProgress {
  const { runs, schedule } = new Replay(task, journal);
  const { hasEnded } = journal;
  const nodeRuns = runs.map(({ node, attempt, status, executionId, errorMessage }): NodeRun => {
    return {
      node,
      attempt,
      executionId,
      errorMessage,
      status: hasEnded && status === "running" ? "cancelled" : status,
    };
  });
  const nodesThatAre = (wanted: NodeRun["status"]): string[] => [
    ...new Set(nodeRuns.filter(({ status }) => status === wanted).map(({ node }) => node)),
  ];
  const retries = [...schedule.retries].map(([{ from, to }, count]) => [`${from.join(",")}->${to.join(",")}`, count]);
  return {
    workflowVersion: task.workflowVersion,
    definition: task.definition,
    state: schedule.state,
    currentNodes: nodesThatAre("running"),
    completedNodes: nodesThatAre("completed"),
    failedNode: schedule.failedNode,
    nodeAttempts: Object.fromEntries(runs.map(({ node, attempt }) => [node, attempt])),
    retryCounts: Object.fromEntries(retries),
    nodeRuns,
  };
}
