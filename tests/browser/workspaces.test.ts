import { expect } from "vitest";
import { forThisFile, patchbayForThisFile } from "../support/setup.ts";
import { gitRepository, registerRepository } from "../support/stdio.ts";
import { addWorkspace, systemAgent, toolsIn } from "../support/workspaces.ts";
import { button, expectText, field, link, row, signIn, tab, test } from "./browser.ts";
import { expectUsable } from "./usable.ts";

const patchbay = await patchbayForThisFile({ ALLOW_PRIVATE_URLS: "127.0.0.1" });
await forThisFile(systemAgent(patchbay));

const CART =
  "export function total(items) {\n\tconst sum = items.reduce((sum, item) => sum + item.price, 0);\n\treturn sum;\n}\n";

test("a workspace is created, worked in, reviewed at each confirmation, and deleted", async ({ page }) => {
  const origin = gitRepository({ "src/cart.js": CART });
  await registerRepository(patchbay, origin.folder, { name: "shop" });
  const home = await signIn(page, patchbay);
  const main = page.getByRole("main");
  await page.goto(`${home}/workspaces`);
  await button(page, "Create workspace").click();
  await field(page, "Name").fill("Fix total");
  await button(page, "Create").click();
  await expectText(page.getByRole("dialog"), "must be lower-case");
  await field(page, "Name").fill("fix-total");
  await button(page, "Create").click();
  await expectText(main, "No file differs.");

  const [{ id, branch }] = (await patchbay.api("GET", "/api/workspaces")).body;
  const tools = toolsIn(patchbay, { workspace_id: id });
  const [, { snapshot: early }, , { snapshot }] = await tools.calls(
    ["edit_file", { path: "src/cart.js", old_text: "item.price", new_text: "item.price * item.count" }],
    ["git_status"],
    ["write_file", { path: "NOTES.md", content: "<img src=x onerror=alert(1)>\u202e\n" }],
    ["git_status"],
  );
  await button(page, "Refresh").click();
  await expectText(main, "<img src=x onerror=alert(1)>⟨U+202E⟩");
  await expectUsable(page);

  const outdated = await tools.ask("git_commit", { message: "Too early", snapshot: early });
  await page.goto(`${home}/approvals/${outdated.approvalId}`);
  await expectText(main, "It would do nothing.");

  const committing = await tools.ask("git_commit", { message: "Count each item", snapshot });
  await page.goto(`${home}/executions/${committing.id}`);
  await expectText(page.getByRole("region", { name: "What would be committed" }), "item.price * item.count");
  await expectUsable(page);
  await button(page, "Approve").click();
  const { commit } = await committing.result();

  const pushing = await tools.ask("git_push", { commit });
  await page.goto(`${home}/approvals/${pushing.approvalId}`);
  const review = page.getByRole("region", { name: "What would be pushed" });
  for (const text of [branch, "Count each item", "item.price * item.count"]) await expectText(review, text);
  await expectUsable(page);
  await button(page, "Approve").click();
  await pushing.result();
  expect(origin.git("rev-parse", branch)).toBe(commit);

  await link(page, "Workspaces").click();
  await row(page, "fix-total").waitFor();
  await expectUsable(page);
  await row(page, "fix-total").click();
  await tab(page, "Commits").click();
  await expectText(row(page, "Count each item"), "Pushed");
  await link(page, commit.slice(0, 7)).click();
  await expectText(main, "2 files changed.");
  await button(page, "Delete").click();
  await button(page, "Delete workspace").click();
  await expectText(main, "No workspaces yet");
});

test("an agent's groups show as single tools, and a run is given a workspace", async ({ page }) => {
  const { record, diff } = await addWorkspace(patchbay, {});
  await page.goto(`${await signIn(page, patchbay)}/agents/coder?dialog=edit`);
  const tools = page.getByRole("group", { name: "System Tools" });
  await tools.scrollIntoViewIfNeeded();
  expect(await tools.getByRole("checkbox", { checked: true }).count()).toBe(12);
  await expectUsable(page);
  await page.keyboard.press("Escape");

  await button(page, "Run").click();
  const dialog = page.getByRole("dialog");
  await field(dialog, "Prompt").fill(JSON.stringify([["write_file", { path: "a", content: "" }]]));
  await field(dialog, "Repository").selectOption({ label: record.repositoryName });
  await expectText(dialog, "Without one, agents can only read.");
  await field(dialog, "Workspace").selectOption({ label: record.branch });
  await dialog.locator("button[type=submit]").click();
  await link(page, record.branch).waitFor();
  await expect.poll(async () => (await diff()).totalFiles).toBe(1);
});
