import { z } from "@hono/zod-openapi";
import { NewPassword } from "../accounts/schemas.ts";
import { ROLES } from "../accounts/tables.ts";
import { limits } from "../platform/limits.ts";
import { DisplayName, Timestamp } from "../platform/routing.ts";
import { orSentBack, type ReadOnly, readOnlyFields } from "../platform/sent-back.ts";

const Role = z.enum(ROLES, `must be one of ${ROLES.join(", ")}.`);
export type Role = z.infer<typeof Role>;

export const MemberRecord = z
  .object({
    id: z.string().describe("The member's id, as in a server's `ownerId` and `sharing`"),
    name: z.string(),
    email: z.string(),
    role: Role,
    createdAt: Timestamp.describe("When they joined"),
  })
  .openapi("Member");
export type MemberRecord = z.infer<typeof MemberRecord>;

export const MemberChanges = z.strictObject({ role: Role.optional() }).openapi("MemberChanges");
export type MemberChanges = z.infer<typeof MemberChanges>;

const settings = {
  name: DisplayName,
  onlyAdminsAdd: z.boolean().describe("Only admins may add servers"),
  onlyAdminsShare: z.boolean().describe("Only admins may share a server"),
  onlyAdminsMarkSecure: z.boolean().describe("Only admins may mark a server `secure`"),
  activityRetentionDays: z.int().min(1).max(limits.maxActivityDays).describe("How long calls stay in the activity log"),
  auditRetentionDays: z.int().min(1).max(limits.maxAuditDays).describe("How long audit events are kept"),
};

export const Organization = z
  .object({
    id: z.string(),
    ...settings,
    isOperator: z.boolean().describe("Whether it is the organization that first-run setup made"),
    createdAt: Timestamp,
  })
  .openapi("Organization");
export type Organization = z.infer<typeof Organization>;

const organizationChanges = z.strictObject(settings).partial();

export const ORGANIZATION_READ_ONLY: ReadOnly<Organization> = {
  noun: "organization",
  fields: readOnlyFields(Organization, organizationChanges),
};

export const OrganizationChanges = orSentBack(organizationChanges, ORGANIZATION_READ_ONLY).openapi(
  "OrganizationChanges",
);
export type OrganizationChanges = z.infer<typeof OrganizationChanges>;

const Kind = z.string().describe("The kind of record, such as `server`");

const EnteredSecret = z.object({
  kind: Kind,
  recordId: z.string(),
  recordName: z.string(),
  field: z.string().describe("`apiKey`, `clientSecret`, or `header:` and a header's name"),
});
export type EnteredSecret = z.infer<typeof EnteredSecret>;

export const RemovalPreview = z
  .object({
    member: MemberRecord,
    successor: MemberRecord.describe("Who takes over, unless the removal names another"),
    records: z.array(z.object({ kind: Kind, id: z.string(), name: z.string() })).describe("To be handed over"),
    secrets: z.array(EnteredSecret).describe("Entered by the member. They go on working, and should be rotated"),
  })
  .openapi("RemovalPreview");
export type RemovalPreview = z.infer<typeof RemovalPreview>;

export const SecretToRotate = z
  .object({
    ...EnteredSecret.shape,
    knownTo: z.object({ name: z.string(), email: z.string() }).describe("The former member who entered it"),
    removedAt: Timestamp,
  })
  .openapi("SecretToRotate");
export type SecretToRotate = z.infer<typeof SecretToRotate>;

export const OrganizationExport = z
  .looseObject({
    format: z.literal("patchbay-organization"),
    version: z.literal(1).describe("Rises when a field changes its meaning. New sections do not raise it"),
    exportedAt: Timestamp,
    organization: Organization,
    members: z.array(MemberRecord),
  })
  .describe("Each feature adds its own section, such as `servers`")
  .openapi("OrganizationExport");
export type OrganizationExport = z.infer<typeof OrganizationExport>;

export const ResetLink = z
  .object({ token: z.string(), url: z.string().describe("Shown this once"), expiresAt: Timestamp })
  .openapi("ResetLink");
export type ResetLink = z.infer<typeof ResetLink>;

export const ResetToken = z.strictObject({ token: z.string().max(2048).describe("The token from the link") });

export const PasswordReset = ResetToken.extend({ password: NewPassword });
export type PasswordReset = z.infer<typeof PasswordReset>;

export const ResetDetails = z
  .object({
    email: z.string().describe("Whose password it sets"),
    endsAccess: z.boolean().describe("Whether it also ends their API keys, client grants and logins"),
    liftsSsoIn: z.array(z.string()).describe("The organizations in which it makes single sign-on optional"),
  })
  .openapi("ResetDetails");
export type ResetDetails = z.infer<typeof ResetDetails>;
