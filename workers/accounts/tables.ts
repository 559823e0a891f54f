import { sql } from "drizzle-orm";
import { index, integer, primaryKey, sqliteTable, text, uniqueIndex } from "drizzle-orm/sqlite-core";

export const ROLES = ["owner", "admin", "member"] as const;
export const SCOPES = ["mcp", "manage"] as const;

const createdAndUpdated = {
  createdAt: integer("created_at", { mode: "timestamp_ms" }).notNull(),
  updatedAt: integer("updated_at", { mode: "timestamp_ms" }).notNull(),
};

export const organizations = sqliteTable(
  "organizations",
  {
    id: text("id").primaryKey(),
    name: text("name").notNull(),
    isOperator: integer("is_operator", { mode: "boolean" }).notNull(),
    onlyAdminsAdd: integer("only_admins_add", { mode: "boolean" }).notNull().default(false),
    onlyAdminsShare: integer("only_admins_share", { mode: "boolean" }).notNull().default(false),
    onlyAdminsMarkSecure: integer("only_admins_mark_secure", { mode: "boolean" }).notNull().default(false),
    activityRetentionDays: integer("activity_retention_days").notNull().default(30),
    auditRetentionDays: integer("audit_retention_days").notNull().default(365),
    /** The rest is the operator's to set. A null limit is none. */
    serverLimit: integer("server_limit"),
    executionLimit: integer("execution_limit"),
    /** The default is for the organizations that are older than the column. A sign-up sets it to false. */
    hasRunner: integer("has_runner", { mode: "boolean" }).notNull().default(true),
    /** These two are set together. */
    suspendedAt: integer("suspended_at", { mode: "timestamp_ms" }),
    suspensionReason: text("suspension_reason"),
    ...createdAndUpdated,
  },
  (table) => [
    // What makes setup happen once, even for two requests at the same moment.
    uniqueIndex("organizations_one_operator").on(table.isOperator).where(sql`is_operator = 1`),
    index("organizations_by_creation").on(table.createdAt, table.id),
    index("organizations_suspended").on(table.createdAt, table.id).where(sql`suspended_at is not null`),
  ],
);

// The next four are better-auth's. They describe a person, who may belong to several organizations.

export const users = sqliteTable(
  "users",
  {
    id: text("id").primaryKey(),
    name: text("name").notNull(),
    /** Names one user only among those with a password: look it up with `findPasswordUser`. */
    email: text("email").notNull(),
    emailVerified: integer("email_verified", { mode: "boolean" }).notNull(),
    image: text("image"),
    /** Came by single sign-on and has no password. A provider can assert any address, so theirs reserves nothing. */
    ssoOnly: integer("sso_only", { mode: "boolean" }).notNull().default(false),
    ...createdAndUpdated,
  },
  (table) => [uniqueIndex("users_by_email").on(table.email).where(sql`sso_only = 0`)],
);

const belongsToUser = {
  id: text("id").primaryKey(),
  userId: text("user_id")
    .notNull()
    .references(() => users.id, { onDelete: "cascade" }),
  ...createdAndUpdated,
};

export const sessions = sqliteTable(
  "sessions",
  {
    ...belongsToUser,
    /** A hash of the cookie's token. */
    token: text("token").notNull().unique(),
    /** Without it, the session opens only what `ssoSignIns` lists. */
    byPassword: integer("by_password", { mode: "boolean" }).notNull().default(false),
    expiresAt: integer("expires_at", { mode: "timestamp_ms" }).notNull(),
    ipAddress: text("ip_address"),
    userAgent: text("user_agent"),
  },
  (table) => [index("sessions_by_user").on(table.userId)],
);

export const accounts = sqliteTable(
  "accounts",
  {
    ...belongsToUser,
    accountId: text("account_id").notNull(),
    providerId: text("provider_id").notNull(),
    accessToken: text("access_token"),
    refreshToken: text("refresh_token"),
    idToken: text("id_token"),
    accessTokenExpiresAt: integer("access_token_expires_at", { mode: "timestamp_ms" }),
    refreshTokenExpiresAt: integer("refresh_token_expires_at", { mode: "timestamp_ms" }),
    scope: text("scope"),
    password: text("password"),
  },
  (table) => [index("accounts_by_user").on(table.userId)],
);

export const verifications = sqliteTable(
  "verifications",
  {
    id: text("id").primaryKey(),
    identifier: text("identifier").notNull(),
    value: text("value").notNull(),
    expiresAt: integer("expires_at", { mode: "timestamp_ms" }).notNull(),
    ...createdAndUpdated,
  },
  (table) => [index("verifications_by_identifier").on(table.identifier)],
);

/** The column that every organization's table starts with. */
export const inOrganization = {
  organizationId: text("organization_id")
    .notNull()
    .references(() => organizations.id, { onDelete: "cascade" }),
};

export const members = sqliteTable(
  "members",
  { ...inOrganization, ...belongsToUser, role: text("role", { enum: ROLES }).notNull() },
  (table) => [
    uniqueIndex("members_once_per_organization").on(table.organizationId, table.userId),
    index("members_by_user").on(table.userId),
  ],
);

/** The first columns of a record that a member owns, and that is handed over when they go. */
export const ownedRecord = {
  ...inOrganization,
  id: text("id").primaryKey(),
  ownerId: text("owner_id")
    .notNull()
    .references(() => members.id),
  name: text("name").notNull(),
};

