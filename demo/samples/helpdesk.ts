// A remote server behind OAuth. Its authorization server is oidc-provider, with which Patchbay registers itself.
import { toNodeHandler } from "@modelcontextprotocol/node";
import { createMcpHandler } from "@modelcontextprotocol/server";
import { randomSecret } from "../../cli/launcher/secrets.ts";
import { type AuthorizationServer, startAuthorizationServer } from "../../tests/fixtures/authorization-server.ts";
import { listen, sendJson } from "../../tests/fixtures/http.ts";
import { page } from "./page.ts";
import { sampleTickets, ticketsServer } from "./ticket-tools.ts";

const SCOPE = "tickets";
const METADATA_PATH = "/.well-known/oauth-protected-resource";

const LOGIN_PAGE = page(
  "Log in to Helpdesk",
  `<p>Patchbay asks to read your tickets, and to answer them. Any name will do.</p>
  <form method="post">
    <label>Your name <input name="account" required autofocus></label>
    <button>Allow</button> <button name="deny" value="1" formnovalidate>Deny</button>
  </form>`,
);

function startAuthority(): Promise<AuthorizationServer> {
  const resourceIndicators = {
    enabled: true,
    useGrantedResource: () => true,
    getResourceServerInfo: (_context: unknown, audience: string) => ({ scope: SCOPE, audience }),
  };
  const scopes = ["openid", "offline_access", SCOPE];
  return startAuthorizationServer(
    { scopes, cookies: { keys: [randomSecret()] }, features: { resourceIndicators } },
    LOGIN_PAGE,
  );
}

export async function startHelpdesk(): Promise<AsyncDisposable & { url: string }> {
  const authority = await startAuthority();
  const tickets = sampleTickets();

  const { url, stop } = await listen(async (request, response) => {
    if (request.url === METADATA_PATH) {
      return sendJson(response, 200, {
        resource: url,
        authorization_servers: [authority.url],
        scopes_supported: [SCOPE],
      });
    }
    const token = await authority.provider.AccessToken.find(request.headers.authorization?.replace(/^Bearer /, ""));
    if (token?.aud !== url || token.isExpired) {
      response.setHeader("www-authenticate", `Bearer resource_metadata="${new URL(METADATA_PATH, url)}"`);
      return sendJson(response, 401, { error: "Log in first." });
    }
    return toNodeHandler(createMcpHandler(() => ticketsServer(tickets, token.accountId)))(request, response);
  });
  return { url, [Symbol.asyncDispose]: async () => void (await Promise.all([stop(), authority.stop()])) };
}
