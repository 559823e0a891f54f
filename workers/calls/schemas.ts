import { z } from "@hono/zod-openapi";

const JsonObject = z.record(z.string(), z.unknown());
const Problem = z.string().nullable().describe("Why it is withheld from clients");
const FullName = z.string().describe("`mcp__<server>__<tool>`, accepted wherever a tool is named");

const Tool = z
  .object({
    name: z.string().describe("The server's own name"),
    wireName: z.string().describe("Its name on /mcp"),
    fullName: FullName,
    title: z.string().nullable(),
    description: z.string(),
    inputSchema: JsonObject,
    readOnly: z.boolean().describe("As the server claims"),
    destructive: z.boolean().describe("As the server claims. The protocol assumes it of a tool that does not say"),
    idempotent: z.boolean().describe("Whether it is safe to repeat, as the server claims"),
    tokens: z.int().describe("Roughly what its definition takes of a model's context"),
    enabled: z.boolean(),
    held: z.boolean().describe("Whether it is new or changed, and waits to be accepted"),
    problem: Problem,
  })
  .openapi("Tool");

const OtherEntries = z.array(z.object({ name: z.string(), description: z.string(), problem: Problem }));

export const CatalogView = z
  .object({
    instructions: z.string().nullable(),
    tools: z.array(Tool),
    prompts: OtherEntries,
    resources: OtherEntries,
    resourceTemplates: OtherEntries,
  })
  .openapi("Catalog");
export type CatalogView = z.infer<typeof CatalogView>;

export const ToolGroup = z
  .object({
    serverName: z.string(),
    builtIn: z.boolean(),
    enabled: z.boolean(),
    tools: z.array(
      Tool.pick({ name: true, fullName: true, description: true, tokens: true }).extend({
        readOnly: z.boolean().describe("As the server claims, or as its owner has confirmed"),
        pinned: z.boolean().describe("Whether the server's owner has it always loaded"),
      }),
    ),
  })
  .openapi("ToolGroup");
export type ToolGroup = z.infer<typeof ToolGroup>;

export const ToolRun = z.strictObject({
  name: z.string().describe("The tool's own, wire or full name"),
  arguments: JsonObject.optional(),
});

export const ToolRunOutcome = z
  .object({
    durationMs: z.int(),
    result: JsonObject.optional().describe("The tool's result, unchanged"),
    error: z.string().optional().describe("The server's protocol error, in place of a result"),
  })
  .openapi("ToolRunOutcome");
export type ToolRunOutcome = z.infer<typeof ToolRunOutcome>;
