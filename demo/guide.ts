import type { Demo } from "./demo.ts";
import { AGENT } from "./seed.ts";

function curl({ url, agentKey }: Demo): string {
  const params = { name: "orders__refund_order", arguments: { order: 1042, amount: 89, reason: "Arrived damaged" } };
  const body = JSON.stringify({ jsonrpc: "2.0", id: 1, method: "tools/call", params });
  return `curl ${url}/mcp -H 'Content-Type: application/json' \\
       -H 'Authorization: Bearer ${agentKey}' \\
       -d '${body}'`;
}

export function guide(demo: Demo): string {
  return `
The Patchbay demo is running at ${demo.url}

  Email:     ${demo.email}
  Password:  ${demo.password}

Sign in, and try these:

  1. Approve a risky call. This one, with the key of the agent ${AGENT}, waits for you under Approvals:

     ${curl(demo)}

  2. Log in to a server: under Connections, log in to Helpdesk with any name.
  3. Chat: send "@${AGENT} refund order 1043", or run the workflow review-refund.
     A script answers, not a model. Add a real one under Settings > Models.
  4. Connect a server: under Settings > MCP Servers, choose Add server, Repository, and stock.mcp.js.
     Its token is among the organization's secrets.
  5. Watch the Inbox while you break the orders server, and mend it, at ${demo.samples.orders.switchUrl}

The shop is made up, and all of it runs on this machine. Ctrl-C stops the demo and deletes its data.`;
}
