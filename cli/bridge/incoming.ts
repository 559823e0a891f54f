import type { Readable } from "node:stream";
import { readLines } from "../../runner/processes/lines.ts";
import { JsonError, parseJson } from "../../workers/platform/json.ts";
import { limits, MEBIBYTE } from "../../workers/platform/limits.ts";
import { ErrorCode, type Message, type RpcRequest, readMessage } from "../../workers/upstream/protocol.ts";
import { errorText } from "./output.ts";

/** One line from the client. `text` is what is sent on, and `only` the message unless it is a batch or invalid. */
export type Incoming = { text: string; isBatch: boolean; only: Message | undefined; requests: RpcRequest[] };

const ID = String.raw`"id"\s*:\s*("(?:[^"\\\p{Cc}]|\\["\\/bfnrt]|\\u[\da-fA-F]{4})*"|0|-?[1-9]\d*)\s*`;
const PLAIN_MEMBER = String.raw`"\w+"\s*:\s*"[^"]*"\s*`;
const ID_AT_START = new RegExp(String.raw`^\s*\{\s*(?:${PLAIN_MEMBER},\s*)*${ID},`, "u");
const ID_AT_END = new RegExp(String.raw`[,{]\s*${ID}(?:,\s*${PLAIN_MEMBER})*\}\s*$`, "u");

/** The refusal of a line that cannot be parsed. It names the request if it can, so that the client stops waiting. */
function refusal(head: string, tail: string, message: string): string {
  const id = (ID_AT_START.exec(head) ?? ID_AT_END.exec(tail))?.[1];
  return errorText(id === undefined ? null : JSON.rawJSON(id), message, ErrorCode.invalidRequest);
}

type Handlers = { onMessage(incoming: Incoming): void; onRefusal(reply: string): void };

export function readIncoming(input: Readable, { onMessage, onRefusal }: Handlers): void {
  const edgeBytes = 512;
  function onLine(text: string): void {
    if (text === "") return;
    try {
      const body = parseJson(text);
      const isBatch = Array.isArray(body);
      const messages = (isBatch ? body : [body]).map(readMessage);
      const requests = messages.filter((message) => message?.kind === "request");
      onMessage({ text, isBatch, only: isBatch ? undefined : messages[0], requests });
    } catch (error) {
      if (!(error instanceof JsonError)) throw error;
      const message = `The line is ${error.message}.`;
      if (error.code === "too_deep") onRefusal(refusal(text.slice(0, edgeBytes), text.slice(-edgeBytes), message));
      else onRefusal(errorText(null, message, ErrorCode.parse));
    }
  }
  readLines(input, {
    maxBytes: limits.requestBytes,
    edgeBytes,
    onLine: (line) => onLine(line.trim()),
    onOverlong: (head, tail) =>
      onRefusal(refusal(head, tail, `The message is over the limit of ${limits.requestBytes / MEBIBYTE} MiB.`)),
  });
}
