import { expect } from "vitest";
import { commandLine, failure } from "../support/command-line.ts";
import { addOrganization, apiWith } from "../support/members.ts";
import { created, type Json } from "../support/patchbay.ts";
import { patchbayForThisFile } from "../support/setup.ts";
import { button, expectText, field, signIn, test } from "./browser.ts";
import { expectUsable } from "./usable.ts";

const patchbay = await patchbayForThisFile({ SIGNUP: "open" });
const keyNames = async () => (await patchbay.api("GET", "/api/keys")).body.map(({ name }: Json) => name);

async function startLogin(shell = commandLine()) {
  const login = shell.start(["login", patchbay.url, "--name", "Laptop"]);
  await login.shows(`${patchbay.url}/device`);
  return { ...login, code: /[A-Z]{4}-[A-Z]{4}/.exec(login.seen.stderr)?.[0] ?? "" };
}

test("a member signs in, types the code and names the key, which logout revokes", async ({ page }) => {
  const shell = commandLine();
  const login = await startLogin(shell);
  await page.goto(`${patchbay.url}/device`);
  await field(page, "Email").fill(patchbay.owner.email);
  await field(page, "Password").fill(patchbay.owner.password);
  await button(page, "Sign in").click();
  await field(page, "Code").fill("AAAA-AAAA");
  await button(page, "Continue").click();
  await expectText(page.getByRole("main"), "wrong, used or expired");
  await expectUsable(page);
  await field(page, "Code").fill(login.code.toLowerCase());
  await button(page, "Continue").click();
  expect(await field(page, "Key name").inputValue()).toBe("Laptop");
  await field(page, "Key name").fill("Work laptop");
  await expectUsable(page);
  await button(page, "Allow").click();
  await expectText(page.getByRole("main"), "Login allowed");

  const { code, stdout, stderr } = await login.ended;
  expect({ code, stdout }).toEqual({ code: 0, stdout: expect.stringContaining(patchbay.owner.email) });
  expect(stdout + stderr).not.toContain("pb_");
  expect(await keyNames()).toContain("Work laptop");
  expect(await shell.json(["servers", "list"])).toEqual([]);
  expect((await shell.run(["logout"])).stdout).toContain("revoked");
  expect(await keyNames()).not.toContain("Work laptop");
});

test("a denial ends the login, and makes no key", async ({ page }) => {
  const login = await startLogin();
  await signIn(page, patchbay);
  await page.goto(`${patchbay.url}/device`);
  await field(page, "Code").fill(login.code);
  await button(page, "Continue").click();
  await button(page, "Deny").click();
  expect(await login.ended).toMatchObject(failure(4, "denied"));
  expect(await keyNames()).not.toContain("Laptop");
});

test("a code is answered once, its key is collected once, and guesses are limited", async () => {
  const anonymous = apiWith(patchbay);
  const other = await addOrganization(patchbay);
  const { userCode, deviceCode } = created(await anonymous("POST", "/api/device-logins", { name: "Once" }));
  const collect = () => anonymous("POST", "/api/device-logins/collect", { deviceCode });
  expect((await collect()).body).toEqual({ apiKey: null });
  expect((await other.api("POST", "/api/device-logins/answer", { userCode, allow: true })).status).toBe(204);
  expect((await patchbay.api("POST", "/api/device-logins/answer", { userCode, allow: true })).status).toBe(400);

  const replies = await Promise.all([collect(), collect()]);
  expect(replies.map(({ status }) => status).sort()).toEqual([200, 409]);
  const { key } = replies.find(({ status }) => status === 200)?.body.apiKey ?? {};
  const me = await apiWith(patchbay, { authorization: `Bearer ${key}` })("GET", "/api/me");
  expect(me.body.organization.id).toBe(other.organizationId);

  const guess = () => other.api("POST", "/api/device-logins/describe", { userCode: "BBBB-BBBB" });
  await Promise.all(Array.from({ length: 10 }, guess));
  expect((await guess()).status).toBe(429);
});
