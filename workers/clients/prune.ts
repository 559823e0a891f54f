import { and, desc, eq, inArray, isNull, lt, not, notExists, or } from "drizzle-orm";
import { verifications } from "../accounts/tables.ts";
import { database } from "../platform/database.ts";
import type { Env } from "../platform/env.ts";
import { limits } from "../platform/limits.ts";
import { secondsAgo } from "../platform/time.ts";
import { isConnected } from "./grants.ts";
import { accessTokens, clientAssertions, grants, oauthClients, refreshTokens } from "./tables.ts";

/** Deletes what opens nothing any more. That is no change of access, so no snapshot has to hear of it. */
export async function pruneClients(env: Env): Promise<void> {
  const db = database(env);
  const { consentSeconds, unapprovedClientSeconds, approvedClientSeconds, unapprovedClients } = limits;
  const unapproved = isNull(oauthClients.approvedAt);
  const beyondTheCap = db
    .select({ id: oauthClients.id })
    .from(oauthClients)
    .where(unapproved)
    .orderBy(desc(oauthClients.createdAt))
    .limit(Number.MAX_SAFE_INTEGER)
    .offset(unapprovedClients);
  const itsGrants = db.select({ id: grants.id }).from(grants).where(eq(grants.clientId, oauthClients.clientId));
  const forgotten = or(
    and(unapproved, lt(oauthClients.createdAt, secondsAgo(unapprovedClientSeconds))),
    inArray(oauthClients.id, beyondTheCap),
    and(lt(oauthClients.approvedAt, secondsAgo(approvedClientSeconds)), notExists(itsGrants)),
  );

  await db.batch([
    db.delete(grants).where(and(lt(grants.createdAt, secondsAgo(2 * consentSeconds)), not(isConnected(env)))),
    ...[accessTokens, refreshTokens, clientAssertions, verifications].map((table) =>
      db.delete(table).where(lt(table.expiresAt, new Date())),
    ),
    db.delete(oauthClients).where(forgotten),
  ]);
}
