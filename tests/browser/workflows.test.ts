import { expect } from "vitest";
import { addMember } from "../support/members.ts";
import { scriptedModel } from "../support/models.ts";
import { patchbayForThisFile } from "../support/setup.ts";
import { addWorkflow, withOutputs } from "../support/workflows.ts";
import { button, expectText, field, link, row, signIn, tab, test } from "./browser.ts";
import { expectUsable } from "./usable.ts";

const patchbay = await patchbayForThisFile();

test("an example is edited, created and run, through a human step", async ({ page }) => {
  await using model = await scriptedModel(patchbay);
  const slowReview = Promise.withResolvers<void>();
  model.reply = async ({ prompt }) => {
    if (prompt.startsWith("Write the review")) return `Verdict. ${prompt.split("\n").at(-1)}`;
    if (prompt.startsWith("Which")) await slowReview.promise;
    return withOutputs({ risks: ["the lock"], findings: ["A race in the lock"], blocking: true });
  };
  await page.goto(`${await signIn(page, patchbay)}/workflows`);
  await page.getByText("No workflows yet").waitFor();
  await link(row(page, "Review a change"), "Use example").click();

  const text = field(page, "YAML or JSON");
  const validation = page.getByRole("region", { name: "Validation" });
  const graph = page.getByRole("region", { name: "Graph" });
  const yaml = await text.inputValue();
  await text.fill(yaml.replace("code-reviewer", "nobody"));
  await validation.getByRole("button", { name: /no agent named "nobody"/ }).click();
  expect(await page.evaluate("getSelection().toString().trim()")).toBe("agent: nobody");
  await graph.getByText("Has an error", { exact: true }).waitFor();
  await expectUsable(page);
  await link(page.getByRole("main"), "Workflows").click();
  await button(page, "Keep editing").click();

  await text.fill(yaml.replace("review-change", "review"));
  await expectText(validation, "Valid");
  await button(page, "Create").click();
  await button(page, "Run").click();
  const dialog = page.getByRole("dialog");
  await button(dialog, "Run").click();
  await dialog.getByRole("alert").waitFor();
  await field(dialog, "Change").fill("Take the lock later");
  await expectUsable(page);
  await button(dialog, "Run").click();

  await graph.getByRole("link", { name: /faults.*Completed/ }).waitFor();
  await graph.getByRole("link", { name: /tests.*Running/ }).waitFor();
  slowReview.resolve();
  const question = page.getByRole("region", { name: "The reviewers would block this change" });
  await expectText(question, "A race in the lock");
  await expectUsable(page);
  await expectText(question, "Accept the risk");
  await question.getByRole("combobox").selectOption("block");
  await question.getByRole("textbox").fill("Fix the race.");
  await button(question, "Send answer").click();
  await expectText(page.getByRole("status", { name: "Status" }), "Completed");
  await expectText(page.getByRole("main"), "The maintainer's decision: block. Fix the race.");

  await graph.getByRole("link", { name: /scope/ }).click();
  await expectText(page.getByRole("region", { name: "Prompt" }), "Take the lock later");
});

test("each round of a loop keeps the question that was answered in it", async ({ page }) => {
  await using model = await scriptedModel(patchbay);
  model.reply = ({ prompt }) => (prompt.startsWith("Revise") ? "Second draft" : "First draft");
  await page.goto(`${await signIn(page, patchbay)}/workflows`);
  await link(row(page, "Write requirements"), "Use example").click();
  await button(page, "Create").click();
  await button(page, "Run").click();
  await field(page, "Request").fill("Dark mode");
  await button(page.getByRole("dialog"), "Run").click();

  const title = "Are these requirements right?";
  const question = page.getByRole("region", { name: title });
  await question.getByRole("combobox").selectOption("request_changes");
  await button(question, "Send answer").click();
  await expectText(question, "Second draft");
  const transcript = page.getByRole("region", { name: "Transcript" });
  await expect.poll(() => transcript.innerText()).toMatch(/right\?\s+First draft\s+You answered/);
  await link(page.getByRole("main"), "Executions").click();
  await expectText(row(page, "write-requirements"), "Dark mode");
});

test("its owner changes, renames and deletes one, and another member only reads it", async ({ page }) => {
  const { name, yaml } = await addWorkflow(patchbay.api, undefined, { description: "Asks one question" });
  const base = await signIn(page, patchbay, await addMember(patchbay));
  await page.goto(`${base}/workflows/${name}`);
  expect(await field(page, "YAML or JSON").isEditable()).toBe(false);
  expect(await button(page, "Delete").count()).toBe(0);

  await signIn(page, patchbay);
  await page.goto(`${base}/workflows`);
  await link(page, name).click();
  await field(page, "YAML or JSON").fill(yaml.replace(name, "renamed"));
  await button(page, "Save").click();
  await page.waitForURL(`${base}/workflows/renamed`);
  await expectText(page.getByRole("main"), "Version 2");
  await tab(page, "Executions").click();
  await page.getByText("No executions yet").waitFor();
  await button(page, "Delete").click();
  await button(page.getByRole("dialog"), "Delete").click();
  await page.getByRole("heading", { name: "Workflows", exact: true }).waitFor();
  await expectUsable(page);
  expect(page.url()).toBe(`${base}/workflows`);
  expect((await patchbay.api("GET", "/api/workflows/renamed")).status).toBe(404);
});
