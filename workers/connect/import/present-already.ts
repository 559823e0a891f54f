import { eq } from "drizzle-orm";
import type { Member } from "../../accounts/index.ts";
import { database } from "../../platform/database.ts";
import type { Env } from "../../platform/env.ts";
import { ApiError } from "../../platform/errors.ts";
import { canSee, fillIn, withoutLookalikes } from "../../servers/index.ts";
import type { NewServer } from "../../servers/schemas.ts";
import { servers } from "../../servers/tables.ts";
import { keysIn } from "./references.ts";

type Existing = { name: string; title: string | null; target: string | undefined };
/** The organization's servers, by name and by the title under which an import would know them again. */
export type Inventory = { byName: Map<string, Existing>; byTitle: Map<string | null, Existing[]> };

type Identity = { title: string; isChosen: boolean; isIncomplete: boolean };

export async function takeInventory(env: Env, member: Member): Promise<Inventory> {
  const { name, title, url, program, ownerId, sharing } = servers;
  const rows = await database(env)
    .select({ name, title, url, program, ownerId, sharing })
    .from(servers)
    .where(eq(servers.organizationId, member.organizationId));
  const existing = rows.map((row) => ({
    name: row.name,
    title: row.title,
    // Of a server that the member cannot see, an import must not reveal where it leads.
    target: canSee(member, row) ? targetOf({ url: row.url, ...row.program }) : undefined,
  }));
  return {
    byName: new Map(existing.map((each) => [each.name, each])),
    byTitle: Map.groupBy(existing, (each) => each.title),
  };
}

/**
 * Throws if the entry was imported before, or its name is taken. The same target under another name is not enough:
 * two entries may well differ only in their credentials. A name that the user chose asks for a copy.
 */
export function requireAbsent({ byName, byTitle }: Inventory, input: NewServer, entry: Identity): void {
  const target = targetOf(input);
  const namesake = byName.get(input.name);
  const renamed = entry.isChosen ? [] : (byTitle.get(entry.title) ?? []);
  const same = [namesake, ...renamed].find((each) => each?.target === target);
  if (same) throw alreadyPresent(same.name);
  if (namesake) throw new ApiError(409, "name_taken", nameTaken(input.name, entry.isIncomplete));
}

function alreadyPresent(name: string): ApiError {
  return new ApiError(409, "already_present", `It is already here, as "${name}", and was left as it is.`);
}

/** With a placeholder in its URL, an entry cannot be told from the server that an earlier import made of it. */
function nameTaken(name: string, mayBeSame: boolean): string {
  const holder = mayBeSame ? "A server" : "A different server";
  return `${holder} already has the name "${name}". To import this entry too, choose another name.`;
}

/** Blind to secrets in arguments, so that an entry is still known once they have been moved into credentials. */
function targetOf({
  url,
  command,
  args = [],
}: {
  url?: string | null;
  command?: string | null;
  args?: string[];
}): string {
  const blanked = withoutLookalikes({ args }, "").args.map((arg) =>
    fillIn(arg, new Map(keysIn(arg).map((key) => [key, ""]))),
  );
  return url ?? JSON.stringify([command, ...blanked]);
}
