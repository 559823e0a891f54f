// Faults at one chosen moment, which a load would meet only by luck.
import { setTimeout as sleep } from "node:timers/promises";
import { expect, test } from "vitest";
import { startAuthorizationServer } from "../fixtures/authorization-server.ts";
import { startProtectedServer } from "../fixtures/protected-server.ts";
import { crash, NEVER } from "../support/executions.ts";
import { addOAuthServer, loginsTo, visit } from "../support/logins.ts";
import { addMember, apiWithCookie } from "../support/members.ts";
import { oauthClient } from "../support/oauth.ts";
import { addForThisTest, forThisFile, forThisTest } from "../support/setup.ts";
import { type StoragePlan, startUnreliablePatchbay } from "../support/storage-faults.ts";

const patchbay = await forThisFile(startUnreliablePatchbay());
const member = await addMember(patchbay, { name: "ann" });

async function whileD1Fails<Result>(plan: Partial<StoragePlan>, act: () => Promise<Result>): Promise<Result> {
  await patchbay.failStorage({ target: "d1", how: "before", share: 1, seed: "", ...plan });
  const result = await act().finally(patchbay.mendStorage);
  expect(await patchbay.storageStrikes()).toBeGreaterThan(0);
  return result;
}

test("a write whose answer is lost is made once, and the caller is told to check", async () => {
  const { status, body } = await whileD1Fails({ how: "after" }, () =>
    member.api("POST", "/api/keys", { name: "unsure", scopes: ["mcp"] }),
  );
  expect({ status, ...body }).toMatchObject({
    status: 503,
    code: "storage_unavailable",
    error: expect.stringContaining("check first"),
  });
  expect((await member.api("GET", "/api/keys")).body.filter(({ name }) => name === "unsure")).toHaveLength(1);
});

test("a sign-out is reported only if the session has ended", async () => {
  const browser = apiWithCookie(patchbay, (await addMember(patchbay)).cookie);
  const signOut = () => browser("POST", "/api/auth/sign-out", {});
  expect((await whileD1Fails({ how: "overloaded", only: 'delete from "sessions"' }, signOut)).status).toBe(503);
  expect((await whileD1Fails({ only: 'delete from "sessions"' }, signOut)).status).toBeLessThan(300);
  expect((await browser("GET", "/api/me")).status).toBe(401);
});

test("a client whose refresh meets a fault is told to try again, and its token still works", async () => {
  const client = await oauthClient(patchbay);
  const { refresh_token } = await client.signIn(member);
  for (const how of ["overloaded", "before", "after"] as const) {
    const { status, body } = await whileD1Fails({ how }, () => client.refresh(refresh_token));
    expect([status, body.error], how).toEqual([503, "temporarily_unavailable"]);
  }
  expect((await client.refresh(refresh_token)).status).toBe(200);
});

test.each(["before", "after"] as const)("a login is stored once if D1 fails %s its write", async (how) => {
  const server = await addOAuthServer(patchbay);
  const back = await server.authorize(member);
  const { status } = await whileD1Fails({ how, only: 'insert into "logins"' }, () => visit(patchbay, member, back));
  expect(status).toBe(302);
  server.server.refuseLastToken();
  expect(await server.whoami(member)).toBe("ann");
});

test("a login gets its tools although Patchbay is killed before it has listed them", async () => {
  const authority = await forThisTest(startAuthorizationServer());
  let phase: "open" | "holding" | "held" = "holding";
  function verify(token: string) {
    if (token === "" || phase === "open") return authority.provider.AccessToken.find(token);
    phase = "held";
    return NEVER;
  }
  const { url } = await forThisTest(startProtectedServer({ url: authority.url, verify }));
  const server = loginsTo(patchbay, await addForThisTest(patchbay, { url, auth: { type: "oauth2" } }));
  const cutOff = server.logIn(member).catch(() => undefined);
  await expect.poll(() => phase).toBe("held");
  // Until the listing is overdue, so that the tick at the start finds it.
  await sleep(2000);
  phase = "open";
  await Promise.all([crash(patchbay), cutOff]);
  await expect.poll(() => server.toolsOf(member)).toContain("whoami");
});
