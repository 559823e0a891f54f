import { timeOfRequest } from "../../platform/log.ts";
import { IDS_PER_MS, type Outcome, type Payloads, type StoredEntry } from "./entry.ts";

export type SeriesFilter = { memberId?: string; serverName?: string; toolName?: string; outcome?: Outcome };

/** Ids from `fromId` up to, but without, `beforeId`. */
export type PageQuery = { filter: SeriesFilter; requestId?: string; fromId: number; beforeId: number; limit: number };
export type StoredPage = { entries: StoredEntry[]; nextBeforeId?: number };

/** Up to this many series, a page is merged from their parts of the index. */
const MERGED_SERIES = 500;
/** A filter that matches more usually matches much. It looks at this many entries, and may return a short page. */
const SCANNED_ENTRIES = 5000;

/** A request's calls are looked for among this many that were answered after it began. */
const ENTRIES_AFTER_REQUEST = 200_000;

const ENTRY = "series.*, calls.*, exists (select 1 from payloads where payloads.id = calls.id) as hasPayloads";

/** The rows that this reads depend on the page's size and on the bounds above, and not on the log's size. */
export function readPage(sql: SqlStorage, query: PageQuery): StoredPage {
  const { requestId, fromId, beforeId, limit } = query;
  const given = Object.entries(query.filter).filter(([, value]) => value !== undefined);
  const matches = given.map(([column]) => `${column} = ?`).join(" and ") || "true";
  const values = given.map(([, value]) => value);
  const newest = (from: string, where: string, lowestId: number, ...bound: unknown[]): StoredPage => {
    const ids = `select id from ${from} where ${where} and id >= ? and id < ? order by id desc limit ?`;
    const select = `select ${ENTRY} from calls cross join series using (seriesId) where id in (${ids}) order by id desc`;
    const found = sql.exec<StoredEntry>(select, ...bound, lowestId, beforeId, limit + 1).toArray();
    return { entries: found.slice(0, limit), nextBeforeId: found.length > limit ? found[limit - 1]?.id : undefined };
  };
  if (requestId !== undefined) {
    const began = timeOfRequest(requestId);
    const near = `select id, seriesId, requestId from calls where id >= ?
      order by id ${began === undefined ? "desc" : "asc"} limit ${ENTRIES_AFTER_REQUEST}`;
    const bound = [(began ?? 0) * IDS_PER_MS, requestId, ...values];
    return newest(`(${near}) cross join series using (seriesId)`, `requestId = ? and ${matches}`, fromId, ...bound);
  }
  if (given.length === 0) return newest("calls", "true", fromId);

  const series = sql.exec(`select seriesId from series where ${matches} limit ?`, ...values, MERGED_SERIES + 1);
  const seriesIds = [...series.raw()].flat();
  if (seriesIds.length <= MERGED_SERIES) {
    const isListed = "seriesId in (select value from json_each(?))";
    return newest("calls indexed by calls_by_series", isListed, fromId, JSON.stringify(seriesIds));
  }

  const [edge] = sql.exec<{ id: number }>(
    "select id from calls where id >= ? and id < ? order by id desc limit 1 offset ?",
    fromId,
    beforeId,
    SCANNED_ENTRIES - 1,
  );
  const page = newest("calls not indexed cross join series using (seriesId)", matches, edge?.id ?? fromId, ...values);
  return { ...page, nextBeforeId: page.nextBeforeId ?? edge?.id };
}

export function readEntry(sql: SqlStorage, id: number): { entry: StoredEntry; payloads?: Payloads } | undefined {
  const [entry] = sql.exec<StoredEntry>(`select ${ENTRY} from calls join series using (seriesId) where id = ?`, id);
  const [kept] = sql.exec<{ json: string }>("select json from payloads where id = ?", id);
  return entry && { entry, payloads: kept && JSON.parse(kept.json) };
}

export type SumsQuery = { memberId: string | undefined; fromHour: number };
type Counts = { calls: number; errors: number };
export type HourSums = Counts & { hour: number; denied: number; allowed: number; totalMs: number };
type ToolSums = Counts & { serverName: string; toolName: string; averageMs: number; maxMs: number };
export type Sums = { hours: HourSums[]; slowest: ToolSums[]; mostUsed: ToolSums[] };

const TOP_TOOLS = 5;
const COUNTS = "sum(calls) as calls, sum(iif(outcome in ('tool_error', 'failed'), calls, 0)) as errors";

/** From the hourly roll-ups alone. */
export function readSums(sql: SqlStorage, { memberId, fromHour }: SumsQuery): Sums {
  const source = `series cross join hours using (seriesId) where hour >= ? ${memberId ? "and memberId = ?" : ""}`;
  const values = memberId ? [fromHour, memberId] : [fromHour];
  const hours = sql.exec<HourSums>(
    `select hour, ${COUNTS}, sum(iif(decision = 'deny', calls, 0)) as denied,
       sum(iif(decision = 'allow', calls, 0)) as allowed, sum(iif(decision = 'allow', totalMs, 0)) as totalMs
     from ${source} group by hour`,
    ...values,
  );
  const tools = sql
    .exec<ToolSums>(
      `select serverName, toolName, ${COUNTS}, sum(totalMs) / sum(calls) as averageMs, max(maxMs) as maxMs
       from ${source} and method = 'tools/call' and decision = 'allow' group by serverName, toolName`,
      ...values,
    )
    .toArray();
  const top = (by: "averageMs" | "calls"): ToolSums[] => tools.toSorted((a, b) => b[by] - a[by]).slice(0, TOP_TOOLS);
  return { hours: hours.toArray(), slowest: top("averageMs"), mostUsed: top("calls") };
}
