import { eq } from "drizzle-orm";
import { audit, CHANGED_A_ROW, nameOfMember } from "../../activity/index.ts";
import { database } from "../../platform/database.ts";
import type { Env } from "../../platform/env.ts";
import type { Member } from "../members.ts";
import { requirePasswordSignIn, type SignIn } from "../sign-ins.ts";
import { ssoIdentities, ssoSignIns } from "../tables.ts";
import { findProvider, isLinked } from "./providers.ts";
import type { SsoLink } from "./schemas.ts";

export async function readLink(env: Env, member: Member): Promise<SsoLink> {
  const provider = await findProvider(env, member.organizationId);
  if (provider === undefined) return { issuer: null, linked: false };
  return { issuer: provider.issuer, linked: await isLinked(env, provider, member.id) };
}

/** Also closes the organization to every session that the identity had opened it to. */
export async function unlink(env: Env, member: Member, signIn: SignIn | undefined): Promise<void> {
  requirePasswordSignIn(signIn, "unlink your identity");
  const db = database(env);
  const target = { id: member.id, name: nameOfMember(member.id) };
  await db.batch([
    db.delete(ssoIdentities).where(eq(ssoIdentities.memberId, member.id)),
    audit(env, member, { action: "member.sso_unlinked", target, onlyIf: CHANGED_A_ROW }),
    db.delete(ssoSignIns).where(eq(ssoSignIns.memberId, member.id)),
  ]);
}
