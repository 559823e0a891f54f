import { LRUCache } from "lru-cache";
import { requireActive } from "../accounts/index.ts";
import { endpointOfPath, findAccessToken, isAccessToken, recordGrantUse } from "../clients/index.ts";
import type { Env, Runtime } from "../platform/env.ts";
import { ApiError } from "../platform/errors.ts";
import { type KeyAccess, presentedKey, verifyKey } from "./key-check.ts";
import { noteUse } from "./last-use.ts";
import { currentSnapshot, freshSnapshot } from "./snapshots.ts";

type SeenToken = { grantId: string; organizationId: string; expiresAt: number };

/** Tokens that this isolate has looked up. One ends early only with its grant, and the snapshot knows of that. */
const seenTokens = new LRUCache<string, SeenToken>({ max: 10_000 });

/** Admits an `mcp` key, or an access token that was granted for the endpoint at `pathname`. */
export function verifyMcpCaller(runtime: Runtime, request: Request, pathname: string): Promise<KeyAccess> {
  const presented = presentedKey(request);
  return presented !== undefined && isAccessToken(presented)
    ? verifyToken(runtime, presented, pathname)
    : verifyKey(runtime, presented, "mcp");
}

/** For a token that this isolate has seen, this reads no database. */
async function verifyToken(runtime: Runtime, presented: string, pathname: string): Promise<KeyAccess> {
  const seen = seenTokens.get(presented);
  const token = seen ?? (await lookUp(runtime.env, presented));
  if (token.expiresAt <= Date.now()) throw invalidToken("has expired. Refresh it");

  // A new token's grant may be a moment old and made in another isolate, so no cached snapshot will do.
  const { organizationId } = token;
  const snapshot = await (seen ? currentSnapshot(runtime, organizationId) : freshSnapshot(runtime.env, organizationId));
  const grant = snapshot.grants.get(token.grantId);
  if (grant === undefined) throw invalidToken(REVOKED);
  if (!seen) seenTokens.set(presented, token);
  requireActive(grant.member);
  if (grant.endpoint !== endpointOfPath(pathname)) throw invalidToken(`opens ${grant.endpoint} and nothing else`);

  noteUse(runtime, grant, recordGrantUse);
  return { member: grant.member, snapshot, keyId: grant.id };
}

async function lookUp(env: Env, presented: string): Promise<SeenToken> {
  const found = await findAccessToken(env, presented);
  if (found === undefined) throw invalidToken(REVOKED);
  return { grantId: found.grant.id, organizationId: found.grant.organizationId, expiresAt: found.expiresAt.getTime() };
}

const REVOKED = "is not valid. It may have expired or been revoked";

function invalidToken(problem: string): ApiError {
  return new ApiError(401, "invalid_token", `The access token ${problem}.`);
}
