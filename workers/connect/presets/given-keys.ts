// A request may call a key by its own name or by an alias, with or without the prefix.
import { invalidField } from "../../platform/errors.ts";
import { type AuthInput, Secret, type ServerChanges } from "../../servers/schemas.ts";
import type { Definition, Method } from "./definition.ts";

type Credentials = NonNullable<ServerChanges["credentials"]>;

/** The preset's own name for a key, or null if it is no longer needed. An unknown one stays as it is. */
export type Rename = (given: string) => string | null;

export function renamer({ aliases = {}, methods }: Definition, prefix: string): Rename {
  const names = new Map(Object.entries(aliases));
  for (const { key, place } of methods.flatMap(({ fields }) => fields)) if (place !== "auth") names.set(key, key);
  return (given) => {
    const name = names.get(names.has(given) || !given.startsWith(prefix) ? given : given.slice(prefix.length));
    return name === undefined ? given : name;
  };
}

export function renameAll(keys: string[], rename: Rename): string[] {
  return keys.flatMap((key) => rename(key) ?? []);
}

/** Moves each secret of a request to where the method takes it: an app's into `auth`, and all others out of it. */
export function sortSecrets(
  input: ServerChanges,
  method: Method,
  rename: Rename,
): { credentials?: Credentials; auth?: AuthInput & { type: "oauth2" } } {
  const credentials = new Map<string, string | null>();
  let auth = input.auth?.type === "oauth2" ? input.auth : undefined;

  function put(field: string, key: string, value: string | null): void {
    const earlier = credentials.get(key);
    if (value === "" && earlier !== undefined) return;
    if (earlier && earlier !== value) throw invalidField(field, `gives ${key} a second value. Give it once.`);
    credentials.set(key, value);
  }

  for (const [given, value] of Object.entries(input.credentials ?? {})) {
    const [field, key] = [`credentials.${given}`, rename(given)];
    if (key === null) continue;
    if (key !== "clientId" && key !== "clientSecret") {
      // Such a key holds a header's whole value, and the preset's header brings the scheme itself.
      put(field, key, given.endsWith("_AUTH_HEADER") && value ? value.replace(/^Bearer +/i, "") : value);
    } else if (method.kind !== "oauthApp") {
      if (value) throw invalidField(field, `belongs to an OAuth app, which the method "${method.id}" does not use.`);
    } else if (value !== "") {
      const problem = Secret.nullable().safeParse(value).error?.issues[0]?.message;
      if (problem !== undefined) throw invalidField(field, problem);
      auth = { type: "oauth2", [key]: value, ...auth };
    }
  }
  if (input.auth?.type === "apiKey" && input.auth.apiKey !== undefined) {
    const field = method.fields.find(({ secret }) => secret);
    if (field === undefined) throw invalidField("auth.apiKey", `is not used by the method "${method.id}".`);
    put("auth.apiKey", field.key, input.auth.apiKey);
  }
  return { ...(credentials.size > 0 && { credentials: Object.fromEntries(credentials) }), ...(auth && { auth }) };
}
