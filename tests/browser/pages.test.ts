import { expect } from "vitest";
import { listen } from "../fixtures/http.ts";
import { startEverything } from "../support/everything.ts";
import { startPatchbay } from "../support/patchbay.ts";
import { forThisFile, forThisTest, patchbayForThisFile } from "../support/setup.ts";
import { button, expectText, field, signIn, test } from "./browser.ts";
import { expectUsable } from "./usable.ts";

const patchbay = await patchbayForThisFile();
const everything = await forThisFile(startEverything("streamableHttp"));
const locked = await forThisFile(listen((_, response) => response.writeHead(401).end()));
const working = await patchbay.addServer({ name: "everything", title: "Everything", url: everything.url });
const failing = await patchbay.addServer({ name: "locked", url: locked.url });

test.for([
  ["servers", "settings/servers", "Connected"],
  ["add server", "settings/servers?dialog=add&way=url", "Add and test"],
  ["server", `settings/servers/${working.id}`, "get-sum"],
  ["server resources", `settings/servers/${working.id}?tab=resources`, "architecture.md"],
  ["failed server and its settings", `settings/servers/${failing.id}?tab=settings`, "Delete server"],
  ["connect", "connect", "Copy endpoint URL"],
  ["connect a hosted client", "connect?client=claude", "cannot reach this address"],
  ["no connections", "connections", "Nothing to log in to"],
  ["no connected clients", "settings/clients", "No connected clients"],
  ["no approvals", "approvals", "Nothing waits for you"],
  ["teams and agents", "agents", "Engineering Lead"],
  ["chart of teams", "agents?view=chart", "Engineering Lead"],
  ["built-in agent", "agents/code-reviewer", "This holds for your calls"],
  ["account", "account", "Current password"],
  ["members", "settings/members", "owner@"],
  ["organization", "settings/organization", "Export configuration"],
  ["keys", "settings/keys", "Revoke"],
  ["create key", "settings/keys?dialog=create", "Never give it to a model"],
] as const)("%s is accessible, and fits a phone", async ([, path, ready], { page }) => {
  await page.goto(`${await signIn(page, patchbay)}/${path}`);
  await page.getByText(ready).or(page.getByLabel(ready)).first().waitFor();
  await expectUsable(page);
});

test("the tool runner is accessible, and fits a phone", async ({ page }) => {
  await page.goto(`${await signIn(page, patchbay)}/tools?server=everything&tool=get-structured-content`);
  await field(page, "location").selectOption({ index: 1 });
  await button(page, "Run tool").click();
  await expectText(page.getByRole("region", { name: "Result" }), "Structured content");
  await expectUsable(page);
});

test("setup and sign-in are accessible, and fit a phone", async ({ page }) => {
  const fresh = await forThisTest(startPatchbay({ setUp: false }));
  for (const url of [fresh.setupLink, patchbay.url]) {
    await page.goto(url);
    await field(page, "Email").waitFor();
    await expectUsable(page);
  }
});

test("the API reference needs no sign-in, and loads nothing from elsewhere", async ({ page }) => {
  const origins = new Set<string>();
  page.on("request", (request) => origins.add(new URL(request.url()).origin));
  const response = await page.goto(`${patchbay.url}/api/docs`);
  expect(response?.headers()["content-security-policy"]).toContain("default-src 'none'");

  const route = page.locator("#post-api-mcp-servers");
  await route.locator("summary").click();
  await expectText(route, "timeoutSeconds");
  await expectUsable(page);
  expect([...origins]).toEqual([patchbay.url]);
});

test("the keyboard alone finds and runs a tool", async ({ page }) => {
  await page.goto(`${await signIn(page, patchbay)}/settings/keys`);
  await button(page, "Create key").waitFor();
  await page.keyboard.press("Control+k");
  await page.getByRole("option", { name: "Home" }).waitFor();
  await page.keyboard.type("sum every");
  await page.getByRole("option", { name: "get-sum" }).waitFor();
  await expectUsable(page);
  await page.keyboard.press("Enter");

  await field(page, "a").waitFor();
  await expect
    .poll(() => page.keyboard.press("Tab").then(() => field(page, "a").and(page.locator(":focus")).count()))
    .toBe(1);
  for (const key of ["2", "Tab", "3", "Enter"]) await page.keyboard.press(key);
  await expectText(page.getByRole("region", { name: "Result" }), "is 5");
});

test("a chosen theme overrides the system's, before the application has loaded", async ({ page }) => {
  const background = () => page.evaluate("getComputedStyle(document.body).backgroundColor");
  await page.emulateMedia({ colorScheme: "dark" });
  await page.goto(await signIn(page, patchbay));
  const dark = await background();
  await page.emulateMedia({ colorScheme: "light" });
  expect(await background()).not.toBe(dark);

  await page.getByRole("button", { name: "Account" }).click();
  await page.getByRole("menuitemradio", { name: "Dark" }).click();
  await page.route("**/assets/*.js", (route) => route.abort());
  await page.reload();
  expect(await background()).toBe(dark);
});

test("the menu reaches the other pages on a phone", async ({ page }) => {
  await page.setViewportSize({ width: 375, height: 700 });
  await page.goto(await signIn(page, patchbay));
  await button(page, "Menu").click();
  await page.getByRole("link", { name: "API keys" }).click();
  await expectText(page.getByRole("heading", { level: 1 }), "API keys");
});
