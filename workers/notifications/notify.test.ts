import { env } from "cloudflare:workers";
import { eq } from "drizzle-orm";
import { expect, test } from "vitest";
import { members, organizations, users } from "../accounts/tables.ts";
import { database } from "../platform/database.ts";
import { type Notice, notify } from "./notify.ts";
import { inboxEntries, notifications, webhookDeliveries, webhooks } from "./tables.ts";

const db = database(env);
const times = { createdAt: new Date(), updatedAt: new Date() };

async function newOrganization() {
  const organizationId = crypto.randomUUID();
  await db.insert(organizations).values({ id: organizationId, name: "Acme", isOperator: false, ...times });
  async function addAdminAndWebhook() {
    const id = crypto.randomUUID();
    await db.batch([
      db.insert(users).values({ id, name: "Ann", email: id, emailVerified: false, ...times }),
      db.insert(members).values({ id, userId: id, organizationId, role: "admin", ...times }),
      db
        .insert(webhooks)
        .values({ id, organizationId, name: "", origin: "", format: "slack", enabled: true, ...times }),
    ]);
    return id;
  }
  const audience = { ownerId: await addAdminAndWebhook() };
  const notice: Notice = { id: "outage", organizationId, kind: "server.failed", message: "", path: "", audience };
  const stored = async () => ({
    entries: await db
      .select()
      .from(inboxEntries)
      .innerJoin(notifications, eq(notifications.number, inboxEntries.number))
      .where(eq(notifications.organizationId, organizationId)),
    deliveries: await db.select().from(webhookDeliveries).where(eq(webhookDeliveries.organizationId, organizationId)),
  });
  return { notice, stored, addAdminAndWebhook };
}

test("a notice that is raised again stores nothing more, even for those who have joined since", async () => {
  const { notice, stored, addAdminAndWebhook } = await newOrganization();
  const statements = notify(env, notice);
  await db.batch(statements);
  const first = await stored();
  expect(first).toMatchObject({ entries: [{}], deliveries: [{ state: "pending" }] });

  await db.batch(statements);
  await addAdminAndWebhook();
  await db.batch(notify(env, notice));
  expect(await stored()).toEqual(first);
});

test("two organizations may use one id, and a long message is cut", async () => {
  for (const { notice, stored } of [await newOrganization(), await newOrganization()]) {
    await db.batch(notify(env, { ...notice, message: "a".repeat(5000) }));
    expect((await stored()).entries).toMatchObject([{ notifications: { message: `${"a".repeat(1000)}…` } }]);
  }
});
