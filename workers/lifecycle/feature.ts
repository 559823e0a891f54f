import type { SQL } from "drizzle-orm";
import type { SQLiteColumn, SQLiteTable } from "drizzle-orm/sqlite-core";
import type { Member } from "../accounts/index.ts";
import type { Statement } from "../platform/database.ts";
import type { Env } from "../platform/env.ts";

type WithColumns<Name extends string> = SQLiteTable & Record<Name, SQLiteColumn>;

type MemberKey = Pick<Member, "id" | "userId" | "organizationId">;

/** Records that have an owner. They go to the successor of a member who is removed. */
export type OwnedRecords = {
  kind: "repository" | "server" | "agent" | "team" | "workflow";
  table: WithColumns<"organizationId" | "id" | "name" | "ownerId">;
};

/**
 * Secrets that a member enters for the whole organization. `enteredBy` refers to `members` with `set null`, and is
 * written with every new value: that is how a former member's secret is known to have been replaced.
 */
export type SharedSecrets = {
  kind: string;
  table: WithColumns<"organizationId" | "enteredBy">;
  recordId: SQLiteColumn;
  recordName: SQL;
  field: SQLiteColumn | SQL;
  /** Null in a row that holds no secret. */
  sealed: SQLiteColumn;
};

/** What a feature adds to removing a member, and to exporting and deleting an organization. */
export type Feature = {
  /** All of its tables that name an organization, a member or a user. Rows that cascade need nothing more. */
  tables: SQLiteTable[];
  records?: OwnedRecords;
  secrets?: SharedSecrets;
  /** Its sections of the export, which never hold a secret. `null` says that it stores no configuration. */
  export: ((env: Env, owner: Member) => Promise<Record<string, unknown>>) | null;
  /** Ends what acts as the member without their password. Runs on removal, and when an admin's reset link is used. */
  endAccess?(env: Env, member: MemberKey): Statement[];
  /** The rest of a removal, before the member's row goes. */
  removeMember?(env: Env, member: MemberKey): Statement[];
  /** Runs before the organization's rows go. */
  deleteOrganization?(env: Env, organizationId: string): Statement[];
  /** Work outside D1, after any of those batches. The change stands if it fails, so cron must be able to finish it. */
  afterwards?(env: Env, organizationId: string): Promise<unknown>;
};
