import { describe, expect, test } from "vitest";
import { addMember, addOrganization, type TestMember } from "./support/members.ts";
import type { Json } from "./support/patchbay.ts";
import { patchbayForThisFile } from "./support/setup.ts";

const patchbay = await patchbayForThisFile({ SIGNUP: "open" });
const owner = await addOrganization(patchbay, { organizationName: "Acme" });
const admin = await addMember(patchbay, { inviter: owner, role: "admin" });
const otherAdmin = await addMember(patchbay, { inviter: owner, role: "admin" });
const member = await addMember(patchbay, { inviter: owner });
const people = { owner, admin, otherAdmin, member };

const setRole = (actor: TestMember, { id }: TestMember, role: string) =>
  actor.api("PUT", `/api/members/${id}`, { role });
const remove = (actor: TestMember, { id }: TestMember) => actor.api("DELETE", `/api/members/${id}`);

test("every member sees the others, in the order in which they joined", async () => {
  const { body } = await member.api("GET", "/api/members");
  expect(body.map(({ id, role }: Json) => [id, role])).toEqual([
    [owner.id, "owner"],
    [admin.id, "admin"],
    [otherAdmin.id, "admin"],
    [member.id, "member"],
  ]);
  expect(body[0]).toEqual({
    id: owner.id,
    name: owner.name,
    email: owner.email,
    role: "owner",
    createdAt: expect.any(String),
  });
});

describe("roles", () => {
  test.each([
    ["member", "member", "admin", 403, "admins_only"],
    ["member", "admin", "member", 403, "admins_only"],
    ["admin", "admin", "owner", 403, "owners_only"],
    ["admin", "member", "owner", 403, "owners_only"],
    ["admin", "owner", "member", 403, "owners_only"],
    ["admin", "otherAdmin", "member", 403, "owners_only"],
    ["owner", "owner", "admin", 409, "last_owner"],
    ["owner", "member", "boss", 400, "invalid_field"],
  ] as const)("the %s cannot make the %s %s", async (actor, target, role, status, code) => {
    expect(await setRole(people[actor], people[target], role)).toMatchObject({ status, body: { code } });
  });

  test.each([
    ["member", "admin", 403, "admins_only"],
    ["admin", "owner", 403, "owners_only"],
    ["owner", "owner", 409, "last_owner"],
  ] as const)("the %s cannot remove the %s, or preview that", async (actor, target, status, code) => {
    const refusal = { status, body: { code } };
    expect(await remove(people[actor], people[target])).toMatchObject(refusal);
    expect(await people[actor].api("GET", `/api/members/${people[target].id}/removal`)).toMatchObject(refusal);
  });

  test("a new role holds at once for keys made before, and a demotion ends invitations for good", async () => {
    await otherAdmin.api("POST", "/api/invitations", { email: "friend@example.com", role: "admin" });
    expect((await setRole(owner, otherAdmin, "member")).body).toMatchObject({ id: otherAdmin.id, role: "member" });
    expect((await otherAdmin.api("GET", "/api/invitations")).status).toBe(403);

    await setRole(admin, otherAdmin, "admin");
    expect((await otherAdmin.api("GET", "/api/invitations")).body).toEqual([]);
  });

  test.each([
    ["step down", (self: TestMember) => setRole(self, self, "admin")],
    ["demote each other", (self: TestMember, other: TestMember) => setRole(self, other, "member")],
    ["leave", (self: TestMember) => remove(self, self)],
    ["remove each other", remove],
  ])("when two owners %s at once, one stays an owner", async (_, act) => {
    const first = await addOrganization(patchbay);
    const second = await addMember(patchbay, { inviter: first, role: "owner" });
    const witness = await addMember(patchbay, { inviter: first });

    const replies = await Promise.all([act(first, second), act(second, first)]);
    expect(replies.filter(({ status }) => status < 300)).toHaveLength(1);
    expect(replies.filter(({ status }) => status >= 500)).toEqual([]);
    const { body } = await witness.api("GET", "/api/members");
    expect(body.filter(({ role }: Json) => role === "owner")).toHaveLength(1);
  });
});

describe("the organization's settings", () => {
  test("admins change the fields that they give, and members read them", async () => {
    const defaults = { onlyAdminsAdd: false, onlyAdminsShare: false, onlyAdminsMarkSecure: false };
    expect((await member.api("GET", "/api/organization")).body).toMatchObject({ name: "Acme", ...defaults });

    await admin.api("PUT", "/api/organization", { onlyAdminsAdd: true });
    const { body } = await admin.api("PUT", "/api/organization", { name: " Acme Ltd " });
    expect(body).toMatchObject({ id: owner.organizationId, name: "Acme Ltd", ...defaults, onlyAdminsAdd: true });
    expect((await member.api("PUT", "/api/organization", { onlyAdminsAdd: false })).status).toBe(403);
  });

  test("they can be sent back as they were read", async () => {
    const { body } = await admin.api("GET", "/api/organization");
    const edited = { ...body, auditRetentionDays: 400 };
    expect((await admin.api("PUT", "/api/organization", edited)).body).toEqual(edited);
    const refusal = { code: "protected_field", field: "id" };
    expect((await admin.api("PUT", "/api/organization", { ...body, id: "other" })).body).toMatchObject(refusal);
  });

  test.each([{ name: " " }, { onlyAdminsShare: "yes" }, { isOperator: true }])(
    "%j is refused by name",
    async (change) => {
      const reply = await owner.api("PUT", "/api/organization", change);
      expect(reply).toMatchObject({ status: 400, body: { field: Object.keys(change)[0] } });
    },
  );
});
