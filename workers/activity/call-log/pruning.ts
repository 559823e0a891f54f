import { HOUR_MS } from "../../platform/time.ts";
import { IDS_PER_MS } from "./entry.ts";

/** Keeps one round short, even if every entry has payloads. */
const ROWS_PER_ROUND = 2000;
/** An isolate gives up on a batch sooner, so its id is not needed for longer. */
const BATCH_MEMORY_MS = 2 * HOUR_MS;

/** Deletes the oldest of what is older than `before`, and says whether there may be more. To be run in a transaction. */
export function pruneBefore(sql: SqlStorage, before: number): boolean {
  const oldest = `select id from calls where id < ? order by id limit ${ROWS_PER_ROUND}`;
  const deleted = sql
    .exec<{ id: number; seriesId: number }>(
      `delete from calls where id in (${oldest}) returning id, seriesId`,
      before * IDS_PER_MS,
    )
    .toArray();
  sql.exec("delete from payloads where id <= ?", Math.max(0, ...deleted.map(({ id }) => id)));

  // A series holds names, so it goes with its last call.
  const touched = JSON.stringify([...new Set(deleted.map(({ seriesId }) => seriesId))]);
  const emptied = "select value from json_each(?) where not exists (select 1 from calls where seriesId = value)";
  sql.exec(`delete from hours where seriesId in (${emptied})`, touched);
  sql.exec(`delete from series where seriesId in (${emptied})`, touched);

  // An hour has no more roll-ups than calls, so this is bounded too.
  sql.exec(`delete from hours where hour < (select min(id) from calls) / ${IDS_PER_MS * HOUR_MS}`);
  return deleted.length === ROWS_PER_ROUND;
}

/** As `pruneBefore`, for the ids by which a repeated batch is known. */
export function forgetOldBatches(sql: SqlStorage): boolean {
  const oldest = `select id from batches where id < ? limit ${ROWS_PER_ROUND}`;
  const forgotten = sql.exec(`delete from batches where id in (${oldest})`, String(Date.now() - BATCH_MEMORY_MS));
  return forgotten.rowsWritten >= ROWS_PER_ROUND;
}

/** Past `maxBytes` the oldest entries give way, whatever their age. */
export function makeRoom(sql: SqlStorage, maxBytes: number): void {
  let hasMore = true;
  while (hasMore && sql.databaseSize > maxBytes) hasMore = pruneBefore(sql, Date.now());
}
