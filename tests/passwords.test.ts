import { describe, expect, test } from "vitest";
import { ALL_ACCESS, addFullMember, NO_ACCESS } from "./support/full-member.ts";
import { addMember, addOrganization, apiWith, apiWithCookie, cookieOf } from "./support/members.ts";
import { created, launcherEnv } from "./support/patchbay.ts";
import { startProcess } from "./support/processes.ts";
import { patchbayForThisFile } from "./support/setup.ts";

const patchbay = await patchbayForThisFile({ SIGNUP: "open" });
const anyone = apiWith(patchbay);
const password = "a password chosen anew";

const signIn = (email: string, password: string) => anyone("POST", "/api/auth/sign-in/email", { email, password });
const reset = (token: string | null) => anyone("POST", "/api/password-reset", { token, password });

describe("an admin's reset link", () => {
  test("works once, and ends the person's sign-ins, keys, clients and logins", async () => {
    const ann = await addFullMember(patchbay);
    const { token } = created(await patchbay.api("POST", `/api/members/${ann.id}/password-reset`));
    expect(await ann.access()).toEqual(ALL_ACCESS);

    const cookie = cookieOf(await reset(token));
    await expect.poll(ann.access).toEqual(NO_ACCESS);
    expect((await apiWithCookie(patchbay, cookie)("GET", ann.notes.path)).body.login.state).toBe("signed_out");
    expect((await signIn(ann.email, ann.password)).status).toBe(401);
    expect((await signIn(ann.email, password)).status).toBe(200);
    expect((await reset(token)).status).toBe(404);
  });

  test("is only for someone of lower rank", async () => {
    const [admin, peer] = [await addMember(patchbay, { role: "admin" }), await addMember(patchbay, { role: "admin" })];
    const member = await addMember(patchbay);
    const issue = async (by: typeof admin, { id }: typeof admin) =>
      (await by.api("POST", `/api/members/${id}/password-reset`)).status;
    expect([await issue(admin, peer), await issue(member, admin), await issue(admin, member)]).toEqual([403, 403, 201]);
  });

  test("is void once the person belongs to another organization", async () => {
    const [bob, elsewhere] = [await addMember(patchbay), await addOrganization(patchbay)];
    const issue = () => patchbay.api("POST", `/api/members/${bob.id}/password-reset`);
    const link = created(await issue());
    const { token } = created(await elsewhere.api("POST", "/api/invitations", { email: bob.email }));
    created(await apiWithCookie(patchbay, bob.cookie)("POST", "/api/invitations/accept", { token }));

    expect((await reset(link.token)).status).toBe(404);
    expect((await issue()).status).toBeOneOf([403, 409]);
    expect((await signIn(bob.email, bob.password)).status).toBe(200);
  });
});

test("the operator recovers a password from the host, which ends sign-ins and nothing else", async () => {
  const cy = await addFullMember(patchbay, "owner");
  const env = launcherEnv({ DATA_DIR: patchbay.dataDir, PUBLIC_URL: patchbay.url });
  const run = startProcess(process.execPath, ["cli/patchbay.ts", "recover", cy.email.toUpperCase()], env);
  expect(await run.exited).toBe(0);
  const token = new URL(run.output().match(/http\S+/)?.[0] ?? "").searchParams.get("token");

  expect((await reset(token)).status).toBe(200);
  expect((await signIn(cy.email, password)).status).toBe(200);
  expect(await cy.access()).toEqual({ ...ALL_ACCESS, session: false });
  expect((await reset(token)).status).toBe(404);
});

test("changing a password takes the old one, and signs the other browsers out", async () => {
  const di = await addMember(patchbay);
  const [here, there] = [di.cookie, cookieOf(await signIn(di.email, di.password))].map((cookie) =>
    apiWithCookie(patchbay, cookie),
  );
  const change = (api: typeof here, currentPassword: string) =>
    api("PUT", "/api/me/password", { currentPassword, newPassword: password });
  expect((await change(here, "a guess")).body.field).toBe("currentPassword");
  expect((await change(di.api, di.password)).body.code).toBe("password_required");
  expect((await change(here, di.password)).status).toBe(204);
  expect([(await here("GET", "/api/me")).status, (await there("GET", "/api/me")).status]).toEqual([200, 401]);
});
