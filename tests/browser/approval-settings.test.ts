import { expect } from "vitest";
import { startRawServer } from "../fixtures/raw-server.ts";
import { addMember } from "../support/members.ts";
import { addRawServer, forThisTest, patchbayForThisFile } from "../support/setup.ts";
import { button, choice, expectText, field, link, row, signIn, tab, test } from "./browser.ts";
import { expectUsable } from "./usable.ts";

const patchbay = await patchbayForThisFile();
const colleague = await addMember(patchbay, { name: "Cora Colleague" });

function tool(name: string, description: string, readOnlyHint: boolean) {
  return { name, description, inputSchema: { type: "object" }, annotations: { readOnlyHint } };
}

const tools = [
  tool("delete_note", "Deletes a note.", false),
  tool("list_notes", "Lists the notes in a folder.", true),
  tool("send_note", "Mails a note to anyone.", true),
];

const stored = (path: string) => async () => (await patchbay.api("GET", path)).body;

test("an owner asks only for writes, names approvers, and the Review tab says so", async ({ page }) => {
  const { record, path } = await addRawServer(patchbay, { tools }, { protection: "external" });
  await page.goto(`${await signIn(page, patchbay)}/settings/servers/${record.id}?tab=settings`);
  const approval = page.getByRole("form", { name: "Approval" });
  await expectText(approval, "Manual, since this server is external");

  await choice(page, "Only for writes").click();
  await expectText(approval, "every tool counts as a write and asks");
  await button(page, "Choose 2 suggested tools").click();
  await choice(page, "send_note").click();
  await button(approval, "Save").click();
  await expect.poll(stored(path)).toMatchObject({ approval: "writes", readOnlyTools: ["list_notes"] });

  for (const name of ["Named approvers", "Cora Colleague", "Olive Owner", "Cora Colleague"]) {
    await choice(page, name).click();
  }
  await choice(page, "Only in a signed-in browser").click();
  await choice(page, "Offer “always allow”").click();
  await expectUsable(page);
  await button(page.getByRole("form", { name: "Approvers" }), "Save").click();
  await expect
    .poll(stored(path))
    .toMatchObject({ approvers: [colleague.id], approvalNeedsBrowser: true, mayAlwaysAllow: false });

  await tab(page, "Review").click();
  await expectText(page.getByRole("main"), "2 of 3 tools need approval.");
  await expectText(page.getByRole("main"), "Cora Colleague, only in a signed-in browser");
  expect(await page.getByRole("list", { name: "Confirmed read-only" }).innerText()).toBe("list_notes");
  await expectUsable(page);
});

test("exceptions for single tools add up, and undo nothing that a colleague has set", async ({ page }) => {
  const { record, path } = await addRawServer(patchbay, { tools }, { approval: "writes" });
  const address = `${await signIn(page, patchbay)}/settings/servers/${record.id}`;
  await page.goto(address);
  await expectText(page.getByRole("main"), "Every tool needs approval. No tool is confirmed as read-only yet");

  await patchbay.api("PUT", path, { autoTools: ["unlisted"] });
  await field(page, "Approval for list_notes").selectOption("Runs (read-only)");
  await field(page, "Approval for send_note").selectOption("Never asks");
  await field(page, "Approval for delete_note").selectOption("Always asks");
  await expect.poll(stored(path)).toMatchObject({
    readOnlyTools: ["list_notes"],
    autoTools: ["unlisted", "send_note"],
    manualTools: ["delete_note"],
  });
  await expectText(page.getByRole("main"), "1 of 3 tools needs approval.");
  await expectUsable(page);
  await link(page, "Change the server's rule").click();
  await expect
    .poll(async () => (await page.getByRole("form", { name: "Approval" }).boundingBox())?.y)
    .toBeLessThan(400);

  await signIn(page, patchbay, colleague);
  await page.goto(address);
  await expectText(row(page, "delete_note"), "Needs approval");
  expect(await row(page, "list_notes").innerText()).not.toContain("Needs approval");
  expect(await page.getByRole("combobox").count()).toBe(0);
});

test("adding a server offers to ask only for writes, and a claim counts only once it is confirmed", async ({
  page,
}) => {
  const { url } = await forThisTest(startRawServer({ tools }));
  await page.goto(`${await signIn(page, patchbay)}/settings/servers?dialog=add&way=url`);
  await field(page, "URL").fill(url);
  await field(page, "Name").fill("notes");
  await button(page, "Add and test").click();
  await expectText(page.getByRole("dialog"), "Every tool needs approval.");
  await expectUsable(page);

  await button(page, "Ask only for writes").click();
  await choice(page, "send_note").click();
  await expectUsable(page);
  expect(await stored("/api/mcp/servers")()).toMatchObject([{ effectiveApproval: "manual", readOnlyTools: [] }]);
  await button(page, "Confirm as read-only").click();
  await expectText(page.getByRole("dialog"), "2 of 3 tools need approval.");
  expect(await stored("/api/mcp/servers")()).toMatchObject([{ approval: "writes", readOnlyTools: ["list_notes"] }]);
});
