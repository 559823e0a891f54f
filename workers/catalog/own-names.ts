import type { Env } from "../platform/env.ts";
import { invalidField } from "../platform/errors.ts";
import { type Catalog, findOwn } from "./catalog.ts";
import { readUnion } from "./load.ts";
import { splitName } from "./names.ts";

/** A wire name that ends in a hash does not tell which name it was made from. */
const ALTERED = /_[0-9a-f]{8}$/;

/** Rules follow the tool, not its spelling: a wire name or a full name is stored as the server's own. */
export async function ownToolNames(
  env: Env,
  server: { id: string; name: string },
  names: string[],
  field: string,
): Promise<string[]> {
  return names.length === 0 ? [] : ownNamesIn(await readUnion(env, server), names, field);
}

export function ownNamesIn(catalog: Catalog, names: string[], field: string): string[] {
  const ownName = (name: string): string => {
    const listed = findOwn(catalog, "tools", name);
    const parts = splitName(name);
    if (listed !== undefined || parts?.serverName !== catalog.serverName) return listed?.name ?? name;
    if (parts.isFull || !ALTERED.test(name)) return parts.rest;
    throw invalidField(field, `"${name}" stands for no tool that has been listed. Give the server's own name for it.`);
  };
  return [...new Set(names.map(ownName))];
}
