import { and, eq } from "drizzle-orm";
import type { Member } from "../accounts/index.ts";
import { database, type Statement } from "../platform/database.ts";
import type { Env } from "../platform/env.ts";
import { type SealContext, seal, unseal } from "../platform/sealing.ts";
import { CREDENTIAL_FIELD_PREFIX, ENV_FIELD_PREFIX, HEADER_FIELD_PREFIX } from "./fields.ts";
import { type SecretRow, serverSecrets } from "./tables.ts";

const MAPS = { headers: HEADER_FIELD_PREFIX, credentials: CREDENTIAL_FIELD_PREFIX, env: ENV_FIELD_PREFIX };

/** Where in a request a sealed field is given, as a dotted path. */
export function requestFieldOf(field: string): string {
  const [map, prefix] = Object.entries(MAPS).find(([, start]) => field.startsWith(start)) ?? ["auth", ""];
  return `${map}.${field.slice(prefix.length)}`;
}

/** `values` has each field's new value, or null to delete it. */
export function storeSecrets(
  env: Env,
  member: Member,
  serverId: string,
  values: Map<string, string | null>,
): Promise<Statement[]> {
  const db = database(env);
  // A query is a thenable: returned bare from an async function, it would run at once, outside its batch.
  const prepare = async ([field, value]: [string, string | null]): Promise<[Statement]> => {
    if (value === null) {
      return [
        db.delete(serverSecrets).where(and(eq(serverSecrets.serverId, serverId), eq(serverSecrets.field, field))),
      ];
    }
    const place = { organizationId: member.organizationId, serverId, field };
    const entry = { sealed: await seal(env, contextOf(place), value), enteredBy: member.id, enteredAt: new Date() };
    return [
      db
        .insert(serverSecrets)
        .values({ ...place, ...entry })
        .onConflictDoUpdate({ target: [serverSecrets.serverId, serverSecrets.field], set: entry }),
    ];
  };
  return Promise.all([...values].map(prepare)).then((statements) => statements.flat());
}

export function dropSecrets(env: Env, serverId: string): Statement {
  return database(env).delete(serverSecrets).where(eq(serverSecrets.serverId, serverId));
}

export function openSecret(env: Env, secret: Omit<SecretRow, "enteredBy" | "enteredAt">): Promise<string> {
  return unseal(env, contextOf(secret), secret.sealed);
}

function contextOf(place: Pick<SecretRow, "organizationId" | "serverId" | "field">): SealContext {
  const { organizationId, serverId, field } = place;
  return { purpose: "server-secret", organizationId, recordId: serverId, field };
}
