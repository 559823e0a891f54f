import { ApiError } from "../../platform/errors.ts";
import type { JsonObject } from "../../platform/json.ts";
import { limits } from "../../platform/limits.ts";
import type { Report } from "../content.ts";
import { startChild } from "../start.ts";
import type { Work } from "../work.ts";
import type { AgentNode, Node } from "./definition.ts";
import { holds, parseExpression } from "./expression.ts";
import { declaredOutputs, extractOutputs, requestForOutputs } from "./outputs.ts";
import type { NodeEvent, Replay, Run } from "./replay.ts";
import { ANSWER, RETRY_CONTEXT } from "./state.ts";
import type { WorkflowTask } from "./task.ts";
import { parseTemplate, pathsInTemplate, render } from "./template.ts";
import { LanguageError } from "./values.ts";

type Attempt = Pick<Run, "node" | "attempt">;

/**
 * Starts a node, and returns what to write down. An agent's `node.started` follows the start of its child, so a step
 * that is cut off in between starts the same child again, under the same key.
 */
export async function startNode(
  work: Work<WorkflowTask>,
  replay: Replay,
  name: string,
  node: Node,
): Promise<NodeEvent[]> {
  const attempt = { node: name, attempt: (replay.latest(name)?.attempt ?? 0) + 1 };
  const started = { type: "node.started", ...attempt } as const;
  const { state, due } = replay.schedule;
  try {
    if (node.type === "condition") {
      const results = node.conditions.map(({ name, expression }) => [name, holds(parseExpression(expression), state)]);
      return [started, completed(attempt, Object.fromEntries(results))];
    }
    const context = render(parseTemplate(due.get(name) ?? ""), state);
    const source =
      node.type === "human" ? [node.prompt, node.human?.question].filter(Boolean).join("\n\n") : node.prompt;
    const template = parseTemplate(source);
    const isPlaced = pathsInTemplate(template).some(([first]) => first === RETRY_CONTEXT);
    const text = paragraphs(render(template, { ...state, [RETRY_CONTEXT]: context }), isPlaced ? "" : context);
    if (node.type !== "human")
      return [{ ...started, executionId: await startAgent(work, replay, attempt, node, text) }];
    return [{ ...started, question: text, title: render(parseTemplate(node.human?.title ?? name), state) }];
  } catch (error) {
    if (error instanceof LanguageError) return [started, failed(attempt, `Its prompt ${error.message}`)];
    if (error instanceof ApiError) return [started, failed(attempt, error.message)];
    throw error;
  }
}

/** For a child that has ended. */
export function finishAgent(run: Attempt, node: AgentNode, { status, output = "", errorMessage }: Report): NodeEvent {
  if (status !== "completed") return failed(run, errorMessage ?? "Its execution was cancelled.");
  if (output.length > limits.promptLength)
    return failed(run, `Its answer has more than ${limits.promptLength} characters.`);
  const outputs = extractOutputs(node, output);
  if (outputs === undefined) {
    return failed(
      run,
      `Its answer has no JSON object with the outputs: ${[...declaredOutputs(node).keys()].join(", ")}.`,
    );
  }
  // Each freeform output is a copy of the answer.
  if (JSON.stringify(outputs).length > 2 * limits.promptLength) return failed(run, "Its outputs are too large.");
  return completed(run, { [ANSWER]: output, ...outputs });
}

export function completed({ node, attempt }: Attempt, outputs: JsonObject): NodeEvent {
  return { type: "node.finished", node, attempt, status: "completed", outputs };
}

function failed({ node, attempt }: Attempt, errorMessage: string): NodeEvent {
  return { type: "node.finished", node, attempt, status: "failed", outputs: {}, errorMessage };
}

function startAgent(
  work: Work<WorkflowTask>,
  replay: Replay,
  run: Attempt,
  node: AgentNode,
  text: string,
): Promise<string> {
  const profile = work.setup.task.profiles[node.agent];
  const settings = work.setup.task.settings[run.node];
  if (profile === undefined || settings === undefined) throw new Error("A node has no agent in its execution's setup.");
  if (text === "") throw new LanguageError("is empty.");
  const previous = replay.runs.findLast((each) => each.node === run.node && each.status === "completed");
  return startChild(work, `${run.node}#${run.attempt}`, {
    kind: "agent",
    profile,
    ...settings,
    prompt: paragraphs(text, requestForOutputs(node)),
    previousId: node.resume_on_retry ? previous?.executionId : undefined,
  });
}

function paragraphs(...texts: string[]): string {
  return texts
    .map((text) => text.trim())
    .filter(Boolean)
    .join("\n\n");
}
