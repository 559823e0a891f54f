import { limits } from "../../platform/limits.ts";
import { nudge } from "../../platform/live-updates.ts";
import { mapInPool } from "../../platform/pool.ts";
import type { Wait } from "../schemas.ts";
import { reportOfChild } from "../start.ts";
import { executionOf } from "../stub.ts";
import { hasEnded } from "../tables.ts";
import { failure, type Next, type Work } from "../work.ts";
import { fieldsOf } from "./human.ts";
import { completed, finishAgent, startNode } from "./nodes.ts";
import { type NodeEvent, Replay, type Run } from "./replay.ts";
import { ANSWER, EXHAUSTED } from "./state.ts";
import type { WorkflowTask } from "./task.ts";
import { asText, lookUp } from "./values.ts";

type WorkflowWork = Work<WorkflowTask>;

/**
 * Makes moves until only others can. It does not stop in between, since a step that ends without waiting would take
 * back the questions that are open in other branches.
 */
export async function stepWorkflow(work: WorkflowWork): Promise<Next> {
  const replay = new Replay(work.setup.task, work.journal);
  for (let moves = 0; ; moves++) {
    work.signal.throwIfAborted();
    const move = await nextMove(work, replay);
    if (!Array.isArray(move)) {
      if (moves > 0) await nudge(work.runtime.env, work.setup.organizationId, "executions");
      return move;
    }
    work.journal.append(...move);
    replay.catchUp();
  }
}

/** A start comes before any news, so that a start which was cut off is the first thing to be done again. */
async function nextMove(work: WorkflowWork, replay: Replay): Promise<NodeEvent[] | Next> {
  const { schedule, graph, open } = replay;
  const unwanted = open.find(({ node }) => !schedule.running.has(node));
  if (unwanted !== undefined) {
    const { node, attempt, executionId } = unwanted;
    if (executionId !== undefined) await executionOf(work.runtime.env, executionId).cancel();
    return [{ type: "node.finished", node, attempt, status: "cancelled", outputs: {} }];
  }

  const name = schedule.next();
  const node = graph.nodes.get(name ?? "");
  if (name !== undefined && node !== undefined) {
    if (replay.runs.length < limits.workflowNodeRuns) return startNode(work, replay, name, node);
    return failure(`It reached its limit of ${limits.workflowNodeRuns} runs of nodes, before "${name}".`);
  }

  if (open.length === 0) return endingOf(replay);
  const news = await mapInPool(open, (run) => lookAt(work, replay, run));
  const finished = news.find((each): each is NodeEvent => !Array.isArray(each));
  return finished ? [finished] : { waitFor: news.filter(Array.isArray).flat() };
}

/** How the run has finished, or else what it waits for. */
async function lookAt(work: WorkflowWork, { graph }: Replay, run: Run): Promise<NodeEvent | Wait[]> {
  const node = graph.nodes.get(run.node);
  if (node?.type === "human") {
    if (run.answer !== undefined) return completed(run, run.answer);
    const { title, question: text = "" } = run;
    return [{ kind: "question", executionId: work.setup.id, node: run.node, title, text, fields: fieldsOf(node) }];
  }
  if (node === undefined || node.type === "condition" || run.executionId === undefined) {
    throw new Error("A node is open that neither a person nor an agent works on.");
  }
  const report = await reportOfChild(work, run.executionId);
  return hasEnded(report.status) ? finishAgent(run, node, report) : report.waitingFor;
}

function endingOf(replay: Replay): Next {
  const { failedNode, endedAt, state } = replay.schedule;
  if (failedNode !== undefined)
    return failure(`The node "${failedNode}" failed. ${replay.latest(failedNode)?.errorMessage}`);
  const done = replay.runs.filter(({ status }) => status === "completed");
  if (endedAt.size === 0) {
    const last = done.at(-1)?.node ?? "START";
    const why = state[EXHAUSTED] === last ? "Its retries are used up, and no other edge" : "No edge";
    return failure(`The workflow stopped after "${last}". ${why} from there has a condition that holds.`);
  }
  const agents = done.filter(({ executionId }) => executionId !== undefined).map(({ node }) => node);
  const final = [...endedAt].filter((name) => agents.includes(name)).sort();
  const answers = (final.length > 0 ? final : agents.slice(-1)).map((name) =>
    asText(lookUp(state.nodes, [name, ANSWER])),
  );
  return { end: { status: "completed", output: answers.join("\n\n").slice(0, limits.promptLength).toWellFormed() } };
}
