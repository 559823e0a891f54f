import { expect } from "vitest";
import { addOrganization, apiWithCookie } from "../support/members.ts";
import { created } from "../support/patchbay.ts";
import { patchbayForThisFile } from "../support/setup.ts";
import { button, expectText, field, link, row, signIn, test } from "./browser.ts";
import { expectUsable } from "./usable.ts";

const patchbay = await patchbayForThisFile({ SIGNUP: "open" });
const NAME = "Acme <b>Rockets</b>";
const acme = await addOrganization(patchbay, { organizationName: NAME });
const globex = await addOrganization(patchbay, { organizationName: "Globex" });
const operatorsPath = `/api/operator/organizations/${globex.organizationId}`;

test("the operator finds an organization, limits it, suspends it and lifts that", async ({ page }) => {
  const dialog = page.getByRole("dialog", { name: /^(Set|Suspend|Lift) / });
  async function choose(action: string) {
    await button(page, `Actions for ${NAME}`).click();
    await page.getByRole("menuitem", { name: action }).click();
    await expectText(dialog, acme.email);
  }
  await page.goto(await signIn(page, patchbay));
  await page.getByRole("button", { name: "Account" }).click();
  await page.getByRole("menuitem", { name: "Organizations" }).click();
  await choose("Set limits");
  await field(page, "Servers").fill("5000");
  await button(page, "Save limits").click();
  await expectText(page.getByRole("alert"), "from 0 to 2000");
  await field(page, "Servers").fill("5");
  await field(page, "Executions at a time").fill("2");
  await expectUsable(page);
  await button(page, "Save limits").click();
  await expectText(row(page, NAME), "0 of 5");

  await choose("Suspend");
  await field(page, "Reason").fill("The invoice is unpaid. Write to billing@example.com.");
  await expectUsable(page);
  await button(page, "Suspend organization").click();
  await expectText(row(page, NAME), "The invoice is unpaid.");
  await dialog.waitFor({ state: "detached" });
  await expectUsable(page);
  expect((await acme.api("GET", "/api/me")).body.code).toBe("suspended");

  await field(page, "Search by name, owner or id").fill(acme.email);
  await expect.poll(() => page.getByRole("list", { name: "Organizations" }).getByRole("listitem").count()).toBe(1);
  await choose("Lift suspension");
  await button(page, "Lift suspension").click();
  await expectText(row(page, NAME), "Active");
  expect((await acme.api("GET", "/api/organization/limits")).body).toMatchObject({ serverLimit: 5, executionLimit: 2 });
});

test("a tenant sees its limits, then why it is suspended, and goes on in another organization", async ({ page }) => {
  const { token } = created(await acme.api("POST", "/api/invitations", { email: globex.email }));
  created(await apiWithCookie(patchbay, globex.cookie)("POST", "/api/invitations/accept", { token }));
  await patchbay.api("PUT", operatorsPath, { serverLimit: 7 });
  const home = await signIn(page, patchbay, globex);
  await page.goto(`${home}/operator`);
  await page.getByText("Page not found").waitFor();

  const connected = page.waitForEvent("websocket");
  await page.goto(`${home}/settings/organization`);
  await connected;
  await page.getByText("0 of 7").waitFor();
  await page.getByRole("button", { name: "Account" }).click();
  await page.getByRole("menuitem", { name: "Account" }).waitFor();
  expect(await page.getByRole("menuitem", { name: "Organizations" }).count()).toBe(0);
  await page.keyboard.press("Escape");
  await expectUsable(page);

  await patchbay.api("POST", `${operatorsPath}/suspend`, { reason: "The invoice is unpaid." });
  await page.getByRole("heading", { name: "Globex is suspended" }).waitFor();
  await expectText(page.getByRole("main"), "The invoice is unpaid.");
  await expectUsable(page);
  await link(page, `Go to ${NAME}`).click();
  await page.getByRole("navigation", { name: "Main" }).waitFor();
  expect(page.url()).toContain(acme.organizationId);
});
