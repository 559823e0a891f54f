import type { Env } from "../../platform/env.ts";

type Named = { organizationId: string; name: string };

/** One per server, so that an answer from one provider cannot be passed off as another's. */
export function redirectUrlOf(env: Env, { organizationId, name }: Named): string {
  return `${env.PUBLIC_URL}/api/oauth/callback/${organizationId}/${name}`;
}

export function clientDocumentUrlOf(env: Env, { organizationId, name }: Named): string {
  return `${env.PUBLIC_URL}/api/oauth/client/${organizationId}/${name}`;
}

/** It grants nothing: whoever opens it has to be signed in to Patchbay, as that member. */
export function loginLink(env: Env, serverId: string, memberId: string): string {
  return `${env.PUBLIC_URL}/api/mcp/servers/${serverId}/login?member=${memberId}`;
}
