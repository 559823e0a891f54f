import { isAdmin, type Member } from "../accounts/index.ts";
import type { Env } from "../platform/env.ts";
import { invalidField } from "../platform/errors.ts";
import { limits } from "../platform/limits.ts";
import { declaredKeys, placeholdersIn } from "../servers/index.ts";
import { Secret, type ServerChanges } from "../servers/schemas.ts";
import type { Keys, ServerRow } from "../servers/tables.ts";
import { CREDENTIAL_FIELD_PREFIX, ENV_FIELD_PREFIX } from "./fields.ts";
import { bareKey } from "./mapping.ts";

/** The record's keys after a request, and each sealed field's new value, or null to delete it. */
export type KeyChanges = { keys: Keys; values: Map<string, string | null> };

type Target = Pick<ServerRow, "type" | "authType" | "keys">;

/** `target` has the stored keys, and the type and authentication that the record is about to have. */
export function planKeyChanges(env: Env, member: Member, target: Target, input: ServerChanges): KeyChanges {
  const stored = target.keys;
  const envKeys = [...new Set(input.envKeys ?? stored.envKeys)];
  const argKeys = [...new Set(input.argKeys ?? stored.argKeys)];
  const declared = declaredKeys({ envKeys, argKeys });
  checkHeaders(input.headers ?? {}, declared);

  const given = givenCredentials(env, target, declared, input.credentials ?? {});
  const hasValue = (key: string): boolean => (given.has(key) ? given.get(key) !== null : stored.entered.includes(key));
  const personalKeys = choosePersonalKeys(target, input, declared, hasValue);
  const clash = personalKeys.find((key) => given.get(key));
  if (clash !== undefined) throw invalidField(`credentials.${clash}`, "is one that each member enters for themselves.");

  const shared = declared.filter((key) => !personalKeys.includes(key));
  const entered = shared.filter(hasValue);
  // An admin points a key at the shared value by declaring it or by clearing it, and for these headers alone.
  const isPointed = (key: string): boolean =>
    isAdmin(member)
      ? stored.granted.includes(key) || given.has(key) || !declaredKeys(stored).includes(key)
      : stored.granted.includes(key) && Object.keys(input.headers ?? {}).length === 0;
  const granted = shared.filter((key) => !hasValue(key) && isPointed(key));

  const values: KeyChanges["values"] = new Map();
  for (const key of stored.entered) if (!entered.includes(key)) values.set(CREDENTIAL_FIELD_PREFIX + key, null);
  for (const [key, value] of given) if (value !== null) values.set(CREDENTIAL_FIELD_PREFIX + key, value);
  const envNames = planEnv(stored.envNames, input.env ?? {}, values);
  const twice = envNames.find((name) => envKeys.includes(name));
  if (twice !== undefined) throw invalidField(`env.${twice}`, "is in envKeys too. Give its value in `credentials`.");
  return { keys: { envKeys, argKeys, personalKeys, entered, granted, envNames }, values };
}

function checkHeaders(headers: Record<string, string | null>, declared: string[]): void {
  for (const [name, value] of Object.entries(headers)) {
    const unknown = placeholdersIn(value ?? "").find(({ key }) => !declared.includes(key));
    if (unknown) throw invalidField(`headers.${name}`, `refers to ${unknown.key}, which is not in envKeys.`);
  }
}

/** By bare key. A blank value is left out, so that an empty field of a form keeps what is stored. */
function givenCredentials(
  env: Env,
  { type }: Target,
  declared: string[],
  credentials: Record<string, string | null>,
): Map<string, string | null> {
  const given = new Map<string, string | null>();
  for (const [name, value] of Object.entries(credentials)) {
    const key = declared.includes(name) ? name : bareKey(env, name);
    const field = `credentials.${name}`;
    if (value === "" || (value === null && !declared.includes(key))) continue;
    if (!declared.includes(key)) throw invalidField(field, "is not declared in envKeys or argKeys.");
    if (given.has(key)) throw invalidField(field, "is given twice, with and without the prefix.");
    const problem = type === "stdio" || value === null ? undefined : Secret.safeParse(value).error?.issues[0];
    if (problem) throw invalidField(field, problem.message);
    given.set(key, value);
  }
  return given;
}

function choosePersonalKeys(
  { type, authType, keys: stored }: Target,
  input: ServerChanges,
  declared: string[],
  hasValue: (key: string) => boolean,
): string[] {
  if (authType !== "personalKey") {
    if (input.personalKeys?.length) throw invalidField("personalKeys", 'needs the authentication "personalKey".');
    return [];
  }
  const unknown = input.personalKeys?.find((key) => !declared.includes(key));
  if (unknown) throw invalidField("personalKeys", `names ${unknown}, which is not declared in envKeys or argKeys.`);
  const named = declared.filter((key) => (input.personalKeys ?? stored.personalKeys).includes(key));
  if (named.length > 0 || type !== "stdio") return named;

  const open = declared.filter((key) => !hasValue(key));
  if (open.length > 0) return open;
  throw invalidField("personalKeys", "must name a key of envKeys or argKeys for each member to enter.");
}

function planEnv(stored: string[], env: Record<string, string | null>, values: KeyChanges["values"]): string[] {
  const names = new Set(stored);
  for (const [name, value] of Object.entries(env)) {
    if (value !== null) names.add(name);
    else if (!names.delete(name)) continue;
    values.set(ENV_FIELD_PREFIX + name, value);
  }
  if (names.size > limits.keysPerServer)
    throw invalidField("env", `must have at most ${limits.keysPerServer} entries.`);
  return [...names];
}
