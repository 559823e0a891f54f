import { beforeEach, describe, expect, test } from "vitest";
import { addMember, addOrganization, apiWith, apiWithCookie, ownerOf } from "./support/members.ts";
import { created } from "./support/patchbay.ts";
import { forThisFile, patchbayForThisFile } from "./support/setup.ts";
import { SSO_SECRET, startSso } from "./support/sso.ts";
import { storedText } from "./support/stored.ts";

const patchbay = await patchbayForThisFile({ SIGNUP: "open" });
const sso = await forThisFile(startSso(patchbay));
const { organizationId } = sso;

const me = (cookie: string, organization = organizationId) =>
  apiWithCookie(patchbay, cookie, organization)("GET", "/api/me");

beforeEach(() => sso.configure({ required: false, autoJoin: true, domains: [] }));

test("the provider's people join as members, are welcomed once, and come back as the same person", async () => {
  const first = await sso.signIn("ann");
  expect(first.path).toBe(`/o/${organizationId}/welcome`);
  const joined = (await me(first.cookie)).body;
  expect(joined).toMatchObject({ member: { role: "member" }, user: { email: "ann@example.com", ssoOnly: true } });

  sso.provider.claims.ann = { email: "renamed@example.com" };
  const second = await sso.signIn("ann", { next: `/o/${organizationId}/tools` });
  expect(second.path).toBe(`/o/${organizationId}/tools`);
  expect((await me(second.cookie)).body.member.id).toBe(joined.member.id);
});

test("without automatic admission it takes an invitation, whose role and address count", async () => {
  await sso.configure({ autoJoin: false });
  expect((await sso.signIn("bob")).reason).toBe("not_invited");

  const invitation = { email: "robert@example.com", role: "admin" };
  const { token } = created(await patchbay.api("POST", "/api/invitations", invitation));
  const { cookie } = await sso.signIn("bob", { invitation: token });
  expect((await me(cookie)).body).toMatchObject({ member: { role: "admin" }, user: { email: invitation.email } });
  expect((await apiWith(patchbay)("POST", "/api/invitations/describe", { token })).status).toBe(403);
});

test.each([
  ["cy", { email: "cy@example.org" }, null],
  ["di", { email: "di@notexample.org" }, "wrong_domain"],
  ["ed", { email: "ed@example.org", email_verified: false }, "wrong_domain"],
  ["flo", { email: undefined }, "no_email"],
])("with a list of domains, %s with %j gets %s", async (account, claims, reason) => {
  await sso.configure({ domains: ["example.org"] });
  sso.provider.claims[account] = claims;
  expect((await sso.signIn(account)).reason).toBe(reason);
});

describe("an address", () => {
  test("that is a member's does not lead to their account", async () => {
    sso.provider.claims.mallory = { email: patchbay.owner.email };
    const { reason, cookie } = await sso.signIn("mallory");
    expect(reason).toBe("link_first");
    expect((await me(cookie)).status).toBe(401);
  });

  test("that has an account elsewhere makes a new one, which knows nothing of the other", async () => {
    const outsider = await addOrganization(patchbay, { email: "gil@example.com" });
    const { cookie } = await sso.signIn("gil");
    const { user, organizations } = (await me(cookie)).body;
    expect(user.id).not.toBe(outsider.userId);
    expect(organizations).toMatchObject([{ id: organizationId }]);
    expect((await me(cookie, outsider.organizationId)).status).toBe(403);
  });
});

test("a linked identity opens this organization, and neither the user's others nor their password", async () => {
  const hal = await addOrganization(patchbay);
  const { token } = created(await patchbay.api("POST", "/api/invitations", { email: hal.email }));
  await sso.signIn("hal", { cookie: hal.cookie, link: true, invitation: token });

  const { cookie } = await sso.signIn("hal");
  expect((await me(cookie)).body).toMatchObject({ user: { id: hal.userId }, organizations: [{ id: organizationId }] });
  expect((await me(cookie, hal.organizationId)).body.code).toBe("sign_in_required");
  const change = { currentPassword: hal.password, newPassword: "another password" };
  expect((await apiWithCookie(patchbay, cookie)("PUT", "/api/me/password", change)).status).toBe(403);

  const other = await addMember(patchbay);
  expect((await sso.signIn("hal", { cookie: other.cookie, link: true })).reason).toBe("identity_taken");
});

test("an answer works once, in the browser that asked", async () => {
  const asked = await sso.authorize("ida");
  const { cookie: otherBrowser } = await sso.authorize("ida");
  expect((await sso.finish({ ...asked, cookie: otherBrowser })).reason).toBe("expired");
  expect((await sso.finish(asked)).reason).toBeNull();
  expect((await sso.finish(asked)).reason).toBe("expired");
});

