import { index, integer, primaryKey, sqliteTable, text, uniqueIndex } from "drizzle-orm/sqlite-core";
import { inOrganization, members, ownedRecord } from "../accounts/tables.ts";
import { repositories } from "../repositories/tables.ts";

export const TRANSPORTS = ["http", "sse", "stdio"] as const;
export const PROTECTIONS = ["secure", "external"] as const;
export const APPROVALS = ["auto", "manual", "writes"] as const;
export const TOOL_CHANGES = ["accept", "hold"] as const;
export const TEST_STATUSES = ["untested", "connected", "failed"] as const;
export const AUTH_TYPES = ["none", "apiKey", "personalKey", "oauth2"] as const;
export const OAUTH_ENDPOINTS = ["authorizationUrl", "tokenUrl", "revocationUrl"] as const;

/** Who may use a server besides its owner: everyone, nobody, or the members with these ids. */
export type Sharing = "organization" | "private" | string[];

/** What the owner entered. Whatever is null is discovered. */
export type OAuthSettings = {
  clientId: string | null;
  hasClientSecret: boolean;
  authorizationUrl: string | null;
  tokenUrl: string | null;
  revocationUrl: string | null;
  scopes: string[];
  /** False leaves the parameter out. */
  resource: string | false | null;
  authorizationParams: Record<string, string>;
};

export type Source =
  | { kind: "preset"; presetName: string; method?: string; allowWrites?: boolean }
  | ({ kind: "repo"; repoId: string; entryPath: string; installPath?: string | null } & Revision);

/** `installId` is new with every reinstall, so that one at the same commit starts afresh too. */
export type Revision = { commit: string; installId: string };

export type Reinstall = Revision & { state: "running" | "done" | "failed"; error: string | null; startedAt: string };

/** How a stdio server is started. */
export type Program = {
  /** Null for the usual way to start the entry of a repository or a bundle. */
  command: string | null;
  args: string[];
  cwd: string | null;
  mounts: { path: string; readOnly?: boolean }[];
  network: boolean;
  python: { interpreter?: string | null; requirementsPath?: string | null } | null;
  bundleEntry: string | null;
  /** A preset's configuration files, by name. They hold no secret. */
  files: Record<string, string>;
};

/** The names of a record's credentials. Their values are sealed elsewhere. */
export type Keys = {
  envKeys: string[];
  argKeys: string[];
  personalKeys: string[];
  /** Declared keys whose value was entered for this server. */
  entered: string[];
  /** Declared keys that an admin has pointed at the organization's secret or the deployment's variable. */
  granted: string[];
  /** Of `env`. */
  envNames: string[];
};

export const NO_KEYS: Keys = { envKeys: [], argKeys: [], personalKeys: [], entered: [], granted: [], envNames: [] };

export type ServerInfo = { name: string; version: string; title?: string };

