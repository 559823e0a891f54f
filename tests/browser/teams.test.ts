import type { Page } from "playwright-core";
import { expect } from "vitest";
import { addMember } from "../support/members.ts";
import { created } from "../support/patchbay.ts";
import { patchbayForThisFile } from "../support/setup.ts";
import { button, choice, expectText, field, link, signIn, tab, test } from "./browser.ts";
import { expectUsable } from "./usable.ts";

const patchbay = await patchbayForThisFile();

async function addAgent(displayName: string, fields: object = {}, api = patchbay.api): Promise<string> {
  const name = displayName.toLowerCase().replaceAll(" ", "-");
  return created(await api("POST", "/api/agents", { name, displayName, system: "Help.", ...fields })).name;
}

const read = async (path: string) => (await patchbay.api("GET", `/api/${path}`)).body;
const dialog = (page: Page) => page.getByRole("dialog");
const region = (page: Page, name: string) => page.getByRole("region", { name, exact: true });

async function act(page: Page, subject: string, action: string): Promise<void> {
  await button(page, `Actions for ${subject}`).click();
  await page.getByRole("menuitem", { name: action }).click();
}

test("a team is added, staffed, given another lead, renamed and retired", async ({ page }) => {
  await addAgent("Refund Checker");
  await page.goto(`${await signIn(page, patchbay)}/agents`);
  await button(page, "Add team").click();
  await field(page, "Display name").fill("Quality");
  await button(dialog(page), "Add team").click();
  await expectText(dialog(page), 'A team named "quality" exists.');
  await field(page, "Display name").fill("Billing & Tax");
  await field(page, "Under").selectOption("Product");
  await expectUsable(page);
  await button(dialog(page), "Add team").click();
  await expectText(region(page, "Billing & Tax"), "1 agent, under Product");

  await act(page, "Refund Checker", "Move to team");
  await field(page, "Team").selectOption("Billing & Tax");
  await button(page, "Move").click();
  await expectText(region(page, "Billing & Tax"), "Refund Checker");
  expect(await read("agents/billing-tax-lead")).toMatchObject({ teamRole: "lead", spawnTargets: ["refund-checker"] });

  await act(page, "Refund Checker", "Make lead");
  await expectUsable(page);
  await button(page, "Change lead").click();
  await expectText(region(page, "Billing & Tax").getByRole("listitem").first(), "Refund Checker");

  await act(page, "the team Billing & Tax", "Rename or edit");
  await field(page, "Display name").fill("Finance");
  await button(page, "Save").click();
  await act(page, "the team Finance", "Retire team");
  const team = { displayName: "Finance", leadAgentName: "refund-checker", parentTeamName: "product" };
  expect(await read("teams/billing-tax")).toMatchObject(team);
  await expectUsable(page);
  await button(page, "Retire team").click();
  await expectText(region(page, "Unassigned"), "Refund Checker");
  expect(await region(page, "Finance").count()).toBe(0);
  expect(page.url()).not.toContain("dialog");
});

test("bulk changes say what was updated, what was skipped and why", async ({ page }) => {
  await addAgent("Bulk Planner", { planMode: true });
  await addAgent("Bulk Thinker", { model: "claude-opus-4-6", reasoningEffort: "max" });
  await addAgent("Bulk Plain");
  await page.goto(`${await signIn(page, patchbay)}/agents`);
  await field(page, "Select QA Lead").check();
  await field(page, "Filter agents").fill("bulk");
  await expect.poll(() => page.url()).toContain("q=bulk");
  await field(page, "Select all of Unassigned").check();
  await expectText(region(page, "Selection"), "4 selected, 1 hidden by the filter");
  await expectUsable(page);

  await button(page, "Move to team").click();
  await field(page, "Team").selectOption("Design");
  await choice(page, "Add to the lead's spawn targets").click();
  await expectUsable(page);
  await button(page, "Move").click();
  await expectText(dialog(page), "Moved 3 agents");
  await expectText(page.getByRole("list", { name: "Skipped" }), 'leads the team "quality"');
  expect((await read("agents/design-lead")).spawnTargets).not.toContain("bulk-plain");
  await button(page, "Done").click();

  await button(page, "Change model").click();
  await field(page, "Provider").selectOption("codex");
  await expectText(dialog(page), "This will skip Bulk Planner and Bulk Thinker.");
  await expectUsable(page);
  await button(dialog(page), "Change model").click();
  await expectText(dialog(page), "Updated 2 agents");
  await expectText(dialog(page), "Bulk Planner\nIt uses plan mode, which needs Claude.");
  await expectText(dialog(page), "Bulk Thinker\nIt uses max reasoning");
  await expectUsable(page);
  await button(page, "Back").click();
  await choice(page, "Clear plan mode and max reasoning where they do not fit").click();
  await button(dialog(page), "Change model").click();
  await expectText(dialog(page), "Updated 4 agents");
  expect(await read("agents/bulk-planner")).toMatchObject({ teamName: "design", provider: "codex", planMode: false });
});

