import { eq } from "drizzle-orm";
import { audit } from "../activity/index.ts";
import { database, violates } from "../platform/database.ts";
import { digest } from "../platform/digest.ts";
import type { Env } from "../platform/env.ts";
import { ApiError } from "../platform/errors.ts";
import { commitChange } from "../platform/revisions.ts";
import { countAttempt, limitFailures } from "./attempts.ts";
import { prepareMember } from "./members.ts";
import type { Joined, SetupInput, SignUpInput } from "./schemas.ts";
import { prepareSession } from "./sessions.ts";
import { organizations } from "./tables.ts";
import { prepareUser } from "./users.ts";

/** A new membership, and the `Set-Cookie` values that sign its user in. */
export type Arrival = { joined: Joined; cookies: string[] };

/** From this length a setup token counts as unguessable, as the generated one is. */
const STRONG_TOKEN_LENGTH = 32;

export async function isSetupRequired(env: Env): Promise<boolean> {
  return (await database(env).$count(organizations, eq(organizations.isOperator, true))) === 0;
}

/** Creates the operator's organization and its owner. */
export async function setUp(env: Env, input: SetupInput): Promise<Arrival> {
  if (!(await isSetupRequired(env))) throw alreadySetUp();
  await checkSetupToken(env, input.token);
  return foundOrganization(env, input, true).catch((error: unknown) => {
    throw violates(error, "UNIQUE", "organizations.is_operator") ? alreadySetUp() : error;
  });
}

/** Creates a user with an organization of their own. */
export async function signUp(env: Env, input: SignUpInput): Promise<Arrival> {
  if (env.SIGNUP !== "open") {
    throw new ApiError(403, "signup_closed", "This Patchbay is by invitation. Ask an admin for an invitation link.");
  }
  if (await isSetupRequired(env)) throw new ApiError(409, "not_set_up", "Patchbay has not been set up yet.");
  await countAttempt(env, "sign-up");
  return foundOrganization(env, input, false).catch((error: unknown) => {
    if (!violates(error, "UNIQUE", "users.email")) throw error;
    throw new ApiError(409, "email_taken", "An account with this address exists. Sign in instead.", "email");
  });
}

async function checkSetupToken(env: Env, token: string): Promise<void> {
  // Hashes are compared, so the time taken says nothing about the token.
  const right = Boolean(env.SETUP_TOKEN) && digest(token) === digest(env.SETUP_TOKEN ?? "");
  if (right && token.length >= STRONG_TOKEN_LENGTH) return;
  await limitFailures(env, "setup", "", async () => {
    const message = "The setup token is wrong. Open the link that Patchbay printed when it started.";
    if (!right) throw new ApiError(403, "wrong_setup_token", message, "token");
  });
}

async function foundOrganization(env: Env, input: SignUpInput, isOperator: boolean): Promise<Arrival> {
  const organizationId = crypto.randomUUID();
  const name = input.organizationName ?? `${input.name}'s organization`;
  const organization = {
    id: organizationId,
    name,
    isOperator,
    hasRunner: isOperator,
    createdAt: new Date(),
    updatedAt: new Date(),
  };
  const user = await prepareUser(env, input);
  const keyName = isOperator ? "Setup" : "Sign-up";
  const owner = prepareMember(
    env,
    { organizationId, userId: user.id, role: "owner" },
    input.createApiKey ? keyName : undefined,
  );
  const session = await prepareSession(env, user.id, "password", undefined);
  await commitChange(env, organizationId, [
    database(env).insert(organizations).values(organization),
    ...user.statements,
    ...owner.statements,
    audit(env, { id: owner.id, organizationId }, { action: "organization.created", target: organization }),
    ...session.statements,
  ]);
  return { joined: { organizationId, apiKey: owner.apiKey }, cookies: [session.cookie] };
}

function alreadySetUp(): ApiError {
  return new ApiError(409, "already_set_up", "Patchbay is already set up. Sign in instead.");
}
