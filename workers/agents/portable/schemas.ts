import { z } from "@hono/zod-openapi";
import { holdsMoreValues } from "../../platform/json.ts";
import { limits } from "../../platform/limits.ts";
import { Timestamp } from "../../platform/routing.ts";
import { Agent, AgentNames } from "../schemas.ts";
import { Team } from "../team-schemas.ts";

const PreviewToken = z.string().max(64).describe("A hash of what a preview showed");
const Notes = z.array(z.string()).describe("What is ignored or lowered, and why");

export const ToolAccess = Agent.pick({
  tools: true,
  externalMcpServers: true,
  allowedMcpTools: true,
  disabledMcpTools: true,
}).openapi("ImportedAccess");
export type ToolAccess = z.infer<typeof ToolAccess>;

export const ExportRequest = z.strictObject({
  agentNames: z.union([AgentNames, z.string()]).nullish().describe("A list, or names with commas. None means all"),
});

const asImported = { isBuiltIn: z.literal(false), createdBy: z.literal("import") };

/** These two name what they keep, so that a new field of a record does not leave the organization by accident. */
export const PortableAgent = Agent.pick({
  name: true,
  displayName: true,
  description: true,
  type: true,
  icon: true,
  color: true,
  system: true,
  personality: true,
  capabilities: true,
  canTrigger: true,
  teamName: true,
  teamRole: true,
  spawnTargets: true,
  provider: true,
  model: true,
  reasoningEffort: true,
  planMode: true,
  pinnedMcpTools: true,
})
  .extend(ToolAccess.shape)
  .openapi("PortableAgent");
export type PortableAgent = z.infer<typeof PortableAgent>;

export const PortableTeam = Team.pick({
  name: true,
  displayName: true,
  description: true,
  mission: true,
  leadAgentName: true,
  parentTeamName: true,
});

export const Bundle = z
  .object({
    kind: z.literal("allen-agents-bundle"),
    version: z.literal(1),
    generator: z.string(),
    exportedAt: Timestamp,
    agents: z.array(PortableAgent.extend(asImported)),
    teams: z.array(PortableTeam.extend(asImported)),
  })
  .openapi("AgentBundle");
export type Bundle = z.infer<typeof Bundle>;

const NO_AGENTS = "must list at least one agent. Is this a bundle that Patchbay or Allen exported?";

const BundleRecord = z
  .unknown()
  .refine(
    (record) => !holdsMoreValues(JSON.stringify(record), limits.apiRequestValues),
    `holds more than the limit of ${limits.apiRequestValues} JSON values`,
  );

export const BundleImport = z.object({
  agents: z.array(BundleRecord, NO_AGENTS).min(1, NO_AGENTS).max(limits.agentsPerOrganization),
  teams: z.array(BundleRecord).max(limits.teamsPerOrganization).nullish(),
  generator: z.unknown().optional().describe("Unless it is `patchbay`, Allen's names are translated"),
  dryRun: z.boolean().optional().describe("Gives the same answer, and stores nothing"),
  previewToken: PreviewToken.optional().describe("From a dry run. With it, any other outcome is refused"),
});
export type BundleImport = z.infer<typeof BundleImport>;

function skips<const Reasons extends string[]>(...reasons: Reasons) {
  return z.array(z.object({ name: z.string(), reason: z.enum(reasons), message: z.string() }));
}

const Created = z.array(z.string()).describe("One that takes a deleted agent's name reads `<name> (restored)`");

export const BundleOutcome = z.object({
  created: Created,
  skipped: skips("already-exists", "invalid-agent"),
  createdTeams: z.array(z.string()),
  skippedTeams: skips("already-exists", "invalid-team"),
  agents: z.array(PortableAgent.extend({ notes: Notes })).describe("The new agents, as they are stored"),
  teams: z.array(PortableTeam.extend({ notes: Notes })).describe("The new teams"),
  previewToken: PreviewToken,
});
export type BundleOutcome = z.infer<typeof BundleOutcome>;

const FileAgent = z.object({
  name: z.string(),
  description: z.string(),
  tools: z.array(z.string()).describe("As the file lists them. `access` has what they grant"),
  model: z.string().describe("A real model"),
  system: z.string(),
  sourceFile: z.string(),
  sourceSha: z.string(),
});

const readable = { file: z.string(), agent: FileAgent };

export const Verdict = z
  .discriminatedUnion("kind", [
    z.object({ kind: z.literal("create"), ...readable, access: ToolAccess, notes: Notes, previewToken: PreviewToken }),
    z.object({ kind: z.literal("skip:already-imported"), ...readable, existingAgent: z.string() }),
    z.object({ kind: z.literal("skip:name-collision"), ...readable, existingAgent: z.string() }),
    z.object({ kind: z.literal("skip:parse-error"), file: z.string(), error: z.string() }),
  ])
  .openapi("ImportVerdict");
export type Verdict = z.infer<typeof Verdict>;

export const PreviewRequest = z.strictObject({ repoId: z.string().min(1).max(64) });

export const RepositoryPreview = z.object({
  repo: z.object({ id: z.string(), name: z.string(), path: z.string() }),
  commit: z.string(),
  verdicts: z.array(Verdict).describe("By path"),
  ignoredFiles: z.array(z.string()).describe("Those that do not start with front matter"),
  isComplete: z.boolean().describe("False if the repository has more files than one scan reads"),
});
export type RepositoryPreview = z.infer<typeof RepositoryPreview>;

export const RepositoryImport = PreviewRequest.extend({
  agentNames: AgentNames.min(1, "must name at least one agent."),
  previewTokens: z
    .record(z.string(), PreviewToken)
    .optional()
    .describe("By agent. Without this, your latest preview of the repository counts"),
});
export type RepositoryImport = z.infer<typeof RepositoryImport>;

export const RepositoryOutcome = z.object({
  created: Created,
  skipped: skips("skip:already-imported", "skip:name-collision", "skip:parse-error", "not-found"),
  verdicts: z.array(Verdict).describe("Those of the files that were asked for"),
});
export type RepositoryOutcome = z.infer<typeof RepositoryOutcome>;

export const Synced = Agent.pick({
  description: true,
  system: true,
  provider: true,
  model: true,
  reasoningEffort: true,
}).extend(ToolAccess.shape);

export const ResyncPreview = z.object({
  name: z.string(),
  file: z.string(),
  sha: z.string().describe("SHA-256 of the file's content"),
  before: Synced,
  after: Synced,
  changed: z.array(z.string()).describe("The fields in which those two differ"),
  notes: Notes,
  previewToken: PreviewToken,
});
export type ResyncPreview = z.infer<typeof ResyncPreview>;

export const ResyncRequest = z.strictObject({
  previewToken: PreviewToken.optional().describe("Without this, your latest preview of the resync counts"),
});
