import type { Member } from "../../accounts/index.ts";
import type { Env } from "../../platform/env.ts";
import { invalidField } from "../../platform/errors.ts";
import { changesIn, protectedField } from "../../platform/sent-back.ts";
import { serverToManage } from "../../servers/index.ts";
import { SERVER_READ_ONLY, type ServerChanges, type ServerUpdate } from "../../servers/schemas.ts";
import { readServer } from "./views.ts";

/** The changes in a request that may be a whole record, as it was read. What is read-only must be as it is stored. */
export async function serverChangesIn(
  env: Env,
  member: Member,
  id: string,
  request: ServerUpdate,
): Promise<ServerChanges> {
  await serverToManage(env, member, id);
  const stored = await readServer(env, member, id);
  const settings = changesIn(request, stored, SERVER_READ_ONLY);
  const { url, source } = request;
  if (url === null && stored.url !== null) throw invalidField("url", "is required for a remote server.");
  const commit = source?.kind === "repo" ? source.commit : undefined;
  if (commit !== undefined && stored.source?.kind === "repo" && commit !== stored.source.commit) {
    throw protectedField("source.commit", "is read-only. Reinstall the server to move it to the branch's head.");
  }
  return { ...settings, url: url ?? undefined };
}
