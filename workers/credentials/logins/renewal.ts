import { warningDueAt } from "../../notifications/index.ts";
import type { Terms, TokenFailure, Tokens } from "../oauth/token-endpoint.ts";

// When a login's tokens are renewed, and what a failure means. No clock, storage or network.

/** All that a vault holds. */
export type Grant = {
  serverId: string;
  inOperatorOrganization: boolean;
  terms: Terms;
  tokens: Tokens;
  /** Counts renewals, so that a complaint about an older token is not held against this one. */
  serial: number;
  /** Set by the first renewal: when the first tokens were issued. */
  startedAt?: number;
  /** When the refresh token ends, once a renewal has shown that it does not move that moment. */
  fixedEnd?: number;
  /** Since the last success. */
  setback?: { failures: number; refusals: number; at: number; retryAt: number; reason: string };
};

const SECOND = 1000;
const MINUTE = 60 * SECOND;
const HOUR = 60 * MINUTE;
const DAY = 24 * HOUR;
const MOST_UNCLEAR_REFUSALS = 5;
/** Lifetimes come in whole seconds. */
const ROUNDING = 1.5 * SECOND;

export function expiresAt({ issuedAt, accessSeconds }: Tokens): number {
  return accessSeconds === undefined ? Infinity : issuedAt + accessSeconds * SECOND;
}

/** A call starts with five minutes left, or half of a shorter lifetime. A token that cannot be renewed is used up. */
export function freshUntil(tokens: Tokens): number {
  if (tokens.refreshToken === undefined || tokens.accessSeconds === undefined) return expiresAt(tokens);
  return expiresAt(tokens) - Math.min(5 * MINUTE, (tokens.accessSeconds * SECOND) / 2);
}

/** When a login that nobody uses needs attention: daily, or half-way through its refresh token's life. */
export function idleDueAt({ tokens, setback }: Grant): number {
  if (tokens.refreshToken === undefined) return expiresAt(tokens);
  const interval = Math.min(DAY, ((tokens.refreshSeconds ?? Infinity) * SECOND) / 2);
  const regular = tokens.issuedAt + Math.max(interval, SECOND);
  if (setback === undefined) return regular;
  return Math.max(regular, setback.retryAt, setback.at + Math.min(HOUR, 2 ** setback.failures * 10 * SECOND));
}

/** A provider that does not rotate sends no new refresh token, and the old one stays good. */
export function afterRenewal({ setback: _, ...grant }: Grant, tokens: Tokens): Grant {
  const { refreshToken = grant.tokens.refreshToken, refreshSeconds = grant.tokens.refreshSeconds } = tokens;
  return {
    ...grant,
    tokens: { ...tokens, refreshToken, refreshSeconds },
    serial: grant.serial + 1,
    startedAt: grant.startedAt ?? grant.tokens.issuedAt,
    fixedEnd: fixedEndAfter(grant, tokens),
  };
}

/** An end is fixed if the provider counts down to it, or leaves the refresh token with the lifetime that it first gave. */
function fixedEndAfter({ tokens: before, fixedEnd }: Grant, after: Tokens): number | undefined {
  if (before.refreshSeconds === undefined) return undefined;
  if (after.refreshSeconds === undefined) {
    const isKept = after.refreshToken === undefined || after.refreshToken === before.refreshToken;
    return isKept ? (fixedEnd ?? before.issuedAt + before.refreshSeconds * SECOND) : undefined;
  }
  const end = after.issuedAt + after.refreshSeconds * SECOND;
  const hasShrunk = (before.refreshSeconds - after.refreshSeconds) * SECOND > ROUNDING;
  return hasShrunk || (fixedEnd !== undefined && end - fixedEnd <= ROUNDING) ? end : undefined;
}

/** When a login ends however often it is renewed, if that is known, and when its member should hear of it. */
export function foreseenEnd({ tokens, startedAt, fixedEnd }: Grant): { endsAt: number; warnAt: number } | undefined {
  const endsAt = tokens.refreshToken === undefined ? expiresAt(tokens) : (fixedEnd ?? Infinity);
  return endsAt === Infinity ? undefined : { endsAt, warnAt: warningDueAt(startedAt ?? tokens.issuedAt, endsAt) };
}

/** The grant with its back-off, or undefined if the login has ended. Unclear words never end a token that works. */
export function afterFailure(
  grant: Grant,
  { kind, reason, retryAfterSeconds = 0 }: TokenFailure,
  { now, tokenWorks }: { now: number; tokenWorks: boolean },
): Grant | undefined {
  // An entered secret that has lapsed is the owner's to replace, and then every login goes on.
  const counts = kind === "unclear" || (kind === "bad_client" && grant.terms.client.origin !== "entered");
  const refusals = (grant.setback?.refusals ?? 0) + Number(counts);
  if (kind === "refused" || (counts && refusals >= MOST_UNCLEAR_REFUSALS && !tokenWorks)) return undefined;

  const failures = (grant.setback?.failures ?? 0) + 1;
  const pause = Math.max(Math.min(2 ** (failures - 1), 30), Math.min(retryAfterSeconds, 300)) * SECOND;
  return { ...grant, setback: { failures, refusals, at: now, retryAt: now + pause, reason } };
}

/** At least daily, so that a vault whose record has gone finds out. */
export function nextAlarm(grant: Grant, now: number): number {
  const warnAt = foreseenEnd(grant)?.warnAt ?? Infinity;
  return Math.max(now + SECOND, Math.min(idleDueAt(grant), now + DAY, warnAt > now ? warnAt : Infinity));
}
