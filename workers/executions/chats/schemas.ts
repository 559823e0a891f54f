import { z } from "@hono/zod-openapi";
import { limits } from "../../platform/limits.ts";
import { DisplayName, Timestamp } from "../../platform/routing.ts";
import { PROTECTIONS } from "../../servers/tables.ts";
import { Place, PlaceChoice, Prompt, RuntimeOverrides } from "../schemas.ts";

const Name = z.string().max(64);
const Protection = z.enum(PROTECTIONS);
const Limit = z.coerce.number().int().min(1).max(200);

const ChatSettings = PlaceChoice.extend({
  agentName: Name.nullish().describe("Without one, Patchbay's assistant answers, or routes to a specialist"),
  disabledServerIds: z
    .array(Name)
    .max(limits.serversPerOrganization)
    .optional()
    .describe("The servers that are off for every agent in this chat. All others are on"),
  networkTools: z.boolean().optional().describe("Whether agents keep their System Tools that reach the network"),
  overrides: RuntimeOverrides.optional().describe("Replaced as a whole"),
});
export type ChatSettings = z.infer<typeof ChatSettings>;

export const ChatMessage = z
  .strictObject({
    text: Prompt.describe("The first @name of an agent in it addresses this turn to that agent"),
    protection: Protection.optional().describe(
      "With `secure`, a turn that could use external services is refused. By default, what the chat says now",
    ),
  })
  .openapi("ChatMessage");
export type ChatMessage = z.infer<typeof ChatMessage>;

export const StartedTurn = z.object({
  executionId: z.string(),
  agentName: z.string().nullable().describe("Null for Patchbay's assistant"),
});
export type StartedTurn = z.infer<typeof StartedTurn>;

export const ChatPatch = ChatSettings.extend({ title: DisplayName.optional() });
export type ChatPatch = z.infer<typeof ChatPatch>;

export const NewChat = ChatPatch.extend({
  message: ChatMessage.optional().describe("If it is refused, so is the chat"),
});
export type NewChat = z.infer<typeof NewChat>;

export const ReachQuery = ChatSettings.omit({ overrides: true }).extend({
  mentionedAgentNames: z.array(Name).max(limits.agentsPerOrganization).optional(),
});
export type ReachQuery = z.infer<typeof ReachQuery>;

export const Reach = z
  .object({
    protection: Protection.describe("`secure` while every server that is on is, and no network tool is on"),
    servers: z.array(
      z.object({
        id: z.string(),
        name: z.string(),
        title: z.string().nullable(),
        description: z.string().nullable(),
        protection: Protection,
        isOn: z.boolean(),
        through: z.string().nullable().describe("The agent that brings it, if that is not the chat's own"),
        login: z.enum(["signed_out", "signed_in", "expired"]).nullable().describe("Null if it takes none"),
      }),
    ),
    networkAgents: z.array(z.string()).describe("The agents within reach whose System Tools reach the network"),
  })
  .openapi("ChatReach");
export type Reach = z.infer<typeof Reach>;

export const ChatSummary = z
  .object({
    id: z.string(),
    title: z.string().nullable().describe("Null until it is named or gets a message"),
    agentName: z.string().nullable(),
    isAgentDeleted: z.boolean().describe("Then it takes no message until `agentName` is set again"),
    createdAt: Timestamp,
    activeAt: Timestamp.describe("Of its last message"),
  })
  .openapi("ChatSummary");
export type ChatSummary = z.infer<typeof ChatSummary>;

export const Chat = ChatSummary.extend({
  ...Reach.shape,
  mentionedAgentNames: z.array(z.string()),
  disabledServerIds: z.array(z.string()),
  networkTools: z.boolean(),
  overrides: RuntimeOverrides,
  place: Place.nullable(),
  runningTurn: z.object({ executionId: z.string(), protection: Protection }).nullable(),
}).openapi("Chat");
export type Chat = z.infer<typeof Chat>;

export const ChatQuery = z.object({
  limit: Limit.default(50),
  cursor: z
    .string()
    .regex(/^\d{1,15}\.[\w-]{1,64}$/, "must come from a Link header.")
    .optional(),
});
export type ChatQuery = z.infer<typeof ChatQuery>;

export const TurnQuery = z.object({ limit: Limit.default(20), cursor: Name.optional() });
export type TurnQuery = z.infer<typeof TurnQuery>;
