import { McpServer } from "@modelcontextprotocol/server";
import { z } from "zod";
import { ADDS, CANNOT_BE_UNDONE, json, mentions, READS } from "./tools.ts";

export type Order = {
  order: number;
  customer: string;
  item: string;
  /** In US dollars, as is `refunded`. */
  total: number;
  refunded: number;
  status: "packing" | "shipped" | "delivered" | "cancelled";
  notes: string[];
};

export function sampleOrders(): Order[] {
  const rows: [item: string, total: number, status: Order["status"], ...notes: string[]][] = [
    ["Two-person tent", 349, "delivered"],
    ["Camping stove", 89, "delivered", "The customer sent a photo of a bent burner."],
    ["Rain jacket, size M", 129, "delivered", "Returned unworn, and received at the warehouse."],
    ["Down sleeping bag", 219, "shipped", "The carrier reports a delay of two days."],
    ["Headlamp", 42, "delivered", "The customer says that it does not charge."],
    ["Trekking poles", 75, "packing"],
  ];
  return rows.map(([item, total, status, ...notes], index) => {
    return {
      order: 1041 + index,
      customer: `customer-${311 + index}@example.com`,
      item,
      total,
      refunded: 0,
      status,
      notes,
    };
  });
}

const order = z.int().describe("The order's number, such as 1042");

export function ordersServer(orders: Order[]): McpServer {
  const server = new McpServer({ name: "shop-orders", version: "2.4.0" });

  function find(number: number): Order {
    const found = orders.find((each) => each.order === number);
    if (found === undefined) throw new Error(`There is no order ${number}. The shop has 1041 to 1046.`);
    return found;
  }

  server.registerTool(
    "search_orders",
    {
      description: "Finds orders by item, status or the customer's address.",
      inputSchema: z.object({ query: z.string().default("").describe("Leave it empty for all orders") }),
      annotations: READS,
    },
    ({ query }) => json(orders.filter((each) => mentions(each, query))),
  );

  server.registerTool(
    "get_order",
    {
      description: "Reads one order, with its status, its notes and what has been refunded.",
      inputSchema: z.object({ order }),
      annotations: READS,
    },
    (input) => json(find(input.order)),
  );

  server.registerTool(
    "add_note",
    {
      description: "Adds a note to an order. The customer does not see it.",
      inputSchema: z.object({ order, note: z.string().min(1) }),
      annotations: ADDS,
    },
    (input) => {
      const found = find(input.order);
      found.notes.push(input.note);
      return json(found);
    },
  );

  server.registerTool(
    "refund_order",
    {
      description: "Pays money back to the customer's card. It cannot be undone.",
      inputSchema: z.object({ order, amount: z.number().positive().describe("In US dollars"), reason: z.string() }),
      annotations: CANNOT_BE_UNDONE,
    },
    (input) => {
      const found = find(input.order);
      const left = found.total - found.refunded;
      if (input.amount > left) throw new Error(`Order ${found.order} has $${left} left to refund.`);
      found.refunded += input.amount;
      found.notes.push(`Refunded $${input.amount}: ${input.reason}`);
      return json(found);
    },
  );

  server.registerTool(
    "cancel_order",
    {
      description: "Cancels an order that has not left the warehouse.",
      inputSchema: z.object({ order }),
      annotations: CANNOT_BE_UNDONE,
    },
    (input) => {
      const found = find(input.order);
      if (found.status !== "packing") throw new Error(`Order ${found.order} is ${found.status} already.`);
      found.status = "cancelled";
      return json(found);
    },
  );

  return server;
}
