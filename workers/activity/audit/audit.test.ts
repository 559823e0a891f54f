import { env } from "cloudflare:workers";
import { eq } from "drizzle-orm";
import { expect, test } from "vitest";
import { organizations } from "../../accounts/tables.ts";
import { database } from "../../platform/database.ts";
import { withRequestId } from "../../platform/log.ts";
import { auditEvents } from "../tables.ts";
import { audit, CHANGED_A_ROW } from "./audit.ts";

const db = database(env);

async function newOrganization() {
  const id = crypto.randomUUID();
  const now = new Date();
  await db.insert(organizations).values({ id, name: "Acme", isOperator: false, createdAt: now, updatedAt: now });
  const events = () => db.select().from(auditEvents).where(eq(auditEvents.organizationId, id)).orderBy(auditEvents.id);
  const rename = (which: string) => db.update(organizations).set({ name: "Apex" }).where(eq(organizations.id, which));
  return { id, events, rename };
}

test("a write that matches no row leaves no event", async () => {
  const { id, events, rename } = await newOrganization();
  const event = (name: string) =>
    audit(env, { organizationId: id }, { action: "organization.updated", target: { id, name }, onlyIf: CHANGED_A_ROW });

  const requestId = await withRequestId(async (requestId) => {
    await db.batch([rename("nobody"), event("missed"), rename(id), event("matched")]);
    return requestId;
  });
  expect(await events()).toMatchObject([{ targetName: "matched", actorId: null, fields: [], requestId }]);
});

test("events of one millisecond keep their order, and go with their organization", async () => {
  const { id, events, rename } = await newOrganization();
  const names = Array.from({ length: 40 }, (_, index) => `server-${index}`);
  const created = names.map((name) =>
    audit(env, { organizationId: id }, { action: "server.created", target: { id: name, name } }),
  );
  await db.batch([rename(id), ...created]);
  expect((await events()).map((event) => event.targetName)).toEqual(names);

  await db.delete(organizations).where(eq(organizations.id, id));
  expect(await events()).toEqual([]);
});
