import { eq } from "drizzle-orm";
import { apiKeys, ssoIdentities } from "../../accounts/tables.ts";
import { type Actor, audit } from "../../activity/index.ts";
import { auditEndedGrants } from "../../clients/index.ts";
import { auditEndedLogins } from "../../credentials/index.ts";
import type { Statement } from "../../platform/database.ts";
import type { Env } from "../../platform/env.ts";
import { features } from "../features.ts";
import type { Person } from "./members.ts";

/** Ends whatever acts as the member without their password, with an event for each key, client, login and identity. */
export function endAccess(env: Env, actor: Actor, member: Person): Statement[] {
  return [
    auditEndedLogins(env, actor, { memberId: member.id }),
    auditEndedGrants(env, actor, member.id),
    audit(env, actor, {
      action: "key.revoked",
      forEach: apiKeys,
      target: apiKeys,
      onlyIf: eq(apiKeys.memberId, member.id),
    }),
    audit(env, actor, {
      action: "member.sso_unlinked",
      forEach: ssoIdentities,
      target: member,
      onlyIf: eq(ssoIdentities.memberId, member.id),
    }),
    ...features.flatMap((feature) => feature.endAccess?.(env, member) ?? []),
  ];
}
