import { env } from "cloudflare:workers";
import { getTableName } from "drizzle-orm";
import { expect, test } from "vitest";
import { features } from "./features.ts";

type ForeignKey = { table: string; from: string; on_delete: string };

const all = async <Row>(query: string) => (await env.DB.prepare(query).all<Row>()).results;

// Read from the migrated database, so that it holds however a table was declared.
const names = await all<{ name: string }>(
  "select name from sqlite_master where type = 'table' and name not glob '_cf_*' and name not glob 'sqlite_*'",
);
const tables = await Promise.all(
  names.map(async ({ name }) => ({
    name,
    columns: (await all<{ name: string }>(`pragma table_info(${name})`)).map((column) => column.name),
    keys: await all<ForeignKey>(`pragma foreign_key_list(${name})`),
    feature: features.find((feature) => feature.tables.some((table) => getTableName(table) === name)),
  })),
);

const TENANT_TABLES = ["organizations", "members", "users"];
const NAMES_A_PERSON = /^(?:member_id|user_id|owner_id|\w+_by)$/;

function goesWith(parent: string, name: string, seen: string[] = []): boolean {
  if (name === parent) return true;
  const keys = seen.includes(name) ? [] : (tables.find((table) => table.name === name)?.keys ?? []);
  return keys.some((key) => key.on_delete === "CASCADE" && goesWith(parent, key.table, [...seen, name]));
}

const held = tables.filter(
  ({ name, columns, keys }) =>
    columns.some((column) => column === "organization_id" || NAMES_A_PERSON.test(column)) ||
    keys.some((key) => TENANT_TABLES.includes(key.table)) ||
    TENANT_TABLES.some((parent) => goesWith(parent, name)),
);

test("finds the tables that belong to an organization or a person", () => {
  expect(held.map(({ name }) => name)).toEqual(expect.arrayContaining(["servers", "sessions", "revisions"]));
});

test.each(held)("$name joins removal, export and deletion", ({ name, columns, keys, feature }) => {
  if (!feature) expect.fail(`Add the table ${name} to an entry in workers/lifecycle/features.ts.`);

  const isDeleted = goesWith("organizations", name) || feature.deleteOrganization !== undefined;
  if (columns.includes("organization_id") && !isDeleted) {
    expect.fail(`${name} would outlive its organization. Use inOrganization, or give its entry a deleteOrganization.`);
  }

  for (const column of columns) {
    const key = keys.find(({ from, table }) => from === column && ["members", "users"].includes(table));
    if (!key && !NAMES_A_PERSON.test(column)) continue;
    const isHandedOver = column === "owner_id" && feature.records && getTableName(feature.records.table) === name;
    const isRemoved = feature.endAccess ?? (key === undefined && feature.removeMember);
    if (!(isHandedOver || key?.on_delete === "CASCADE" || key?.on_delete === "SET NULL" || isRemoved)) {
      expect.fail(
        `${name}.${column} would outlive its member. Let it cascade, or give its entry records, endAccess or removeMember.`,
      );
    }
  }

  const isRotated = feature.secrets && getTableName(feature.secrets.table) === name;
  if (columns.includes("entered_by") && !isRotated) {
    expect.fail(`${name} holds secrets that a member entered. Give its entry secrets, so that a removal lists them.`);
  }
});
