import { globSync, readFileSync } from "node:fs";
import { join } from "node:path";
import { DatabaseSync } from "node:sqlite";
import type { V4WorkerOptions } from "miniflare";
import { findD1 } from "./database.ts";
import { LaunchError } from "./errors.ts";
import { openMiniflare } from "./miniflare.ts";

/** The journal is wrangler's own table, so that `wrangler d1 migrations` agrees about what has been applied. */
const MIGRATOR = `export default {
  async fetch(_request, { DB, MIGRATIONS }) {
    await DB.prepare(\`CREATE TABLE IF NOT EXISTS d1_migrations (
      id INTEGER PRIMARY KEY AUTOINCREMENT,
      name TEXT UNIQUE,
      applied_at TIMESTAMP DEFAULT CURRENT_TIMESTAMP NOT NULL
    )\`).run();
    for (const { name, sql } of MIGRATIONS) {
      try {
        await DB.prepare(sql + "\\n;INSERT INTO d1_migrations (name) VALUES (?)").bind(name).run();
      } catch (error) {
        return new Response(\`Migration \${name} failed, and changed nothing: \${error.message}\`, { status: 500 });
      }
    }
    return new Response();
  },
};`;

function appliedIn(dataDir: string): unknown[] {
  const file = findD1(dataDir);
  if (file === undefined) return [];
  using database = new DatabaseSync(file, { readOnly: true });
  if (!database.prepare("SELECT 1 FROM sqlite_master WHERE name = 'd1_migrations'").get()) return [];
  const rows = database.prepare("SELECT name FROM d1_migrations").all();
  return rows.map(({ name }) => name);
}

/**
 * Applies the folder's new migrations, each wholly or not at all. It takes a workerd of its own, so that no request
 * can meet an old schema, and is seconds quicker than wrangler's command.
 */
export async function migrate(dataDir: string, folder: string, worker: Partial<V4WorkerOptions>): Promise<void> {
  const applied = appliedIn(dataDir);
  const MIGRATIONS = globSync("*.sql", { cwd: folder })
    .filter((name) => !applied.includes(name))
    .sort()
    .map((name) => ({ name, sql: readFileSync(join(folder, name), "utf8") }));
  if (MIGRATIONS.length === 0) return;

  const { compatibilityDate, d1Databases } = worker;
  const migrator = { compatibilityDate, d1Databases, bindings: { MIGRATIONS }, modules: true, script: MIGRATOR };
  const miniflare = await openMiniflare(dataDir, migrator);
  try {
    const response = await miniflare.dispatchFetch("http://migrator/");
    if (!response.ok) throw new LaunchError(await response.text());
  } finally {
    await miniflare.dispose();
  }
}
