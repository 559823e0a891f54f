import { and, eq, isNotNull, isNull, type SQL, sql } from "drizzle-orm";
import { type Member, requireAdmin } from "../../accounts/index.ts";
import { database, type Statement } from "../../platform/database.ts";
import type { Env } from "../../platform/env.ts";
import { mapInPool } from "../../platform/pool.ts";
import type { SharedSecrets } from "../feature.ts";
import { features } from "../features.ts";
import type { EnteredSecret, SecretToRotate } from "../schemas.ts";
import { exposedSecrets } from "../tables.ts";
import type { Person } from "./members.ts";

const sources = features.flatMap(({ secrets }) => secrets ?? []);

export async function secretsEnteredBy(env: Env, person: Person): Promise<EnteredSecret[]> {
  const found = await mapInPool(sources, (source) =>
    database(env)
      .select(describe(source))
      .from(source.table)
      .where(enteredBy(source, person))
      .orderBy(source.recordName, source.field),
  );
  return found.flat();
}

/** Notes the secrets that `person` entered, before their row goes, and forgets those that have been replaced. */
export function noteExposedSecrets(env: Env, person: Person): Statement[] {
  const db = database(env);
  const { organizationId, name, email } = person;
  return sources.flatMap((source) => [
    db
      .delete(exposedSecrets)
      .where(
        and(
          eq(exposedSecrets.organizationId, organizationId),
          eq(exposedSecrets.kind, source.kind),
          sql`not exists (select 1 from ${source.table} where ${stillExposed(source)})`,
        ),
      ),
    db.insert(exposedSecrets).select(
      sql`select ${organizationId}, ${source.kind}, ${source.recordId}, ${source.field}, ${name}, ${email}, ${Date.now()}
        from ${source.table} where ${enteredBy(source, person)}`,
    ),
  ]);
}

export async function listSecretsToRotate(env: Env, actor: Member): Promise<SecretToRotate[]> {
  requireAdmin(actor, "see which secrets need rotating");
  const { knownToName, knownToEmail, removedAt } = exposedSecrets;
  const found = await mapInPool(sources, (source) =>
    database(env)
      .select({ ...describe(source), knownTo: { name: knownToName, email: knownToEmail }, removedAt })
      .from(exposedSecrets)
      .innerJoin(source.table, stillExposed(source))
      .where(eq(exposedSecrets.organizationId, actor.organizationId))
      .orderBy(source.recordName, source.field),
  );
  return found.flat().map((row) => ({ ...row, removedAt: row.removedAt.toISOString() }));
}

function describe({ kind, recordId, recordName, field }: SharedSecrets): Record<keyof EnteredSecret, SQL<string>> {
  return { kind: sql`${kind}`, recordId: sql`${recordId}`, recordName: sql`${recordName}`, field: sql`${field}` };
}

function enteredBy({ table }: SharedSecrets, person: Person): SQL | undefined {
  return and(eq(table.organizationId, person.organizationId), eq(table.enteredBy, person.id));
}

/** Joins a note to its secret, for as long as no present member has entered a new value. */
function stillExposed({ kind, table, recordId, field, sealed }: SharedSecrets): SQL | undefined {
  return and(
    eq(exposedSecrets.organizationId, table.organizationId),
    eq(exposedSecrets.kind, kind),
    eq(exposedSecrets.recordId, recordId),
    eq(exposedSecrets.field, field),
    isNull(table.enteredBy),
    isNotNull(sealed),
  );
}
