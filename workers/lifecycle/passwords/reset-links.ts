import { and, eq, gt, sql } from "drizzle-orm";
import { type Member, outranks, requireAdmin } from "../../accounts/index.ts";
import { audit } from "../../activity/index.ts";
import { database } from "../../platform/database.ts";
import { digest, randomToken } from "../../platform/digest.ts";
import type { Env } from "../../platform/env.ts";
import { ApiError } from "../../platform/errors.ts";
import { commitIf } from "../../platform/revisions.ts";
import { DAY_MS } from "../../platform/time.ts";
import { endAccess } from "../members/ended-access.ts";
import { belongsElsewhere, findPerson, type Person } from "../members/members.ts";
import { stillHoldsRole } from "../precondition.ts";
import type { ResetLink } from "../schemas.ts";
import { passwordResets } from "../tables.ts";
import { resetUrl } from "./recovery-token.ts";
import type { PendingReset } from "./reset.ts";

const VALID_FOR_MS = DAY_MS;

/** A new link takes the place of the member's earlier one. */
export async function issueResetLink(env: Env, actor: Member, memberId: string): Promise<ResetLink> {
  const target = await findPerson(env, actor.organizationId, memberId);
  requireAdmin(actor, "issue a password-reset link");
  const refusal = await refusalToReset(env, actor, target);
  if (refusal !== undefined) throw refusal;

  const token = randomToken();
  const link = { issuedBy: actor.id, hash: digest(token), expiresAt: new Date(Date.now() + VALID_FOR_MS) };
  const store = database(env)
    .insert(passwordResets)
    .values({ organizationId: actor.organizationId, memberId, ...link })
    .onConflictDoUpdate({ target: passwordResets.memberId, set: link });
  await commitIf(env, actor.organizationId, [actor, target].map(stillHoldsRole), [
    store,
    audit(env, actor, { action: "member.reset_link_created", target }),
  ]);
  return { token, url: resetUrl(env.PUBLIC_URL, token), expiresAt: link.expiresAt.toISOString() };
}

/** The reset that an admin's link allows, provided that its issuer could issue it again now. */
export async function resetByLink(env: Env, token: string): Promise<PendingReset | undefined> {
  const isOpen = and(eq(passwordResets.hash, digest(token)), gt(passwordResets.expiresAt, new Date()));
  const link = await database(env).select().from(passwordResets).where(isOpen).get();
  if (link === undefined) return undefined;
  const target = await findPerson(env, link.organizationId, link.memberId);
  const issuer = await findPerson(env, link.organizationId, link.issuedBy);
  if ((await refusalToReset(env, issuer, target)) !== undefined) return undefined;

  // Nobody knows who holds a link.
  const patchbay = { organizationId: link.organizationId };
  return {
    person: target,
    details: { email: target.email, endsAccess: true, liftsSsoIn: [] },
    at: new Date(),
    conditions: [
      sql`exists (select 1 from ${passwordResets} where ${isOpen})`,
      sql`not ${belongsElsewhere(target)}`,
      ...[issuer, target].map(stillHoldsRole),
    ],
    statements: [
      audit(env, patchbay, { action: "member.password_reset", target }),
      // Whoever issued the link may be the one who uses it, and must not inherit the member's logins.
      ...endAccess(env, patchbay, target),
    ],
  };
}

/** A password opens all of its user's organizations, and an admin has a say in only one. */
async function refusalToReset(env: Env, issuer: Pick<Member, "role">, target: Person): Promise<ApiError | undefined> {
  const instead = "Whoever runs this Patchbay can recover the password with `npm run recover`.";
  if (!outranks(issuer.role, target.role)) {
    return new ApiError(403, "rank_too_high", `You can reset only the password of someone below your rank. ${instead}`);
  }
  const [elsewhere] = await database(env).values<[number]>(sql`select ${belongsElsewhere(target)}`);
  if (elsewhere?.[0] === 0) return undefined;
  return new ApiError(403, "shared_account", `${target.name} also belongs to another organization. ${instead}`);
}
