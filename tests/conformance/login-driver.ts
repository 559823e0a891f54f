// What the conformance suite runs as "the client": a member who adds the scenario's server to Patchbay, and logs in
// whenever they are asked to. Every request that the suite judges is Patchbay's own.
import { randomUUID } from "node:crypto";
import { bareClient, textOf } from "../support/rpc.ts";

const { url, apiKey, cookie } = JSON.parse(process.env.PATCHBAY ?? "");
const context = JSON.parse(process.env.MCP_CONFORMANCE_CONTEXT ?? "{}");
const MOST_LOGINS = 6;

// The suite expects this very address, which Patchbay's own document does not have.
const documentId =
  process.env.MCP_CONFORMANCE_SCENARIO === "auth/basic-cimd" && "https://conformance-test.local/client-metadata.json";
const auth = { type: "oauth2", clientId: documentId || context.client_id, clientSecret: context.client_secret };
const name = randomUUID().slice(0, 8);
await fetch(`${url}/api/mcp/servers`, {
  method: "POST",
  headers: { authorization: `Bearer ${apiKey}`, "content-type": "application/json" },
  body: JSON.stringify({ name, type: "http", url: process.argv.at(-1), auth, approval: "auto" }),
});

/** Follows redirects as a browser does, up to the dashboard. */
async function open(address: string): Promise<void> {
  const response = await fetch(address, { headers: address.startsWith(url) ? { cookie } : {}, redirect: "manual" });
  const next = response.headers.get("location");
  if (next === null) throw new Error(await response.text());
  if (!next.startsWith("/o/")) await open(next);
}

const client = bareClient("legacy", { url: `${url}/mcp/servers/${name}`, key: apiKey });
let successes = 0;
for (let logins = 0; logins < MOST_LOGINS && successes < 3; ) {
  const [tool] = await client.tools();
  const { result } = await client.call(tool?.name ?? "patchbay_login");
  console.log(textOf(result));
  const link = result?.isError && textOf(result).match(/http\S+\/login\S*/)?.[0];
  if (link) await open(link).then(() => logins++);
  else successes++;
}
