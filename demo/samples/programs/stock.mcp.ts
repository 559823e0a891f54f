import { McpServer } from "@modelcontextprotocol/server";
import { serveStdio } from "@modelcontextprotocol/server/stdio";
import { z } from "zod";
import { ADDS, json, mentions, READS } from "../tools.ts";

if (!process.env.WAREHOUSE_TOKEN) {
  console.error("WAREHOUSE_TOKEN is not set. In this sample, any value will do.");
  process.exit(1);
}

const STOCK = [
  { sku: "TENT-2P", item: "Two-person tent", available: 14 },
  { sku: "STOVE-1", item: "Camping stove", available: 3 },
  { sku: "BAG-DOWN", item: "Down sleeping bag", available: 0 },
  { sku: "LAMP-300", item: "Headlamp", available: 52 },
];

serveStdio(() => {
  const server = new McpServer({ name: "warehouse-stock", version: "0.9.1" });

  server.registerTool(
    "check_stock",
    {
      description: "Says how many of an item the warehouse has.",
      inputSchema: z.object({ query: z.string().default("").describe("Leave it empty for all items") }),
      annotations: READS,
    },
    ({ query }) => json(STOCK.filter((each) => mentions(each, query))),
  );

  server.registerTool(
    "reserve_item",
    {
      description: "Sets one item aside, as a replacement.",
      inputSchema: z.object({ sku: z.enum(STOCK.map(({ sku }) => sku)) }),
      annotations: ADDS,
    },
    ({ sku }) => {
      const found = STOCK.find((each) => each.sku === sku);
      if (!found?.available) throw new Error(`${sku} is out of stock.`);
      found.available -= 1;
      return json(found);
    },
  );

  return server;
});
