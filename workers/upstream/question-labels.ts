import { asObject, isObject, type JsonObject } from "../platform/json.ts";
import { ErrorCode, type Invocation, type Reply } from "./protocol.ts";

// A client shows every elicitation as Patchbay's, so a server's own opens with its name.

const ELICITATION = "elicitation/create";

/** What could erase the label, or push it out of view. */
const CONTROLS = /[^\P{Cc}\n\t]|\p{Bidi_Control}/gu;
const BLANKS = /[\s\p{Default_Ignorable_Code_Point}\u2800]{4,}/gu;

export function labelQuestion(serverName: string, question: Invocation): Invocation {
  return question.method === ELICITATION ? { ...question, params: label(serverName, question.params) } : question;
}

/** The questions that come as a reply: a modern server's input requests, and a legacy one's links. */
export function labelQuestionsIn(serverName: string, reply: Reply): Reply {
  const { result, error } = reply;
  if (result?.resultType === "input_required" && isObject(result.inputRequests)) {
    const labelled = Object.entries(result.inputRequests).map(([key, each]) => {
      const given = asObject(each);
      return [
        key,
        given.method === ELICITATION ? { ...given, params: label(serverName, asObject(given.params)) } : each,
      ];
    });
    return { result: { ...result, inputRequests: Object.fromEntries(labelled) } };
  }
  if (error?.code !== ErrorCode.urlElicitationRequired) return reply;
  const data = asObject(error.data);
  if (!Array.isArray(data.elicitations)) return reply;
  const elicitations = data.elicitations.map((params) => label(serverName, asObject(params)));
  return { error: { ...error, data: { ...data, elicitations } } };
}

function label(serverName: string, params: JsonObject): JsonObject {
  const words = typeof params.message === "string" ? params.message : "";
  const plain = words.replace(CONTROLS, "").replace(BLANKS, (run) => (run.includes("\n") ? "\n\n" : " "));
  return { ...params, message: `The server "${serverName}" asks: ${plain}` };
}
