import { readFileSync } from "node:fs";
import type { Page } from "playwright-core";
import { expect } from "vitest";
import { startRawServer } from "../fixtures/raw-server.ts";
import { addMember, addOrganization, type TestMember } from "../support/members.ts";
import { forThisFile, patchbayForThisFile } from "../support/setup.ts";
import { button, expectText, field, signIn, test } from "./browser.ts";

const patchbay = await patchbayForThisFile({ SIGNUP: "open" });
const upstream = await forThisFile(startRawServer({}));

const signInAs = (page: Page, owner: TestMember) => signIn(page, { ...patchbay, owner });
const list = (page: Page, name: string) => page.getByRole("list", { name, exact: true });
const copied = (page: Page) => page.evaluate<string>("navigator.clipboard.readText()");

async function choose(page: Page, { name }: TestMember, action: string) {
  await button(page, `Actions for ${name}`).click();
  await page.getByRole("menuitem", { name: action }).click();
  return page.getByRole("dialog", { name: /^(Change|Reset|Remove|Leave) / });
}

test("an admin invites by link, and revokes the invitation", async ({ page }) => {
  await page.goto(`${await signIn(page, patchbay)}/settings/members`);
  await button(page, "Invite member").click();
  await field(page, "Email").fill(patchbay.owner.email);
  await button(page, "Create link").click();
  await expectText(page.getByRole("alert"), "already a member");

  await field(page, "Email").fill("new@example.com");
  await page.getByRole("radio", { name: /^Admin/ }).check();
  await button(page, "Create link").click();
  await button(page, "Copy Invitation link").click();
  const token = new URL(await copied(page)).searchParams.get("token");
  const describe = () => patchbay.api("POST", "/api/invitations/describe", { token });
  expect((await describe()).body).toMatchObject({ email: "new@example.com", role: "admin" });

  await button(page, "Done").click();
  await button(page, "Revoke the invitation of new@example.com").click();
  await button(page, "Revoke invitation").click();
  await page.getByText("Nobody is waiting to join").waitFor();
  expect((await describe()).status).toBeGreaterThanOrEqual(400);
});

test("a removal names the records, the successor and the secrets, which stay listed until replaced", async ({
  page,
}) => {
  const leaver = await addMember(patchbay, { name: "Lena <b>Leaver</b>" });
  const heir = await addMember(patchbay);
  const auth = { type: "apiKey", apiKey: "a-key-that-lena-knows" };
  const { body } = await leaver.api("POST", "/api/mcp/servers", { name: "crm", type: "http", url: upstream.url, auth });

  await page.goto(`${await signIn(page, patchbay)}/settings/members`);
  const dialog = await choose(page, leaver, "Remove member");
  await expectText(dialog, "Remove Lena <b>Leaver</b>?");
  await expectText(list(page, "1 record to hand over"), "crm");
  await expectText(list(page, "1 secret to rotate"), "API key");
  await field(dialog, "Successor").selectOption(heir.id);
  await button(dialog, "Remove member").click();

  await expectText(list(page, "Secrets to rotate"), leaver.email);
  await expect.poll(() => list(page, "Members").innerText()).not.toContain(leaver.email);
  expect((await patchbay.api("GET", `/api/mcp/servers/${body.id}`)).body.ownerId).toBe(heir.id);

  await page.getByRole("link", { name: "Replace API key of crm" }).click();
  await expectText(page.getByRole("heading", { level: 1 }), "crm");
  await patchbay.api("PUT", `/api/mcp/servers/${body.id}`, { auth: { ...auth, apiKey: "a-fresh-key" } });
  await page.goBack();
  await list(page, "Members").waitFor();
  await list(page, "Secrets to rotate").waitFor({ state: "detached" });
});

test("a reset link leads to a new password, once", async ({ page }) => {
  const member = await addMember(patchbay);
  await page.goto(`${await signIn(page, patchbay)}/settings/members`);
  await button(await choose(page, member, "Reset password"), "Create link").click();
  await button(page, "Copy Reset link").click();
  const link = await copied(page);

  await page.goto(link);
  await field(page, "New password").fill("a brand new password");
  await page.keyboard.press("Enter");
  await expectText(page.getByRole("button", { name: "Account" }), member.name);
  await page.goto(link);
  await expectText(page.getByRole("heading", { level: 1 }), "This link does not work");
});

test("an admin who steps down loses the admin's controls, and can still leave", async ({ page }) => {
  const admin = await addMember(patchbay, { role: "admin" });
  await page.goto(`${await signInAs(page, admin)}/settings/members`);
  const dialog = await choose(page, admin, "Change role");
  await dialog.getByRole("radio", { name: /^Member/ }).check();
  expect(await dialog.getByRole("radio").count()).toBe(2);
  await button(dialog, "Change role").click();
  await button(page, "Invite member").waitFor({ state: "detached" });
  await dialog.waitFor({ state: "detached" });
  expect(await page.getByRole("button", { name: /^Actions for/ }).count()).toBe(1);

  await button(await choose(page, admin, "Leave organization"), "Leave organization").click();
  await page.waitForURL(/\/sign-in/);
  expect((await admin.api("GET", "/api/me")).status).toBe(401);
});

test("an owner renames, restricts, exports and deletes an organization", async ({ page }) => {
  const owner = await addOrganization(patchbay, { organizationName: "Acme" });
  await page.goto(`${await signInAs(page, owner)}/settings/organization`);
  await field(page, "Name").fill("Acme Ltd");
  await button(page, "Save").first().click();
  await page
    .getByRole("button", { name: /Acme Ltd/ })
    .first()
    .waitFor();
  await page.getByRole("switch", { name: "Only admins share servers" }).click();
  await expect.poll(async () => (await owner.api("GET", "/api/organization")).body.onlyAdminsShare).toBe(true);

  const [download] = await Promise.all([page.waitForEvent("download"), button(page, "Export configuration").click()]);
  expect(download.suggestedFilename()).toMatch(/^patchbay-acme-ltd-[\d-]+\.json$/);
  expect(JSON.parse(readFileSync(await download.path(), "utf8")).members).toMatchObject([{ email: owner.email }]);

  await button(page, "Leave organization").click();
  await page.getByText("Make another member an owner first").waitFor();
  await button(page, "Cancel").click();

  await button(page, "Delete organization").click();
  const dialog = page.getByRole("dialog", { name: "Delete Acme Ltd?" });
  await dialog.getByRole("textbox").fill("Acme");
  expect(await button(dialog, "Delete organization").isDisabled()).toBe(true);
  await dialog.getByRole("textbox").fill("Acme Ltd");
  await page.keyboard.press("Enter");
  await page.waitForURL(/\/sign-in/);
  expect((await owner.api("GET", "/api/me")).status).toBe(401);
});
