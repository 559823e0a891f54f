// Fills a new Patchbay through its API, as its owner would.
import { randomBytes } from "node:crypto";
import { readFileSync } from "node:fs";
import { join } from "node:path";
import { apiClient, type Client, unwrap } from "../cli/client/api.ts";
import { LaunchError } from "../cli/launcher/errors.ts";
import { MODEL } from "./model/server.ts";

export type Samples = {
  orders: { url: string; apiKey: string; switchUrl: string };
  helpdesk: { url: string };
  model: { url: string; apiKey: string };
  /** A folder. */
  repository: string;
  /** For the server of that repository which is left for the visitor to add. */
  warehouseToken: string;
};

export type Seeded = { organizationId: string; email: string; password: string; agentKey: string };

export const AGENT = "refund-assistant";
const PROVIDER = "script";

export async function seed(url: string, token: string, samples: Samples, signal: AbortSignal): Promise<Seeded> {
  const account = { email: "demo@example.com", password: randomBytes(9).toString("hex") };
  const json = { token, ...account, name: "Demo Owner", organizationName: "Sample Shop" };
  const joined = await apiClient({ url }).setup.$post({ json });
  const { organizationId } = await unwrap(joined);
  const api = signedIn(url, joined.headers.getSetCookie(), signal);

  await addServers(api, samples);
  await addModel(api, samples.model);
  await addTeam(api);
  const yaml = readFileSync(join(import.meta.dirname, "samples/review-refund.yaml"), "utf8");
  await unwrap(api.workflows.$post({ json: { yaml } }));
  const { key } = await unwrap(api.keys.$post({ json: { name: "Demo curl", scopes: ["mcp"], agent: AGENT } }));
  return { organizationId, ...account, agentKey: key };
}

function signedIn(url: string, setCookies: string[], signal: AbortSignal): Client {
  const cookie = setCookies.map((each) => each.split(";")[0]).join("; ");
  return apiClient({ url }, (input, init) => {
    const headers = { ...Object.fromEntries(new Headers(init?.headers)), cookie, origin: url };
    return fetch(input, { ...init, headers, signal });
  });
}

async function addServers(api: Client, { orders, helpdesk, repository, warehouseToken }: Samples): Promise<void> {
  const repo = await unwrap(api.repos.$post({ json: { name: "Shop tools", url: repository } }));
  const records: Parameters<Client["mcp"]["servers"]["$post"]>[0]["json"][] = [
    {
      name: "orders",
      title: "Orders",
      description: "The shop's orders and refunds. A remote server with a shared key.",
      type: "http",
      url: orders.url,
      auth: { type: "apiKey", apiKey: orders.apiKey },
      approval: "writes",
      readOnlyTools: ["search_orders", "get_order"],
      autoTools: ["add_note"],
      logPayloads: true,
    },
    {
      name: "handbook",
      title: "Handbook",
      description: "The support team's policies. A local program, from a repository.",
      source: { kind: "repo", repoId: repo.id, entryPath: "handbook.mcp.js" },
      protection: "secure",
    },
    {
      name: "helpdesk",
      title: "Helpdesk",
      description: "Customers' tickets. Each member logs in with OAuth.",
      type: "http",
      url: helpdesk.url,
      auth: { type: "oauth2" },
      approval: "writes",
      readOnlyTools: ["list_my_tickets"],
    },
  ];
  for (const json of records) {
    const { name, status, lastError } = await unwrap(api.mcp.servers.$post({ json }));
    if (status === "failed") throw new LaunchError(`The sample server ${name} did not start. ${lastError}`);
  }
  await unwrap(api.secrets[":key"].$put({ param: { key: "WAREHOUSE_TOKEN" }, json: { value: warehouseToken } }));
}

async function addModel(api: Client, { url, apiKey }: Samples["model"]): Promise<void> {
  const json = { kind: "openai-compatible", baseUrl: url, apiKey, defaultModel: MODEL } as const;
  await unwrap(api.providers[":name"].$put({ param: { name: PROVIDER }, json }));
  await unwrap(api["model-prices"].$put({ json: { model: MODEL, input: 0, output: 0, contextTokens: 200_000 } }));
}

async function addTeam(api: Client): Promise<void> {
  const runtime = { provider: PROVIDER, model: MODEL };
  const assistant = {
    name: AGENT,
    displayName: "Refund Assistant",
    description: "Checks a refund against the order and the policy.",
    system: "Look up the order and the refund policy before you refund anything. Say what you did, and why.",
    icon: "shield",
    color: "#14b8a6",
    externalMcpServers: ["orders", "handbook"],
    allowedMcpTools: { orders: ["get_order", "refund_order"], patchbay: [] },
    ...runtime,
  };
  const lead = {
    name: "support-lead",
    displayName: "Support Lead",
    description: "Goes through the tickets, and hands refunds on.",
    system: `Go through the member's open tickets. Hand each refund to ${AGENT}.`,
    icon: "inbox",
    color: "#f59e0b",
    externalMcpServers: ["helpdesk", "handbook"],
    ...runtime,
  };
  const team = {
    name: "support",
    displayName: "Customer Support",
    mission: "Answer every customer within a day.",
    parentTeamName: "executive",
  };
  await unwrap(api.agents.$post({ json: assistant }));
  await unwrap(api.teams["with-members"].$post({ json: { team, lead, memberAgentNames: [AGENT] } }));
}
