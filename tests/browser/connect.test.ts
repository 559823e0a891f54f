import { expect } from "vitest";
import { connect } from "../support/clients.ts";
import { created } from "../support/patchbay.ts";
import { bareClient, endpoint, withTools } from "../support/rpc.ts";
import { addRawServer, patchbayForThisFile } from "../support/setup.ts";
import { button, expectText, field, row, signIn, tab, test } from "./browser.ts";
import { expectUsable } from "./usable.ts";

const patchbay = await patchbayForThisFile();

test("an agent's snippet has its endpoint, and a key that opens no more", async ({ page }) => {
  await addRawServer(patchbay, {}, { name: "given" });
  await addRawServer(patchbay, {}, { name: "other" });
  const agent = { name: "scout", displayName: "Scout", system: "Look around.", externalMcpServers: ["given"] };
  created(await patchbay.api("POST", "/api/agents", agent));
  const base = await signIn(page, patchbay);
  const main = page.getByRole("main");

  await page.goto(`${base}/connect?agent=gone`);
  await expectText(main, "There is no such agent");
  await button(page, "Connect without it").click();
  await button(page, "Create key for Claude Code").click();
  await expectText(main, "all your tools");

  await field(page, "Tools").selectOption({ label: "As Scout" });
  await button(page, "Create key for Claude Code").click();
  await button(page, "Copy Command").click();
  const command = await page.evaluate<string>("navigator.clipboard.readText()");
  const [, url = "", key = ""] = command.match(/ scout "(http\S+)" .*Bearer (pb_\S+)"$/) ?? [];
  expect(url).toBe(`${patchbay.url}/mcp/agents/scout?tools=all`);
  for (const target of [url, `${patchbay.url}/mcp`]) {
    const names = await (await connect("modern", { url: target, key })).toolNames();
    expect(names.filter((name) => name.endsWith("__echo"))).toEqual(["given__echo"]);
  }
  await expectUsable(page);

  await tab(page, "Cursor").click();
  await expectText(main, `"${patchbay.url}/mcp/agents/scout"`);
});

test("a tool can be pinned as always loaded, and unpinned", async ({ page }) => {
  const { name, record } = await addRawServer(patchbay, { tools: ["read", "write"] });
  const client = bareClient("modern", withTools(endpoint(patchbay), "deferred"));
  const pinned = async () => (await client.tools(name)).map((tool) => tool.name.slice(name.length));
  await page.goto(`${await signIn(page, patchbay)}/settings/servers/${record.id}`);

  await button(page, "Always load read").click();
  await button(page, "Always load write").click();
  await expect.poll(pinned).toEqual(["__read", "__write"]);
  await button(page, "Always load read").click();
  await expect.poll(pinned).toEqual(["__write"]);
  await expectText(row(page, "write"), "Always loaded");
  await expectUsable(page);
});
