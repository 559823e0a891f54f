import type { ServerResponse } from "node:http";
import { type Handler, type Listening, listen, sendJson } from "../tests/fixtures/http.ts";
import type { Era } from "../tests/support/rpc.ts";
import { answersOf, type Message } from "./answers.ts";

export function upstreamHandler(era: Era, toolCount: number): Handler {
  const replyTo = answersOf(era, toolCount);

  function answer(message: Message, response: ServerResponse): void {
    if (message.id === undefined) {
      response.writeHead(202).end();
    } else {
      const reply = replyTo(message);
      if (message.method === "initialize") response.setHeader("mcp-session-id", "bench");
      sendJson(response, "error" in reply ? 400 : 200, reply);
    }
  }

  return (request, response) => {
    if (request.method !== "POST") return void response.writeHead(405).end();
    let body = "";
    request.on("data", (chunk) => (body += chunk)).on("end", () => answer(JSON.parse(body), response));
  };
}

/** It never answers a request whose path `hangs`. */
export function startUpstream(era: Era, toolCount: number, hangs?: (path: string) => boolean): Promise<Listening> {
  const handle = upstreamHandler(era, toolCount);
  return listen((request, response) => hangs?.(request.url ?? "") || handle(request, response));
}
