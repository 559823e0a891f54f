import type { Env } from "../../platform/env.ts";
import { ApiError, notFound } from "../../platform/errors.ts";
import type { Page } from "../../platform/paging.ts";
import { HOUR_MS } from "../../platform/time.ts";
import type { ActivitySummary, CallDetail, CallEntry, CallQuery, SummaryRange } from "../schemas.ts";
import { IDS_PER_MS, type StoredEntry } from "./entry.ts";
import type { HourSums } from "./reads.ts";
import { activityLogOf, retainedSince } from "./registry.ts";

/** `onlyOf` is the id of a member who is no admin, and sees their own calls alone. `since` is where retention begins. */
export type LogReader = { env: Env; organizationId: string; onlyOf: string | undefined; since: number };

const RANGES = { "24h": { count: 24, hours: 1 }, "7d": { count: 28, hours: 6 }, "30d": { count: 30, hours: 24 } };

export async function openLog(env: Env, organizationId: string, onlyOf: string | undefined): Promise<LogReader> {
  const since = await retainedSince(env, organizationId);
  if (since === undefined) throw notFound("organization");
  return { env, organizationId, onlyOf, since };
}

export async function listCalls(reader: LogReader, query: CallQuery): Promise<Page<CallEntry>> {
  const { server, tool, outcome, member, requestId, from, to, cursor, limit } = query;
  const { env, organizationId, onlyOf, since } = reader;
  if (onlyOf !== undefined && (member ?? onlyOf) !== onlyOf) {
    throw new ApiError(403, "admins_only", "Only admins can read the calls of other members.", "member");
  }
  const { entries, nextBeforeId } = await activityLogOf(env, organizationId).page({
    filter: { memberId: onlyOf ?? member, serverName: server, toolName: tool, outcome },
    requestId,
    fromId: Math.max(since, from ? Date.parse(from) : 0) * IDS_PER_MS,
    beforeId: Math.min(Number(cursor ?? Number.MAX_SAFE_INTEGER), to ? Date.parse(to) * IDS_PER_MS : Infinity),
    limit,
  });
  return { page: entries.map((entry) => present(reader, entry)), nextCursor: nextBeforeId?.toString() };
}

export async function readCall(reader: LogReader, id: string): Promise<CallDetail> {
  const { env, organizationId, onlyOf, since } = reader;
  const isRetained = /^\d{1,16}$/.test(id) && Number(id) >= since * IDS_PER_MS;
  const found = isRetained ? await activityLogOf(env, organizationId).entry(Number(id)) : undefined;
  if (found === undefined || (onlyOf ?? found.entry.memberId) !== found.entry.memberId) throw notFound("call");
  return { ...present(reader, found.entry), arguments: null, result: null, ...found.payloads };
}

export async function summarizeCalls(reader: LogReader, range: SummaryRange): Promise<ActivitySummary> {
  const { count, hours: width } = RANGES[range];
  const firstHour = Math.floor(Date.now() / HOUR_MS) + 1 - count * width;
  const { hours, slowest, mostUsed } = await activityLogOf(reader.env, reader.organizationId).sums({
    memberId: reader.onlyOf,
    fromHour: Math.max(firstHour, Math.ceil(reader.since / HOUR_MS)),
  });
  const byBucket = Map.groupBy(hours, ({ hour }) => Math.floor((hour - firstHour) / width));
  const buckets = Array.from({ length: count }, (_, index) => ({
    at: new Date((firstHour + index * width) * HOUR_MS).toISOString(),
    ...countsOf(byBucket.get(index) ?? []),
  }));
  const counts = countsOf(hours);
  const allowed = sum(hours, "allowed");
  const totals = { ...counts, averageMs: allowed > 0 ? Math.round(sum(hours, "totalMs") / allowed) : null };
  return { range, bucketSeconds: (width * HOUR_MS) / 1000, totals, buckets, slowest, mostUsed };
}

function countsOf(hours: HourSums[]): { calls: number; errors: number; denied: number } {
  return { calls: sum(hours, "calls"), errors: sum(hours, "errors"), denied: sum(hours, "denied") };
}

function sum(hours: HourSums[], field: keyof HourSums): number {
  return hours.reduce((total, hour) => total + hour[field], 0);
}

function present({ onlyOf }: LogReader, { id, seriesId: _, isConcealed, ...entry }: StoredEntry): CallEntry {
  return {
    id: String(id),
    at: new Date(Math.floor(id / IDS_PER_MS)).toISOString(),
    ...entry,
    ...(isConcealed === 1 && onlyOf !== undefined && { serverId: null, reason: "unknown" }),
    hasPayloads: entry.hasPayloads === 1,
  };
}
