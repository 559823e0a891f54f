import { globSync, readFileSync } from "node:fs";
import { join } from "node:path";
import { DatabaseSync } from "node:sqlite";
import { expect, test } from "vitest";
import { root } from "../cli/launcher/paths.ts";
import { NO_KEYS } from "../workers/servers/tables.ts";

const [first, ...later] = globSync(join(root, "migrations/*.sql"))
  .sort()
  .map((file) => readFileSync(file, "utf8"));

test("a remote server that was stored under the first schema keeps its row and its secrets", () => {
  using database = new DatabaseSync(":memory:");
  database.exec(first);
  /** A row with "x" in every column that needs a value, so that all its references hold. */
  for (const table of ["organizations", "users", "members", "servers", "server_secrets"]) {
    const names = database
      .prepare(`select name from pragma_table_info('${table}') where "notnull"`)
      .all()
      .map(({ name }) => name);
    database.exec(`insert into ${table} (${names}) values (${names.map(() => "'x'")})`);
  }
  const read = () => ["servers", "server_secrets"].map((table) => database.prepare(`select * from ${table}`).all());
  const [[server], secrets] = read();

  for (const migration of later) database.exec(migration);
  expect(read()).toMatchObject([[{ ...server, keys: JSON.stringify(NO_KEYS), program: null, source: null }], secrets]);
  expect(secrets).toHaveLength(1);
});
