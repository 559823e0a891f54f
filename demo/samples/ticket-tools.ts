import { McpServer } from "@modelcontextprotocol/server";
import { z } from "zod";
import { ADDS, json, READS } from "./tools.ts";

export type Ticket = { ticket: number; order: number; subject: string; replies: { from: string; text: string }[] };

export function sampleTickets(): Ticket[] {
  return [
    { ticket: 581, order: 1042, subject: "My stove arrived with a bent burner", replies: [] },
    { ticket: 584, order: 1044, subject: "Where is my sleeping bag?", replies: [] },
    { ticket: 587, order: 1045, subject: "The headlamp does not charge", replies: [] },
  ];
}

/** The helpdesk as one account sees it. */
export function ticketsServer(tickets: Ticket[], account: string): McpServer {
  const server = new McpServer({ name: "helpdesk", version: "5.1.2" });

  server.registerTool(
    "list_my_tickets",
    { description: "Lists the open tickets of whoever is logged in.", annotations: READS },
    () => json({ account, tickets }),
  );

  server.registerTool(
    "reply_to_ticket",
    {
      description: "Sends the customer a reply, in the name of whoever is logged in.",
      inputSchema: z.object({ ticket: z.int().describe("Its number, such as 581"), text: z.string().min(1) }),
      annotations: { ...ADDS, openWorldHint: true },
    },
    ({ ticket, text }) => {
      const found = tickets.find((each) => each.ticket === ticket);
      if (found === undefined) throw new Error(`There is no ticket ${ticket}.`);
      found.replies.push({ from: account, text });
      return json(found);
    },
  );

  return server;
}
