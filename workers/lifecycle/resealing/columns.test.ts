import { env } from "cloudflare:workers";
import { getTableName } from "drizzle-orm";
import { expect, test } from "vitest";
import { SEALED_COLUMNS } from "./columns.ts";

test("every sealed column of the migrated database is listed for key rotation", async () => {
  const tables = await env.DB.prepare(
    "select name from sqlite_master where type = 'table' and name not glob '_cf_*' and name not glob 'sqlite_*'",
  ).raw<[string]>();
  const found: string[] = [];
  for (const [table] of tables) {
    const { results } = await env.DB.prepare(`pragma table_info(${table})`).all<{ name: string }>();
    found.push(...results.filter(({ name }) => name.includes("sealed")).map(({ name }) => `${table}.${name}`));
  }
  const listed = SEALED_COLUMNS.map(([column]) => `${getTableName(column.table)}.${column.name}`);
  expect(listed.sort()).toEqual(found.sort());
});
