import { z } from "@hono/zod-openapi";
import { CHANGE_STATES } from "../catalog/tables.ts";
import { Timestamp } from "../platform/routing.ts";
import { CredentialValue, KeyName, Secret, ServerInfo, ToolNames } from "../servers/schemas.ts";
import { FAILURE_CODES } from "../upstream/index.ts";

export const TestOutcome = z
  .discriminatedUnion("status", [
    z.object({ status: z.literal("connected"), serverInfo: ServerInfo, toolCount: z.int(), durationMs: z.int() }),
    z.object({
      status: z.literal("failed"),
      error: z.string().describe("The cause, and what to do"),
      code: z.enum(FAILURE_CODES),
      durationMs: z.int(),
    }),
    z.object({
      status: z.literal("starting").describe("It has been installing or starting for 100 s, and goes on"),
      message: z.string(),
      durationMs: z.int(),
    }),
  ])
  .openapi("TestOutcome");
export type TestOutcome = z.infer<typeof TestOutcome>;

export const Toggle = z.strictObject({ enabled: z.boolean().optional().describe("Left out, the state is inverted") });

export const ToolSwitches = z.strictObject({ names: ToolNames, enabled: z.boolean() });
export type ToolSwitches = z.infer<typeof ToolSwitches>;

export const UnsharedLogin = z.object({ serverId: z.string(), serverName: z.string() }).openapi("UnsharedLogin");
export type UnsharedLogin = z.infer<typeof UnsharedLogin>;

export const PersonalKey = z.strictObject({
  apiKey: Secret.optional().describe("Write-only"),
  credentials: z.record(KeyName, CredentialValue).optional().describe("Write-only. A value for each of `personalKeys`"),
});
export type PersonalKey = z.infer<typeof PersonalKey>;

export const OrganizationSecret = z
  .object({
    name: z.string().describe("The key with its prefix"),
    key: z.string(),
    origin: z
      .enum(["organization", "deployment", "missing"])
      .describe("The last two are keys that servers are pointed at, and for which no secret is stored"),
    enteredAt: Timestamp.nullable(),
    enteredByName: z.string().nullable(),
    usedBy: z.array(z.object({ id: z.string(), name: z.string() })),
  })
  .openapi("OrganizationSecret");
export type OrganizationSecret = z.infer<typeof OrganizationSecret>;

export const RunnerView = z
  .object({
    available: z.boolean(),
    problem: z.string().nullable().describe("Why it is not available"),
    confined: z.boolean(),
    confinementProblem: z.string().nullable(),
    keepsFiles: z.boolean().describe("Whether the files that a server writes last"),
    runsCommands: z.boolean().describe("Whether agents may run commands: confined, or by the operator's leave"),
    readsLocalFolders: z.boolean().describe("Whether a repository may be a folder"),
    credentialPrefix: z.string(),
    publicKey: z.string().describe("`RUNNER_PUBLIC_KEY`, for a runner elsewhere"),
  })
  .openapi("Runner");
export type RunnerView = z.infer<typeof RunnerView>;

export const ProcessView = z
  .object({
    state: z.enum(["stopped", "installing", "starting", "running", "backing_off"]),
    step: z.string().nullable().describe("What it is doing, a reinstall included"),
    since: Timestamp.nullable(),
    openCalls: z.int(),
    processCount: z.int().describe("Of all members"),
    install: z
      .object({
        tool: z.string(),
        packages: z.array(z.string()).describe("Of an `npx` or `uvx` command, with their versions"),
        installedAt: Timestamp,
        durationMs: z.int(),
      })
      .nullable(),
    log: z
      .array(z.object({ at: Timestamp, source: z.enum(["install", "stderr", "stdout", "runner"]), text: z.string() }))
      .describe("Oldest first, with secrets masked. For admins, and for a member who has a process of their own"),
  })
  .openapi("Process");
export type ProcessView = z.infer<typeof ProcessView>;

export const ReinstallOutcome = z
  .object({
    state: z.enum(["running", "done"]),
    commit: z.string(),
    durationMs: z.int(),
    packageManager: z
      .string()
      .nullable()
      .describe("What installed it. Null while it runs, or if the runner does not say"),
    skipped: z.literal(false).describe("A reinstall always rebuilds"),
  })
  .openapi("ReinstallOutcome");
export type ReinstallOutcome = z.infer<typeof ReinstallOutcome>;

const ToolVersion = z.string().nullable();

export const ToolChange = z
  .object({
    id: z.string(),
    toolName: z.string(),
    kind: z.enum(["added", "changed", "removed"]),
    state: z.enum(CHANGE_STATES).describe("`withdrawn`: the server stopped listing it before anyone accepted it"),
    before: ToolVersion.describe("The reviewed fields as they were last accepted: JSON text, with sorted keys"),
    after: ToolVersion,
    detectedAt: Timestamp,
    acceptedAt: Timestamp.nullable().describe("Null unless it had been held"),
    acceptedByName: z.string().nullable(),
  })
  .openapi("ToolChange");
export type ToolChange = z.infer<typeof ToolChange>;

export const ToolChangeQuery = z.object({
  state: z.enum(CHANGE_STATES).optional(),
  limit: z.coerce.number().int().min(1).max(50).default(20),
  cursor: z.string().max(64).optional(),
});
export type ToolChangeQuery = z.infer<typeof ToolChangeQuery>;

export const Acceptance = z.strictObject({
  id: z.string().max(64).describe("Of a held change"),
  withEarlier: z.boolean().optional().describe("Also accepts every held change that is listed after it"),
});
export type Acceptance = z.infer<typeof Acceptance>;
