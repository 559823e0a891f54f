// A remote server behind a shared key, with a page on which it can be broken and mended.
import { toNodeHandler } from "@modelcontextprotocol/node";
import { createMcpHandler } from "@modelcontextprotocol/server";
import { randomSecret } from "../../cli/launcher/secrets.ts";
import { listen, sendJson } from "../../tests/fixtures/http.ts";
import { ordersServer, sampleOrders } from "./order-tools.ts";
import { page } from "./page.ts";

const WORKING = `<p>It is <strong>working</strong>. Break it, and Patchbay notifies you within about ten seconds.</p>
  <form method="post" action="/break"><button>Break it</button></form>`;
const BROKEN = `<p>It is <strong>broken</strong>, and answers 503. See what Patchbay says in its Inbox.</p>
  <form method="post" action="/mend"><button>Mend it</button></form>`;

export async function startOrders(): Promise<AsyncDisposable & { url: string; apiKey: string; switchUrl: string }> {
  const orders = sampleOrders();
  const serveMcp = toNodeHandler(createMcpHandler(() => ordersServer(orders)));
  const apiKey = randomSecret();
  let isBroken = false;

  const { url, stop } = await listen((request, response) => {
    if (request.url === "/") {
      return response
        .setHeader("content-type", "text/html")
        .end(page("The orders server", isBroken ? BROKEN : WORKING));
    }
    if (request.method === "POST" && (request.url === "/break" || request.url === "/mend")) {
      isBroken = request.url === "/break";
      return response.writeHead(303, { location: "/" }).end();
    }
    if (request.url !== "/mcp") return sendJson(response, 404, { error: "Not found" });
    if (isBroken) return sendJson(response, 503, { error: "The orders database is not answering." });
    if (request.headers.authorization !== `Bearer ${apiKey}`) return sendJson(response, 401, { error: "Wrong key" });
    return serveMcp(request, response);
  });
  return { url, apiKey, switchUrl: new URL(url).origin, [Symbol.asyncDispose]: stop };
}
