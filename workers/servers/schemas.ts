import { z } from "@hono/zod-openapi";
import { limits } from "../platform/limits.ts";
import { Timestamp } from "../platform/routing.ts";
import { orSentBack, type ReadOnly, readOnlyFields } from "../platform/sent-back.ts";
import { Auth, AuthInput, Login, Secret } from "./auth-schemas.ts";
import { credentialFields, programFields, programView, SourceAsRead } from "./program-schemas.ts";
import { APPROVALS, PROTECTIONS, TEST_STATUSES, TOOL_CHANGES, TRANSPORTS } from "./tables.ts";

export { type AuthInput, type Login, Secret } from "./auth-schemas.ts";
export { CredentialValue, KeyName, type ProgramView } from "./program-schemas.ts";

const Name = z
  .string()
  .max(24, "must have at most 24 characters.")
  .regex(/^[a-z0-9]+(?:[-_][a-z0-9]+)*$/, "must be lower-case letters and digits, joined by single - or _.")
  .refine((name) => name !== "patchbay" && name !== "mcp", "is reserved. Choose another name.")
  .describe("The prefix of the server's tools. It never changes");

/** Headers that HTTP or MCP sets itself. */
export const MANAGED_HEADER =
  /^(?:mcp-.*|accept(?:-encoding)?|connection|content-.*|expect|host|keep-alive|last-event-id|te|trailer|transfer-encoding|upgrade)$/i;

