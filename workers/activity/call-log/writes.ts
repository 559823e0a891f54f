import { HOUR_MS } from "../../platform/time.ts";
import { type Batch, IDS_PER_MS, type Series } from "./entry.ts";

type Hour = { seriesId: number; hour: number; calls: number; totalMs: number; maxMs: number };

/** Stores a batch with its roll-ups, unless it is stored already. To be run in a transaction. */
export function storeBatch(sql: SqlStorage, { id, entries }: Batch): void {
  if (sql.exec("insert or ignore into batches values (?)", id).rowsWritten === 0) return;
  const nextId = freeIds(sql);
  const seriesIds = new Map<string, number>();
  const hours = new Map<string, Hour>();

  const rows = entries.map(
    ({ at, series, payloads, durationMs, requestBytes, responseBytes, requestId, executionId }) => {
      const key = JSON.stringify(series);
      const seriesId = seriesIds.get(key) ?? findOrAddSeries(sql, series);
      seriesIds.set(key, seriesId);

      const hour = Math.floor(at / HOUR_MS);
      const sums = hours.get(`${seriesId} ${hour}`) ?? { seriesId, hour, calls: 0, totalMs: 0, maxMs: 0 };
      if (sums.calls++ === 0) hours.set(`${seriesId} ${hour}`, sums);
      sums.totalMs += durationMs;
      sums.maxMs = Math.max(sums.maxMs, durationMs);

      const entryId = nextId(at);
      if (payloads) sql.exec("insert into payloads values (?, ?)", entryId, JSON.stringify(payloads));
      return [entryId, seriesId, durationMs, requestBytes, responseBytes, requestId, executionId];
    },
  );

  // One statement for all rows, since a statement takes only 100 parameters.
  sql.exec(
    `insert into calls select value ->> 0, value ->> 1, value ->> 2, value ->> 3, value ->> 4, value ->> 5, value ->> 6
     from json_each(?)`,
    JSON.stringify(rows),
  );
  sql.exec(
    `insert into hours
     select value ->> 'seriesId', value ->> 'hour', value ->> 'calls', value ->> 'totalMs', value ->> 'maxMs'
     from json_each(?) where true
     on conflict do update set
       calls = calls + excluded.calls, totalMs = totalMs + excluded.totalMs, maxMs = max(maxMs, excluded.maxMs)`,
    JSON.stringify([...hours.values()]),
  );
}

/** Gives each entry the next free id of its millisecond, of which another isolate may have taken some. */
function freeIds(sql: SqlStorage): (at: number) => number {
  const highest = lastIdBelow(sql, Number.MAX_SAFE_INTEGER);
  const lastGiven = new Map<number, number>();
  return function next(at: number): number {
    const [first, end] = [at * IDS_PER_MS, (at + 1) * IDS_PER_MS];
    const id = Math.max(first, 1 + (lastGiven.get(at) ?? (highest < first ? 0 : lastIdBelow(sql, end))));
    if (id >= end) return next(at + 1);
    lastGiven.set(at, id);
    return id;
  };
}

function lastIdBelow(sql: SqlStorage, end: number): number {
  return sql.exec<{ id: number | null }>("select max(id) as id from calls where id < ?", end).one().id ?? 0;
}

function findOrAddSeries(sql: SqlStorage, series: Series): number {
  const columns = Object.keys(series);
  const values = Object.values(series);
  const isSame = columns.map((column) => `${column} is ?`).join(" and ");
  const [found] = sql.exec<{ seriesId: number }>(`select seriesId from series where ${isSame}`, ...values).toArray();
  const insert = `insert into series (${columns}) values (${columns.map(() => "?")}) returning seriesId`;
  return (found ?? sql.exec<{ seriesId: number }>(insert, ...values).one()).seriesId;
}
