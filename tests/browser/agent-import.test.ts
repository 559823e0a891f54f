import { readFileSync } from "node:fs";
import type { Page } from "playwright-core";
import { expect } from "vitest";
import { agentFile, agentRepository } from "../support/agent-files.ts";
import { created } from "../support/patchbay.ts";
import { addRawServer, patchbayForThisFile } from "../support/setup.ts";
import { button, expectText, link, signIn, tab, test } from "./browser.ts";
import { expectUsable } from "./usable.ts";

const patchbay = await patchbayForThisFile();
const stored = async (name: string) => (await patchbay.api("GET", `/api/agents/${name}`)).body;

async function openImport(page: Page) {
  await page.goto(`${await signIn(page, patchbay)}/agents`);
  await button(page, "Import").click();
  return page.getByRole("dialog");
}

test("imports from a repository no more than it previewed, and resyncs with the differences shown", async ({
  page,
}) => {
  await addRawServer(patchbay, { tools: ["get_issue", "close_issue"] }, { name: "github" });
  const front = ["description: Labels issues. Example: a bug report", "model: haiku", "maxTurns: 3"];
  const triager = (tools: string, instructions: string) =>
    agentFile("triager", [...front, `tools: ${tools}`], instructions);
  const repository = await agentRepository(patchbay, {
    "README.md": "# Agents",
    "broken.md": "---\nname: broken\n",
    "spare.md": agentFile("spare"),
    "triager.md": triager("Read, Bash(git log:*), mcp__github__get_issue", "Read the issue.\nLabel it.\u200B"),
  });
  const dialog = await openImport(page);
  await tab(dialog, "Repository").click();
  const row = dialog.getByRole("listitem").filter({ hasText: "triager.md" });
  await row.getByText("Read its instructions").click();
  for (const shown of ["get_issue", "Bash(git log:*): not granted", "claude-haiku-4-5", "Label it.⟨U+200B⟩"]) {
    await expectText(row, shown);
  }
  await expectText(dialog.getByRole("list", { name: "Skipped" }), "no closing line");
  await expectUsable(page);

  await dialog.getByRole("checkbox", { name: "spare" }).uncheck();
  repository.change({ "triager.md": triager("Read, Grep, mcp__github__get_issue", "Read the issue.\nLabel it.") });
  await button(dialog, "Import 1 agent").click();
  await button(dialog, "Preview again").click();
  await expectText(row, "Grep");
  await button(dialog, "Import 1 agent").click();
  await link(dialog, "triager").click();
  expect(await stored("triager")).toMatchObject({ tools: ["Read", "Grep"], externalMcpServers: ["github"] });
  expect((await stored("spare")).code).toBe("not_found");

  repository.change({ "triager.md": triager("Read, mcp__github", "Read the issue.\nClose it if it is a duplicate.") });
  await button(page, "Resync").click();
  await expectText(dialog.getByRole("region", { name: "Tool access" }), "github: close_issue");
  await expectText(dialog.getByRole("region", { name: "Instructions" }), "Close it if it is a duplicate.");
  await expectUsable(page);
  await button(dialog, "Resync").click();
  await dialog.waitFor({ state: "detached" });
  expect((await stored("triager")).allowedMcpTools.github.toSorted()).toEqual(["close_issue", "get_issue"]);
  await button(page, "Resync").click();
  await expectText(dialog, "The agent matches its file.");
});

test("exports a bundle, and imports it from a file with a preview", async ({ page }) => {
  const agent = { name: "auditor", system: "Check the books.", disabledMcpTools: { patchbay: ["create_agent"] } };
  created(await patchbay.api("POST", "/api/agents", agent));
  await page.goto(`${await signIn(page, patchbay)}/agents`);
  const [download] = await Promise.all([page.waitForEvent("download"), button(page, "Export all").click()]);
  expect(download.suggestedFilename()).toBe("patchbay-agents.json");
  const bundle = JSON.parse(readFileSync(await download.path(), "utf8"));
  await patchbay.api("DELETE", "/api/agents/auditor");
  bundle.agents.push({
    name: "biller",
    system: "Bill.",
    teamName: "billing",
    reasoningEffort: "ultra",
    tools: ["git"],
  });
  bundle.teams.push({ name: "billing", displayName: "Billing", leadAgentName: "biller" });

  const dialog = await openImport(page);
  const choose = (buffer: Buffer) =>
    dialog.locator("input[type=file]").setInputFiles({ name: "agents.json", mimeType: "application/json", buffer });
  await choose(Buffer.from("{"));
  await expectText(dialog.getByRole("alert"), "it is not JSON");
  await choose(Buffer.from('{"agents":[{"name":"cook","system":"Run the café."}]}', "latin1"));
  await expectText(dialog.getByRole("alert"), "is not UTF-8");
  await choose(Buffer.from(`\uFEFF${JSON.stringify(bundle)}`, "utf16le"));
  await expectText(dialog, "ultra is lowered to high");
  await expectText(dialog.getByRole("list", { name: "Built-in tools" }).first(), "create_agent");
  expect((await stored("biller")).code).toBe("not_found");
  await expectUsable(page);

  await button(dialog, "Import 2 agents").click();
  await expectText(dialog, "Imported 2 agents and 1 team");
  await expectUsable(page);
  await button(dialog, "Done").click();
  await page.getByRole("link", { name: "Biller" }).first().waitFor();
  expect(await stored("auditor")).toMatchObject(agent);
});
