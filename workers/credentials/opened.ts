import type { Env } from "../platform/env.ts";
import { fillIn } from "../servers/index.ts";
import type { ServerRow } from "../servers/tables.ts";
import {
  API_KEY_FIELD,
  CLIENT_SECRET_FIELD,
  CREDENTIAL_FIELD_PREFIX,
  ENV_FIELD_PREFIX,
  HEADER_FIELD_PREFIX,
} from "./fields.ts";
import { openPersonalKey } from "./logins/logins.ts";
import { deploymentValue, keyOrigins, missingIn } from "./mapping.ts";
import { openOrganizationSecret } from "./organization-secrets.ts";
import { openSecret } from "./secrets.ts";
import type { LoginRow, OrganizationSecretRow, SecretRow } from "./tables.ts";

/** All that is sealed, and that one member's use of a server may need. */
export type Credentials = {
  secrets: SecretRow[];
  /** By key. */
  organizationSecrets: Map<string, OrganizationSecretRow>;
  login?: Pick<LoginRow, "id" | "state" | "sealedKey">;
};

export type Opened = {
  /** With the declared keys filled in. */
  headers: Record<string, string>;
  env: Record<string, string>;
  /** Of the declared keys. */
  values: Map<string, string>;
  /** The full names of declared keys that have no value. */
  missing: string[];
};

export async function openCredentials(
  env: Env,
  { organizationId, keys }: ServerRow,
  { secrets, organizationSecrets, login }: Credentials,
  inOperatorOrganization: boolean,
): Promise<Opened> {
  const fields = new Map<string, string>();
  for (const secret of secrets) {
    if (secret.field !== CLIENT_SECRET_FIELD) fields.set(secret.field, await openSecret(env, secret));
  }
  const under = (prefix: string): [string, string][] =>
    [...fields].flatMap(([field, value]) => (field.startsWith(prefix) ? [[field.slice(prefix.length), value]] : []));

  // A member's own is one bare API key or, where the record names personal keys, their values as JSON.
  const personal = login?.sealedKey && (await openPersonalKey(env, { ...login, organizationId }, login.sealedKey));
  const isByKey = keys.personalKeys.length > 0;
  const values = new Map(under(CREDENTIAL_FIELD_PREFIX).concat(personal && isByKey ? JSON.parse(personal) : []));
  const shared = { inOperatorOrganization, secretKeys: organizationSecrets };
  const origins = keyOrigins(env, keys, shared);
  for (const { key, origin } of origins) {
    const secret = organizationSecrets.get(key);
    if (origin === "organization" && secret) values.set(key, await openOrganizationSecret(env, secret));
    if (origin === "deployment") values.set(key, deploymentValue(env, shared, key) ?? "");
  }

  const apiKey = personal && !isByKey ? personal : fields.get(API_KEY_FIELD);
  const headers = Object.fromEntries(under(HEADER_FIELD_PREFIX).map(([name, text]) => [name, fillIn(text, values)]));
  return {
    headers: { ...headers, ...(apiKey && { authorization: `Bearer ${apiKey}`, "x-api-key": apiKey }) },
    env: Object.fromEntries(under(ENV_FIELD_PREFIX)),
    values,
    missing: missingIn(origins),
  };
}
