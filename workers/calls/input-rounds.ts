import type { Runtime } from "../platform/env.ts";
import { asObject, type JsonObject } from "../platform/json.ts";
import { limits } from "../platform/limits.ts";
import { unlessAborted } from "../platform/patience.ts";
import {
  type Caller,
  canAnswer,
  ErrorCode,
  errorReply,
  type Reply,
  requestUpstream,
  type Session,
  UpstreamFailure,
  type UpstreamRequest,
} from "../upstream/index.ts";

/** For a caller whose request stays open: puts a modern server's questions to them, and goes on with the answers. */
export async function answerInputRounds(
  runtime: Runtime,
  session: Session,
  request: UpstreamRequest,
  caller: Caller,
): Promise<Reply> {
  let { params } = request;
  for (let round = 0; round <= limits.inputRounds; round++) {
    const reply = await requestUpstream(runtime, session, { ...request, params }, caller).catch((error) => {
      // Whatever became of this round, the first has run.
      throw round > 0 && error instanceof UpstreamFailure
        ? new UpstreamFailure(error.code, error.message, true)
        : error;
    });
    if (reply.result?.resultType !== "input_required") return reply;

    const inputResponses: [string, JsonObject][] = [];
    for (const [key, input] of Object.entries(asObject(reply.result.inputRequests))) {
      const question = { method: String(asObject(input).method), params: asObject(asObject(input).params) };
      if (!canAnswer(caller.abilities, question)) {
        return errorReply(
          ErrorCode.internal,
          `The server needs ${question.method}, which this client does not support.`,
        );
      }
      const answer = await unlessAborted(caller.controller.signal, caller.ask(question));
      if (answer.error) return answer;
      inputResponses.push([key, answer.result]);
    }
    params = {
      ...request.params,
      inputResponses: inputResponses.length > 0 ? Object.fromEntries(inputResponses) : undefined,
      requestState: reply.result.requestState,
    };
  }
  return errorReply(
    ErrorCode.internal,
    `The server asked for input more than the limit of ${limits.inputRounds} times.`,
  );
}
