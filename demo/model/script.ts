// What stands in for a model: it picks a scene by keywords, makes that scene's calls, and words their real results.
import type { Order } from "../samples/order-tools.ts";
import type { Policy } from "../samples/programs/handbook.mcp.ts";
import type { Ticket } from "../samples/ticket-tools.ts";

export type Call = { says: string; name: string; input: object };

/** Yields each call, is sent its result, and returns the answer. */
type Scene<Outcome = string> = Generator<Call, Outcome, unknown>;

const REPERTOIRE = `I know only these requests:

- Look up order 1044
- Refund order 1043
- What is the shipping policy?
- Show my tickets`;

export function* script(prompt: string): Scene {
  // Without mentions, since an agent's name may hold a keyword.
  const words = prompt.replace(/@\S+/g, "").toLowerCase();
  const order = Number(/\b\d{4}\b/.exec(words)?.[0]);
  const topic = /refund|shipping|warranty/.exec(words)?.[0];
  if (order && topic === "refund") return yield* refund(order);
  if (order) return describe(yield* readOrder(order));
  if (words.includes("ticket")) return yield* listTickets();
  return topic ? yield* quotePolicy(topic) : REPERTOIRE;
}

function* readOrder(order: number): Scene<Order> {
  return (yield { says: `I will look up order ${order}.`, name: "orders__get_order", input: { order } }) as Order;
}

function describe({ order, item, total, refunded, status, notes }: Order): string {
  const facts = `**Order ${order}** (${item}, $${total}) is ${status}, and $${refunded} has been refunded.`;
  return [facts, ...notes.map((note) => `- ${note}`)].join("\n");
}

function* quotePolicy(query: string): Scene {
  const says = `I will read the ${query} policy.`;
  const policies = (yield { says, name: "handbook__search_policies", input: { query } }) as Policy[];
  return policies.map(({ title, text }) => `> **${title}.** ${text}`).join("\n\n");
}

function* refund(order: number): Scene {
  const { item, total, refunded, notes } = yield* readOrder(order);
  const amount = total - refunded;
  if (amount === 0) return `Order ${order} has been refunded in full already.`;
  const policy = yield* quotePolicy("refund");
  const input = { order, amount, reason: notes[0] ?? "The customer asked for it." };
  const says = `The handbook says:\n\n${policy}\n\nI will refund **$${amount}** for this order (${item}).`;
  return describe((yield { says, name: "orders__refund_order", input }) as Order);
}

function* listTickets(): Scene {
  const call = { says: "I will ask the helpdesk.", name: "helpdesk__list_my_tickets", input: {} };
  const { account, tickets } = (yield call) as { account: string; tickets: Ticket[] };
  const lines = tickets.map(({ ticket, order, subject }) => `- **#${ticket}** ${subject} (order ${order})`);
  return [`These tickets are open for ${account}:`, ...lines].join("\n");
}
