import type { Field, Question, Wait } from "../../../workers/executions/schemas.ts";
import { type Client, Refusal, unwrap } from "../../client/api.ts";
import { parsePairs } from "../../client/options.ts";
import { note } from "../../client/output.ts";
import { askChoice, askText } from "../../client/prompts.ts";
import { describeCall, howToDecide, readApproval } from "../approvals.ts";

type Attention = { api: Client; mayAsk: boolean; signal: AbortSignal };

/** Several calls can wait for the same login. */
export function keyOf(wait: Wait): string {
  if (wait.kind === "login") return wait.serverId;
  return wait.kind === "approval" ? wait.approvalId : `${wait.executionId}/${wait.node}`;
}

/** Shows what a run waits for. On a terminal it also asks, until `signal` says that the answer came from elsewhere. */
export async function attend(wait: Wait, attention: Attention): Promise<void> {
  if (wait.kind === "login") return note(`It waits for your login to ${wait.serverName}: ${wait.url}`, "yellow");
  if (wait.kind === "approval") return attendApproval(wait.approvalId, attention);

  note(wait.title ?? (wait.kind === "plan" ? "It waits for your verdict on its plan." : "It asks:"), "yellow");
  // A plan is the model's last words, which are there already.
  if (wait.kind === "question") note(wait.text);
  if (attention.mayAsk) return askUntilAccepted(wait, attention);
  const pairs = wait.fields.map(({ name, options }) => `${name}=<${options?.join("|") ?? "…"}>`);
  note(`Answer in the dashboard, or with: patchbay agents answer ${[wait.executionId, ...pairs].join(" ")}`);
}

async function attendApproval(id: string, { api, mayAsk, signal }: Attention): Promise<void> {
  const approval = await readApproval(api, id);
  if (approval.status !== "pending") return;
  note("It waits for approval of:", "yellow");
  note(describeCall(approval));
  if (!mayAsk || !approval.canDecide) return note(howToDecide(approval));

  const choice = await askChoice("Let it run?", ["Decide later", "Approve", "Deny"], { signal });
  const record = api.approvals[":id"];
  if (choice === "Approve") await unwrap(record.approve.$post({ param: { id }, json: {} }));
  else if (choice === "Deny") {
    const reason = (await askText("Why? The model reads this", { signal })) || undefined;
    await unwrap(record.deny.$post({ param: { id }, json: { reason } }));
  } else note(howToDecide(approval));
}

async function askUntilAccepted(question: Question, { api, signal }: Attention): Promise<void> {
  for (;;) {
    const words: string[] = [];
    for (const field of question.fields) words.push(`${field.name}=${await askField(field, signal)}`);
    if (words.length === 0) await askChoice("Ready?", ["Go on"], { signal });
    try {
      return await sendAnswer(api, question, words);
    } catch (error) {
      if (!(error instanceof Refusal) || error.status !== 400) throw error;
      note(error.message, "red");
    }
  }
}

function askField({ name, label = name, type, options, default: preset }: Field, signal: AbortSignal): Promise<string> {
  const choices = type === "boolean" ? ["true", "false"] : type === "select" ? options : undefined;
  const settings = { signal, initialValue: preset?.toString() };
  return choices ? askChoice(label, choices, settings) : askText(label, settings);
}

/** `words` are name=value pairs. */
export async function sendAnswer(api: Client, { executionId, node, fields }: Question, words: string[]): Promise<void> {
  const isText = (name: string): boolean =>
    !fields.some((field) => field.name === name && (field.type === "number" || field.type === "boolean"));
  const json = { node, data: parsePairs(words, isText) };
  await unwrap(api.executions[":id"].input.$post({ param: { id: executionId }, json }));
}
