import { invalidField } from "../../platform/errors.ts";
import type { ServerChanges } from "../../servers/schemas.ts";
import { OAUTH_ENDPOINTS, type ServerRow } from "../../servers/tables.ts";
import { type Choice, expand } from "./expand.ts";
import { type Rename, renameAll } from "./given-keys.ts";

/** Any of these could turn a preset into another program, or send its credentials elsewhere. */
export const FIXED_FIELDS = [
  "type",
  "url",
  "headers",
  "command",
  "args",
  "cwd",
  "env",
  "python",
  "bundleId",
  "envKeys",
  "argKeys",
  "personalKeys",
] as const;

type Fixed = Pick<ServerChanges, (typeof FIXED_FIELDS)[number]>;

/** Lets through what the catalog lists and what the record holds, so that either can be sent back as it was read. */
export function checkFixedFields(input: ServerChanges, choice: Choice, rename: Rename, stored?: ServerRow): void {
  const { preset, method } = choice;
  const accepted = [expand(choice), expand({ preset, method }), ...(stored ? [fixedIn(stored)] : [])];
  const refusal = `is set by the ${preset.title} preset. Leave it out, or add a server without a preset.`;

  for (const field of FIXED_FIELDS) {
    if (input[field] === undefined) continue;
    const given = comparable(input, field, rename);
    if (!accepted.some((fields) => comparable(fields, field, rename) === given)) throw invalidField(field, refusal);
  }
  for (const endpoint of OAUTH_ENDPOINTS) {
    const url = input.auth?.type === "oauth2" ? input.auth[endpoint] : undefined;
    const own = endpoint === "revocationUrl" ? undefined : method.oauth?.[endpoint];
    if (url !== undefined && url !== (own ?? null) && url !== stored?.oauth?.[endpoint]) {
      throw invalidField(`auth.${endpoint}`, refusal);
    }
  }
}

function fixedIn({ type, url, program, keys }: ServerRow): Fixed {
  const { envKeys, argKeys, personalKeys } = keys;
  const { command, args } = program ?? {};
  // Headers and variables are write-only, so a record reads back without any.
  return { type, url: url ?? undefined, command, args, envKeys, argKeys, personalKeys };
}

/** The order of keys does not count, and all ways to say "none" are alike. */
function comparable(fields: Fixed, field: keyof Fixed, rename: Rename): string {
  const isKeyList = field === "envKeys" || field === "argKeys" || field === "personalKeys";
  const value = isKeyList ? declared(fields[field] ?? [], rename) : fields[field];
  return Object.keys(value ?? {}).length === 0 ? "" : JSON.stringify(value);
}

function declared(keys: string[], rename: Rename): string[] {
  return renameAll(keys, rename)
    .filter((key) => key !== "clientId" && key !== "clientSecret")
    .sort();
}
