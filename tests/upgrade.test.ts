import { globSync, readFileSync } from "node:fs";
import { join } from "node:path";
import { DatabaseSync } from "node:sqlite";
import { expect, test } from "vitest";
import { root } from "../cli/launcher/paths.ts";
import { NO_KEYS } from "../workers/servers/tables.ts";

const [first, ...later] = globSync(join(root, "migrations/*.sql"))
  .sort()
  .map((file) => readFileSync(file, "utf8"));

/** Gives each table a row with 1 in every column that needs a value, so that all its references hold. */
function fill(database: DatabaseSync, tables: string[]) {
  database.exec("begin; pragma defer_foreign_keys = on");
  for (const table of tables) {
    const names = database
      .prepare(`select name from pragma_table_info('${table}') where "notnull"`)
      .all()
      .map(({ name }) => name);
    database.exec(`insert into ${table} (${names}) values (${names.map(() => 1)})`);
  }
  database.exec("commit");
}

test("a remote server that was stored under the first schema keeps its row and its secrets", () => {
  using database = new DatabaseSync(":memory:");
  database.exec(first);
  fill(database, ["organizations", "users", "members", "servers", "server_secrets"]);
  const read = () => ["servers", "server_secrets"].map((table) => database.prepare(`select * from ${table}`).all());
  const [[server], secrets] = read();

  for (const migration of later) database.exec(migration);
  expect(read()).toMatchObject([[{ ...server, keys: JSON.stringify(NO_KEYS), program: null, source: null }], secrets]);
  expect(secrets).toHaveLength(1);
});

test("an organization that is older than the operator's limits keeps its runner and every row", () => {
  using database = new DatabaseSync(":memory:");
  const withLimits = later.findIndex((migration) => migration.includes("has_runner"));
  for (const migration of [first, ...later.slice(0, withLimits)]) database.exec(migration);
  const tables = database
    .prepare("select name from sqlite_master where type = 'table' and name not glob 'sqlite_*'")
    .all()
    .map(({ name }) => String(name));
  fill(database, tables);
  const read = () => tables.map((table) => database.prepare(`select * from ${table}`).all());
  const before = read();

  // As in D1, where a migration cannot switch foreign keys off, and a rebuilt table would take its children along.
  for (const migration of later.slice(withLimits)) database.exec(`begin; ${migration}; commit`);
  expect(read()).toMatchObject(before);
  expect(database.prepare("select * from organizations").all()).toMatchObject([
    { has_runner: 1, server_limit: null, execution_limit: null, suspended_at: null, suspension_reason: null },
  ]);
});
