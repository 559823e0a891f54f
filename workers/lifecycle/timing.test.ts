// What depends on a clock, on another isolate, or on the exact order of two requests.
import { env } from "cloudflare:workers";
import { eq } from "drizzle-orm";
import { afterEach, beforeEach, expect, test, vi } from "vitest";
import { checkKey } from "../access/key-check.ts";
import type { Member } from "../accounts/index.ts";
import { prepareKey } from "../accounts/keys.ts";
import { members, organizations, users } from "../accounts/tables.ts";
import { database } from "../platform/database.ts";
import type { Env } from "../platform/env.ts";
import { commitChange } from "../platform/revisions.ts";
import { revisions } from "../platform/tables.ts";
import { updateMember } from "./members/members.ts";
import { removeMember } from "./members/removal.ts";
import { signRecoveryToken } from "./passwords/recovery-token.ts";
import { describeReset, resetPassword } from "./passwords/reset.ts";
import { issueResetLink } from "./passwords/reset-links.ts";

const db = database(env);
const background: Promise<unknown>[] = [];
const runtimeOf = (bindings: Env) => ({ env: bindings, waitUntil: (work: Promise<unknown>) => background.push(work) });
const pass = (minutes: number) => vi.setSystemTime(Date.now() + minutes * 60_000);
const named = (id: string) => ({ id, name: id, createdAt: new Date(), updatedAt: new Date() });
const emailOf = ({ userId }: Member) => `${userId}@example.com`;

async function addOrganization(): Promise<string> {
  const id = crypto.randomUUID();
  await db.insert(organizations).values({ ...named(id), isOperator: false });
  return id;
}

async function join(organizationId: string, role: Member["role"], userId = crypto.randomUUID()): Promise<Member> {
  const member = { id: crypto.randomUUID(), organizationId, userId, role, inOperatorOrganization: false };
  const user = { ...named(userId), email: emailOf(member), emailVerified: false };
  await db.insert(users).values(user).onConflictDoNothing();
  await db.insert(members).values({ ...named(member.id), ...member });
  return member;
}

/** Bindings with which `interloper` runs after a request's checks, just before its transaction. */
function overtakenBy(interloper: () => PromiseLike<unknown>): Env {
  const batch = async (statements: D1PreparedStatement[]) => {
    await interloper();
    return env.DB.batch(statements);
  };
  return { ...env, DB: { prepare: (query: string) => env.DB.prepare(query), batch } };
}

let owner: Member;
let member: Member;
const setRole = ({ id }: Member, role: Member["role"]) => db.update(members).set({ role }).where(eq(members.id, id));

beforeEach(async () => {
  vi.useFakeTimers({ toFake: ["Date"] });
  owner = await join(await addOrganization(), "owner");
  member = await join(owner.organizationId, "member");
  pass(1);
});

afterEach(async () => {
  await Promise.all(background.splice(0));
  vi.useRealTimers();
});

test.each([
  ["step down", (racing: Env) => updateMember(racing, owner, owner.id, { role: "admin" })],
  ["leave", (racing: Env) => removeMember(runtimeOf(racing), owner, owner.id)],
])("an owner cannot %s just as the other owner is demoted", async (_, act) => {
  await setRole(member, "owner");
  await expect(act(overtakenBy(() => setRole(member, "admin")))).rejects.toMatchObject({ code: "changed_meanwhile" });
  expect(await db.select().from(members).where(eq(members.id, owner.id))).toMatchObject([{ role: "owner" }]);
});

test.each([
  ["its holder joins another organization", async () => join(await addOrganization(), "owner", member.userId)],
  ["its holder is promoted", () => setRole(member, "owner")],
  ["its issuer is demoted", () => setRole(owner, "member")],
  ["it is replaced", () => issueResetLink(env, owner, member.id)],
])("a reset link fails if, at the last moment, %s", async (_, interloper) => {
  const { token } = await issueResetLink(env, owner, member.id);
  const reset = resetPassword(runtimeOf(overtakenBy(interloper)), { token, password: "a new password" });
  await expect(reset).rejects.toMatchObject({ code: "invalid_reset_link" });
});

test.each([
  ["an admin's", 24 * 60, async () => (await issueResetLink(env, owner, member.id)).token],
  ["the operator's", 30, () => signRecoveryToken(env.AUTH_SECRET, { email: emailOf(member), issuedAt: new Date() })],
])("%s link lasts %i minutes", async (_, minutes, makeToken) => {
  const token = await makeToken();
  pass(minutes - 1);
  await describeReset(env, token);
  pass(2);
  await expect(describeReset(env, token)).rejects.toMatchObject({ code: "invalid_reset_link" });
});

test("the operator's link works once even if the host's clock is ahead", async () => {
  const issuedAt = new Date(Date.now() + 300_000);
  const token = await signRecoveryToken(env.AUTH_SECRET, { email: emailOf(member), issuedAt });
  await resetPassword(runtimeOf(env), { token, password: "a new password" });
  await expect(describeReset(env, token)).rejects.toMatchObject({ code: "invalid_reset_link" });
});

test.each([false, true])("another isolate's deletion ends a cached key (with a late write: %s)", async (lateWrite) => {
  const { organizationId } = owner;
  const { created, statements } = prepareKey(env, owner, { name: "Key", scopes: ["mcp"] });
  await commitChange(env, organizationId, statements);
  await checkKey(runtimeOf(env), created.key, "mcp");

  await db.delete(organizations).where(eq(organizations.id, organizationId));
  await db.delete(revisions).where(eq(revisions.organizationId, organizationId));
  pass(2 / 60);
  if (lateWrite) await commitChange(env, organizationId, []);
  await expect(checkKey(runtimeOf(env), created.key, "mcp")).rejects.toMatchObject({ code: "invalid_key" });
});
