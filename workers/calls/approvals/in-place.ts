import { mayAlwaysAllow } from "../../access/index.ts";
import { escapeInvisible } from "../../platform/invisible.ts";
import { asObject, type JsonObject } from "../../platform/json.ts";
import type { Invocation, Reply } from "../../upstream/index.ts";
import type { ApprovalRow } from "../tables.ts";
import type { Subject } from "./subject.ts";
import type { Verdict } from "./verdict.ts";

/** The key of the question put to a modern client. The approval's id follows it. */
const QUESTION = "patchbay-approval:";

/** A client's dialog may cut a long message, and nobody should approve what they cannot see. */
const SHOWN_BYTES = 4000;

const REMEMBER = {
  type: "string",
  title: "Allow",
  description: "This call once, or this tool always",
  enum: ["once", "always"],
  default: "once",
};

export function fitsInPlace({ argumentBytes }: ApprovalRow): boolean {
  return argumentBytes <= SHOWN_BYTES;
}

export function questionOf({ access, source }: Subject, approval: ApprovalRow): Invocation {
  const lines = [
    "Patchbay asks: approve this call?",
    `Server: ${approval.serverName}`,
    `Tool: ${approval.toolName}`,
    `Arguments: ${approval.arguments}`,
  ];
  const properties = mayAlwaysAllow(access.member, source) ? { allow: REMEMBER } : {};
  return {
    method: "elicitation/create",
    params: { message: lines.map(escapeInvisible).join("\n"), requestedSchema: { type: "object", properties } },
  };
}

export function askModernCaller(subject: Subject, approval: ApprovalRow): Reply {
  const inputRequests = { [QUESTION + approval.id]: questionOf(subject, approval) };
  return { result: { resultType: "input_required", inputRequests } };
}

/** A server's questions always come with a `requestState`, so an answer to one is never taken for an approval. */
export function modernAnswerIn(params: JsonObject): { approvalId: string; answer: JsonObject } | undefined {
  if (params.inputResponses === undefined || params.requestState !== undefined) return undefined;
  const [key, answer] =
    Object.entries(asObject(params.inputResponses)).find(([name]) => name.startsWith(QUESTION)) ?? [];
  return key === undefined ? undefined : { approvalId: key.slice(QUESTION.length), answer: asObject(answer) };
}

/** Closing the dialog decides nothing. */
export function verdictIn({ access, source }: Subject, { action, content }: JsonObject): Verdict | undefined {
  if (action === "decline") return { state: "denied" };
  if (action !== "accept") return undefined;
  return { state: "approved", always: asObject(content).allow === "always" && mayAlwaysAllow(access.member, source) };
}
