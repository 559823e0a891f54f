import { and, eq, type SQL, sql } from "drizzle-orm";
import { type Member, requireAdmin, requireRank } from "../../accounts/index.ts";
import { members, users } from "../../accounts/tables.ts";
import { audit } from "../../activity/index.ts";
import { database } from "../../platform/database.ts";
import type { Env, Runtime } from "../../platform/env.ts";
import { invalidField } from "../../platform/errors.ts";
import { mapInPool } from "../../platform/pool.ts";
import { commitIf } from "../../platform/revisions.ts";
import type { OwnedRecords } from "../feature.ts";
import { features, finishOutsideDatabase } from "../features.ts";
import { stillHoldsRole } from "../precondition.ts";
import type { RemovalPreview } from "../schemas.ts";
import { endAccess } from "./ended-access.ts";
import { noteExposedSecrets, secretsEnteredBy } from "./exposed-secrets.ts";
import { belongsElsewhere, findPerson, otherOwner, type Person, present, selectPeople } from "./members.ts";

/** Who goes, who takes over, and the owner who is sure to remain. */
type Removal = { target: Person; successor: Person; remainingOwner: Person };

const ownedRecords = features.flatMap(({ records }) => records ?? []);

export async function previewRemoval(env: Env, actor: Member, id: string): Promise<RemovalPreview> {
  const { target, successor } = await planRemoval(env, actor, id);
  const records = await mapInPool(ownedRecords, ({ kind, table }) =>
    database(env)
      .select({ kind: sql<string>`${kind}`, id: sql<string>`${table.id}`, name: sql<string>`${table.name}` })
      .from(table)
      .where(ownedBy(table, target))
      .orderBy(table.name),
  );
  return {
    member: present(target),
    successor: present(successor),
    records: records.flat(),
    secrets: await secretsEnteredBy(env, target),
  };
}

/** Removes a member, who may be the caller, in one transaction. A user with no other organization goes too. */
export async function removeMember(runtime: Runtime, actor: Member, id: string, successorId?: string): Promise<void> {
  const { env } = runtime;
  const db = database(env);
  const { target, successor, remainingOwner } = await planRemoval(env, actor, id, successorId);
  const handOver = { ownerId: successor.id };
  await commitIf(env, actor.organizationId, [actor, target, successor, remainingOwner].map(stillHoldsRole), [
    audit(env, actor, { action: target.id === actor.id ? "member.left" : "member.removed", target }),
    ...noteExposedSecrets(env, target),
    ...ownedRecords.flatMap(({ kind, table }) => {
      const theirs = { forEach: table, target: table, onlyIf: ownedBy(table, target) };
      return [
        audit(env, actor, { ...theirs, action: `${kind}.handed_over`, fields: ["ownerId"] }),
        db.update(table).set(handOver).where(theirs.onlyIf),
      ];
    }),
    ...endAccess(env, actor, target),
    ...features.flatMap((feature) => feature.removeMember?.(env, target) ?? []),
    db.delete(members).where(eq(members.id, target.id)),
    db.delete(users).where(and(eq(users.id, target.userId), sql`not ${belongsElsewhere(target)}`)),
  ]);
  finishOutsideDatabase(runtime, actor.organizationId);
}

async function planRemoval(env: Env, actor: Member, id: string, successorId?: string): Promise<Removal> {
  const target = await findPerson(env, actor.organizationId, id);
  const isLeaving = target.id === actor.id;
  if (!isLeaving) {
    requireAdmin(actor, "remove a member");
    requireRank(actor, target.role, "remove an owner");
  }
  const remainingOwner = await otherOwner(env, target);

  const chosen = successorId ?? (isLeaving ? remainingOwner.id : actor.id);
  const [successor] = await selectPeople(env, eq(members.organizationId, actor.organizationId), eq(members.id, chosen));
  if (successor === undefined || successor.id === target.id) {
    throw invalidField("successor", "must be the id of another member of this organization.");
  }
  return { target, successor, remainingOwner };
}

function ownedBy(table: OwnedRecords["table"], person: Person): SQL | undefined {
  return and(eq(table.organizationId, person.organizationId), eq(table.ownerId, person.id));
}
