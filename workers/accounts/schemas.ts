import { z } from "@hono/zod-openapi";
import { DisplayName, Timestamp } from "../platform/routing.ts";
import { ROLES, SCOPES } from "./tables.ts";

export const Email = z.string().trim().toLowerCase().max(254).check(z.email("must be an e-mail address."));
const GivenPassword = z.string().max(128);
export const NewPassword = GivenPassword.min(8, "must have at least 8 characters.");
const Role = z.enum(ROLES);
const createApiKey = z.boolean().optional().describe("Also return a key with both scopes");

export const SignUpInput = z
  .strictObject({
    email: Email,
    password: NewPassword,
    name: DisplayName,
    organizationName: DisplayName.optional(),
    createApiKey,
  })
  .openapi("SignUp");
export type SignUpInput = z.infer<typeof SignUpInput>;

export const SetupInput = z
  .strictObject({ token: z.string().describe("The token from the setup link"), ...SignUpInput.shape })
  .openapi("Setup");
export type SetupInput = z.infer<typeof SetupInput>;

export const Joined = z.object({ organizationId: z.string(), apiKey: z.string().optional() }).openapi("Joined");
export type Joined = z.infer<typeof Joined>;

export const Credentials = z.strictObject({ email: Email, password: GivenPassword });
export type Credentials = z.infer<typeof Credentials>;

export const AccountChange = z.strictObject({ name: DisplayName });
export const PasswordChange = z.strictObject({ currentPassword: GivenPassword, newPassword: NewPassword });
export type PasswordChange = z.infer<typeof PasswordChange>;

const User = z.object({
  id: z.string(),
  name: z.string(),
  email: z.string(),
  ssoOnly: z.boolean().describe("Has no password"),
});
const Organization = z.object({ id: z.string(), name: z.string() });
const Organizations = z.array(
  Organization.extend({
    role: Role,
    isSuspended: z.boolean(),
    needsSso: z.boolean().describe("Stays closed until its single sign-on is used"),
  }),
);

export const Profile = z
  .object({
    user: User,
    member: z.object({ id: z.string(), role: Role }),
    isOperator: z.boolean().describe("Whether the caller is an owner or admin of the operator's organization"),
    organization: Organization,
    organizations: Organizations.describe("For a key or a single sign-on, only those that it opens"),
    byPassword: z.boolean().describe("Whether the caller signed in with their password"),
    publicUrl: z.string().describe("The address that MCP clients use"),
  })
  .openapi("Profile");
export type Profile = z.infer<typeof Profile>;

export const Session = z.object({ user: User, byPassword: z.boolean(), organizations: Organizations });
export type Session = z.infer<typeof Session>;

export const NewInvitation = z.strictObject({ email: Email, role: Role.default("member") }).openapi("NewInvitation");
export type NewInvitation = z.infer<typeof NewInvitation>;

export const Invitation = z
  .object({
    id: z.string(),
    email: z.string(),
    role: Role,
    inviterName: z.string(),
    expiresAt: Timestamp,
    createdAt: Timestamp,
  })
  .openapi("Invitation");
export type Invitation = z.infer<typeof Invitation>;

export const CreatedInvitation = z
  .object({ ...Invitation.shape, token: z.string().describe("Shown this once"), url: z.string() })
  .openapi("CreatedInvitation");
export type CreatedInvitation = z.infer<typeof CreatedInvitation>;

export const InvitationToken = z.strictObject({ token: z.string().describe("The token from the invitation link") });

export const InvitationDetails = z
  .object({
    ...Invitation.shape,
    organization: Organization,
    existingUser: z.boolean().describe("The address has an account, whose own sign-in is needed"),
    sso: z.enum(["none", "offered", "required"]),
  })
  .openapi("InvitationDetails");
export type InvitationDetails = z.infer<typeof InvitationDetails>;

export const Acceptance = z
  .strictObject({
    ...InvitationToken.shape,
    name: DisplayName.optional().describe("Needed for a new account, and ignored for an existing one"),
    password: GivenPassword.optional().describe(
      "A new account's password, or an existing one's, unless it is signed in",
    ),
    createApiKey,
  })
  .openapi("Acceptance");
export type Acceptance = z.infer<typeof Acceptance>;

const Scopes = z.array(z.enum(SCOPES)).describe("`mcp` opens the MCP endpoints, `manage` this API");

export const NewApiKey = z
  .strictObject({
    name: DisplayName,
    scopes: Scopes.min(1, "must name at least one scope."),
    agent: z
      .string()
      .max(64)
      .nullish()
      .describe("Binds the key to this agent's boundary. It cannot have `manage` then"),
    expiresAt: z.iso.datetime({ offset: true, error: "must be a time such as 2030-01-31T12:00:00Z." }).nullish(),
  })
  .openapi("NewApiKey");
export type NewApiKey = z.infer<typeof NewApiKey>;

export const ApiKey = z
  .object({
    id: z.string(),
    name: z.string(),
    prefix: z.string().describe("The key's first characters, to recognize it by"),
    scopes: Scopes,
    agent: z.string().nullable().describe("The name of the agent that it is bound to"),
    expiresAt: Timestamp.nullable(),
    lastUsedAt: Timestamp.nullable().describe("Accurate to a minute"),
    createdAt: Timestamp,
  })
  .openapi("ApiKey");
export type ApiKey = z.infer<typeof ApiKey>;

export const CreatedApiKey = z
  .object({ ...ApiKey.shape, key: z.string().describe("Shown this once") })
  .openapi("CreatedApiKey");
export type CreatedApiKey = z.infer<typeof CreatedApiKey>;
