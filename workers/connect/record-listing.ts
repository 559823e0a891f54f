import { and, eq } from "drizzle-orm";
import { prepareCatalog, wasOvertaken } from "../catalog/index.ts";
import { logins } from "../credentials/tables.ts";
import { dispatch } from "../notifications/index.ts";
import { database, type Statement } from "../platform/database.ts";
import type { Env } from "../platform/env.ts";
import { nudge } from "../platform/live-updates.ts";
import { commitChange } from "../platform/revisions.ts";
import { requireConnectionVersion, serverChanged } from "../servers/index.ts";
import { type ServerInfo, servers } from "../servers/tables.ts";
import type { Connection, Listing } from "../upstream/index.ts";
import { connectHooks } from "./hooks.ts";
import { announceChanges } from "./tool-changes/notice.ts";

type Source = Pick<Connection, "organizationId" | "serverId" | "connectionVersion"> & { login?: { id: string } };
type Evidence = { toolCount: number; serverInfo: ServerInfo };

const INFO_LENGTH = 200;
/** Of listings that are stored at the same moment one gets through, and the others are compared again. */
const MOST_TRIES = 10;

/** Stores a listing as the server's catalog and as proof that it works, unless the record has changed meanwhile. */
export async function recordListing(env: Env, source: Source, listing: Listing, tries = 1): Promise<Evidence> {
  const { organizationId, serverId, connectionVersion, login } = source;
  const { statements, toolCount, review, differs } = await prepareCatalog(env, source, listing);
  const evidence = { toolCount, serverInfo: summarize(listing) };
  if (review === undefined) return evidence;

  const guard = requireConnectionVersion(env, { id: serverId, connectionVersion });
  const notices = await announceChanges(env, review);
  const rest = [...proofOfLife(env, source, evidence, listing), ...statements, ...notices];
  try {
    // Status alone is no change of access, and must not make every isolate reload.
    await (differs ? commitChange(env, organizationId, [guard, ...rest]) : database(env).batch([guard, ...rest]));
  } catch (error) {
    if (wasOvertaken(error) && tries < MOST_TRIES) return recordListing(env, source, listing, tries + 1);
    if (serverChanged(error)) return evidence;
    throw error;
  }

  if (notices.length > 0) await dispatch(env, organizationId);
  if (differs || review.server.testStatus !== "connected") await nudge(env, organizationId, "servers");
  if (login && review.isInDoubt && review.server.toolChanges === "hold") {
    await connectHooks.onDoubt?.(env, serverId, login.id);
  }
  return evidence;
}

function proofOfLife(env: Env, { serverId, login }: Source, evidence: Evidence, { overview }: Listing): Statement[] {
  const db = database(env);
  const status = { testStatus: "connected", lastError: null, lastErrorCode: null, lastTestedAt: new Date() } as const;
  return [
    db
      .update(servers)
      .set({ ...evidence, ...status, protocolVersion: overview.protocolVersion })
      .where(eq(servers.id, serverId)),
    db
      .update(logins)
      .set({ problem: null })
      .where(and(eq(logins.id, login?.id ?? ""), eq(logins.state, "signed_in"))),
  ];
}

function summarize({ overview: { serverInfo } }: Listing): ServerInfo {
  const text = (value: unknown): string | undefined =>
    typeof value === "string" ? value.slice(0, INFO_LENGTH) : undefined;
  return { name: text(serverInfo.name) ?? "", version: text(serverInfo.version) ?? "", title: text(serverInfo.title) };
}
