import { z } from "@hono/zod-openapi";
import { limits } from "../platform/limits.ts";
import { DisplayName, Timestamp, tolerating } from "../platform/routing.ts";
import { ToolNames } from "../servers/schemas.ts";
import { AGENT_TYPES, ORIGINS, REASONING_EFFORTS } from "./tables.ts";

export const Slug = z
  .string()
  .max(64, "must have at most 64 characters.")
  .regex(/^[a-z0-9]+(?:[-_][a-z0-9]+)*$/, "must be lower-case letters and digits, joined by single - or _.");

export const NameParam = z.object({ name: z.string() });
export const AgentNames = z.array(z.string().min(1).max(64)).max(limits.agentsPerOrganization);
export const Description = z.string().trim().max(limits.agentDescriptionLength);

const ServerNames = z.array(z.string().max(64)).max(limits.serversPerOrganization);
const Labels = z.array(z.string().trim().min(1).max(200)).max(100);
const KEPT_ONLY = "Stored and returned, and of no other effect";
const Provider = z.string().trim().min(1, "must not be empty.").max(64);
const Model = z.string().trim().min(1, "must not be empty.").max(200);
const TeamRole = z.enum(["lead", "member"]);
const ToolsByServer = z.record(z.string(), z.array(z.string()));

/** What an update can change. */
export const AgentSettings = z.strictObject({
  displayName: DisplayName.optional(),
  description: Description.nullish(),
  type: z.enum(AGENT_TYPES).optional().describe("A team agent coordinates and spawns; a technical one does the work"),
  icon: z.string().trim().min(1).max(64).optional(),
  color: z
    .string()
    .regex(/^#(?:[0-9a-f]{3}){1,2}$/i, "must be a color such as #6366f1.")
    .optional(),
  system: z
    .string()
    .max(limits.instructionLength, `must have at most ${limits.instructionLength} characters.`)
    .refine((text) => text.trim() !== "", "must not be empty.")
    .optional()
    .describe("Its instructions"),
  personality: Description.nullish().describe("Follows `system` in what the model is told"),
  capabilities: Labels.nullish().describe(KEPT_ONLY),
  canTrigger: Labels.nullish().describe(KEPT_ONLY),
  spawnTargets: AgentNames.nullish().describe("The agents that it may spawn"),
  provider: Provider.optional().describe("The name of a model provider, such as `claude`"),
  model: Model.optional(),
  reasoningEffort: z.enum(REASONING_EFFORTS).nullish().describe("`max` needs a Claude Opus model"),
  planMode: z.boolean().nullish().describe("Needs Claude as the provider"),
  tools: Labels.nullish().describe(
    "System Tools, such as `read_file`, or the group `filesystem`. Only admins give them",
  ),
  externalMcpServers: ServerNames.nullish().describe("The names of the servers that it may use"),
  disabledMcpTools: z
    .record(Slug, ToolNames)
    .nullish()
    .describe("Tools that it may not use, by server. The built-in ones are under `patchbay`"),
  allowedMcpTools: z.record(Slug, ToolNames).nullish().describe("Limits a server to the tools named"),
  pinnedMcpTools: z.record(Slug, ToolNames).nullish().describe("Tools that deferred mode lists in full, by server"),
});
export type AgentSettings = z.infer<typeof AgentSettings>;

/** What agents and teams both show. */
export const recordFields = {
  id: z.string(),
  name: z.string(),
  displayName: z.string(),
  description: z.string(),
  isBuiltIn: z.boolean(),
  createdBy: z.enum(ORIGINS),
  ownerId: z.string().describe("A member's id"),
  ownerName: z.string(),
  canManage: z.boolean().describe("Whether the caller may change it"),
  createdAt: Timestamp,
  updatedAt: Timestamp,
};

export const Agent = z
  .object({
    ...recordFields,
    type: z.enum(AGENT_TYPES),
    icon: z.string(),
    color: z.string(),
    system: z.string(),
    personality: z.string(),
    capabilities: z.array(z.string()),
    canTrigger: z.array(z.string()),
    teamName: z.string(),
    teamRole: TeamRole,
    spawnTargets: z.array(z.string()),
    provider: z.string(),
    model: z.string(),
    reasoningEffort: z.enum(REASONING_EFFORTS).nullable(),
    planMode: z.boolean(),
    tools: z.array(z.string()),
    grantedTools: z.array(z.string()).describe("The System Tools that the names in `tools` come to"),
    unsupportedTools: z.array(z.string()).describe("The names in `tools` that give it nothing"),
    externalMcpServers: z.array(z.string()).describe("Servers that the caller cannot see are left out, here and below"),
    disabledMcpTools: ToolsByServer,
    allowedMcpTools: ToolsByServer,
    pinnedMcpTools: ToolsByServer,
    sourceRepoId: z.string().nullable(),
    sourceRepoPath: z.string().nullable().describe("The repository's URL or folder, for a caller who may use it"),
    sourceFile: z.string().nullable(),
    sourceSha: z.string().nullable().describe("SHA-256 of the file's content"),
    usedBy: z
      .array(z.string())
      .describe("The members with a key or a connected client for it, for a caller who can manage it"),
    restoredAt: Timestamp.nullable(),
    warnings: z
      .array(z.object({ field: z.string(), message: z.string() }))
      .optional()
      .describe("Only in the reply to a change: what was stored, and is probably a mistake"),
  })
  .openapi("Agent");
export type Agent = z.infer<typeof Agent>;

export const AgentDefinition = AgentSettings.required({ system: true }).extend({
  name: Slug.describe("It never changes"),
  teamName: z.string().max(64).optional().describe("The default is `unassigned`"),
});

export const NewAgent = tolerating(AgentDefinition, Object.keys(Agent.shape), "Ignored").openapi("NewAgent");
export type NewAgent = z.infer<typeof NewAgent>;

export const AgentChanges = tolerating(
  AgentSettings,
  Object.keys(Agent.shape),
  "Protected: accepted only with its present value",
).openapi("AgentChanges");

export const Move = z.strictObject({
  teamName: z.string().min(1).max(64),
  teamRole: TeamRole.optional().describe("The default is `member`"),
  replaceLead: z.boolean().optional().describe("With `lead`: the present lead becomes a member. Without this, 409"),
});
export type Move = z.infer<typeof Move>;

const SomeAgents = AgentNames.min(1, "must name at least one agent.");

export const AutoWire = z
  .boolean()
  .optional()
  .describe("Adds the agents to the lead's spawn targets. By default it does, if you may change the lead");

export const BulkTeam = z.strictObject({
  agentNames: SomeAgents,
  teamName: z.string().min(1).max(64),
  autoWireSpawnTargets: AutoWire,
});
export type BulkTeam = z.infer<typeof BulkTeam>;

export const BulkModel = z.strictObject({
  agentNames: SomeAgents,
  provider: Provider,
  model: Model,
  clearIncompatibleSettings: z.boolean().optional().describe("Clears plan mode and `max` instead of skipping"),
});
export type BulkModel = z.infer<typeof BulkModel>;

export const BulkServers = z.strictObject({
  agentNames: SomeAgents,
  serverNames: ServerNames.min(1, "must name at least one server."),
});
export type BulkServers = z.infer<typeof BulkServers>;

export const Skipped = z
  .object({
    name: z.string(),
    reason: z.enum(["not-found", "not-allowed", "team-lead", "incompatible-settings"]),
    code: z.string(),
    message: z.string(),
  })
  .openapi("SkippedAgent");
export type Skipped = z.infer<typeof Skipped>;

export const BulkOutcome = z.object({ updated: z.array(z.string()), skipped: z.array(Skipped) });
export type BulkOutcome = z.infer<typeof BulkOutcome>;

export const MoveOutcome = z.object({
  moved: z.array(z.string()),
  skipped: z.array(Skipped),
  autoWireSpawnTargets: z.boolean().describe("Whether the lead's spawn targets were extended"),
});
export type MoveOutcome = z.infer<typeof MoveOutcome>;
