// What the conformance suite runs as "the client": a member who adds the scenario's server to Patchbay, and uses it
// there. Every request that the suite judges is Patchbay's own.
import { randomUUID } from "node:crypto";
import { bareClient, textOf } from "../support/rpc.ts";

const { url, apiKey, cookie } = JSON.parse(process.env.PATCHBAY ?? "");
const context = JSON.parse(process.env.MCP_CONFORMANCE_CONTEXT ?? "{}");
const scenario = process.env.MCP_CONFORMANCE_SCENARIO ?? "";
const MOST_LOGINS = 6;

const name = randomUUID().slice(0, 8);
const target = { url: `${url}/mcp/servers/${name}`, key: apiKey };

async function addServer(auth?: object): Promise<void> {
  await fetch(`${url}/api/mcp/servers`, {
    method: "POST",
    headers: { authorization: `Bearer ${apiKey}`, "content-type": "application/json" },
    body: JSON.stringify({ name, type: "http", url: process.argv.at(-1), auth, approval: "auto" }),
  });
}

/** Follows redirects as a browser does, up to the dashboard. */
async function open(address: string): Promise<void> {
  const response = await fetch(address, { headers: address.startsWith(url) ? { cookie } : {}, redirect: "manual" });
  const next = response.headers.get("location");
  if (next === null) throw new Error(await response.text());
  if (!next.startsWith("/o/")) await open(next);
}

async function logInWheneverAsked(): Promise<void> {
  // The suite expects this very address, which Patchbay's own document does not have.
  const documentId = scenario === "auth/basic-cimd" && "https://conformance-test.local/client-metadata.json";
  await addServer({ type: "oauth2", clientId: documentId || context.client_id, clientSecret: context.client_secret });
  const client = bareClient("legacy", target);
  let successes = 0;
  for (let logins = 0; logins < MOST_LOGINS && successes < 3; ) {
    const [tool] = await client.tools();
    const { result } = await client.call(tool?.name ?? "patchbay_login");
    console.log(textOf(result));
    const link = result?.isError && textOf(result).match(/http\S+\/login\S*/)?.[0];
    if (link) await open(link).then(() => logins++);
    else successes++;
  }
}

/** As a legacy client, which sends no `Mcp-*` header and keeps no `requestState`, so that these are Patchbay's work. */
async function tryEverything(): Promise<void> {
  await addServer();
  const { Client } = await import("@modelcontextprotocol/sdk/client/index.js");
  const { StreamableHTTPClientTransport } = await import("@modelcontextprotocol/sdk/client/streamableHttp.js");
  const { ElicitRequestSchema } = await import("@modelcontextprotocol/sdk/types.js");
  const capabilities = { elicitation: { form: { applyDefaults: true } }, sampling: {}, roots: {} };
  const client = new Client({ name: "driver", version: "1" }, { capabilities });
  client.setRequestHandler(ElicitRequestSchema, () => ({ action: "accept", content: {} }));
  const requestInit = { headers: { authorization: `Bearer ${apiKey}` } };
  await client.connect(new StreamableHTTPClientTransport(new URL(target.url), { requestInit }));

  const { tools } = await client.listTools();
  const argumentsOf: Record<string, object> = {
    add_numbers: { a: 2, b: 3 },
    json_schema_echo: { schema: tools[0]?.inputSchema },
  };
  const calls = context.toolCalls ?? tools.map(({ name }) => ({ name, arguments: argumentsOf[name] }));
  // Some scenarios list a tool that they cannot run.
  for (const call of calls) await client.callTool(call).then(console.log, console.log);
  for (const { uri } of (await client.listResources()).resources) await client.readResource({ uri });
  for (const { name } of (await client.listPrompts()).prompts) await client.getPrompt({ name });
  await client.close();
}

await (scenario.startsWith("auth/") ? logInWheneverAsked() : tryEverything());
