import { z } from "@hono/zod-openapi";
import { AgentSettings } from "../../agents/schemas.ts";

export const AccessDraft = AgentSettings.pick({
  externalMcpServers: true,
  disabledMcpTools: true,
  allowedMcpTools: true,
}).extend({ selectedOnly: z.boolean().optional().describe("Leaves out the servers that are not selected") });
export type AccessDraft = z.infer<typeof AccessDraft>;

const ruling = {
  verdict: z.enum(["allow", "ask", "deny"]).describe("`ask` is available, once a person has approved the call"),
  reason: z.string().describe("The rule that decided"),
  explanation: z.string().describe("That rule, in words for people"),
};

const ToolAccess = z.object({
  name: z.string().describe("The server's own name"),
  readOnly: z.boolean().describe("As the server claims, or as its owner has confirmed"),
  tokens: z.int().describe("Roughly what its definition takes of a model's context"),
  ...ruling,
});

const ServerAccess = z.object({
  serverName: z.string(),
  serverId: z.string().nullable().describe("Null for the built-in group"),
  selected: z.boolean().describe("Whether the agent has been given it"),
  ownerName: z.string().nullable(),
  credentials: z
    .array(z.enum(["member", "owner", "organization"]))
    .describe(
      "Whose a call uses: the calling member's own, those entered for the server, or the organization's secrets",
    ),
  needsLogin: z.boolean().describe("The member has no login that works, so calls fail and tools may be missing"),
  ...ruling,
  verdict: z.enum(["allow", "deny"]).describe("Of the server as a whole"),
  tools: z.array(ToolAccess),
});
export type ServerAccess = z.infer<typeof ServerAccess>;

export const AgentAccess = z
  .object({
    member: z
      .object({ id: z.string(), name: z.string() })
      .describe("Whom this holds for: the caller. Sharing, logins and standing approvals differ between members"),
    servers: z.array(ServerAccess).describe("The built-in group, then every server that the caller can see"),
  })
  .openapi("AgentAccess");
export type AgentAccess = z.infer<typeof AgentAccess>;
