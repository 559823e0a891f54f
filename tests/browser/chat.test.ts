import type { Page } from "playwright-core";
import { beforeEach, expect } from "vitest";
import { addAgent } from "../support/agents.ts";
import { NEVER, toolNames } from "../support/executions.ts";
import { addQuirkyServer } from "../support/logins.ts";
import { type ScriptedModel, scriptedModel } from "../support/models.ts";
import { addRawServer, patchbayForThisFile } from "../support/setup.ts";
import { button, expectText, field, link, signIn, test } from "./browser.ts";
import { expectUsable } from "./usable.ts";

const patchbay = await patchbayForThisFile();
let model: ScriptedModel;
beforeEach(async () => {
  model = await scriptedModel(patchbay);
  return () => model.close();
});

const main = (page: Page) => page.getByRole("main");
const conversation = (page: Page) => page.getByRole("region", { name: "Conversation" });

async function send(page: Page, text: string) {
  await button(page, "Send").waitFor();
  await field(page, "Message").fill(text);
  await field(page, "Message").press("Enter");
}

test("a chat with an agent streams, survives a reload, and has its call approved in place", async ({ page }) => {
  const mail = await addRawServer(
    patchbay,
    { tools: ["send"] },
    { name: "mail", title: "Mail", protection: "external" },
  );
  await addAgent(patchbay, { name: "mailer", displayName: "Mailer", externalMcpServers: ["mail"] });
  const rest = Promise.withResolvers<void>();
  const calls = [{ name: "mail__send", input: { to: "ada@example.com" } }];
  model.reply = ({ results }) =>
    results.length === 0 ? { text: "I will **write** to Ada.", calls, endsAfter: rest.promise } : "It is on its way.";

  await page.goto(`${await signIn(page, patchbay)}/agents/mailer`);
  await link(main(page), "Chat").click();
  await expectText(main(page), "uses external services (Mail)");
  await expectUsable(page);
  await send(page, "Tell Ada that the invoice is paid.");
  await expectText(conversation(page), "I will write to Ada.");
  await page.reload();
  await expectText(conversation(page), "I will write to Ada.");
  await button(page, "Stop").waitFor();

  rest.resolve();
  const approval = page.getByRole("region", { name: "Approval needed" });
  await expectText(approval, "ada@example.com");
  await expectUsable(page);
  expect(mail.handled("tools/call")).toEqual([]);
  await button(approval, "Approve").click();
  await expectText(conversation(page), "It is on its way.");
  expect(mail.handled("tools/call")).toHaveLength(1);

  model.reply = () => ({ text: "Well", endsAfter: NEVER });
  await send(page, "And Bob?");
  await expectText(conversation(page), "Well");
  await button(page, "Stop").click();
  await expectText(conversation(page), "cancelled");
  await expectText(conversation(page), "Well");
  await page.reload();
  await expectText(conversation(page), "cancelled");
  await expectText(conversation(page), "Well");
  model.reply = () => ({ status: 400, message: "No such model." });
  await send(page, "Again.");
  await expectText(conversation(page), "No such model.");
  await expectUsable(page);
  await link(page, "Execution").first().click();
  await page.waitForURL(/\/executions\/\w+/);
});

test("a member picks servers and a model, mentions an agent, is routed to one, and tidies up", async ({ page }) => {
  const described = {
    name: "wiki",
    title: "Team wiki",
    description: "What we have written down.",
    protection: "secure",
  };
  await addRawServer(patchbay, {}, described);
  const outside = await addQuirkyServer(patchbay);
  await addAgent(patchbay, { name: "ornithologist", description: "Knows birds.", system: "BIRDS" });
  const calls = [
    { name: "patchbay__spawn_agent", input: { agent_name: "ornithologist", prompt: "Herons?", wait: true } },
  ];
  model.reply = ({ system, results }) =>
    system.startsWith("BIRDS") ? "They wade." : results.length === 0 ? { calls } : "Herons are grey.";

  await page.goto(`${await signIn(page, patchbay)}/chat`);
  await expectText(main(page), "uses external services");
  await button(page, "Servers 2").click();
  const dialog = page.getByRole("dialog");
  await expectText(dialog, described.description);
  expect(await link(dialog, `Log in to ${outside.name}`).getAttribute("href")).toBe(`${outside.path}/login`);
  await button(dialog, "Nothing external").click();
  await expectUsable(page);
  await button(dialog, "Save").click();
  await expectText(main(page), "This chat is secure");

  await button(page, "Settings").click();
  await field(dialog, "Reasoning").selectOption("max");
  await button(dialog, "Save").click();
  await dialog.waitFor({ state: "hidden" });
  await send(page, "What colour are herons?");
  await expectText(page.getByRole("alert"), "needs a Claude Opus model");
  await button(page, "Open settings").click();
  await field(dialog, "Reasoning").selectOption("");
  await button(dialog, "Save").click();
  await page.getByText("needs a Claude Opus model").waitFor({ state: "hidden" });
  await button(page, "Send").click();
  await expectText(conversation(page), "Herons are grey.");
  await conversation(page)
    .getByRole("link", { name: /^ornithologist/ })
    .waitFor();
  expect(toolNames(model.requests[0]).filter((name) => !name.startsWith("patchbay__"))).toEqual(["wiki__echo"]);

  await button(page, "Settings").click();
  await field(dialog, "Model").fill("claude-opus-4-6");
  await expectUsable(page);
  await button(dialog, "Save").click();
  await dialog.waitFor({ state: "hidden" });
  await field(page, "Message").pressSequentially("Is that so, @orni");
  await page.getByRole("option", { name: /^@ornithologist/ }).waitFor();
  await expectUsable(page);
  await field(page, "Message").press("Enter");
  expect(await field(page, "Message").inputValue()).toBe("Is that so, @ornithologist ");
  await field(page, "Message").press("Enter");
  await expectText(conversation(page), "They wade.");
  expect(model.requests.at(-1)).toMatchObject({ model: "claude-opus-4-6", system: "BIRDS" });

  const choose = async (action: string) => {
    await button(page, "Actions for this chat").click();
    await page.getByRole("menuitem", { name: action }).click();
  };
  await choose("Rename");
  await field(dialog, "Title").fill("Birds");
  await button(dialog, "Rename").click();
  const listed = page.getByRole("navigation", { name: "Chats" }).getByRole("link", { name: /^Birds/ });
  await listed.waitFor();
  const address = page.url().split("?")[0] ?? "";
  await choose("Delete");
  await button(dialog, "Delete chat").click();
  await page.getByRole("heading", { name: "Chat with Patchbay" }).waitFor();
  await listed.waitFor({ state: "hidden" });
  await page.goto(address);
  await expectText(main(page), "Chat not found");
});
