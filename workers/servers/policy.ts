import { eq } from "drizzle-orm";
import { isAdmin, type Member } from "../accounts/index.ts";
import { members, organizations } from "../accounts/tables.ts";
import { database } from "../platform/database.ts";
import type { Env } from "../platform/env.ts";
import { ApiError, invalidField } from "../platform/errors.ts";
import type { ServerChanges } from "./schemas.ts";
import { type ApprovalRules, OAUTH_ENDPOINTS, type ServerRow, type Sharing } from "./tables.ts";

type Approval = NonNullable<ServerRow["approval"]>;
type Guarded = ApprovalRules & Pick<ServerRow, "sharing" | "url" | "oauth">;
type People = Pick<ServerRow, "sharing" | "approvers">;

/** Holds a new or changed record to what the organization keeps to its admins, and returns the people to store. */
export async function applyPolicy(env: Env, member: Member, input: ServerChanges, stored?: Guarded): Promise<People> {
  const theirs = eq(organizations.id, member.organizationId);
  const policy = isAdmin(member) ? undefined : await database(env).select().from(organizations).where(theirs).get();
  if (stored === undefined && policy?.onlyAdminsAdd) throw adminsOnly("add servers");

  // An admin's consent was for the old address, so a record that moves is judged like a new one.
  const approved = stored && !moves(stored, input) ? stored : undefined;
  const sharing = input.sharing ?? stored?.sharing ?? (policy?.onlyAdminsShare ? "private" : "organization");
  if (policy?.onlyAdminsShare && widens(approved?.sharing ?? "private", sharing)) {
    throw adminsOnly("share servers, or move one that is shared", "sharing");
  }
  if (policy?.onlyAdminsMarkSecure) requireNoLooserApproval({ ...stored, ...input }, approved);
  return {
    sharing: Array.isArray(input.sharing) ? await knownMembers(env, member, input.sharing, "sharing") : sharing,
    approvers: input.approvers?.length
      ? await knownMembers(env, member, input.approvers, "approvers")
      : (input.approvers ?? stored?.approvers ?? []),
  };
}

export function effectiveApproval({ approval, protection }: Pick<ServerRow, "approval" | "protection">): Approval {
  return approval ?? (protection === "secure" ? "auto" : "manual");
}

function requireNoLooserApproval(changed: Partial<ApprovalRules>, approved: Guarded | undefined): void {
  const { protection = "external", autoTools = [], manualTools = [], readOnlyTools = [] } = changed;
  if (protection === "secure" && approved?.protection !== "secure") {
    throw adminsOnly("mark servers secure, or move one that is", "protection");
  }
  const approval = effectiveApproval({ protection, approval: changed.approval ?? null });
  const before = approved ? effectiveApproval(approved) : "manual";
  // Every read ran unasked already, so confirming some in the same step frees none.
  const startsToAsk = before === "auto" && approval === "writes";
  const loosens = {
    approval: approval !== "manual" && approval !== before && !startsToAsk,
    autoTools: adds(approved?.autoTools, autoTools),
    manualTools: adds(manualTools, approved?.manualTools ?? []),
    readOnlyTools: adds(approved?.readOnlyTools, readOnlyTools) && !startsToAsk,
  };
  const [field] = Object.entries(loosens).find(([, isLooser]) => isLooser) ?? [];
  if (field !== undefined) throw adminsOnly("let calls through without approval", field);
}

function adds(before: string[] | undefined, after: string[]): boolean {
  return !new Set(after).isSubsetOf(new Set(before));
}

/** Whether members' calls or logins would go somewhere new. */
function moves(stored: Guarded, { url, auth }: ServerChanges): boolean {
  const given = auth?.type === "oauth2" ? auth : undefined;
  return (
    (url ?? stored.url) !== stored.url ||
    OAUTH_ENDPOINTS.some((name) => given?.[name] && given[name] !== stored.oauth?.[name])
  );
}

function widens(before: Sharing, after: Sharing): boolean {
  if (before === "organization" || after === "private") return false;
  return after === "organization" || adds(before === "private" ? [] : before, after);
}

async function knownMembers(env: Env, { organizationId }: Member, ids: string[], field: string): Promise<string[]> {
  const rows = await database(env)
    .select({ id: members.id })
    .from(members)
    .where(eq(members.organizationId, organizationId));
  const known = new Set(rows.map(({ id }) => id));
  const unknownAt = ids.findIndex((id) => !known.has(id));
  if (unknownAt !== -1) throw invalidField(`${field}.${unknownAt}`, "is not the id of a member of this organization.");
  return [...new Set(ids)];
}

function adminsOnly(action: string, field?: string): ApiError {
  return new ApiError(403, "admins_only", `In this organization only admins may ${action}.`, field);
}
