import { env } from "cloudflare:workers";
import { eq } from "drizzle-orm";
import { afterEach, beforeEach, describe, expect, test, vi } from "vitest";
import { prepareKey } from "../accounts/keys.ts";
import { apiKeys, members, organizations, users } from "../accounts/tables.ts";
import { database } from "../platform/database.ts";
import type { Runtime } from "../platform/env.ts";
import { commitChange } from "../platform/revisions.ts";
import { checkKey } from "./key-check.ts";
import { currentSnapshot, isOutdated } from "./snapshots.ts";

const db = database(env);
const background: Promise<unknown>[] = [];
const runtime: Runtime = { env, waitUntil: (work) => void background.push(work) };
const settled = () => Promise.all(background.splice(0));

function outage(): never {
  throw new Error("D1 is down");
}
const withoutDatabase: Runtime = { ...runtime, env: { ...env, DB: { prepare: outage, batch: outage } } };

let organizationId: string;
let key: string;
const admit = (within = runtime) => checkKey(within, key, "mcp");
const deleteKey = () => db.delete(apiKeys).where(eq(apiKeys.organizationId, organizationId));
const pass = (milliseconds: number) => vi.setSystemTime(Date.now() + milliseconds);

/** As another isolate would: this one learns of it only by asking D1. */
async function changeElsewhere(change: PromiseLike<unknown>): Promise<void> {
  await change;
  await env.DB.prepare("update revisions set revision = revision + 1 where organization_id = ?")
    .bind(organizationId)
    .run();
}

beforeEach(async () => {
  vi.useFakeTimers({ toFake: ["Date"] });
  const id = crypto.randomUUID();
  const row = { id, name: "Ann", createdAt: new Date(), updatedAt: new Date() };
  const { created, statements } = prepareKey(env, { id, organizationId: id }, { name: "Key", scopes: ["mcp"] });
  await commitChange(env, id, [
    db.insert(organizations).values({ ...row, isOperator: false }),
    db.insert(users).values({ ...row, email: `${id}@example.com`, emailVerified: false }),
    db.insert(members).values({ ...row, organizationId: id, userId: id, role: "owner" }),
    ...statements,
  ]);
  organizationId = id;
  key = created.key;
  await admit();
  await settled();
});

afterEach(async () => {
  await settled();
  vi.useRealTimers();
  vi.restoreAllMocks();
});

describe("a key that another isolate revoked", () => {
  beforeEach(() => changeElsewhere(deleteKey()));

  test("is refused by the first request after 2 s", async () => {
    pass(2000);
    await expect(admit()).rejects.toMatchObject({ code: "invalid_key" });
  });

  test("is refused sooner if a request after 1 s has revalidated in the background", async () => {
    pass(1000);
    expect((await admit()).member.organizationId).toBe(organizationId);
    await settled();
    await expect(admit()).rejects.toMatchObject({ code: "invalid_key" });
  });
});

test("a key that this isolate revoked is refused with no time passing", async () => {
  await commitChange(env, organizationId, [deleteKey()]);
  await expect(admit()).rejects.toMatchObject({ code: "invalid_key" });
});

test("a key that another isolate made works with no time passing", async () => {
  const { created, statements } = prepareKey(
    env,
    { id: organizationId, organizationId },
    { name: "New", scopes: ["mcp"] },
  );
  await changeElsewhere(statements[0]);
  expect((await checkKey(runtime, created.key, "mcp")).keyId).toBe(created.id);
});

test("a change elsewhere is found on demand, a hundred times at once and then once in 50 ms", async () => {
  const isBehind = async () => isOutdated(env, await currentSnapshot(runtime, organizationId));
  for (let asked = 1; asked < 100; asked++) expect(await isBehind()).toBe(false);
  await changeElsewhere(Promise.resolve());
  expect(await isBehind()).toBe(true);

  await changeElsewhere(Promise.resolve());
  pass(49);
  expect(await isBehind()).toBe(false);
  pass(1);
  expect(await isBehind()).toBe(true);
});

test("for 1 s a key is checked without the database", async () => {
  pass(999);
  expect((await admit(withoutDatabase)).member.organizationId).toBe(organizationId);
  expect(background).toEqual([]);
});

test("requests share one background revalidation, which renews the trust", async () => {
  pass(1000);
  await Promise.all([admit(), admit(), admit()]);
  expect(background).toHaveLength(1);
  await settled();
  pass(1999);
  vi.spyOn(console, "error").mockImplementation(() => {});
  expect((await admit(withoutDatabase)).member.organizationId).toBe(organizationId);
});

test("an unchanged revision keeps the snapshot, and what calls have cached on it", async () => {
  const before = await currentSnapshot(runtime, organizationId);
  pass(60_000);
  expect(await currentSnapshot(runtime, organizationId)).toBe(before);
});

test("a snapshot that cannot be revalidated stops serving at 2 s, until the database is back", async () => {
  const log = vi.spyOn(console, "error").mockImplementation(() => {});
  pass(1999);
  expect((await admit(withoutDatabase)).member.organizationId).toBe(organizationId);
  await settled();
  expect(log).toHaveBeenCalledOnce();

  pass(1);
  await expect(admit(withoutDatabase)).rejects.toThrow();
  await expect(admit(withoutDatabase)).rejects.toThrow();
  expect((await admit()).member.organizationId).toBe(organizationId);
});
