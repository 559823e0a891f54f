import type { Page } from "playwright-core";
import { expect } from "vitest";
import { listen, sendJson } from "../fixtures/http.ts";
import { type Exchange, startRawServer } from "../fixtures/raw-server.ts";
import { startSdkServer } from "../fixtures/sdk-servers.ts";
import { connect } from "../support/clients.ts";
import { addRawServer, forThisTest, patchbayForThisFile } from "../support/setup.ts";
import { button, expectText, field, signIn, test } from "./browser.ts";

const patchbay = await patchbayForThisFile();

async function add(page: Page, name: string, url: string, transport?: string) {
  await page.goto(`${await signIn(page, patchbay)}/settings/servers?dialog=add&way=url`);
  const dialog = page.getByRole("dialog", { name: "Add an MCP server" });
  await field(dialog, "URL").fill(url);
  await field(dialog, "Name").fill(name);
  if (transport) {
    await dialog.getByText("More options").click();
    await field(dialog, "Transport").selectOption(transport);
  }
  await button(dialog, "Add and test").click();
  return dialog;
}

function requireKey({ headers, response }: Exchange) {
  if (headers["x-api-key"] === "right") return false;
  sendJson(response, 401, { error: "unauthorized" });
  return true;
}

test("bad input is shown at its field", async ({ page }) => {
  const server = await forThisTest(startRawServer());
  const dialog = await add(page, "Not A Slug", server.url);
  await expectText(dialog.getByRole("alert"), "lower-case");
  expect(await dialog.locator("input[aria-invalid=true]:focus").inputValue()).toBe("Not A Slug");
});

test("a server that needs a key is repaired in the dialog", async ({ page }) => {
  const server = await forThisTest(startRawServer({ intercept: requireKey }));
  const dialog = await add(page, "keyed", server.url);
  await expectText(dialog, "Needs an API key");
  await field(dialog, "API key").fill("wrong");
  await button(dialog, "Save and test").click();
  await expectText(dialog, "API key refused");
  await field(dialog, "API key").fill("right");
  await button(dialog, "Save and test").click();
  await expectText(dialog, "Connected, with 1 tool");
});

test("a server that speaks SSE is repaired with one click", async ({ page }) => {
  const server = await forThisTest(startSdkServer("sse"));
  const dialog = await add(page, "older", server.url, "Streamable HTTP");
  await button(dialog, "Switch to SSE").click();
  await expectText(dialog, "answered over SSE");
});

test("a wrong URL can be corrected, or the server discarded", async ({ page }) => {
  const site = await forThisTest(listen((_, response) => response.setHeader("content-type", "text/html").end("<p>Hi")));
  const server = await forThisTest(startRawServer());
  const dialog = await add(page, "corrected", site.url);
  await expectText(dialog, "Not an MCP endpoint");
  await field(dialog, "URL").fill(server.url);
  await button(dialog, "Save and test").click();
  await expectText(dialog, "Connected");

  await add(page, "discarded", site.url);
  await button(dialog, "Discard server").click();
  await dialog.waitFor({ state: "detached" });
  expect((await patchbay.api("GET", "/api/mcp/servers")).text).not.toContain("discarded");
});

test("the switches decide what clients are offered", async ({ page }) => {
  const { name, record } = await addRawServer(patchbay, { tools: ["read", "write"] });
  const client = await connect("modern", { url: `${patchbay.url}/mcp`, key: patchbay.apiKey });
  const offered = async () => (await client.toolNames()).filter((tool) => tool.startsWith(`${name}__`));
  await page.goto(`${await signIn(page, patchbay)}/settings/servers/${record.id}`);

  await page.getByRole("switch", { name: "Enable write" }).click();
  await expect.poll(offered).toEqual([`${name}__read`]);
  await page.getByRole("searchbox").fill("writ");
  await button(page, "Enable 1 shown").click();
  await expect.poll(offered).toHaveLength(2);
  expect(page.url()).toContain("?q=writ");

  await page.getByRole("link", { name: "MCP Servers" }).first().click();
  const row = page.getByRole("listitem").filter({ hasText: name });
  await row.getByRole("switch").click();
  await expectText(row, "Disabled");
  expect(await offered()).toEqual([]);
});

test("settings are saved, secrets stay hidden, and deleting names the record and its owner", async ({ page }) => {
  const secrets = { auth: { type: "apiKey", apiKey: "first-secret" }, headers: { "x-keep": "kept", "x-drop": "gone" } };
  const { name, record, path, requests, url } = await addRawServer(patchbay, {}, secrets);
  const stored = async () => (await patchbay.api("GET", path)).body;
  const form = (name: string) => page.getByRole("form", { name });
  await page.goto(`${await signIn(page, patchbay)}/settings/servers/${record.id}?tab=settings`);

  await field(page, "Title").fill("Ledger");
  await button(form("General"), "Save").click();
  await page.getByRole("radio", { name: /^Secure/ }).check();
  await field(page, "Time-out in seconds").fill("90");
  await button(form("Calls"), "Save").click();
  await expect.poll(stored).toMatchObject({ title: "Ledger", effectiveApproval: "auto", timeoutSeconds: 90 });
  expect(await page.content()).not.toContain("first-secret");

  await field(page, "URL").fill(`${url}/elsewhere`);
  await expectText(form("Connection"), "drops the stored API key and headers");
  await field(page, "URL").fill(url);
  await field(page, "API key").fill("second-secret");
  await button(page, "Remove header x-drop").click();
  await button(form("Connection"), "Save").click();
  await expect.poll(() => requests.at(-1)?.headers).toMatchObject({ "x-api-key": "second-secret", "x-keep": "kept" });
  expect(requests.at(-1)?.headers).not.toHaveProperty("x-drop");

  await button(page, "Delete key").click();
  await button(page.getByRole("dialog"), "Delete key").click();
  await expect.poll(stored).toMatchObject({ auth: { type: "none" } });

  await button(page, "Delete server").click();
  const dialog = page.getByRole("dialog", { name: "Delete Ledger?" });
  for (const fact of [name, patchbay.owner.name]) await expectText(dialog, fact);
  await button(dialog, "Delete server").click();
  await page.waitForURL("**/settings/servers");
  expect((await patchbay.api("GET", path)).status).toBe(404);
});

test("a list that cannot be loaded says so, and offers a retry", async ({ page }) => {
  const { name } = await addRawServer(patchbay);
  await page.route("**/api/mcp/servers", (route) => route.abort());
  await page.goto(`${await signIn(page, patchbay)}/settings/servers`);
  await expectText(page.getByRole("alert"), "could not be reached");
  await page.unrouteAll();
  await button(page, "Retry").click();
  await expectText(page.getByRole("list", { name: "Servers" }), name);
});