test("the editor opens for a team and for an agent, and the palette reaches an agent", async ({ page }) => {
  await page.goto(`${await signIn(page, patchbay)}/agents`);
  await act(page, "the team Design", "Create agent here");
  await expect.poll(() => field(page, "Team").inputValue()).toBe("design");
  await button(page, "Cancel").click();
  await act(page, "Researcher", "Edit");
  await expectText(dialog(page), "Edit Researcher");
  await button(page, "Cancel").click();

  await page.keyboard.press("Control+k");
  await page.getByRole("combobox", { name: /^Search/ }).fill("review");
  await page.getByRole("option", { name: "Code Reviewer" }).click();
  await expectText(page.getByRole("heading", { level: 1 }), "Code Reviewer");
});

test("a member is offered only what they may change", async ({ page }) => {
  const member = await addMember(patchbay);
  await addAgent("Own Helper", {}, member.api);
  await page.goto(`${await signIn(page, patchbay, member)}/agents`);
  await link(page, "CEO").waitFor();
  expect(await button(page, "Actions for CEO").count()).toBe(0);
  await button(page, "Actions for Own Helper").click();
  await page.getByRole("menuitem", { name: "Move to team" }).waitFor();
  expect(await page.getByRole("menuitem", { name: "Make lead" }).count()).toBe(0);
  await page.getByRole("menuitem", { name: "Move to team" }).click();
  await field(page, "Team").selectOption("Product");
  await expectText(dialog(page), "You may not change Product Manager.");
  await button(page, "Move").click();
  await expectText(region(page, "Product"), "Own Helper");
});

test("the chart shows who may spawn whom, among fifty agents", async ({ page }) => {
  const crafts = ["Analyst", "Auditor", "Planner", "Researcher", "Reviewer", "Scout", "Tester", "Writer"];
  for (const [area, teamName] of Object.entries({
    Market: "product",
    Backend: "engineering",
    Release: "quality",
    Brand: "design",
  })) {
    const agentNames = [];
    for (const craft of crafts) agentNames.push(await addAgent(`${area} ${craft}`));
    await patchbay.api("POST", "/api/agents/bulk-team", { agentNames, teamName });
  }
  await addAgent("Courier", {
    teamName: "engineering",
    spawnTargets: ["brand-writer", "backend-scout", "market-analyst"],
  });
  await patchbay.api("PUT", "/api/agents/qa-lead", { spawnTargets: ["courier", "release-tester"] });

  await page.goto(`${await signIn(page, patchbay)}/agents`);
  await tab(page, "Chart").click();
  const members = page.getByRole("list", { name: "Members of Quality" }).getByRole("listitem");
  await members.first().waitFor();
  expect(await members.filter({ hasText: "The lead may spawn it" }).getByRole("button").allInnerTexts()).toEqual([
    "Release Tester",
  ]);
  await expectUsable(page);

  await page.getByRole("button", { name: /^Courier/ }).press("Enter");
  await expect.poll(() => page.url()).toContain("focus=courier");
  await page.reload();
  const related = () => region(page, "Chosen agent").locator("dd button").allInnerTexts();
  await expect.poll(related).toEqual(["Backend Scout", "Brand Writer", "Market Analyst", "QA Lead"]);
  await expect.poll(() => page.locator("path[marker-end]").count()).toBe(4);
  await expectUsable(page);
  await button(region(page, "Chosen agent"), "Brand Writer").click();
  await expect.poll(related).toEqual(["Courier", "Design Lead"]);
});
