import type { Locator, Page } from "playwright-core";
import { expect } from "vitest";
import { startServers } from "../../bench/scale/servers.ts";
import { router } from "../../web/router.ts";
import { addAgent } from "../support/agents.ts";
import { addMember, addOrganization, type TestMember } from "../support/members.ts";
import { created, startPatchbay } from "../support/patchbay.ts";
import { forThisFile, forThisTest, patchbayForThisFile } from "../support/setup.ts";
import { button, expectText, field, link, signIn, tab, test } from "./browser.ts";
import { furnish } from "./furnished.ts";
import { expectUsable } from "./usable.ts";
import {
  dialogsOf,
  type EmptyViews,
  emptyForMember,
  emptyForOwner,
  emptyTabsOf,
  openViewsOf,
  pagesOf,
} from "./views.ts";

const patchbay = await patchbayForThisFile({ SIGNUP: "open", RATE_LIMIT_PER_MINUTE: "0" });
const furniture = await forThisFile(furnish(patchbay));
const [pages, dialogs, openViews] = [pagesOf(furniture), dialogsOf(furniture), openViewsOf(furniture)];

const addressOf = (home: string, path: string) => (path.startsWith("/") ? patchbay.url + path : `${home}/${path}`);
const shown = (page: Page, text: string) =>
  page.getByText(text).or(page.getByLabel(text)).filter({ visible: true }).first();
const emptyStates = (page: Page) => page.locator("[data-empty-state]");
const open = async (page: Page, path: string) => page.goto(addressOf(await signIn(page, patchbay), path));

/** Fails every request of a page's own, once `held` is over, until the returned function is called. */
async function breakApi(page: Page, held?: Promise<void>) {
  const isOwn = ({ pathname }: URL) => /^\/api\/(?!me$|auth\/|.*count$)/.test(pathname);
  await page.route(isOwn, async (route) => {
    await held;
    await route.fulfill({ status: 500, json: { error: "The database is away." } });
  });
  return () => page.unroute(isOwn);
}

test("every route has a view here", () => {
  // The first only redirects, and the other two have tests of their own below.
  const paths = [
    "/",
    "/setup",
    "/reference",
    ...Object.values({ ...pages, ...dialogs, ...openViews }).map(([path]) => path),
  ];
  const seen = paths.flatMap((path) => router.matchRoutes(new URL(addressOf(`${patchbay.url}/o/id`, path)).pathname));
  expect(Object.keys(router.routesById).filter((id) => !seen.some(({ routeId }) => routeId === id))).toEqual([]);
});

test.for(Object.entries(pages))(
  "%s shows that it is loading, recovers from a failed load, is accessible, and fits a phone",
  async ([, [path, ready]], { page }) => {
    const hold = Promise.withResolvers<void>();
    const repair = await breakApi(page, hold.promise);
    const claimsOfNothing = emptyStates(page).or(page.getByText(/^(No|Nothing|Nobody) .* yet\b/));
    await open(page, path);
    await page.getByRole("main").getByRole("status", { name: "Loading" }).first().waitFor();
    expect(await claimsOfNothing.allInnerTexts()).toEqual([]);
    hold.resolve();
    await shown(page, "The database is away.").waitFor();
    expect(await claimsOfNothing.allInnerTexts()).toEqual([]);
    await repair();
    // The page may have loaded again by itself, as it does when its socket opens.
    await expect
      .poll(() => button(page, "Retry").evaluateAll((all) => all.map((retry) => retry.click()).length))
      .toBe(0);
    await shown(page, ready).waitFor();
    await expectUsable(page, { everyLook: true });
  },
);

test.for(Object.entries(dialogs))("%s is accessible, and fits a phone", async ([, [path, ready]], { page }) => {
  await open(page, path);
  await shown(page, ready).waitFor();
  await expectUsable(page, { everyLook: true });
});

test.for(Object.entries(openViews))(
  "%s needs no sign-in, is accessible, and fits a phone",
  async ([, [path, ready]], { page }) => {
    await page.goto(patchbay.url + path);
    await shown(page, ready).waitFor();
    await expectUsable(page, { everyLook: true });
  },
);

/** Moves within the application, which is far quicker than loading it again for each view. */
async function takeEachStep(page: Page, views: EmptyViews, person?: TestMember) {
  const home = await signIn(page, patchbay, person);
  await page.goto(`${home}/account`);
  await field(page, "Current password").waitFor();
  for (const [path, title, step, outcome] of views) {
    await page.evaluate(`history.pushState({}, "", ${JSON.stringify(addressOf(home, path))})`);
    const empty = emptyStates(page).filter({ has: page.getByRole("heading", { name: title, exact: true }) });
    await button(empty, step).or(link(empty, step)).click();
    await shown(page, outcome).waitFor();
  }
}

