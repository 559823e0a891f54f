// No remote preset is connected here, since that would reach its vendor.
import { expect } from "vitest";
import { addMember } from "../support/members.ts";
import { patchbayForThisFile, stopAsking } from "../support/setup.ts";
import { handleFor } from "../support/stdio.ts";
import { button, expectText, field, link, signIn, tab, test } from "./browser.ts";
import { expectUsable } from "./usable.ts";

const patchbay = await patchbayForThisFile();
const INSTALL_MS = 150_000;

test("a preset is found, reviewed and connected, and its tools answer", { timeout: 180_000 }, async ({ page }) => {
  await page.goto(`${await signIn(page, patchbay)}/settings/servers`);
  await button(page, "Add server").click();
  const dialog = page.getByRole("dialog");
  await button(dialog, "Linear").waitFor();
  await expectUsable(page);
  await dialog.getByRole("searchbox").fill("graph notes");
  expect(await button(dialog, "Linear").count()).toBe(0);
  await button(dialog, "Memory").click();
  await expectText(dialog, "npx -y @modelcontextprotocol/server-memory@");
  expect(await dialog.getByRole("link").getAttribute("href")).toContain("/memory");
  expect(await dialog.locator("input[type=password]").count()).toBe(0);

  await button(dialog, "Connect").click();
  await dialog.getByRole("list", { name: "Tools" }).getByText("create_entities").waitFor({ timeout: INSTALL_MS });
  const [record] = (await patchbay.api("GET", "/api/mcp/servers")).body;
  expect(await handleFor(patchbay, await stopAsking(patchbay, record)).call("read_graph")).toContain("entities");

  await link(dialog, "View server").click();
  await tab(page, "Process").click();
  await expectText(page.getByRole("tabpanel"), "Running");
  await expectText(page.getByRole("log"), "running on stdio");
  await expectUsable(page);
  await tab(page, "Settings").click();
  await expectText(page.getByRole("tabpanel"), "npx -y @modelcontextprotocol/server-memory@");
  expect(await field(page, "Command").count()).toBe(0);
});

test("a method asks only for its own fields, and a missing secret is named", async ({ page }) => {
  const home = await signIn(page, patchbay);
  await page.goto(`${home}/settings/servers?dialog=add&choice=github`);
  await page.getByRole("radio", { name: /through your app/ }).check();
  await expectText(page.getByRole("list", { name: "Steps" }), "register a GitHub App");
  await expectText(page.getByRole("dialog"), `/api/oauth/callback/${home.split("/").at(-1)}/github`);
  await field(page, "Client secret").waitFor();
  expect(await field(page, "Personal access token").count()).toBe(0);

  await button(page, "All presets").click();
  await button(page, "Postgres").click();
  expect(await page.getByRole("switch", { name: "Allow writes" }).isChecked()).toBe(false);
  await field(page, "Source of Connection string").selectOption("Organization's secret");
  await button(page, "Connect").click();
  await expectText(page.getByRole("alert"), "ALLEN_POSTGRES_CONNECTION_STRING has no value");
  await field(page, "Connection string").waitFor();
  await expectUsable(page);
});

test("a database preset shows the command that it will run, with writes or without", async ({ page }) => {
  await page.goto(`${await signIn(page, patchbay)}/settings/servers?dialog=add&choice=mongodb`);
  await expectText(page.getByRole("dialog"), "--readOnly");
  await page.getByRole("switch", { name: "Allow writes" }).click();
  await expect.poll(() => page.getByRole("dialog").innerText()).not.toContain("--readOnly");
});

test("a preset's record changes its credential, its method and whether it may write", async ({ page }) => {
  // Disabled, so that nothing is installed or started.
  const { id } = await patchbay.addServer({
    name: "shop",
    type: "stdio",
    enabled: false,
    source: { kind: "preset", presetName: "postgres" },
    credentials: { POSTGRES_CONNECTION_STRING: "postgres://first@127.0.0.1:1/shop" },
  });
  const stored = async () => (await patchbay.api("GET", `/api/mcp/servers/${id}`)).body;
  await page.goto(`${await signIn(page, patchbay)}/settings/servers/${id}?tab=settings`);
  const save = button(page.getByRole("form", { name: "Connection" }), "Save");

  await field(page, "Connection string").fill("postgres://second@127.0.0.1:1/shop");
  const [request] = await Promise.all([page.waitForRequest((sent) => sent.method() === "PUT"), save.click()]);
  expect(request.postDataJSON()).toEqual({
    credentials: { POSTGRES_CONNECTION_STRING: "postgres://second@127.0.0.1:1/shop" },
  });
  await expect.poll(() => field(page, "Connection string").inputValue()).toBe("");

  await page.getByRole("switch", { name: "Allow writes" }).click();
  await page.getByRole("radio", { name: /^Each member/ }).check();
  await save.click();
  await expect.poll(stored).toMatchObject({ source: { method: "personal-key", allowWrites: true } });
  await button(page, "Enter key").click();
  await field(page.getByRole("dialog"), "Connection string").fill("postgres://own@127.0.0.1:1/shop");
  await button(page, "Save key").click();
  await expect.poll(stored).toMatchObject({ login: { state: "signed_in" } });
});

test("a member is told which ways are for admins", async ({ page }) => {
  const home = await signIn(page, patchbay, await addMember(patchbay));
  await page.goto(`${home}/settings/servers?dialog=add&choice=memory`);
  const dialog = page.getByRole("dialog");
  await expectText(dialog, "For admins only");
  expect(await button(dialog, "Connect").count()).toBe(0);
  for (const way of ["Repository", "Command"]) {
    await tab(dialog, way).click();
    await expectText(dialog.getByRole("tabpanel", { name: way }), "For admins only");
  }
  await page.goto(`${home}/settings/secrets`);
  await expectText(page.getByRole("main"), "For admins only");
});

test("the page says what a runner cannot promise, or that there is none", async ({ page }) => {
  const real = (await patchbay.api("GET", "/api/runner")).body;
  const lacking = { confined: false, confinementProblem: "bubblewrap is not installed.", keepsFiles: false };
  await page.route("**/api/runner", (route) =>
    route.fulfill({ json: { ...real, available: false, problem: "It is off." } }),
  );
  await page.goto(`${await signIn(page, patchbay)}/settings/servers?dialog=add&way=command`);
  const dialog = page.getByRole("dialog");
  await expectText(dialog, "No runner is available");
  expect(await field(dialog, "Arguments").count()).toBe(0);

  await page.route("**/api/runner", (route) => route.fulfill({ json: { ...real, ...lacking } }));
  await button(dialog, "Check again").click();
  await expectText(dialog, "Processes are not confined");
  await expectText(dialog, "bubblewrap is not installed.");
  await expectText(dialog, "own files will not last");
  await field(dialog, "Arguments").waitFor();
});
