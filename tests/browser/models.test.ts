import { expect } from "vitest";
import { chatCompletions } from "../fixtures/models/chat-completions.ts";
import { startModelServer } from "../fixtures/models/server.ts";
import { addMember } from "../support/members.ts";
import { patchbayForThisFile } from "../support/setup.ts";
import { button, expectText, field, row, signIn, tab, test } from "./browser.ts";
import { expectUsable } from "./usable.ts";

const patchbay = await patchbayForThisFile();
const read = async (path: string) => (await patchbay.api("GET", `/api/${path}`)).body;

test("a member is told whom to ask for a provider", async ({ page }) => {
  await page.goto(`${await signIn(page, patchbay, await addMember(patchbay))}/settings/models`);
  await page.getByText("Ask an admin to add").waitFor();
  expect(await page.getByRole("button", { name: /Add provider|Set up/ }).count()).toBe(0);
});

test("an admin adds a provider, repairs its key, and gives it to an agent", async ({ page }) => {
  await using model = await startModelServer(chatCompletions);
  const home = await signIn(page, patchbay);
  await page.goto(`${home}/settings/models`);
  await page.getByText("No model provider is set up").waitFor();
  await button(page, "Add provider").click();
  await field(page, "Service").selectOption("Ollama");
  expect(await field(page, "Base URL").inputValue()).toMatch(/:11434\/v1$/);
  await field(page, "Base URL").fill(model.url);
  await field(page, "API key").fill("wrong-key");
  await expectUsable(page);
  await button(page, "Save and test").click();
  await expectText(row(page, "ollama"), "refused the API key");
  await expectUsable(page);

  await button(page, "Actions for ollama").click();
  await page.getByRole("menuitem", { name: "Edit" }).click();
  await field(page, "API key").fill(model.apiKey);
  await field(page, "Default model").fill("scripted-small");
  await button(page, "Save and test").click();
  await expectText(row(page, "ollama"), "scripted-small answered.");
  await button(page, "Actions for ollama").click();
  await page.getByRole("menuitem", { name: "List models" }).click();
  await page.getByRole("dialog").getByText("scripted-large").waitFor();

  await page.goto(`${home}/agents?dialog=create`);
  await field(page, "Name").fill("local");
  await field(page.getByRole("dialog"), "Team").selectOption("unassigned");
  await field(page, "Instructions").fill("Help.");
  await expect.poll(() => field(page, "Provider").inputValue()).toBe("ollama");
  await field(page, "Provider").selectOption("claude");
  await page.getByText("The provider claude is not set up").scrollIntoViewIfNeeded();
  await expectUsable(page);
  await field(page, "Provider").selectOption("ollama");
  await page.locator("datalist option[value=scripted-large]").waitFor({ state: "attached" });
  await button(page.getByRole("dialog"), "Create agent").click();
  await expect.poll(() => read("agents/local")).toMatchObject({ provider: "ollama", model: "scripted-small" });

  await page.goto(`${home}/settings/models`);
  await button(page, "Actions for ollama").click();
  await page.getByRole("menuitem", { name: "Delete" }).click();
  await expectText(page.getByRole("list", { name: "Agents that use it" }), "local");
  await button(page, "Delete provider").click();
  await page.getByText("No model provider is set up").waitFor();
});

test("an admin adds prices, changes shipped ones, and brings those back", async ({ page }) => {
  await page.goto(`${await signIn(page, patchbay)}/settings/models`);
  await tab(page, "Prices").click();
  await button(page, "Add prices").click();
  await field(page, "Model").fill("qwen3:8b");
  await field(page, "Input").fill("0.035");
  await button(page, "Save prices").click();
  await page.getByText("A free model has the price 0.").waitFor();
  await expectUsable(page);
  await field(page, "Output").fill("0");
  await page.getByRole("dialog").getByRole("alert").waitFor({ state: "detached" });
  await button(page, "Save prices").click();
  await expectText(row(page, "qwen3:8b"), "$0.035");

  await button(page, "Actions for claude-haiku-4-5").click();
  await page.getByRole("menuitem", { name: "Edit" }).click();
  await field(page, "Output").fill("4");
  await button(page, "Save prices").click();
  await expectText(row(page, "claude-haiku-4-5"), "Changed");
  expect(await read("model-prices")).toContainEqual(
    expect.objectContaining({ input: 1, output: 4, origin: "changed" }),
  );
  await expectUsable(page);
  await button(page, "Actions for claude-haiku-4-5").click();
  await page.getByRole("menuitem", { name: "Use the shipped prices" }).click();
  await button(page, "Delete prices").click();
  await expectText(row(page, "claude-haiku-4-5"), "$5.00");
});
