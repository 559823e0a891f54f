import { execSync } from "node:child_process";
import type { Page } from "playwright-core";
import { expect } from "vitest";
import { addRawServer, patchbayForThisFile } from "../support/setup.ts";
import { button, expectText, field, signIn, test } from "./browser.ts";

const patchbay = await patchbayForThisFile();

async function submitSignIn(page: Page, password = patchbay.owner.password) {
  await field(page, "Email").fill(patchbay.owner.email);
  await field(page, "Password").fill(password);
  await page.keyboard.press("Enter");
}

test("signing out closes the dashboard, and signing in returns to the page that was asked for", async ({ page }) => {
  const keysPage = `${await signIn(page, patchbay)}/settings/keys`;
  await page.goto(keysPage);
  await page.getByRole("button", { name: "Account" }).click();
  await page.getByRole("menuitem", { name: "Sign out" }).click();
  await page.waitForURL("**/sign-in");

  await page.goto(keysPage);
  await submitSignIn(page, "not the password");
  await expectText(page.getByRole("alert"), "password");
  await submitSignIn(page);
  await expect.poll(() => page.url()).toBe(keysPage);
});

test("signing in never leads outside the dashboard", async ({ page }) => {
  const elsewhere = patchbay.url.replace("http://127.0.0.1", "//localhost");
  await page.goto(`${patchbay.url}/sign-in?next=${elsewhere}/healthz`);
  await submitSignIn(page);
  await page.waitForURL("**/o/*");
  expect(new URL(page.url()).origin).toBe(patchbay.url);
});

test("a session that ends leads to sign-in", async ({ page }) => {
  await page.goto(`${await signIn(page, patchbay)}/settings/servers`);
  await button(page, "Add server").waitFor();
  await page.context().clearCookies();
  await page.getByRole("link", { name: "API keys" }).click();
  await expect.poll(() => page.url()).toMatch(/\/sign-in\?.*next=.*keys$/);
});

test("another organization's address shows nothing", async ({ page }) => {
  await signIn(page, patchbay);
  await page.goto(`${patchbay.url}/o/someone-else/settings/servers`);
  await expectText(page.locator("body"), "Page not found");
});

test("a key is shown once, has its scopes and expiry, and stops working when revoked", async ({ page }) => {
  await page.goto(`${await signIn(page, patchbay)}/settings/keys`);
  await button(page, "Create key").click();
  const dialog = page.getByRole("dialog");
  await field(dialog, "Name").fill("Deploy script");
  await dialog.getByRole("checkbox", { name: /^manage/ }).check();
  await field(dialog, "Expires").selectOption("In 30 days");
  await button(dialog, "Create key").click();
  const key = await dialog.locator("pre").innerText();
  const status = async () =>
    (await fetch(`${patchbay.url}/api/keys`, { headers: { authorization: `Bearer ${key}` } })).status;
  expect(await status()).toBe(200);

  await button(dialog, "Done").click();
  await dialog.waitFor({ state: "detached" });
  await expectText(page.getByRole("listitem").filter({ hasText: "Deploy script" }), "in 30 days");
  expect(await page.content()).not.toContain(key);

  await button(page, "Revoke Deploy script").click();
  await button(page, "Revoke key").click();
  await expect.poll(status).toBe(401);
  await expect.poll(() => page.getByRole("main").innerText()).not.toContain("Deploy script");
});

test("the snippets name one server's endpoint, and the curl command runs as it is", async ({ page }) => {
  const { name } = await addRawServer(patchbay, { tools: ["forecast"] });
  await page.goto(`${await signIn(page, patchbay)}/connect`);
  await field(page, "Tools").selectOption(`/servers/${name}`);
  async function snippet(client: string) {
    await page.getByRole("tab", { name: client }).click();
    await button(page, `Create key for ${client}`).click();
    await page.getByText("ready to copy").waitFor();
    return page.getByRole("tabpanel", { name: client }).locator("pre").innerText();
  }

  const url = `${patchbay.url}/mcp/servers/${name}`;
  const headers = { Authorization: expect.stringMatching(/^Bearer pb_/) };
  expect(JSON.parse(await snippet("Cursor"))).toEqual({ mcpServers: { [name]: { url, headers } } });
  expect(JSON.parse(await snippet("VS Code"))).toEqual({ servers: { [name]: { type: "http", url, headers } } });
  expect(await snippet("Codex")).toContain(
    `[mcp_servers.${name}]\nurl = "${url}"\nhttp_headers = { Authorization = "Bearer pb_`,
  );
  expect(await snippet("Claude Code")).toContain(`${name} "${url}" --header "Authorization: Bearer pb_`);
  const env = { PATH: process.env.PATH };
  expect(execSync(await snippet("curl"), { encoding: "utf8", stdio: "pipe", env })).toContain('"name":"forecast"');
  const keys = (await patchbay.api("GET", "/api/keys")).body.map(({ name }: { name: string }) => name);
  expect(keys).toEqual(expect.arrayContaining(["Cursor", "VS Code", "Codex", "curl"]));

  await page.getByRole("tab", { name: "Cursor" }).click();
  await field(page, "Signs in").selectOption("browser");
  await expect
    .poll(async () => JSON.parse(await page.locator("pre").innerText()))
    .toEqual({ mcpServers: { [name]: { url } } });

  for (const hosted of ["claude.ai", "ChatGPT"]) {
    await page.getByRole("tab", { name: hosted }).click();
    expect(await page.getByRole("tabpanel", { name: hosted }).locator("pre").innerText()).toBe(url);
  }
});
