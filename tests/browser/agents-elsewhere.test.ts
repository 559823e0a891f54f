import type { Page } from "playwright-core";
import { expect } from "vitest";
import { startRawServer } from "../fixtures/raw-server.ts";
import { addAgent } from "../support/agents.ts";
import { bareClient } from "../support/rpc.ts";
import { addRawServer, forThisTest, patchbayForThisFile } from "../support/setup.ts";
import { button, expectText, field, link, row, signIn, test } from "./browser.ts";
import { expectUsable } from "./usable.ts";

const patchbay = await patchbayForThisFile();

async function giveTo(page: Page, { name, displayName }: { name: string; displayName: string }) {
  await button(page, "Give to agents").click();
  await field(page, "Find an agent").fill(name);
  await page.getByRole("checkbox", { name: displayName }).check();
  await expectUsable(page);
  await button(page, "Give to 1 agent").click();
  await expectText(page.getByRole("dialog"), `Given to ${displayName}.`);
}

test("a server that is added or imported is given to chosen agents", async ({ page }) => {
  const { url } = await forThisTest(startRawServer());
  const agent = await addAgent(patchbay, { name: "librarian" });
  const home = await signIn(page, patchbay);

  await page.goto(`${home}/settings/servers?dialog=add&way=url`);
  await field(page, "URL").fill(url);
  await field(page, "Name").fill("added");
  await button(page, "Add and test").click();
  await expectText(page.getByRole("dialog"), "No agent has this server yet.");
  await giveTo(page, agent);
  await expectUsable(page);

  await page.goto(`${home}/settings/servers?dialog=add&way=import`);
  await field(page, "Config").fill(
    JSON.stringify({ mcpServers: { one: { url: `${url}?1` }, two: { url: `${url}?2` } } }),
  );
  await button(page, "Preview").click();
  await button(page, "Connect 2 servers").click();
  await giveTo(page, agent);
  expect((await patchbay.api("GET", agent.path)).body.externalMcpServers.sort()).toEqual(["added", "one", "two"]);
});

test("a server's review lists its agents, with their rules", async ({ page }) => {
  const { name, record } = await addRawServer(patchbay, { tools: ["read", "write", "drop"] });
  const using = { externalMcpServers: [name] };
  await addAgent(patchbay, { name: "writer", ...using, disabledMcpTools: { [name]: ["drop"] } });
  await addAgent(patchbay, { name: "reader", ...using, allowedMcpTools: { [name]: ["read"] } });
  await addAgent(patchbay, { name: "former", disabledMcpTools: { [name]: ["drop"] } });
  await page.goto(`${await signIn(page, patchbay)}/settings/servers/${record.id}?tab=review`);

  await expectText(row(page, "Writer"), "disabled\n\ndrop");
  await expectText(row(page, "Reader"), "Only these tools\n\nread");
  expect(await row(page, "Former").count()).toBe(0);
  await expectUsable(page);
});

test("a key is bound to an agent, and its calls name that agent", async ({ page }) => {
  const { name } = await addRawServer(patchbay, { tools: ["read", "drop"] });
  await addAgent(patchbay, { name: "scribe", externalMcpServers: [name], disabledMcpTools: { [name]: ["drop"] } });
  const home = await signIn(page, patchbay);

  await page.goto(`${home}/settings/keys?dialog=create`);
  await field(page, "Name").fill("Laptop");
  await page.getByRole("checkbox", { name: "manage" }).check();
  await field(page, "Agent").selectOption("scribe");
  expect(await page.getByRole("checkbox", { name: "manage" }).isChecked()).toBe(false);
  await expectUsable(page);
  await button(page.getByRole("dialog"), "Create key").click();
  const key = await field(page, "API key").locator("pre").innerText();
  await button(page, "Done").click();
  await expectText(row(page, "Laptop"), "bound to the agent scribe");
  await expectUsable(page);

  await bareClient("modern", { url: `${patchbay.url}/mcp`, key }).call(`${name}__drop`);
  await page.goto(`${home}/activity`);
  await expectText(row(page, "drop"), "Olive Owner, as scribe");
  await expectUsable(page);
  await row(page, "drop").click();
  await expectText(page.getByRole("dialog"), "switched off for");
  await link(page, "scribe").click();
  await expectText(page.getByRole("heading", { level: 1 }), "Scribe");
});