/** A leak of this table reveals no key: it holds a hash of 256 random bits, and the first few characters. */
export const apiKeys = sqliteTable(
  "api_keys",
  {
    ...inOrganization,
    id: text("id").primaryKey(),
    memberId: text("member_id")
      .notNull()
      .references(() => members.id, { onDelete: "cascade" }),
    name: text("name").notNull(),
    prefix: text("prefix").notNull(),
    hash: text("hash").notNull().unique(),
    scopes: text("scopes", { mode: "json" }).$type<(typeof SCOPES)[number][]>().notNull(),
    /** The agent whose boundary it keeps to. Deleting that agent deletes the key. */
    agentId: text("agent_id"),
    agentName: text("agent_name"),
    expiresAt: integer("expires_at", { mode: "timestamp_ms" }),
    lastUsedAt: integer("last_used_at", { mode: "timestamp_ms" }),
    createdAt: integer("created_at", { mode: "timestamp_ms" }).notNull(),
  },
  (table) => [
    index("api_keys_by_member").on(table.organizationId, table.memberId),
    index("api_keys_by_expiry").on(table.expiresAt),
  ],
);

/** Holds a hash of each link's token. A row is deleted when it is used. */
export const invitations = sqliteTable(
  "invitations",
  {
    ...inOrganization,
    id: text("id").primaryKey(),
    inviterId: text("inviter_id")
      .notNull()
      .references(() => members.id, { onDelete: "cascade" }),
    email: text("email").notNull(),
    role: text("role", { enum: ROLES }).notNull(),
    hash: text("hash").notNull().unique(),
    expiresAt: integer("expires_at", { mode: "timestamp_ms" }).notNull(),
    createdAt: integer("created_at", { mode: "timestamp_ms" }).notNull(),
  },
  (table) => [
    index("invitations_by_address").on(table.organizationId, table.email),
    index("invitations_by_inviter").on(table.inviterId),
  ],
);

/** The rate limits' counters. A bucket's name reveals neither an address nor a guess. */
export const attempts = sqliteTable(
  "attempts",
  {
    bucket: text("bucket").primaryKey(),
    count: integer("count").notNull(),
    resetsAt: integer("resets_at").notNull(),
  },
  (table) => [index("attempts_by_reset").on(table.resetsAt)],
);

/** An organization's OpenID Connect provider. */
export const ssoProviders = sqliteTable(
  "sso_providers",
  {
    ...inOrganization,
    issuer: text("issuer").notNull(),
    clientId: text("client_id").notNull(),
    sealedClientSecret: text("sealed_client_secret"),
    /** Who entered the secret. */
    enteredBy: text("entered_by").references(() => members.id, { onDelete: "set null" }),
    required: integer("required", { mode: "boolean" }).notNull(),
    autoJoin: integer("auto_join", { mode: "boolean" }).notNull(),
    domains: text("domains", { mode: "json" }).$type<string[]>().notNull(),
    ...createdAndUpdated,
  },
  (table) => [primaryKey({ columns: [table.organizationId] })],
);

const belongsToMember = {
  memberId: text("member_id")
    .notNull()
    .references(() => members.id, { onDelete: "cascade" }),
};

/** Who a member is at a provider. Nothing else, and least of all an address, leads from a provider to a member. */
export const ssoIdentities = sqliteTable(
  "sso_identities",
  {
    ...inOrganization,
    ...belongsToMember,
    issuer: text("issuer").notNull(),
    subject: text("subject").notNull(),
    createdAt: integer("created_at", { mode: "timestamp_ms" }).notNull(),
  },
  (table) => [
    primaryKey({ columns: [table.organizationId, table.issuer, table.subject] }),
    uniqueIndex("sso_identities_once_per_member").on(table.memberId, table.issuer),
  ],
);

/** An organization's provider has vouched for a session, which then opens that one membership. */
export const ssoSignIns = sqliteTable(
  "sso_sign_ins",
  {
    ...inOrganization,
    ...belongsToMember,
    sessionId: text("session_id")
      .notNull()
      .references(() => sessions.id, { onDelete: "cascade" }),
    expiresAt: integer("expires_at", { mode: "timestamp_ms" }).notNull(),
  },
  (table) => [
    primaryKey({ columns: [table.sessionId, table.organizationId] }),
    index("sso_sign_ins_by_member").on(table.memberId),
    index("sso_sign_ins_by_organization").on(table.organizationId),
  ],
);

/** The states of single sign-ons that have succeeded, until they would have expired anyway. */
export const spentSsoStates = sqliteTable(
  "spent_sso_states",
  { hash: text("hash").primaryKey(), expiresAt: integer("expires_at").notNull() },
  (table) => [index("spent_sso_states_by_expiry").on(table.expiresAt)],
);

/** A `patchbay login` that waits for a member's answer. It holds no key: that is made when the command collects it. */
export const deviceLogins = sqliteTable(
  "device_logins",
  {
    /** Of the device code, which only the command knows. */
    hash: text("hash").primaryKey(),
    userCode: text("user_code").notNull().unique(),
    keyName: text("key_name").notNull(),
    /** Who answered. */
    memberId: text("member_id").references(() => members.id, { onDelete: "cascade" }),
    isAllowed: integer("is_allowed", { mode: "boolean" }),
    expiresAt: integer("expires_at", { mode: "timestamp_ms" }).notNull(),
  },
  (table) => [index("device_logins_by_expiry").on(table.expiresAt)],
);
