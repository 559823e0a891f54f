import { loginLink } from "../credentials/index.ts";
import type { Env } from "../platform/env.ts";
import { asObject, type JsonObject } from "../platform/json.ts";
import { ErrorCode, errorReply, type Reply, toolError, type UpstreamFailure } from "../upstream/index.ts";
import type { Call } from "./call.ts";

/** The key of the question put to a modern client. The id of the login that did not do follows it. */
const QUESTION = "patchbay-login:";

/** Hands the caller the login link: as a URL elicitation if their client can show one, else in an error. */
export function askToLogIn(env: Env, call: Call, failure: UpstreamFailure): Reply {
  const { access, server, request, caller, era, hasAskedToLogIn } = call;
  const url = loginLink(env, server.id, access.member.id);
  const message = `The server "${server.name}" needs you to log in. ${failure.message}`;
  const text = `${message} Open this link, and then try again: ${url}`;

  if (caller.abilities.includes("elicitation.url") && !hasAskedToLogIn && request.method !== "completion/complete") {
    const params = { mode: "url", url, message };
    if (era === "legacy") {
      const elicitations = [{ ...params, elicitationId: crypto.randomUUID() }];
      return errorReply(ErrorCode.urlElicitationRequired, text, { elicitations });
    }
    const inputRequests = { [QUESTION + (server.login?.id ?? "")]: { method: "elicitation/create", params } };
    return { result: { resultType: "input_required", inputRequests } };
  }
  if (request.method !== "tools/call") return errorReply(ErrorCode.internal, text);
  return toolError(text);
}

/** A modern client's answer to that question, if this request carries one. */
export function loginAnswerIn({
  inputResponses,
}: JsonObject): { accepted: boolean; earlierLoginId: string } | undefined {
  if (inputResponses === undefined) return undefined;
  const [key, answer] = Object.entries(asObject(inputResponses)).find(([name]) => name.startsWith(QUESTION)) ?? [];
  if (key === undefined) return undefined;
  return { accepted: asObject(answer).action === "accept", earlierLoginId: key.slice(QUESTION.length) };
}
