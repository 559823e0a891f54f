import type { Locator, Page } from "playwright-core";
import { expect } from "vitest";
import { addAgent } from "../support/agents.ts";
import { addMember } from "../support/members.ts";
import type { Json } from "../support/patchbay.ts";
import { bareClient } from "../support/rpc.ts";
import { addRawServer, patchbayForThisFile } from "../support/setup.ts";
import { button, expectText, field, row, signIn, tab, test } from "./browser.ts";
import { expectUsable } from "./usable.ts";

const patchbay = await patchbayForThisFile();

function tool(name: string, description: string, readOnlyHint = false) {
  return { name, description, inputSchema: { type: "object" }, annotations: { readOnlyHint } };
}

const tools = [
  tool("find_order", "Finds an order by its number, or by the customer's address.", true),
  tool("add_note", "Adds a note to an order."),
  tool("refund", "Pays an order back."),
  tool("delete_order", "Deletes an order for good."),
];

const box = (within: Page | Locator, name: string) => within.getByRole("checkbox", { name, exact: true });
const summary = (within: Page | Locator) => within.getByRole("region", { name: "What it can change" });
const stored = async (name: string) => (await patchbay.api("GET", `/api/agents/${name}`)).body;

/** Saves the open dialog, and returns what it sent. */
async function save(page: Page): Promise<Json> {
  const sent = page.waitForRequest((request) => request.method() === "PUT");
  await button(page, "Save").click();
  await page.getByRole("dialog", { name: /^Edit/ }).waitFor({ state: "detached" });
  return (await sent).postDataJSON();
}

test("an agent is made with one tool disabled, explains each tool, and its key stays inside", async ({ page }) => {
  const rules = { approval: "writes", readOnlyTools: ["find_order"], autoTools: ["add_note"] };
  await addRawServer(patchbay, { tools }, { name: "shop", auth: { type: "apiKey", apiKey: "shop-key" }, ...rules });
  await addRawServer(patchbay, { tools: ["send_mail"] }, { name: "mail" });
  await page.goto(`${await signIn(page, patchbay)}/agents?dialog=create`);
  const dialog = page.getByRole("dialog");

  await field(dialog, "Display name").fill("Refund Chécker");
  expect(await field(dialog, "Name").inputValue()).toBe("refund-checker");
  await button(dialog, "Create agent").click();
  expect(await dialog.locator("select:invalid, textarea:invalid").count()).toBe(2);
  await field(dialog, "Team").selectOption({ label: "Quality" });
  await field(dialog, "Instructions").fill("Compare each refund with its order.");
  await dialog.getByText("Icon and color").click();
  await dialog.getByRole("radio", { name: "Teal" }).check();
  await dialog.getByRole("radio", { name: "shield" }).check();

  await box(dialog, "patchbay").uncheck();
  await expectText(summary(dialog), "None of its MCP tools can change anything.");
  await box(dialog, "shop").check();
  await box(dialog, "delete_order").uncheck();
  await button(dialog, "Pin find_order").click();
  await expectText(summary(dialog), "2 tools can change things, 1 without approval.");
  await expectText(summary(dialog), "With Olive Owner's shared credentials");
  expect(await field(dialog, "Changes without approval").innerText()).toBe("add_note");
  await expectText(dialog, "3 tools in all");

  await field(dialog, "Reasoning").selectOption("max");
  await expectText(dialog, "Max reasoning needs a Claude Opus model.");
  await expectUsable(page);
  await button(dialog, "Use high reasoning").click();
  await button(dialog, "Create agent").click();

  await expectText(page.getByRole("main"), "Member of Quality");
  expect(await stored("refund-checker")).toMatchObject({
    icon: "shield",
    color: "#14b8a6",
    reasoningEffort: "high",
    externalMcpServers: ["shop"],
    disabledMcpTools: { shop: ["delete_order"] },
    allowedMcpTools: { patchbay: [] },
    pinnedMcpTools: { shop: ["find_order"] },
  });
  await expectText(summary(page), "1 without approval");
  await expectUsable(page);

  await page.getByRole("tab", { name: "Tools" }).click();
  await expectText(row(page, "delete_order"), "The tool is switched off for this agent.");
  await expectText(row(page, "refund"), "Needs approval");
  await expectUsable(page);
  await field(page, "Filter tools").fill("mail");
  await page.reload();
  await expectText(field(page, "Tools").last(), "The agent has not been given this server.");
  expect(await row(page, "delete_order").count()).toBe(0);

  await tab(page, "Connect").click();
  await button(page, "Create key for Claude Code").click();
  await expectText(page.getByRole("list", { name: "API keys" }), "bound to the agent refund-checker");
  await expectUsable(page);
  const [, url = "", key = ""] = /"(http\S+)".*(pb_[\w-]+)/.exec(await field(page, "Command").innerText()) ?? [];
  const client = bareClient("modern", { url, key });
  expect((await client.tools()).map(({ name }) => name).sort()).toEqual([
    "shop__add_note",
    "shop__find_order",
    "shop__refund",
  ]);

  await button(page, "Delete").click();
  await button(page, "Delete agent").click();
  await page.waitForURL(/\/agents$/);
  expect((await client.request("tools/list")).status).toBe(401);
});

