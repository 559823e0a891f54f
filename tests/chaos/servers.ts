// Servers with one tool, `record`, whose side effect is a line in a ledger that Patchbay knows nothing of.
import { randomUUID } from "node:crypto";
import { appendFileSync, readFileSync, writeFileSync } from "node:fs";
import { setTimeout as sleep } from "node:timers/promises";
import { startAuthorizationServer } from "../fixtures/authorization-server.ts";
import { sendJson } from "../fixtures/http.ts";
import { text } from "../fixtures/notebook.ts";
import { type Exchange, type RawOptions, startRawServer } from "../fixtures/raw-server.ts";
import { startSdkServer } from "../fixtures/sdk-servers.ts";
import type { Json } from "../support/patchbay.ts";
import { STDIO_SOURCE } from "../support/stdio.ts";

type Effect = { ticket: string; at: number; session?: string; account?: string };

/** A file, so that a stdio server can write to it too. */
export class Ledger {
  readonly file: string;

  constructor(file: string) {
    this.file = file;
    writeFileSync(file, "");
  }

  add(effect: Omit<Effect, "at">): void {
    appendFileSync(this.file, `${JSON.stringify({ ...effect, at: Date.now() })}\n`);
  }

  read(): Effect[] {
    const lines = readFileSync(this.file, "utf8").split("\n").slice(0, -1);
    return lines.map((line) => JSON.parse(line));
  }
}

export const receiptFor = (ticket: string) => `recorded ${ticket}`;

/** Takes the ledger's file as `--ledger`, and prints its secret, as careless servers do. */
export const STDIO_LEDGER_SOURCE = STDIO_SOURCE.replace(
  "const tools = {",
  `console.error("Starting with " + process.env.TOKEN);
  const tools = {
    record({ ticket, takesMs }) {
      appendFileSync(option("ledger"), JSON.stringify({ ticket, at: Date.now() }) + "\\n");
      return sleep(takesMs, "recorded " + ticket);
    },`,
);

export async function startLedgerServer(
  ledger: Ledger,
  options: RawOptions,
  accountOf?: (exchange: Exchange) => string | undefined,
) {
  async function record(exchange: Exchange) {
    const { ticket, takesMs } = exchange.params.arguments;
    const session = exchange.headers["mcp-session-id"] as string | undefined;
    ledger.add({ ticket, session, account: accountOf?.(exchange) });
    if (server.misbehave) return server.misbehave(exchange);
    await sleep(takesMs, undefined, { ref: false });
    exchange.reply(text(receiptFor(ticket)));
  }
  const server = {
    ...(await startRawServer({ ...options, tools: ["record"], on: { "tools/call": record } })),
    secret: `secret-${randomUUID()}`,
    /** While set, it takes the place of the answer. The side effect has happened by then. */
    misbehave: undefined as ((exchange: Exchange) => unknown) | undefined,
  };
  return server;
}

export async function startSseLedgerServer(ledger: Ledger) {
  const server = await startSdkServer("sse");
  server.notebook.tools.record = ({ ticket, takesMs }) => {
    ledger.add({ ticket });
    return sleep(takesMs, text(receiptFor(ticket)), { ref: false });
  };
  return server;
}

/** With its provider, whose access tokens last so briefly that some refresh is never far off. */
export async function startOAuthLedgerServer(ledger: Ledger) {
  const provider = Object.assign(await startAuthorizationServer(), { accessSeconds: 3 });
  const tokens = new Map<string, { accountId: string; grantId: string }>();
  const accountsByGrant = new Map<string, string>();
  /** The accounts whose grants the provider has ended, as it does when a refresh token comes twice. */
  const dishonoured = new Set<string>();
  provider.provider.on("access_token.saved", ({ jti, accountId, grantId }: Json) => {
    tokens.set(`Bearer ${jti}`, { accountId, grantId });
    accountsByGrant.set(grantId, accountId);
  });
  provider.provider.on("grant.revoked", (_context: Json, ended: string) => {
    dishonoured.add(accountsByGrant.get(ended) ?? "");
    for (const [token, { grantId }] of tokens) if (grantId === ended) tokens.delete(token);
  });

  const accountOf = ({ headers }: Exchange) => tokens.get(headers.authorization ?? "")?.accountId;
  let refusals = 0;
  function intercept(exchange: Exchange): boolean {
    const { response, headers } = exchange;
    const metadataUrl = new URL("/.well-known/oauth-protected-resource", server.url);
    if (response.req.url === metadataUrl.pathname) {
      const metadata = {
        resource: server.url,
        authorization_servers: [provider.url],
        scopes_supported: ["notes:read"],
      };
      sendJson(response, 200, metadata);
      return true;
    }
    if (accountOf(exchange) !== undefined) return false;
    refusals++;
    response.setHeader("www-authenticate", `Bearer resource_metadata="${metadataUrl}"`);
    sendJson(response, 401, { error: `Not a valid token: ${headers.authorization}` });
    return true;
  }
  const server = await startLedgerServer(ledger, { era: "legacy", intercept }, accountOf);
  return Object.assign(server, {
    provider,
    dishonoured,
    refusals: () => refusals,
    endAccessTokens: () => tokens.clear(),
  });
}
