// With Containers, which `npm start` never has. The Runner object is real; its container is missing or a stand-in.
import { runInDurableObject } from "cloudflare:test";
import { env } from "cloudflare:workers";
import { eq } from "drizzle-orm";
import { expect, test, vi } from "vitest";
import { freshSnapshot } from "../../access/index.ts";
import { members, organizations, users } from "../../accounts/tables.ts";
import { database } from "../../platform/database.ts";
import { commitChange } from "../../platform/revisions.ts";
import { askRunner, Runner, requireRunner } from "../../runner/index.ts";
import { liftSuspension, setLimits, suspend } from "./changes.ts";

const db = database(env);

async function addOwner(hasRunner: boolean) {
  const id = crypto.randomUUID();
  const row = { id, name: "Ann", createdAt: new Date(), updatedAt: new Date() };
  await commitChange(env, id, [
    db.insert(organizations).values({ ...row, isOperator: false, hasRunner }),
    db.insert(users).values({ ...row, email: `${id}@example.com`, emailVerified: false }),
    db.insert(members).values({ ...row, organizationId: id, userId: id, role: "owner" }),
  ]);
  return memberOf(id);
}

const memberOf = async (id: string) => (await freshSnapshot(env, id)).members.get(id);
const status = (member) => askRunner(env, member, "/status");
const ASK = "this organization has none. Ask the operator";
/** What a request that has been let through hears here. */
const LET_THROUGH = "Deploy it with Containers";

test("a runner is refused until it is granted, and again at once when it is taken away", async () => {
  const [operator, tenant] = [await addOwner(true), await addOwner(false)];
  expect(() => requireRunner(env, tenant)).toThrow(ASK);
  await expect(status(tenant)).rejects.toThrow(ASK);

  await setLimits(env, operator, tenant.id, { hasRunner: true });
  requireRunner(env, await memberOf(tenant.id));
  await expect(status(tenant)).rejects.toThrow(LET_THROUGH);

  await setLimits(env, operator, tenant.id, { hasRunner: false });
  await expect(status(tenant)).rejects.toThrow(ASK);
});

test("a suspension closes the runner, and keeps the grant", async () => {
  const [operator, tenant] = [await addOwner(true), await addOwner(true)];
  await expect(status(tenant)).rejects.toThrow(LET_THROUGH);
  await suspend(env, operator, tenant.id, "Abuse.");
  await expect(status(tenant)).rejects.toThrow("Abuse.");
  await liftSuspension(env, operator, tenant.id);
  await expect(status(tenant)).rejects.toThrow(LET_THROUGH);
});

test.each(["stop", "fetch"])("a running container that has lost its grant is destroyed by %s", async (method) => {
  const { id } = await addOwner(true);
  await db.update(organizations).set({ hasRunner: false }).where(eq(organizations.id, id));
  const container = { running: true, destroy: vi.fn(), setInactivityTimeout: async () => undefined };
  await runInDurableObject(env.RUNNER.getByName(id), async (_, state) => {
    Object.defineProperty(state, "container", { value: container });
    await new Runner(state, env)[method](new Request("http://runner/v1/holdings"));
  });
  expect(container.destroy).toHaveBeenCalledOnce();
});
