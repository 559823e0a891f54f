import type { Env } from "../platform/env.ts";
import { ApiError } from "../platform/errors.ts";
import { credentialPrefix } from "../platform/prefix.ts";
import type { Tenant } from "../runner/index.ts";
import { declaredKeys } from "../servers/index.ts";
import type { Server } from "../servers/schemas.ts";
import type { Keys } from "../servers/tables.ts";

export type KeyOrigin = Server["credentialOrigins"][number];

/** What a granted key may fall back on: the keys of the organization's secrets, and whose organization it is. */
export type SharedValues = Pick<Tenant, "inOperatorOrganization"> & { secretKeys: { has(key: string): boolean } };

/** Patchbay's own, which a careless prefix such as `AUTH_` would otherwise hand to a server. */
const OWN_SECRETS = ["AUTH_SECRET", "SEALING_KEYS", "SETUP_TOKEN"];

export function fullKeyName(env: Env, key: string): string {
  return credentialPrefix(env) + key;
}

export function bareKey(env: Env, name: string): string {
  const prefix = credentialPrefix(env);
  return name.startsWith(prefix) && name !== prefix ? name.slice(prefix.length) : name;
}

/** The deployment's variables belong to the operator. */
export function deploymentValue(
  env: Env,
  { inOperatorOrganization }: Pick<Tenant, "inOperatorOrganization">,
  key: string,
): string | undefined {
  const name = fullKeyName(env, key);
  const value: unknown = inOperatorOrganization && !OWN_SECRETS.includes(name) ? Reflect.get(env, name) : undefined;
  return typeof value === "string" && value !== "" ? value : undefined;
}

/** The one place that says where each declared key gets its value. */
export function keyOrigins(env: Env, keys: Keys, shared: SharedValues): KeyOrigin[] {
  const originOf = (key: string): KeyOrigin["origin"] => {
    if (keys.personalKeys.includes(key)) return "member";
    if (keys.entered.includes(key)) return "server";
    if (!keys.granted.includes(key)) return "missing";
    if (shared.secretKeys.has(key)) return "organization";
    return deploymentValue(env, shared, key) === undefined ? "missing" : "deployment";
  };
  return declaredKeys(keys).map((key) => ({ key, fullName: fullKeyName(env, key), origin: originOf(key) }));
}

export function missingIn(origins: KeyOrigin[]): string[] {
  return origins.filter(({ origin }) => origin === "missing").map(({ fullName }) => fullName);
}

export function describeMissing(missing: string[]): string {
  const [noun, it] = missing.length === 1 ? ["credential", "it"] : ["credentials", "them"];
  const remedy = `Enter ${it} for this server, or have an admin point it at a secret of that name.`;
  return `Missing required ${noun}: ${missing.join(", ")}. ${remedy}`;
}

export function requireValues(origins: KeyOrigin[]): void {
  const missing = missingIn(origins);
  if (missing.length === 0) return;
  throw new ApiError(400, "missing_credential", describeMissing(missing), "credentials").withDetails({ missing });
}
