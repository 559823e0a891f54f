import { expect } from "vitest";
import { startRawServer } from "../fixtures/raw-server.ts";
import { codexEntries, homeAt } from "../support/bridge.ts";
import { startPatchbay } from "../support/patchbay.ts";
import { forThisTest } from "../support/setup.ts";
import { stdioFields, temporaryFolder, writeFiles } from "../support/stdio.ts";
import { button, expectText, signIn, test } from "./browser.ts";
import { expectUsable } from "./usable.ts";

test("the operator switches on the clients that were found, and sees the last result", async ({ page }) => {
  const home = temporaryFolder({
    ".codex/config.toml": '[mcp_servers.patchbay-docs]\ncommand = "mine"\n',
    ".cursor/mcp.json": "{",
  });
  const patchbay = await forThisTest(startPatchbay({ env: homeAt(home) }));
  const { id } = await patchbay.addServer(stdioFields({ name: "notes" }));
  await patchbay.addServer({ name: "docs", url: (await forThisTest(startRawServer())).url });
  await page.goto(`${await signIn(page, patchbay)}/connect`);
  const rowOf = (label: string) =>
    page.getByRole("list", { name: "Installed clients" }).getByRole("listitem").filter({ hasText: label });
  const flip = (label: string) => page.getByRole("switch", { name: `Keep ${label} current` }).click();

  await flip("Codex");
  await expectText(rowOf("Codex"), "Added patchbay-notes");
  await rowOf("Codex").getByLabel("Remote servers too").click();
  await expectText(rowOf("Codex"), "Left alone: patchbay-docs");
  await flip("Cursor");
  await expectText(rowOf("Cursor"), "is not valid JSON");
  await expectUsable(page);

  writeFiles(home, { ".cursor/mcp.json": "{}" });
  await patchbay.api("DELETE", `/api/mcp/servers/${id}`);
  await expectText(rowOf("Codex"), "0 entries");
  await expectText(rowOf("Cursor"), "0 entries");
  expect(await button(page, "Synchronize again").count()).toBe(0);
  await flip("Codex");
  await expectText(rowOf("Codex"), "Off");
  expect(codexEntries(home)).toEqual({ "patchbay-docs": { command: "mine" } });
});
