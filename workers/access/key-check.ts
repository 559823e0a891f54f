import { LRUCache } from "lru-cache";
import { organizationOfKey, recordKeyUse, requireActive, type Scope } from "../accounts/index.ts";
import { digest } from "../platform/digest.ts";
import type { Runtime } from "../platform/env.ts";
import { ApiError } from "../platform/errors.ts";
import { countRequest } from "../platform/request-rate.ts";
import { noteUse } from "./last-use.ts";
import type { Access } from "./permissions.ts";
import type { Snapshot } from "./snapshot.ts";
import { currentSnapshot, freshSnapshot } from "./snapshots.ts";

/** For a client that signed in, `keyId` is its grant's id, which stays the same from token to token. */
export type KeyAccess = Access & { keyId: string };

/** Valid keys that this isolate has seen, since hashing one again costs a warm call several percent. */
const seenKeys = new LRUCache<string, { hash: string; organizationId: string }>({ max: 10_000 });

export function presentedKey({ headers }: Request): string | undefined {
  return /^bearer +(\S+)$/i.exec(headers.get("authorization") ?? "")?.[1] ?? headers.get("x-api-key") ?? undefined;
}

/** Verifies the key, and counts the request against its rate limit. */
export async function checkKey(runtime: Runtime, presented: string | undefined, scope: Scope): Promise<KeyAccess> {
  const access = await verifyKey(runtime, presented, scope);
  countRequest(runtime.env, access.keyId);
  return access;
}

/** For `mcp`, with a key that this isolate has seen, this reads no database. */
export async function verifyKey(runtime: Runtime, presented: string | undefined, scope: Scope): Promise<KeyAccess> {
  if (presented === undefined) {
    throw new ApiError(401, "unauthenticated", "Send an API key, as `Authorization: Bearer <key>` or `X-API-Key`.");
  }
  const seen = seenKeys.get(presented);
  const hash = seen?.hash ?? digest(presented);
  const snapshot = await (seen
    ? snapshotFor(scope, runtime, seen.organizationId)
    : snapshotOfNewKey(runtime, presented));
  const key = snapshot?.keys.get(hash);
  if (snapshot === undefined || key === undefined) {
    throw new ApiError(401, "invalid_key", "The API key is not valid. It may have been revoked.");
  }
  if (key.expiresAt !== null && key.expiresAt.getTime() <= Date.now()) {
    throw new ApiError(401, "expired_key", `The API key expired at ${key.expiresAt.toISOString()}. Create a new one.`);
  }
  requireActive(key.member);
  if (!key.scopes.includes(scope) || (key.agent && scope !== "mcp")) {
    throw new ApiError(403, "missing_scope", `This needs an API key with the scope "${scope}".`);
  }
  noteUse(runtime, key, recordKeyUse);
  return { member: key.member, snapshot, agent: key.agent, keyId: key.id };
}

/** On the API a moment would do for a revoked key to make its successor, or a former admin to name a new one. */
function snapshotFor(scope: Scope, runtime: Runtime, organizationId: string): Snapshot | Promise<Snapshot> {
  return scope === "manage" ? freshSnapshot(runtime.env, organizationId) : currentSnapshot(runtime, organizationId);
}

/** The key may be a moment old and made in another isolate, so no cached snapshot will do. */
async function snapshotOfNewKey({ env }: Runtime, presented: string): Promise<Snapshot | undefined> {
  const hash = digest(presented);
  const organizationId = await organizationOfKey(env, hash);
  if (organizationId === undefined) return undefined;
  const snapshot = await freshSnapshot(env, organizationId);
  seenKeys.set(presented, { hash, organizationId });
  return snapshot;
}