test("each empty state of a new organization leads to a step that the viewer may take", async ({ page }) => {
  const owner = await addOrganization(patchbay);
  await takeEachStep(page, emptyForOwner, owner);
  await owner.api("PUT", "/api/organization", { onlyAdminsAdd: true });
  await takeEachStep(page, emptyForMember, await addMember(patchbay, { inviter: owner }));
});

test("each empty tab and filter leads to a step that the viewer may take", async ({ page }) => {
  const { forOwner, forMember } = emptyTabsOf(furniture);
  await takeEachStep(page, forOwner);
  await takeEachStep(page, forMember, await addMember(patchbay));
});

test("a failed refresh keeps what was loaded, and a filter that failed to load says so", async ({ page }) => {
  await open(page, "activity?tab=changes");
  await shown(page, "Nightly reminders").waitFor();
  const repair = await breakApi(page);
  await shown(page, "This may be out of date").waitFor();
  await shown(page, "Nightly reminders").waitFor();
  await repair();

  await page.route("**/api/workflows", (route) => route.abort());
  await link(page, "Executions").click();
  await shown(page, "Part of this page could not be loaded").waitFor();
  await page.unroute("**/api/workflows");
  await button(page, "Retry").click();
  await page.getByRole("option", { name: "review-change" }).waitFor({ state: "attached" });
});

test.for([
  [
    "server",
    `settings/servers/${furniture.servers.ledger.id}?tab=settings`,
    "Delete server",
    ["Olive Owner", "bookkeeper"],
  ],
  ["secret", "settings/secrets", "Delete ALLEN_LEDGER_TOKEN", ["Olive Owner", "ledger"]],
  ["repository", "settings/repositories", "Delete billing", ["Olive Owner", "fix-rounding"]],
  ["agent", "agents/bookkeeper", "Delete", ["Olive Owner", "month-end", "finance-lead", "Nightly reminders"]],
  ["workflow", "workflows/month-end", "Delete", ["month-end", "Olive Owner"]],
  ["workspace", `workspaces/${furniture.workspace.id}`, "Delete", ["Olive Owner", "billing"]],
  ["webhook", `settings/webhooks/${furniture.webhook.id}?tab=settings`, "Delete webhook", ["Pager", "All events"]],
  ["key", "settings/keys", "Revoke Nightly reminders", ["bookkeeper", "Never"]],
] as const)("deleting one %s names its owner and what depends on it", async ([, path, act, facts], { page }) => {
  await open(page, path);
  await button(page, act).click();
  for (const fact of facts) await expectText(page.getByRole("dialog"), fact);
});

test("a team's lead is not deleted, and the dialog leads to replacing it", async ({ page }) => {
  await open(page, "agents/finance-lead?dialog=delete");
  await expectText(page.getByRole("dialog"), "A lead cannot be deleted");
  expect(await button(page, "Delete agent").count()).toBe(0);
  await link(page, "Give the team another lead").click();
  await expectText(page.getByRole("dialog"), "Bookkeeper");
});

test("the command palette finds records of every kind by name", async ({ page }) => {
  await open(page, "account");
  for (const [name, address] of [
    ["Ledger", furniture.servers.ledger.id],
    ["Bookkeeper", "agents/bookkeeper"],
    ["Finance", "agents?q=Finance"],
    ["month-end", "workflows/month-end"],
    ["fix-rounding", furniture.workspace.id],
    ["Which invoices", furniture.chat.id],
    ["Audit log", "activity?tab=changes"],
    ["Invite member", "members?dialog=invite"],
  ]) {
    await page.getByRole("button", { name: /^Search/ }).click();
    await page.getByRole("combobox", { name: /^Search/ }).fill(name);
    await page.getByRole("option", { name }).last().click();
    await page.waitForURL(({ href }) => href.includes(address));
  }
});

test("a toast leaves the bar of a selection free on a phone", async ({ page }) => {
  await page.setViewportSize({ width: 375, height: 700 });
  await open(page, "agents");
  await field(page, "Select Bookkeeper").check();
  await button(page, "Export").click();
  const toast = await page.getByRole("dialog").filter({ hasText: "Exported" }).boundingBox();
  const bar = await page.getByRole("region", { name: "Selection" }).boundingBox();
  expect(Number(toast?.y) + Number(toast?.height)).toBeLessThanOrEqual(Number(bar?.y));
});

