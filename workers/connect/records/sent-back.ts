import { isDeepStrictEqual } from "node:util";
import type { Member } from "../../accounts/index.ts";
import type { Env } from "../../platform/env.ts";
import { ApiError, invalidField } from "../../platform/errors.ts";
import { serverToManage } from "../../servers/index.ts";
import { READ_ONLY_FIELDS, type Server, type ServerChanges, type ServerUpdate } from "../../servers/schemas.ts";
import { readServer } from "./views.ts";

/** These move between a read and a write with nobody editing the record, as when the monitor checks it. */
const OBSERVED: (keyof Server)[] = [
  ...(["status", "lastError", "lastErrorCode", "lastTestedAt", "serverInfo", "protocolVersion"] as const),
  ...(["toolCount", "heldToolCount", "login", "loginWarning", "starting", "reinstall"] as const),
  ...(["credentialOrigins", "missing"] as const),
];

/** The changes in a request that may be a whole record, as it was read. What is read-only must be as it is stored. */
export async function changesIn(env: Env, member: Member, id: string, request: ServerUpdate): Promise<ServerChanges> {
  await serverToManage(env, member, id);
  const stored = await readServer(env, member, id);
  const given: Partial<Record<keyof Server, unknown>> = request;
  const differs = (field: keyof Server): boolean =>
    given[field] !== undefined && !isDeepStrictEqual(given[field], JSON.parse(JSON.stringify(stored[field] ?? null)));
  if (differs("updatedAt")) throw refusal("updatedAt", "is not the stored value. Read the server again.");

  const wasRead = given.updatedAt !== undefined;
  const altered = READ_ONLY_FIELDS.find((field) => differs(field) && !(wasRead && OBSERVED.includes(field)));
  if (altered !== undefined) throw refusal(altered, "is read-only.");

  const { url, source } = request;
  if (url === null && stored.url !== null) throw invalidField("url", "is required for a remote server.");
  const changes: ServerChanges = { ...request, url: url ?? undefined };
  for (const field of READ_ONLY_FIELDS) Reflect.deleteProperty(changes, field);
  const commit = source?.kind === "repo" ? source.commit : undefined;
  if (commit !== undefined && stored.source?.kind === "repo" && commit !== stored.source.commit) {
    throw refusal("source.commit", "is read-only. Reinstall the server to move it to the branch's head.");
  }
  return changes;
}

function refusal(field: string, problem: string): ApiError {
  return new ApiError(400, "protected_field", `${field}: ${problem}`, field);
}
