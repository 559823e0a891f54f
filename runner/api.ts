import type { IncomingMessage, RequestListener, ServerResponse } from "node:http";
import { API_ROOT } from "../workers/runner/protocol.ts";
import { refusalOf } from "./refusal.ts";
import { sendJson, sendRefusal } from "./replies.ts";
import { type Parts, routesOf } from "./routes.ts";
import type { Tokens } from "./tokens.ts";

const NOT_ADMITTED = JSON.stringify({
  code: "runner_unavailable",
  message: "The runner does not accept this Patchbay's token. Check its RUNNER_PUBLIC_KEY and its clock.",
});
const NO_SUCH_ROUTE = JSON.stringify({
  code: "runner_unavailable",
  message: "The runner does not know this request. Update it to the version of this Patchbay.",
});

/** On Node's own server, with no framework, since every stdio call passes through here. */
export function serveApi(parts: Parts, tokens: Tokens): RequestListener {
  // Ids become names of folders, so a pattern admits nothing else.
  const routes = Object.entries(routesOf(parts)).map(([route, handle]) => ({
    pattern: new RegExp(`^${route.replace(" ", ` ${API_ROOT}`).replaceAll(/:\w+/g, "([\\w-]{1,64})")}$`),
    handle,
  }));

  async function answer(request: IncomingMessage, response: ServerResponse): Promise<void> {
    const [path, query] = (request.url ?? "").split("?");
    if (path === "/healthz") return sendJson(response, '{"status":"ok"}');
    const { authorization = "" } = request.headers;
    if (!tokens.isKnown(authorization) && !(await tokens.verify(authorization))) {
      return sendJson(response, NOT_ADMITTED, 401);
    }
    for (const { pattern, handle } of routes) {
      const ids = pattern.exec(`${request.method} ${path}`)?.slice(1);
      if (ids === undefined) continue;
      const result = await handle({ request, response, query: new URLSearchParams(query) }, ...ids);
      return result === undefined ? undefined : sendJson(response, JSON.stringify(result));
    }
    sendJson(response, NO_SUCH_ROUTE, 404);
  }

  return (request, response) => {
    answer(request, response).catch((error) => response.destroyed || sendRefusal(response, refusalOf(error)));
  };
}
