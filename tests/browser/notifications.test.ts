import type { Page } from "playwright-core";
import { expect } from "vitest";
import { startWebhookReceiver } from "../fixtures/webhook-receiver.ts";
import { addMember } from "../support/members.ts";
import { addChangingServer, addNotification, addWebhook } from "../support/notifications.ts";
import { forThisTest, patchbayForThisFile } from "../support/setup.ts";
import { button, expectText, field, link, row, signIn, tab, test } from "./browser.ts";
import { expectUsable } from "./usable.ts";

const patchbay = await patchbayForThisFile();

const inboxLink = (page: Page) => page.getByRole("link", { name: /^Inbox/ });

test("the inbox and its count follow along, and a row leads to the fix", async ({ page }) => {
  const admin = await addMember(patchbay, { role: "admin" });
  await page.goto(`${await signIn(page, patchbay, admin)}/inbox`);
  await page.getByText("No notifications yet").waitFor();
  const server = await addChangingServer(patchbay);
  addNotification(patchbay, admin, 'Your API key "laptop" has expired.');
  await server.addTool("<b>bold</b>");
  await server.addTool("second");
  await expectText(row(page, "bold"), "<b>bold</b>");
  await expectText(inboxLink(page), "3");
  await button(row(page, "laptop"), "Mark as read").click();
  await expectText(inboxLink(page), "2");
  await expectUsable(page);

  await page.setViewportSize({ width: 375, height: 800 });
  await link(row(page, "bold"), "Review").click();
  await page.waitForURL(`**/servers/${server.record.id}?tab=changes`);
  await expectText(inboxLink(page), "1");
  await inboxLink(page).click();
  await tab(page, "Unread").click();
  await button(page, "Mark all as read").click();
  await page.getByText("Nothing unread").waitFor();
});

test("a dashboard catches up after a restart, and then follows again", async ({ page }) => {
  const admin = await addMember(patchbay, { role: "admin" });
  await page.goto(`${await signIn(page, patchbay, admin)}/inbox`);
  await page.getByText("No notifications yet").waitFor();
  addNotification(patchbay, admin, "Told without a nudge");
  await patchbay.restart();
  await row(page, "Told without a nudge").waitFor({ timeout: 40_000 });
  await (await addChangingServer(patchbay)).addTool("later");
  await expectText(inboxLink(page), "2");
});

test("an admin adds a webhook, tests it, changes it and deletes it", async ({ page }) => {
  const receiver = await forThisTest(startWebhookReceiver());
  await page.goto(`${await signIn(page, patchbay)}/settings/webhooks`);
  await button(page, "Add webhook").click();
  const dialog = page.getByRole("dialog");
  await field(dialog, "Name").fill("On call");
  await field(dialog, "URL").fill("hooks");
  await button(dialog, "Add webhook").click();
  await expectText(dialog, "must be a full URL");
  await expectUsable(page);
  await field(dialog, "URL").fill(receiver.url);
  await button(dialog, "Add webhook").click();
  await expectText(dialog, "whsec_");
  await expectUsable(page);
  await button(dialog, "Done").click();
  await button(page, "Test On call").click();
  await expectText(row(page, "On call"), "Delivering");

  await link(page, "On call").click();
  await tab(page, "Settings").click();
  await page.getByLabel("Tools changed").uncheck();
  await button(page, "Save").click();
  await page.getByText("Server failed, Server recovered, Server is unstable").waitFor();
  await expectUsable(page);
  await button(page, "Rotate secret").click();
  await button(dialog, "Rotate secret").click();
  await page.getByText("whsec_").waitFor();
  await button(page, "Done").click();
  await button(page, "Delete webhook").click();
  await button(dialog, "Delete webhook").click();
  await page.getByText("No webhooks yet").waitFor();
});

test("the delivery log shows why one fails, and sends it again", async ({ page }) => {
  await addWebhook(patchbay, { name: "Team chat", format: "slack" });
  const webhook = await addWebhook(patchbay, {}, (response) =>
    response.writeHead(503, { "retry-after": "600" }).end("Back after lunch"),
  );
  await page.goto(`${await signIn(page, patchbay)}/settings/webhooks`);
  await expectText(row(page, "Pager"), "Nothing sent yet");
  await (await addChangingServer(patchbay)).addTool("first");
  await expectText(row(page, "Pager"), "Failing");
  await expectUsable(page);

  await link(page, "Pager").click();
  await page.getByText("Retrying").click();
  await expectText(row(page, "Retrying"), "Back after lunch");
  await expectUsable(page);
  webhook.behaviour.answer = (response) => response.end();
  await button(page, "Try now").click();
  await expectText(row(page, "Tools changed"), "Delivered");
  expect(webhook.received).toHaveLength(2);

  webhook.behaviour.answer = (response) => response.writeHead(500).end();
  await button(page, "Test Pager").click();
  await page.getByText("The test of Pager failed. The receiver answered 500.").first().waitFor();
});

test("a member is told that webhooks are for admins", async ({ page }) => {
  await page.goto(`${await signIn(page, patchbay, await addMember(patchbay))}/settings/webhooks`);
  await expectText(page.getByRole("main"), "For admins only");
});