test("required, it closes the organization to passwords but not to keys, until an owner lifts it", async () => {
  const [owner, member] = [await ownerOf(patchbay), await addMember(patchbay)];
  expect((await patchbay.api("PUT", "/api/sso", { required: true })).body.code).toBe("link_first");
  const linked = await sso.signIn("olive", { cookie: owner.cookie, link: true });
  await sso.configure({ required: true });

  expect((await me(linked.cookie)).status).toBe(200);
  expect((await me(member.cookie)).body.code).toBe("sso_required");
  expect((await member.api("GET", "/api/me")).status).toBe(200);
  const { token } = created(await patchbay.api("POST", "/api/invitations", { email: "jo@example.com" }));
  const byPassword = { token, name: "Jo", password: "a long password" };
  expect((await apiWith(patchbay)("POST", "/api/invitations/accept", byPassword)).body.code).toBe("sso_required");

  const lift = (cookie: string) => apiWithCookie(patchbay, cookie)("POST", "/api/auth/sso/lift", { organizationId });
  expect((await lift(member.cookie)).status).toBe(403);
  expect((await lift((await ownerOf(patchbay)).cookie)).status).toBe(204);
  expect((await me(member.cookie)).status).toBe(200);
});

test("only an owner chooses the provider, and only admins see it", async () => {
  const [admin, member] = [await addMember(patchbay, { role: "admin" }), await addMember(patchbay)];
  expect((await admin.api("PUT", "/api/sso", { clientId: "theirs" })).body.code).toBe("owners_only");
  expect((await admin.api("DELETE", "/api/sso")).body.code).toBe("owners_only");
  expect((await admin.api("PUT", "/api/sso", { autoJoin: false })).body.provider.autoJoin).toBe(false);
  expect((await member.api("GET", "/api/sso")).status).toBe(403);
});

test("a wrong issuer is refused when it is saved, and a wrong secret is named at sign-in", async () => {
  const saved = await patchbay.api("PUT", "/api/sso", { issuer: `${sso.provider.url}/elsewhere` });
  expect(saved.body).toMatchObject({ field: "issuer", error: expect.stringContaining("HTTP 404") });
  await sso.configure({ clientSecret: "not the secret" });
  expect((await sso.signIn("kim")).reason).toBe("client_refused");
});

test("removing it ends its sign-ins, and setting it up again lets the same people back", async () => {
  const { cookie } = await sso.signIn("lee");
  const { id } = (await me(cookie)).body.member;
  expect((await patchbay.api("DELETE", "/api/sso")).status).toBe(204);
  expect((await me(cookie)).status).toBe(401);

  await sso.configure();
  expect((await me((await sso.signIn("lee")).cookie)).body.member.id).toBe(id);
});

test("neither the client secret nor a provider's token is readable anywhere", async () => {
  await sso.signIn("max");
  const replies = [await patchbay.api("GET", "/api/sso"), await patchbay.api("GET", "/api/organization/export")];
  const everything = [storedText(patchbay), patchbay.output(), ...replies.map(({ text }) => text)].join("\n");
  expect(everything).toContain(sso.provider.url);
  expect([SSO_SECRET, ...sso.provider.secrets].filter((secret) => everything.includes(secret))).toEqual([]);
});

test("an admin's reset link unlinks the identity, so that no two people share the account unawares", async () => {
  const { member } = (await me((await sso.signIn("reset")).cookie)).body;
  const { token } = created(await patchbay.api("POST", `/api/members/${member.id}/password-reset`));
  const reset = await apiWith(patchbay)("POST", "/api/password-reset", { token, password: "chosen by the admin" });
  expect(reset.status).toBe(200);
  expect((await sso.signIn("reset")).reason).toBe("link_first");
  const events = await patchbay.api("GET", `/api/audit?target=${member.id}&action=member.sso_unlinked`);
  expect(events.body).toMatchObject([{ requestId: reset.headers.get("x-request-id") }]);
});

test.each([["another secret"], [null]])(
  "the client secret that a former owner entered is listed until it is set to %j",
  async (clientSecret) => {
    const leaver = await addMember(patchbay, { role: "owner" });
    await leaver.api("PUT", "/api/sso", { clientSecret: SSO_SECRET });
    await patchbay.api("PUT", "/api/sso", { autoJoin: false });
    const secrets = [{ kind: "sso", recordName: "Single sign-on", field: "clientSecret" }];
    expect((await patchbay.api("GET", `/api/members/${leaver.id}/removal`)).body.secrets).toMatchObject(secrets);

    await patchbay.api("DELETE", `/api/members/${leaver.id}`);
    expect((await patchbay.api("GET", "/api/secrets-to-rotate")).body).toMatchObject(secrets);
    await patchbay.api("PUT", "/api/sso", { clientSecret });
    expect((await patchbay.api("GET", "/api/secrets-to-rotate")).body).toEqual([]);
  },
);

test("joining without an invitation spends those to the address, so that none undoes a later removal", async () => {
  const { token } = created(
    await patchbay.api("POST", "/api/invitations", { email: "kim@example.com", role: "admin" }),
  );
  const { member } = (await me((await sso.signIn("kim")).cookie)).body;
  expect(member.role).toBe("member");
  await patchbay.api("DELETE", `/api/members/${member.id}`);
  const acceptance = { token, name: "Kim", password: "a long password" };
  expect((await apiWith(patchbay)("POST", "/api/invitations/accept", acceptance)).body.code).toBe("invalid_invitation");
});

test("a member who follows an invitation is told that it was not used", async () => {
  await sso.signIn("lee");
  const { token } = created(await patchbay.api("POST", "/api/invitations", { email: "l@example.com", role: "admin" }));
  expect((await sso.signIn("lee", { invitation: token })).reason).toBe("already_a_member");
});