test("Activity finds a call by its request id, and follows changes", async ({ page }) => {
  const calls = (await patchbay.api("GET", "/api/activity?tool=void_invoice")).body;
  await open(page, "activity");
  await field(page, "Request id").fill(calls[0].requestId);
  await expect
    .poll(() => page.getByRole("main").getByRole("listitem").allInnerTexts())
    .toEqual([expect.stringContaining("void_invoice")]);
  await tab(page, "Changes").click();
  await shown(page, "Nightly reminders").waitFor();
  created(await patchbay.api("POST", "/api/keys", { name: "Made meanwhile", scopes: ["mcp"] }));
  await shown(page, "Made meanwhile").waitFor();
});

test("the sidebar fits a laptop's screen", async ({ page }) => {
  await open(page, "account");
  const hidden = await page
    .getByRole("navigation", { name: "Main" })
    .evaluate((nav) => nav.scrollHeight - nav.clientHeight);
  expect(hidden).toBe(0);
});

test("the tool runner is accessible, and fits a phone", async ({ page }) => {
  await page.goto(`${await signIn(page, patchbay)}/tools?server=everything&tool=get-structured-content`);
  await field(page, "location").selectOption({ index: 1 });
  await button(page, "Run tool").click();
  await expectText(page.getByRole("region", { name: "Result" }), "Structured content");
  await expectUsable(page, { everyLook: true });
});

test("setup is accessible, and fits a phone", async ({ page }) => {
  const fresh = await forThisTest(startPatchbay({ setUp: false }));
  await page.goto(fresh.setupLink);
  await field(page, "Email").waitFor();
  await expectUsable(page, { everyLook: true });
});

test("the API reference needs no sign-in, and loads nothing from elsewhere", async ({ page }) => {
  const origins = new Set<string>();
  page.on("request", (request) => origins.add(new URL(request.url()).origin));
  const response = await page.goto(`${patchbay.url}/api/docs`);
  expect(response?.headers()["content-security-policy"]).toContain("default-src 'none'");

  const route = page.locator("#post-api-mcp-servers");
  await route.locator("summary").click();
  await expectText(route, "timeoutSeconds");
  await expectUsable(page, { everyLook: true });
  expect([...origins]).toEqual([patchbay.url]);
});

test("the keyboard alone finds and runs a tool", async ({ page }) => {
  await page.goto(`${await signIn(page, patchbay)}/settings/keys`);
  await button(page, "Create key").waitFor();
  await page.keyboard.press("Control+k");
  await page.getByRole("option", { name: "Home" }).waitFor();
  await page.keyboard.type("sum every");
  await page.getByRole("option", { name: "get-sum" }).waitFor();
  await expectUsable(page, { everyLook: true });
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

// Last, since it fills the organization.
test("long lists render a page at a time, and all tools are fetched only where they are needed", async ({ page }) => {
  const many = await forThisTest(startServers());
  for (const first of [0, 40, 80]) {
    const numbers = Array.from({ length: 40 }, (_, at) => first + at);
    const mcpServers = numbers.map((at) => ({ name: `many-${at}`, type: "http", url: `${many.url}/${at}` }));
    created(await patchbay.api("POST", "/api/mcp/import", { text: JSON.stringify({ mcpServers }) }));
    for (const at of numbers) await addAgent(patchbay, { name: `many-${at}`, externalMcpServers: [`many-${at}`] });
  }
  const fetched: string[] = [];
  page.on("request", (request) => fetched.push(new URL(request.url()).pathname));
  const expectOnePage = (rows: Locator) => expect.poll(() => rows.count()).toBe(100);

  await open(page, "settings/servers");
  await expectOnePage(page.getByRole("main").getByRole("switch"));
  await link(page, "Activity").click();
  await page.getByRole("option", { name: "Tools: choose a server" }).waitFor({ state: "attached" });
  await link(page, "Teams & Agents").click();
  await expectOnePage(page.getByRole("main").getByRole("listitem"));
  await page.keyboard.press("Control+k");
  await page.getByRole("option", { name: "Home" }).waitFor();
  expect(fetched).not.toContain("/api/mcp/tools");
  await page.keyboard.type("many-1");
  await expect.poll(() => page.getByRole("group", { name: "Servers" }).getByRole("option").count()).toBe(10);

  const preview = page.waitForResponse("**/access-preview");
  await open(page, "agents/many-99?dialog=edit");
  await expectOnePage(page.getByRole("list", { name: "Servers" }).getByRole("checkbox"));
  expect(await field(page, "many-99").isChecked()).toBe(true);
  expect((await (await preview).json()).servers).toHaveLength(2);
});