test("an edit sends what changed, and keeps the rules that it does not show or that came meanwhile", async ({
  page,
}) => {
  const shop = await addRawServer(patchbay, { tools }, { disabledTools: ["delete_order"] });
  const off = await addRawServer(patchbay, { tools }, {});
  const agent = await addAgent(patchbay, {
    tools: ["Read", "git", "web-search"],
    externalMcpServers: [shop.name, off.name],
    disabledMcpTools: { [shop.name]: ["delete_order"] },
    allowedMcpTools: { [off.name]: ["refund"] },
  });
  await patchbay.api("PATCH", `${off.path}/toggle`);
  await page.goto(`${await signIn(page, patchbay)}/agents/${agent.name}?dialog=edit`);

  expect(await box(page, "read_file").isChecked()).toBe(true);
  await expectText(page.getByRole("group", { name: "System Tools" }), "web-search\nUnsupported");
  expect(await button(page, "Save").isDisabled()).toBe(true);
  await field(page, "Description").fill("Checks refunds.");
  await page.keyboard.press("Escape");
  await button(page.getByRole("dialog", { name: "Discard your changes?" }), "Cancel").click();
  expect(await save(page)).toEqual({ description: "Checks refunds." });

  await button(page, "Edit").click();
  await button(page, `Choose tools of ${shop.name}`).click();
  await expectText(field(page, "Tools that are not listed"), "delete_order");
  await box(page, "refund").uncheck();
  await box(page, "git_push").uncheck();
  await box(page, "web-search").uncheck();
  await box(page, "edit_file").check();
  await field(page, "Team").selectOption("design");
  await expectText(
    summary(page.getByRole("dialog")),
    "That may leave out tools of 1 server. It can also change a workspace.",
  );
  await page.getByText("Agents that it may spawn").click();
  await page.getByRole("checkbox", { name: "researcher" }).check();
  await expectUsable(page);
  await patchbay.api("PUT", agent.path, { disabledMcpTools: { [shop.name]: ["delete_order", "add_note"] } });
  expect(await save(page)).toEqual({
    spawnTargets: ["researcher"],
    tools: ["Read", "edit_file", "git_commit", "git_diff", "git_log", "git_status"],
    disabledMcpTools: { [shop.name]: ["add_note", "delete_order", "refund"] },
  });
  expect(await stored(agent.name)).toMatchObject({ teamName: "design", allowedMcpTools: { [off.name]: ["refund"] } });
});

test("a few of hundreds of tools are found, and become the only ones", async ({ page }) => {
  const many = Array.from({ length: 600 }, (_, at) => tool(`report_${at}`, `Makes report number ${at}.`, at % 2 === 0));
  const server = await addRawServer(patchbay, { tools: many });
  const agent = await addAgent(patchbay, { externalMcpServers: [server.name] });
  await page.goto(`${await signIn(page, patchbay)}/agents/${agent.name}?dialog=edit`);

  await button(page, `Choose tools of ${server.name}`).click();
  await field(page, `Tools that it gets from ${server.name}`).selectOption("only");
  await button(page, "None").click();
  await field(page, "Filter servers and tools").fill("report_59");
  await page.keyboard.press("Enter");
  await button(page, "Read-only").click();
  await expectText(page.getByRole("dialog"), "5 of 600 tools");
  await expectUsable(page);
  const names = ["report_590", "report_592", "report_594", "report_596", "report_598"];
  expect(await save(page)).toEqual({ allowedMcpTools: { [server.name]: names } });
});

test("a member gives no System Tools, hears that a name is taken, and cannot edit another's agent", async ({
  page,
}) => {
  const agent = await addAgent(patchbay);
  const home = await signIn(page, patchbay, await addMember(patchbay));
  await page.goto(`${home}/agents?dialog=create`);
  expect(await box(page, "run_command").isDisabled()).toBe(true);
  await field(page, "Name").fill(agent.name);
  await field(page.getByRole("dialog"), "Team").selectOption("unassigned");
  await field(page, "Instructions").fill("Help.");
  await button(page.getByRole("dialog"), "Create agent").click();
  await expectText(page.getByRole("alert"), "exists");

  await page.goto(`${home}/agents/${agent.name}?dialog=edit`);
  await expectText(page.getByRole("main"), "Olive Owner");
  expect([await button(page, "Edit").count(), await page.getByRole("dialog").count()]).toEqual([0, 0]);
  await page.goto(`${home}/agents/nobody`);
  await expectText(page.getByRole("main"), "Agent not found");
});
