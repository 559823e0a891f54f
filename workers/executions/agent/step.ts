import { PROGRESS } from "../progress.ts";
import { executionOf } from "../stub.ts";
import { spentByDescendants } from "../views.ts";
import { failure, type Next } from "../work.ts";
import { makeCalls } from "./calls.ts";
import { conclude } from "./conclusion.ts";
import { CONVERSATION } from "./conversation.ts";
import { type AgentWork, withRunAccess } from "./run-access.ts";
import { takeTurn } from "./turn.ts";

/** The agent loop, one piece at a time: a turn of the model, one of its calls, or what follows its last word. */
export async function stepAgent(given: AgentWork): Promise<Next> {
  const { journal, setup } = given;
  if (!journal.fold(CONVERSATION).hasPrompt) await begin(given);
  const { messages, calls, isPlanAccepted } = journal.fold(CONVERSATION);
  const msLeft = Math.max(0, setup.budget.seconds * 1000 - journal.fold(PROGRESS).activeMs);
  const timeUp = new AbortController();
  const signal = AbortSignal.any([given.signal, timeUp.signal]);
  const work = withRunAccess({ ...given, signal }, setup.task.runtime.planMode.value && !isPlanAccepted);

  const last = messages.at(-1);
  if (calls.length === 0 && last?.role === "assistant") return conclude(work, last.parts);
  const overTime = failure(`It reached its limit of ${setup.budget.seconds} s.`);
  if (msLeft === 0) return overTime;
  const timer = setTimeout(() => timeUp.abort(new Error("The execution's time is up.")), msLeft);
  try {
    const next = calls.length > 0 ? await makeCalls(work, calls) : ((await overBudget(work)) ?? (await takeTurn(work)));
    return timeUp.signal.aborted ? overTime : next;
  } catch (error) {
    if (timeUp.signal.aborted) return overTime;
    throw error;
  } finally {
    clearTimeout(timer);
  }
}

async function begin({ runtime, setup: { task }, journal }: AgentWork): Promise<void> {
  const earlier = task.previousId === undefined ? undefined : await executionOf(runtime.env, task.previousId).history();
  journal.append(
    ...(earlier?.messages.map((message) => ({ type: "history", message }) as const) ?? []),
    ...(earlier?.loadedTools.length ? [{ type: "tools.loaded", names: earlier.loadedTools } as const] : []),
    { type: "message", from: "user", text: task.prompt },
  );
}

/** Tokens and cost are those of the whole tree, so delegating does not multiply them. */
async function overBudget({ runtime, setup: { budget, rootId }, journal }: AgentWork): Promise<Next | undefined> {
  if (journal.fold(PROGRESS).steps >= budget.steps) return failure(`It reached its limit of ${budget.steps} steps.`);
  const spent = (await spentByDescendants(runtime.env, [rootId], true)).get(rootId);
  if (spent === undefined) return failure("It has been deleted.");
  if (spent.inputTokens + spent.outputTokens >= budget.tokens) {
    return failure(`It reached its limit of ${budget.tokens} tokens.`);
  }
  return spent.knownCost >= budget.cost ? failure(`It reached its cost limit of $${budget.cost}.`) : undefined;
}
