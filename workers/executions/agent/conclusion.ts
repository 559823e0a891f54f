import { limits } from "../../platform/limits.ts";
import { mapInPool } from "../../platform/pool.ts";
import type { Part } from "../../providers/index.ts";
import { PROGRESS } from "../progress.ts";
import type { Field } from "../schemas.ts";
import { reportOfChild } from "../start.ts";
import { hasEnded } from "../tables.ts";
import type { Next } from "../work.ts";
import { CONVERSATION, textOf } from "./conversation.ts";
import type { AgentWork } from "./run-access.ts";

const PLAN_FIELDS: Field[] = [
  { name: "decision", type: "select", options: ["accept", "revise", "reject"], required: true },
  { name: "feedback", type: "text" },
];

/** The model has answered without a call. That is the end, unless it was a plan, or children are still to be heard. */
export async function conclude(work: AgentWork, parts: Part[]): Promise<Next> {
  const output = textOf(parts);
  if (work.access.run?.isPlanning) return awaitVerdict(work, output);
  const { journal } = work;
  const { reportedChildren } = journal.fold(CONVERSATION);
  const unheard = [...journal.fold(PROGRESS).children.values()].filter((id) => !reportedChildren.has(id));
  if (unheard.length === 0) return { end: { status: "completed", output } };

  const reports = await mapInPool(unheard, (id) => reportOfChild(work, id));
  if (!reports.every(({ status }) => hasEnded(status))) return { waitFor: reports.flatMap((each) => each.waitingFor) };
  const share = Math.floor(limits.inlineResultLength / reports.length);
  const told = reports.map(({ id, status, output, errorMessage }) => {
    return `Execution ${id}: ${status}\n${(output ?? errorMessage ?? "").slice(0, share).toWellFormed()}`;
  });
  const text = ["The agents that you spawned have ended. Give your final answer with this in mind.", ...told].join(
    "\n\n",
  );
  journal.append(...unheard.map((executionId) => ({ type: "child.reported", executionId }) as const), {
    type: "message",
    from: "patchbay",
    text,
  });
  return "step";
}

function awaitVerdict({ setup, journal }: AgentWork, plan: string): Next {
  const { steps, answers } = journal.fold(PROGRESS);
  const node = `plan-${steps}`;
  const answer = answers.get(node);
  if (answer === undefined) {
    return { waitFor: [{ kind: "plan", executionId: setup.id, node, text: plan, fields: PLAN_FIELDS }] };
  }
  if (answer.decision === "reject")
    return { end: { status: "cancelled", output: plan, errorMessage: "The plan was rejected." } };
  const isAccepted = answer.decision === "accept";
  const verdict = isAccepted ? "The user has accepted the plan. Carry it out now." : "The user wants a revised plan.";
  const text = [verdict, answer.feedback].filter(Boolean).join("\n\n");
  journal.append(...(isAccepted ? [{ type: "plan.accepted" } as const] : []), {
    type: "message",
    from: "patchbay",
    text,
  });
  return "step";
}
