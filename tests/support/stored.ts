// A look into the data folder of a running Patchbay.
import { globSync, readFileSync, statSync } from "node:fs";
import { join } from "node:path";
import { DatabaseSync, type DatabaseSyncOptions } from "node:sqlite";
import { findD1 } from "../../cli/launcher/database.ts";
import type { Json, Patchbay } from "./patchbay.ts";
import { workerdsOf } from "./process-list.ts";

function openDatabase({ dataDir }: Pick<Patchbay, "dataDir">, options: DatabaseSyncOptions): DatabaseSync {
  return new DatabaseSync(findD1(dataDir) ?? "", options);
}

const WRITE_ATTEMPTS = 1000;
const RETRY_MS = 5;

/**
 * For what only time could otherwise bring about. workerd takes itself for the only writer, and fails a query that
 * meets another. So it is stopped meanwhile, at a moment when it has no transaction open.
 */
export function writeStored(patchbay: Pick<Patchbay, "dataDir" | "pid">, statement: string): void {
  const workerds = workerdsOf(patchbay.pid());
  for (let attempt = 0; attempt < WRITE_ATTEMPTS; attempt++) {
    if (attempt > 0) Atomics.wait(new Int32Array(new SharedArrayBuffer(4)), 0, 0, RETRY_MS);
    using resuming = new DisposableStack();
    for (const pid of workerds) resuming.use(suspend(pid));
    using database = openDatabase(patchbay, {});
    if (!isUnused(database)) continue;
    database.exec(statement);
    return;
  }
  throw new Error("The database is never at rest.");
}

/** A checkpoint that empties the log can finish only while nobody else reads or writes. */
function isUnused(database: DatabaseSync): boolean {
  return database.prepare("pragma wal_checkpoint(truncate)").get()?.busy === 0;
}

function suspend(pid: number): Disposable {
  process.kill(pid, "SIGSTOP");
  while (!/^State:\s+[TZ]/m.test(readFileSync(`/proc/${pid}/status`, "utf8")));
  return { [Symbol.dispose]: () => void process.kill(pid, "SIGCONT") };
}

/** Every row of every table, by the table's name. */
export function storedRows(patchbay: Patchbay): Record<string, Json[]> {
  using database = openDatabase(patchbay, { readOnly: true, timeout: 5000 });
  const tables = database
    .prepare("select name from sqlite_master where type = 'table' and name not glob '_cf_*'")
    .all();
  return Object.fromEntries(tables.map(({ name }) => [name, database.prepare(`select * from "${name}"`).all()]));
}

/** The rows that hold any of these texts, by table. When something was last used is left out: it is written late. */
export function rowsNaming(patchbay: Patchbay, ...texts: string[]): Record<string, Json[]> {
  const found = Object.entries(storedRows(patchbay)).map(([table, rows]): [string, Json[]] => [
    table,
    rows
      .filter((row) => texts.some((text) => JSON.stringify(row).includes(text)))
      .map(({ last_used_at: _, ...row }) => row),
  ]);
  return Object.fromEntries(found.filter(([, rows]) => rows.length > 0));
}

/** Every byte in the data folder, to search for what must not be there. */
export function storedText({ dataDir }: Patchbay): string {
  const files = globSync("**", { cwd: dataDir }).map((name) => join(dataDir, name));
  return files
    .flatMap((file) => (statSync(file, { throwIfNoEntry: false })?.isFile() ? readFileSync(file, "latin1") : []))
    .join("\n");
}

/** How many vaults hold anything. */
export function filledVaults({ dataDir }: Patchbay): number {
  return globSync(join(dataDir, "v3/do/*TokenVault/*.sqlite")).filter((file) => {
    using database = new DatabaseSync(file, { readOnly: true });
    const hasTable = database.prepare("select 1 from sqlite_master where name = '_cf_KV'").get();
    return hasTable && database.prepare("select 1 from _cf_KV").get();
  }).length;
}

/** The database of the call log that has a call of this member, if any has. */
export function callLogOf({ dataDir }: Patchbay, memberId: string): DatabaseSync | undefined {
  for (const file of globSync(join(dataDir, "v3/do/*ActivityLog/*.sqlite"))) {
    const database = new DatabaseSync(file, { timeout: 5000 });
    const hasTable = database.prepare("select 1 from sqlite_master where name = 'series'").get();
    if (hasTable && database.prepare("select 1 from series where memberId = ?").get(memberId)) return database;
    database.close();
  }
  return undefined;
}
