import { limits } from "../platform/limits.ts";
import { HOUR_MS } from "../platform/time.ts";
import { IDLE_FACTOR } from "./need.ts";
import type { Health } from "./schemas.ts";

export type Readings = Pick<Health, "uptime" | "hours" | "checks">;

const KEPT_CHECKS = 120;

/** One server's checks: the latest as they were, and thirty days of them by the hour, however short its interval. */
export class History {
  readonly #sql: SqlStorage;

  constructor(sql: SqlStorage) {
    this.#sql = sql;
    sql.exec(`
      create table if not exists checks (at integer not null, is_up integer not null, duration_ms integer);
      create table if not exists hours (at integer primary key, up_ms integer not null, down_ms integer not null,
        timed integer not null, total_ms integer not null, slowest_ms integer not null)`);
  }

  /** A check stands for the time since the one before, unless that was so long ago that nobody was watching. */
  add({ isUp, durationMs }: { isUp: boolean; durationMs: number | null }, now: number, intervalMs: number): void {
    const [last] = this.#sql.exec<{ at: number }>("select at from checks order by rowid desc limit 1");
    const gapMs = Math.max(1, now - (last?.at ?? 0));
    const spanMs = gapMs <= (IDLE_FACTOR + 1) * intervalMs ? gapMs : intervalMs;
    this.#sql.exec("insert into checks values (?, ?, ?)", now, Number(isUp), durationMs);
    this.#sql.exec("delete from checks where rowid <= last_insert_rowid() - ?", KEPT_CHECKS);
    this.#sql.exec(
      `insert into hours values (?1, ?2, ?3, ?4, ?5, ?5) on conflict do update set up_ms = up_ms + ?2,
        down_ms = down_ms + ?3, timed = timed + ?4, total_ms = total_ms + ?5, slowest_ms = max(slowest_ms, ?5)`,
      now - (now % HOUR_MS),
      isUp ? spanMs : 0,
      isUp ? 0 : spanMs,
      Number(durationMs !== null),
      durationMs ?? 0,
    );
    this.#sql.exec("delete from hours where at < ?", oldestKept(now));
  }

  read(now: number): Readings {
    type Hour = Record<"at" | "up_ms" | "down_ms" | "timed" | "total_ms" | "slowest_ms", number>;
    type Check = { at: number; is_up: number; duration_ms: number | null };
    const hours = this.#sql.exec<Hour>("select * from hours where at >= ? order by at", oldestKept(now)).toArray();
    const checks = this.#sql
      .exec<Check>("select * from checks where at >= ? order by rowid", oldestKept(now))
      .toArray();
    const upMs = hours.reduce((sum, hour) => sum + hour.up_ms, 0);
    const downMs = hours.reduce((sum, hour) => sum + hour.down_ms, 0);
    return {
      uptime: hours.length === 0 ? null : upMs / (upMs + downMs),
      hours: hours.map((hour) => ({
        at: new Date(hour.at).toISOString(),
        upSeconds: hour.up_ms / 1000,
        downSeconds: hour.down_ms / 1000,
        averageMs: hour.timed > 0 ? Math.round(hour.total_ms / hour.timed) : null,
        slowestMs: hour.timed > 0 ? Math.round(hour.slowest_ms) : null,
      })),
      checks: checks.map((check) => ({
        at: new Date(check.at).toISOString(),
        isUp: check.is_up === 1,
        durationMs: check.duration_ms,
      })),
    };
  }
}

function oldestKept(now: number): number {
  return now - limits.healthHistorySeconds * 1000;
}
