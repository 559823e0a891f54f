import { McpServer } from "@modelcontextprotocol/server";
import { serveStdio } from "@modelcontextprotocol/server/stdio";
import { z } from "zod";
import { json, mentions, READS } from "../tools.ts";

export type Policy = { title: string; text: string };

const POLICIES: Policy[] = [
  {
    title: "Refunds",
    text: "Goods that are damaged, faulty or returned unused within 30 days are refunded in full. A person approves every refund.",
  },
  {
    title: "Shipping",
    text: "Orders leave the warehouse within two working days. A parcel that is a week late is replaced.",
  },
  {
    title: "Warranty",
    text: "Tents, stoves and lamps are repaired or replaced for two years. Ask for a photo first.",
  },
];

serveStdio(() => {
  const server = new McpServer({ name: "support-handbook", version: "1.3.0" });

  server.registerTool("list_policies", { description: "Lists the handbook's policies.", annotations: READS }, () =>
    json(POLICIES.map(({ title }) => title)),
  );

  server.registerTool(
    "search_policies",
    {
      description: "Finds what the handbook says about refunds, shipping or the warranty.",
      inputSchema: z.object({ query: z.string().describe("A word or two, such as refund") }),
      annotations: READS,
    },
    ({ query }) => json(POLICIES.filter((policy) => mentions(policy, query))),
  );

  return server;
});
console.error(`Serving ${POLICIES.length} policies.`);
