import type { ServerResponse } from "node:http";
import type { Refusal } from "../workers/runner/protocol.ts";
import type { Recipient } from "./processes/session.ts";

/** A reader that is this far behind loses notifications, not the runner its memory. */
const BACKLOG_BYTES = 4 * 1024 * 1024;

export function sendJson(response: ServerResponse, text: string, status = 200): void {
  response.writeHead(status, { "content-type": "application/json", "content-length": Buffer.byteLength(text) });
  response.end(text);
}

export function sendRefusal(response: ServerResponse, refusal: Refusal): void {
  if (response.headersSent)
    response.end(`event: failure\ndata: ${JSON.stringify({ event: "failure", ...refusal })}\n\n`);
  else sendJson(response, JSON.stringify(refusal), 409);
}

export function openEvents(response: ServerResponse): void {
  if (response.headersSent) return;
  response.writeHead(200, { "content-type": "text/event-stream", "cache-control": "no-cache, no-transform" });
  response.flushHeaders();
}

export function sendEvent(response: ServerResponse, json: string): void {
  openEvents(response);
  // In JSON a bare carriage return can only be white space, and in a stream it would end the line.
  response.write(`data: ${json.replaceAll("\r", " ")}\n\n`);
}

/** Answers a call in plain JSON, which is cheap, unless the server says something first. */
export function recipientFor(response: ServerResponse): Recipient {
  return {
    hear(json) {
      if (response.writableLength < BACKLOG_BYTES) sendEvent(response, json);
    },
    reply(json) {
      if (!response.headersSent) return sendJson(response, json);
      sendEvent(response, json);
      response.end();
    },
    fail: (refusal) => sendRefusal(response, refusal),
  };
}
