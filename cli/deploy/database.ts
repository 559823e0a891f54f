import { readdirSync } from "node:fs";
import { z } from "zod";
import { LaunchError } from "../launcher/errors.ts";
import { migrationsFolder } from "../launcher/paths.ts";
import type { Wrangler } from "./wrangler.ts";

const STATE = `select (select group_concat(name) from d1_migrations) as applied,
  (select count(*) from organizations where is_operator) as operators`;
const State = z.tuple([z.object({ results: z.tuple([z.object({ applied: z.string(), operators: z.number() })]) })]);

/** Creates the database if need be, and gives it this version's schema. Says whether it has its first account. */
export async function prepareDatabase(wrangler: Wrangler, name: string): Promise<{ isSetUp: boolean }> {
  const databases = await wrangler.ask(["d1", "list", "--json"], z.array(z.object({ name: z.string() })));
  if (!databases.some((database) => database.name === name)) await wrangler.run(["d1", "create", name]);
  await wrangler.run(["d1", "migrations", "apply", "DB", "--remote", "--force"]);

  const [{ results }] = await wrangler.ask(["d1", "execute", "DB", "--remote", "--json", "--command", STATE], State);
  requireSameMigrations(new Set(results[0].applied.split(",")));
  return { isSetUp: results[0].operators > 0 };
}

function requireSameMigrations(applied: Set<string>): void {
  const known = new Set(readdirSync(migrationsFolder).filter((file) => file.endsWith(".sql")));
  const [unknown] = applied.difference(known);
  if (unknown)
    throw new LaunchError(`The database has ${unknown}, from a newer Patchbay. Deploy that version or later.`);
  // Wrangler can end well after a migration that did not.
  const [pending] = known.difference(applied);
  if (pending) throw new LaunchError(`The migration ${pending} was not applied. Run this again.`);
}