const HeaderName = z
  .string()
  .max(128)
  .regex(/^[\w!#$%&'*+.^`|~-]+$/, "is not a valid header name.")
  .refine((name) => !MANAGED_HEADER.test(name), "is a header that Patchbay sets itself.");

const Sharing = z
  .union([z.enum(["organization", "private"]), z.array(z.string().max(64)).max(1000)], {
    error: 'must be "organization", "private" or a list of at most 1000 member ids.',
  })
  .describe("Who may use it besides its owner: `organization`, `private`, or a list of member ids");

export const ToolNames = z.array(z.string().min(1).max(limits.nameLength)).max(limits.entriesPerList);

const settings = z.strictObject({
  name: Name,
  title: z.string().trim().max(100).nullish().describe("For people; never shown to a model"),
  description: z.string().trim().max(2000).nullish().describe("For people; never shown to a model"),
  enabled: z.boolean().optional(),
  type: z
    .enum(TRANSPORTS)
    .optional()
    .describe("`http` is Streamable HTTP; `sse` is the 2024-11-05 transport. A source or a bundle implies it"),
  url: z.string().trim().max(2048).optional().describe("Changing it drops all logins, and the secrets not given again"),
  headers: z
    .record(HeaderName, Secret.nullable())
    .optional()
    .describe("Write-only. A header that is left out keeps its value; null deletes it"),
  ...programFields,
  ...credentialFields,
  auth: AuthInput.optional(),
  protection: z.enum(PROTECTIONS).optional(),
  approval: z.enum(APPROVALS).nullish().describe("Unset, it follows `protection`"),
  disabledTools: ToolNames.optional().describe("The server's own names of tools that nobody may use"),
  pinnedTools: ToolNames.max(limits.pinnedTools).optional().describe("Tools that deferred mode lists in full"),
  autoTools: ToolNames.optional().describe("Tools that need no approval, whatever `approval` says"),
  manualTools: ToolNames.optional().describe("Tools that need approval, whatever `approval` and `autoTools` say"),
  readOnlyTools: ToolNames.optional().describe("The tools that you confirm as read-only, for `approval: writes`"),
  approvers: z
    .array(z.string().max(64))
    .max(limits.approversPerServer)
    .optional()
    .describe("The ids of the members who approve its calls. With none, each member approves their own"),
  approvalNeedsBrowser: z.boolean().optional().describe("Whether only a signed-in browser can approve a call"),
  mayAlwaysAllow: z.boolean().optional().describe("Whether members may always allow a tool for themselves"),
  sharing: Sharing.optional(),
  timeoutSeconds: z.int().min(1).max(limits.maxTimeoutSeconds).nullish().describe("For one call; progress restarts it"),
  toolChanges: z.enum(TOOL_CHANGES).optional().describe("With `hold`, a new or changed tool waits to be accepted"),
  logPayloads: z.boolean().optional().describe("Whether the activity log keeps its calls' arguments and results"),
  checkIntervalSeconds: z
    .int()
    .min(limits.minCheckSeconds, `must be at least ${limits.minCheckSeconds}.`)
    .max(limits.maxCheckSeconds, `must be at most ${limits.maxCheckSeconds}.`)
    .nullish()
    .describe("Between health checks. Unset, it follows HEALTH_INTERVAL_SECONDS"),
});

export const NewServer = settings.openapi("NewServer");
export type NewServer = z.infer<typeof NewServer>;

export type ServerChanges = Partial<NewServer>;

export const ServerInfo = z.object({ name: z.string(), version: z.string(), title: z.string().optional() });

export const Server = z
  .object({
    id: z.string(),
    name: z.string(),
    title: z.string().nullable(),
    description: z.string().nullable(),
    enabled: z.boolean(),
    type: z.enum(TRANSPORTS),
    url: z.string().nullable().describe("Null for a stdio server"),
    headerKeys: z.array(z.string()),
    ...programView,
    auth: Auth,
    redirectUrl: z.string().optional().describe("With OAuth2: the address to register with the provider"),
    login: Login.optional(),
    loginWarning: z.string().nullable().describe("Why members' logins will not last, and the usual remedy"),
    sharing: Sharing,
    protection: z.enum(PROTECTIONS),
    approval: z.enum(APPROVALS).nullable(),
    effectiveApproval: z.enum(APPROVALS).describe("`approval`, or the default that `protection` gives"),
    disabledTools: z.array(z.string()),
    pinnedTools: z.array(z.string()),
    autoTools: z.array(z.string()),
    manualTools: z.array(z.string()),
    readOnlyTools: z.array(z.string()),
    approvers: z.array(z.string()),
    approvalNeedsBrowser: z.boolean(),
    mayAlwaysAllow: z.boolean(),
    timeoutSeconds: z.int().nullable(),
    toolChanges: z.enum(TOOL_CHANGES),
    logPayloads: z.boolean(),
    checkIntervalSeconds: z.int().nullable(),
    status: z.enum([...TEST_STATUSES, "disabled"]),
    lastError: z.string().nullable(),
    lastErrorCode: z.string().nullable(),
    serverInfo: ServerInfo.nullable(),
    protocolVersion: z.string().nullable(),
    toolCount: z.int(),
    heldToolCount: z.int().describe("New or changed tools that wait to be accepted"),
    lastTestedAt: Timestamp.nullable().describe("By a person or by the monitor"),
    ownerId: z.string().describe("A member's id"),
    ownerName: z.string(),
    ownerEmail: z.string(),
    canManage: z.boolean().describe("Whether the caller may change, test or delete it"),
    canUse: z.boolean().describe("Whether it is shared with the caller. Admins also see servers that are not"),
    createdAt: Timestamp,
    updatedAt: Timestamp,
  })
  .openapi("Server");
export type Server = z.infer<typeof Server>;

export const SERVER_READ_ONLY: ReadOnly<Server> = {
  noun: "server",
  fields: readOnlyFields(Server, settings),
  observed: [
    ...(["status", "lastError", "lastErrorCode", "lastTestedAt", "serverInfo", "protocolVersion"] as const),
    ...(["toolCount", "heldToolCount", "login", "loginWarning", "starting", "reinstall"] as const),
    ...(["credentialOrigins", "missing"] as const),
  ],
};

export const ServerUpdate = orSentBack(
  settings.partial().extend({ url: settings.shape.url.nullable(), source: SourceAsRead.nullish() }),
  SERVER_READ_ONLY,
).openapi("ServerChanges");
export type ServerUpdate = z.infer<typeof ServerUpdate>;
