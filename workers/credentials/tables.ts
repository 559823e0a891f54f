import { index, integer, primaryKey, sqliteTable, text, uniqueIndex } from "drizzle-orm/sqlite-core";
import { inOrganization, members } from "../accounts/tables.ts";
import { ofServer } from "../servers/tables.ts";

const sealedEntry = {
  sealed: text("sealed").notNull(),
  enteredBy: text("entered_by").references(() => members.id, { onDelete: "set null" }),
  enteredAt: integer("entered_at", { mode: "timestamp_ms" }).notNull(),
};

/** A leak of this table, without `SEALING_KEYS`, reveals the names of headers and the lengths of values. */
export const serverSecrets = sqliteTable(
  "server_secrets",
  {
    ...ofServer,
    /** `apiKey`, `clientSecret`, `header:` and the header's name in lower case, `credential:` and a key, or `env:` and a name. */
    field: text("field").notNull(),
    ...sealedEntry,
  },
  (table) => [
    primaryKey({ columns: [table.serverId, table.field] }),
    index("server_secrets_by_organization").on(table.organizationId),
  ],
);

export type SecretRow = typeof serverSecrets.$inferSelect;

/** Values that admins can point any record's declared keys at. They are stored by bare key, so the prefix can change. */
export const organizationSecrets = sqliteTable(
  "organization_secrets",
  {
    ...inOrganization,
    key: text("key").notNull(),
    ...sealedEntry,
  },
  (table) => [primaryKey({ columns: [table.organizationId, table.key] })],
);

export type OrganizationSecretRow = typeof organizationSecrets.$inferSelect;

const ofMemberAndServer = {
  ...ofServer,
  memberId: text("member_id")
    .notNull()
    .references(() => members.id, { onDelete: "cascade" }),
};

/** One member's login to one server. It holds no token: those are in the `TokenVault` named by `id`. */
export const logins = sqliteTable(
  "logins",
  {
    ...ofMemberAndServer,
    /** New at every login, so that no token, session or catalog of an earlier one can be taken for this one's. */
    id: text("id").primaryKey(),
    /** `signed_out` is a row that only carries the `problem` of a failed attempt. */
    state: text("state", { enum: ["signed_out", "signed_in", "expired"] }).notNull(),
    sealedKey: text("sealed_key"),
    /** Those that were asked for, whether or not the provider granted them. */
    scopes: text("scopes", { mode: "json" }).$type<string[]>().notNull(),
    missingScopes: text("missing_scopes", { mode: "json" }).$type<string[]>().notNull(),
    problem: text("problem"),
    signedInAt: integer("signed_in_at", { mode: "timestamp_ms" }),
    /** When the vault's alarm should ring. Cron wakes a vault that is late. */
    dueAt: integer("due_at", { mode: "timestamp_ms" }),
  },
  (table) => [
    uniqueIndex("logins_once_per_member").on(table.serverId, table.memberId),
    index("logins_by_member").on(table.memberId),
    index("logins_by_organization").on(table.organizationId),
    index("logins_by_due").on(table.dueAt),
  ],
);

export type LoginRow = typeof logins.$inferSelect;

/** Vaults that are yet to be emptied. A row outlives its organization, so it refers to nothing. */
export const retiredLogins = sqliteTable("retired_logins", {
  id: text("id").primaryKey(),
  revoke: integer("revoke", { mode: "boolean" }).notNull(),
  /** As it was when the login ended, since the server's record may be gone by the time of the revocation. */
  sealedClientSecret: text("sealed_client_secret"),
});

/** A member who is away at the provider. A leak reveals neither `state` nor the PKCE verifier. */
export const loginAttempts = sqliteTable(
  "login_attempts",
  {
    ...ofMemberAndServer,
    stateHash: text("state_hash").primaryKey(),
    sealed: text("sealed").notNull(),
    expiresAt: integer("expires_at", { mode: "timestamp_ms" }).notNull(),
  },
  (table) => [index("login_attempts_by_member").on(table.serverId, table.memberId)],
);

/** The provider at which a server's client is valid: a client's secret never goes to another. */
export const registrations = sqliteTable(
  "registrations",
  {
    ...ofServer,
    authority: text("authority").notNull(),
    /** Null where the owner entered the client. */
    sealedClient: text("sealed_client"),
    createdAt: integer("created_at", { mode: "timestamp_ms" }).notNull(),
  },
  (table) => [primaryKey({ columns: [table.serverId] })],
);
