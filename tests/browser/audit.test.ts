import { readFileSync } from "node:fs";
import { expect } from "vitest";
import { addMember, addOrganization } from "../support/members.ts";
import { created } from "../support/patchbay.ts";
import { patchbayForThisFile } from "../support/setup.ts";
import { writeStored } from "../support/stored.ts";
import { button, expectText, field, link, row, signIn, tab, test } from "./browser.ts";
import { expectUsable } from "./usable.ts";

const patchbay = await patchbayForThisFile({ SIGNUP: "open" });

test("an admin reads, filters, pages and exports the changes", async ({ page }) => {
  for (let count = 0; count < 45; count++) await patchbay.api("PUT", `/api/secrets/KEY_${count}`, { value: "hidden" });
  const ann = await addMember(patchbay, { name: "Ann <b>Lee</b>" });
  const fields = { name: "notes", type: "http", url: "http://127.0.0.1:1/mcp", enabled: false };
  const { id } = created(await ann.api("POST", "/api/mcp/servers", fields));
  await ann.api("PUT", `/api/mcp/servers/${id}`, { url: "http://127.0.0.1:1/v2", headers: { "X-Token": "hidden" } });

  await page.goto(`${await signIn(page, patchbay)}/activity`);
  await tab(page, "Changes").click();
  const rows = page.getByRole("list", { name: "Changes" }).getByRole("listitem");
  const sentence = "Ann <b>Lee</b> changed url and headers.x-token of the server notes, with the key Invitation";
  await expectText(rows.first(), sentence);
  await link(page, "Older changes").click();
  await expectText(rows.last(), "Olive Owner joined the organization");

  await field(page, "Member").selectOption(ann.id);
  await expect.poll(() => rows.count()).toBe(4);
  await expectUsable(page);
  await link(rows.first(), "notes").click();
  await page.reload();
  await expect.poll(() => rows.count()).toBe(2);
  await expectUsable(page);

  const [download] = await Promise.all([page.waitForEvent("download"), button(page, "Export as CSV").click()]);
  const exported = readFileSync(await download.path(), "utf8");
  expect(exported.match(/server\.\w+/g)).toEqual(["server.updated", "server.created"]);

  await field(page, "Kind").selectOption("Webhooks");
  await link(page, "Clear filters").click();
  await row(page, "added the secret ALLEN_KEY_44").waitFor();
});

test("an admin sets the retention, is warned of shortening it, and is given the id of a fault", async ({ page }) => {
  const owner = await addOrganization(patchbay);
  await page.goto(`${await signIn(page, patchbay, owner)}/settings/organization`);
  const form = page.locator("form").filter({ hasText: "Days to keep calls" });
  await field(form, "Days to keep calls").fill("90");
  await field(form, "Days to keep changes").fill("30");
  await expectText(form, "deletes the older entries");
  await expectUsable(page);

  writeStored(patchbay, "create trigger broken before update on organizations begin select raise(abort, 'full'); end");
  const [failed] = await Promise.all([
    page.waitForResponse((response) => response.status() === 500),
    button(form, "Save").click(),
  ]);
  writeStored(patchbay, "drop trigger broken");
  await expectText(form, `Request id: ${failed.headers()["x-request-id"]}`);

  await button(form, "Save").click();
  await page.getByText("Settings saved").waitFor();
  const { body } = await owner.api("GET", "/api/organization");
  expect(body).toMatchObject({ activityRetentionDays: 90, auditRetentionDays: 30 });
});
