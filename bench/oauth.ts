// A warm call with OAuth on either side, against the same call with an API key.
import { type Listening, listen, sendJson } from "../tests/fixtures/http.ts";
import { startQuirkyProvider } from "../tests/fixtures/quirky-provider.ts";
import { apiWith, ownerOf, type TestMember } from "../tests/support/members.ts";
import { leadsTo, oauthClient } from "../tests/support/oauth.ts";
import type { Patchbay } from "../tests/support/patchbay.ts";
import type { Pace } from "./compare.ts";
import { agentWith, kept, startGateway, through } from "./gateway.ts";
import { calls } from "./load.ts";
import { comparePaths, judge } from "./paths.ts";
import type { Verdict } from "./report.ts";
import { startUpstream, upstreamHandler } from "./upstream.ts";

const TARGET_RATIO = 0.9;
const TOOLS = 20;
const METADATA_PATH = "/.well-known/oauth-protected-resource";

/** The usual upstream, which answers only to a token that the provider has issued. */
async function startProtected(provider: { url: string; issued: string[] }): Promise<Listening> {
  const handle = upstreamHandler("modern", TOOLS);
  const server = await listen((request, response) => {
    if (provider.issued.includes(request.headers.authorization?.slice("Bearer ".length) ?? "")) {
      return handle(request, response);
    }
    if (request.url === METADATA_PATH) {
      return sendJson(response, 200, { resource: server.url, authorization_servers: [provider.url] });
    }
    response.setHeader("www-authenticate", `Bearer resource_metadata="${new URL(METADATA_PATH, server.url)}"`);
    sendJson(response, 401, {});
  });
  return server;
}

async function logIn(patchbay: Patchbay, { cookie }: TestMember, server: string): Promise<void> {
  const visit = apiWith(patchbay, { cookie });
  const { body: records } = await patchbay.api("GET", "/api/mcp/servers");
  const { id } = records.find((record: { name: string }) => record.name === server);
  const { headers, text } = await visit("GET", `/api/mcp/servers/${id}/login`);
  const location = headers.get("location");
  if (location === null) throw new Error(`The login did not begin: ${text}`);
  await visit("GET", (await leadsTo(location)).href.replace(patchbay.url, ""));
}

export async function measureOAuth(pace: Pace): Promise<Verdict[]> {
  await using cleanUp = new AsyncDisposableStack();
  const open = await kept(cleanUp, startUpstream("modern", TOOLS));
  const guarded = await kept(cleanUp, startProtected(await kept(cleanUp, startQuirkyProvider())));
  const patchbay = await startGateway(cleanUp);
  const mcp = await agentWith(patchbay, {
    open: { url: open.url },
    guarded: { url: guarded.url, auth: { type: "oauth2" } },
  });
  const owner = await ownerOf(patchbay);
  await logIn(patchbay, owner, "guarded");
  const { access_token } = await (await oauthClient(patchbay)).signIn(owner, { resource: mcp.url });

  const key = through(patchbay, "API key", calls(mcp, "modern", "open__echo"));
  const login = through(patchbay, "a member's login to the server", calls(mcp, "modern", "guarded__echo"));
  const token = through(patchbay, "access token inbound", calls({ ...mcp, key: access_token }, "modern", "open__echo"));
  const results = await comparePaths("A warm call with OAuth", [key, login, token], pace);
  return [
    judge(results, "A call with a member's login", [login], key, TARGET_RATIO),
    judge(results, "A call with an access token", [token], key, TARGET_RATIO),
  ];
}
