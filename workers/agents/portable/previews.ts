import { and, eq, gt, lte, or } from "drizzle-orm";
import type { Member } from "../../accounts/index.ts";
import { database } from "../../platform/database.ts";
import { digest } from "../../platform/digest.ts";
import type { Env } from "../../platform/env.ts";
import { ApiError } from "../../platform/errors.ts";
import { limits } from "../../platform/limits.ts";
import { secondsFromNow } from "../../platform/time.ts";
import type { RosterAgent } from "../roster.ts";
import { importPreviews } from "../tables.ts";

/** By the agent's name. */
export type Tokens = Map<string, string>;

/** The servers' ids count too, so one that has since taken another's name does not pass for it. */
export function tokenOf(shown: unknown, agents: RosterAgent[]): string {
  return digest(JSON.stringify([shown, agents.map(({ serverIds }) => serverIds)]));
}

export function outdated(what: string): ApiError {
  const message = `${what} has changed since the preview, and nothing was stored. Preview it again.`;
  return new ApiError(409, "preview_outdated", message);
}

/** Replaces what the member was last shown of a repository or an agent, for requests that bring no token. */
export async function rememberPreview(env: Env, member: Member, subjectId: string, tokens: Tokens): Promise<void> {
  const db = database(env);
  const { id: memberId, organizationId } = member;
  const isOver = or(eq(importPreviews.subjectId, subjectId), lte(importPreviews.expiresAt, new Date()));
  const expiresAt = secondsFromNow(limits.importPreviewSeconds);
  await db.batch([
    db.delete(importPreviews).where(and(eq(importPreviews.memberId, memberId), isOver)),
    db.insert(importPreviews).values({ organizationId, memberId, subjectId, tokens: [...tokens], expiresAt }),
  ]);
}

export async function recallPreview(env: Env, member: Member, subjectId: string): Promise<Tokens> {
  const isTheirs = and(eq(importPreviews.memberId, member.id), eq(importPreviews.subjectId, subjectId));
  const row = await database(env)
    .select()
    .from(importPreviews)
    .where(and(isTheirs, gt(importPreviews.expiresAt, new Date())))
    .get();
  return new Map(row?.tokens);
}