export const servers = sqliteTable(
  "servers",
  {
    ...ownedRecord,
    title: text("title"),
    description: text("description"),
    enabled: integer("enabled", { mode: "boolean" }).notNull(),
    type: text("type", { enum: TRANSPORTS }).notNull(),
    url: text("url"),
    program: text("program", { mode: "json" }).$type<Program>(),
    source: text("source", { mode: "json" }).$type<Source>(),
    /** The source's, so that a repository cannot be deleted from under its servers. */
    repositoryId: text("repository_id").references(() => repositories.id),
    bundleId: text("bundle_id"),
    keys: text("keys", { mode: "json" }).$type<Keys>().notNull().default(NO_KEYS),
    authType: text("auth_type", { enum: AUTH_TYPES }).notNull(),
    oauth: text("oauth", { mode: "json" }).$type<OAuthSettings>(),
    headerKeys: text("header_keys", { mode: "json" }).$type<string[]>().notNull(),
    /** Rises when the address or the credentials change, and so outdates sessions and tests under way. */
    connectionVersion: integer("connection_version").notNull(),
    protection: text("protection", { enum: PROTECTIONS }).notNull(),
    approval: text("approval", { enum: APPROVALS }),
    disabledTools: text("disabled_tools", { mode: "json" }).$type<string[]>().notNull(),
    pinnedTools: text("pinned_tools", { mode: "json" }).$type<string[]>().notNull().default([]),
    autoTools: text("auto_tools", { mode: "json" }).$type<string[]>().notNull().default([]),
    manualTools: text("manual_tools", { mode: "json" }).$type<string[]>().notNull().default([]),
    readOnlyTools: text("read_only_tools", { mode: "json" }).$type<string[]>().notNull().default([]),
    /** Members' ids. With none, each member approves their own calls. */
    approvers: text("approvers", { mode: "json" }).$type<string[]>().notNull().default([]),
    approvalNeedsBrowser: integer("approval_needs_browser", { mode: "boolean" }).notNull().default(false),
    mayAlwaysAllow: integer("may_always_allow", { mode: "boolean" }).notNull().default(true),
    timeoutSeconds: integer("timeout_seconds"),
    sharing: text("sharing", { mode: "json" }).$type<Sharing>().notNull(),
    toolChanges: text("tool_changes", { enum: TOOL_CHANGES }).notNull().default("accept"),
    logPayloads: integer("log_payloads", { mode: "boolean" }).notNull().default(false),
    checkIntervalSeconds: integer("check_interval_seconds"),

    testStatus: text("test_status", { enum: TEST_STATUSES }).notNull(),
    lastError: text("last_error"),
    lastErrorCode: text("last_error_code"),
    serverInfo: text("server_info", { mode: "json" }).$type<ServerInfo>(),
    protocolVersion: text("protocol_version"),
    toolCount: integer("tool_count").notNull(),
    /** As of the latest login. */
    issuesNoRefreshToken: integer("issues_no_refresh_token", { mode: "boolean" }).notNull(),
    lastTestedAt: integer("last_tested_at", { mode: "timestamp_ms" }),
    reinstall: text("reinstall", { mode: "json" }).$type<Reinstall>(),
    /** When cron next wakes its monitor, in milliseconds. */
    checkDueAt: integer("check_due_at").notNull().default(0),
    /** Rises with each step in the review of its tools, and so outdates cached catalogs and steps under way. */
    reviewSerial: integer("review_serial").notNull().default(0),
    heldToolCount: integer("held_tool_count").notNull().default(0),

    createdAt: integer("created_at", { mode: "timestamp_ms" }).notNull(),
    updatedAt: integer("updated_at", { mode: "timestamp_ms" }).notNull(),
  },
  (table) => [
    uniqueIndex("servers_by_name").on(table.organizationId, table.name),
    uniqueIndex("servers_by_bundle").on(table.bundleId),
    index("servers_by_check").on(table.enabled, table.checkDueAt),
  ],
);

export type ServerRow = typeof servers.$inferSelect;

export type ApprovalRules = Pick<
  ServerRow,
  | "protection"
  | "approval"
  | "autoTools"
  | "manualTools"
  | "readOnlyTools"
  | "approvers"
  | "approvalNeedsBrowser"
  | "mayAlwaysAllow"
>;

/** The columns of a table whose rows belong to one server and go with it. */
export const ofServer = {
  ...inOrganization,
  serverId: text("server_id")
    .notNull()
    .references(() => servers.id, { onDelete: "cascade" }),
};

/** The versions that an install chose, so that a wiped runner gets the same ones. */
export const installLocks = sqliteTable(
  "install_locks",
  {
    ...ofServer,
    installKey: text("install_key").notNull(),
    /** As the runner packed it. */
    lock: text("lock").notNull(),
  },
  (table) => [primaryKey({ columns: [table.serverId, table.installKey] })],
);

/** A test or a reinstall that is going on in the background. Its `ServerStartup` object is named by `id`. */
export const startups = sqliteTable("startups", {
  ...ofServer,
  id: text("id").primaryKey(),
  /** Whose credentials it runs with. */
  memberId: text("member_id")
    .notNull()
    .references(() => members.id, { onDelete: "cascade" }),
  kind: text("kind", { enum: ["test", "reinstall"] }).notNull(),
  /** Cron wakes an object that is late. */
  dueAt: integer("due_at", { mode: "timestamp_ms" }).notNull(),
});

export type StartupRow = typeof startups.$inferSelect;
