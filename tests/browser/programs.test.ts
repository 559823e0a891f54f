import { mkdtempSync, realpathSync, rmSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import type { Page } from "playwright-core";
import { afterAll, expect } from "vitest";
import { startRawServer } from "../fixtures/raw-server.ts";
import { zipOf } from "../support/bundles.ts";
import { addForThisTest, forThisTest, patchbayForThisFile, stopAsking } from "../support/setup.ts";
import {
  gitRepository,
  handleFor,
  registerRepository,
  STDIO_FIXTURE,
  STDIO_SOURCE,
  stdioFields,
  writeFiles,
} from "../support/stdio.ts";
import { button, expectText, field, link, row, signIn, tab, test } from "./browser.ts";
import { expectUsable } from "./usable.ts";

const patchbay = await patchbayForThisFile();

// Added now, so that the other tests run during the ten seconds for which adding it waits.
const gate = realpathSync(mkdtempSync(join(tmpdir(), "patchbay-test-")));
afterAll(() => rmSync(gate, { recursive: true, force: true }));
const waiting = stdioFields({ args: ["--noisy", "--wait-for", join(gate, "go")], mounts: [{ path: gate }] });
const slow = patchbay.addServer({ name: "slow", ...waiting });
afterAll(() => slow);

async function named(name: string) {
  const { body } = await patchbay.api("GET", "/api/mcp/servers");
  const record = body.find((server: { name: string }) => server.name === name);
  return handleFor(patchbay, await stopAsking(patchbay, record));
}

async function open(page: Page, way: string) {
  await page.goto(`${await signIn(page, patchbay)}/settings/servers?dialog=add`);
  const dialog = page.getByRole("dialog");
  await tab(dialog, way).click();
  return dialog;
}

test("a repository is registered and scanned, and its server is added and reinstalled", { timeout: 180_000 }, async ({
  page,
}) => {
  const source = `${STDIO_SOURCE}\nconst token = process.env.LEDGER_TOKEN;\nconst zone = process.env.LEDGER_ZONE ?? "UTC";\n`;
  const repository = gitRepository({
    "tools/package.json": '{"type": "module"}',
    "tools/ledger.mcp.js": source,
    "tools/plain.js": STDIO_SOURCE,
    ".claude/mcp/stock.py": "from mcp.server.fastmcp import FastMCP\n",
    ".claude/mcp/requirements.txt": "mcp\n",
  });
  const dialog = await open(page, "Repository");
  await field(dialog, "Git URL").fill(`${repository.folder}-mistyped`);
  await button(dialog, "Register and scan").click();
  await expectText(dialog, "There is no folder");
  await button(dialog, "Edit repository").click();
  await field(dialog, "Git URL").fill(repository.folder);
  await field(dialog, "Name").fill("Back office");
  await button(dialog, "Save and scan").click();

  await dialog.getByRole("radio", { name: /stock\.py/ }).check();
  expect(await field(dialog, "Requirements file").getAttribute("placeholder")).toBe(".claude/mcp/requirements.txt");
  await dialog.getByText("Type a path").click();
  await field(dialog, "Entry path").fill("../outside.js");
  await button(dialog, "Use this file").click();
  await expectText(dialog.getByRole("alert"), "stays inside");
  await field(dialog, "Entry path").fill("tools/plain.js");
  await button(dialog, "Use this file").click();
  await dialog.getByRole("radio", { name: /plain\.js/, checked: true }).waitFor();
  await dialog.getByText("Type a path").click();

  await dialog.getByRole("radio", { name: /ledger\.mcp\.js/ }).check();
  await field(dialog, "Value of LEDGER_TOKEN").fill("the ledger's token");
  await button(dialog, "Remove credential TOKEN").click();
  await button(dialog, "Declare LEDGER_ZONE").waitFor();
  await expectUsable(page);
  await button(dialog, "Connect").click();
  await link(dialog, "Run a tool").waitFor();
  const ledger = await named("ledger");
  expect((await ledger.inspect()).env.LEDGER_TOKEN).toBe("the ledger's token");

  await link(dialog, "View server").click();
  const broken = repository.commit({ "tools/ledger.mcp.js": 'console.error("<b>no ledger</b>"); process.exit(1);' });
  await button(page, "Reinstall dependencies").click();
  await expectText(page.getByRole("main"), `The reinstall at commit ${broken.slice(0, 8)} failed`);
  await expectText(page.getByRole("main"), "<b>no ledger</b>");
  await expectText(page.getByRole("main"), `at commit ${repository.first.slice(0, 8)}, stays in use`);
  repository.commit({ "tools/ledger.mcp.js": source.replace("const tools = {", "const tools = { audit: () => 1,") });
  await button(page, "Reinstall dependencies").click();
  await link(page, "Run audit").waitFor();

  await link(page, "Repositories").click();
  await link(row(page, "Back office"), "ledger").waitFor();
  await button(page, "Edit Back office").click();
  await field(page, "Access token").fill("a-token");
  await button(page, "Save").click();
  await expectText(row(page, "Back office").first(), "Token stored");
  await expectUsable(page);
  await button(page, "Delete Back office").click();
  await expectText(dialog, "have to be deleted first");
  await expectText(dialog.getByRole("list", { name: "Servers" }), "ledger");
  await patchbay.api("DELETE", ledger.path);
  await page.reload();
  await expectText(row(page, "Back office"), "No server");
  await button(page, "Delete Back office").click();
  await button(dialog, "Delete repository").click();
  await page.getByText("No repositories yet").waitFor();
});

test("a config is previewed, completed and imported once", async ({ page }) => {
  const remote = await forThisTest(startRawServer());
  await addForThisTest(patchbay, { name: "docs", url: `${remote.url}?other` });
  const args = [STDIO_FIXTURE, "--label", "two words"];
  const mcpServers = {
    "Local Notes": { command: "node", args, env: { MODE: "sealed-mode", NOTES_KEY: "${NOTES_KEY}" } },
    docs: { url: remote.url, headers: { "X-Team": "sealed-team" } },
    unwanted: { url: `${remote.url}?unwanted` },
    broken: { args: ["no command"] },
  };
  const dialog = await open(page, "Import");
  await field(dialog, "Config").fill('{\n  "mcpServers": {\n    "a" 1 }}');
  await button(dialog, "Preview").click();
  await expectText(dialog.getByRole("alert"), "line 3, column");

  const file = { name: "mcp.json", mimeType: "application/json", buffer: Buffer.from(JSON.stringify({ mcpServers })) };
  await dialog.locator("input[type=file]").setInputFiles(file);
  await expectText(dialog.getByRole("list", { name: "Skipped" }), "broken");
  await field(dialog, "Another name for docs").fill("handbook");
  await button(dialog, "Use name").click();
  await dialog.getByRole("checkbox", { name: "docs" }).waitFor();
  await expectText(dialog, `node ${STDIO_FIXTURE} --label 'two words'`);
  await dialog.getByRole("checkbox", { name: "unwanted" }).uncheck();
  await field(dialog, "ALLEN_NOTES_KEY").fill("the notes' key");
  await button(dialog, "Add folder").click();
  await field(dialog, "Folder 1").fill(STDIO_FIXTURE);
  expect(await dialog.innerText()).not.toContain("sealed-mode");
  await expectUsable(page);
  expect((await patchbay.api("GET", "/api/mcp/servers")).text).not.toContain("local-notes");

  await button(dialog, "Connect 2 servers").click();
  await expect.poll(() => dialog.getByText("Connected", { exact: true }).count()).toBe(2);
  expect((await (await named("local-notes")).inspect()).env).toMatchObject({
    MODE: "sealed-mode",
    NOTES_KEY: "the notes' key",
  });
  expect(remote.requests.at(-1)?.headers["x-team"]).toBe("sealed-team");

  await open(page, "Import");
  const dataTransfer = await page.evaluateHandle((text) => {
    const dragged = new DataTransfer();
    dragged.items.add(new File([text], "mcp.json"));
    return dragged;
  }, file.buffer.toString());
  await field(dialog, "Config").dispatchEvent("drop", { dataTransfer });
  await expectText(dialog.getByRole("list", { name: "Skipped" }), 'already here, as "local-notes"');
  await button(dialog, "Connect 1 server").waitFor();
});

test("a bundle is uploaded, and started from the chosen entry", async ({ page }) => {
  const dialog = await open(page, "Repository");
  await button(dialog, "uploaded as a zip").click();
  const zip = zipOf({ "index.mjs": "process.exit(1)", "lib/real.mjs": STDIO_SOURCE });
  await dialog
    .locator("input[type=file]")
    .setInputFiles({ name: "packed.zip", mimeType: "application/zip", buffer: Buffer.from(zip) });
  await Promise.all([
    page.waitForResponse((reply) => reply.request().method() === "PATCH"),
    field(dialog, "Entry file").selectOption("lib/real.mjs"),
  ]);
  await button(dialog, "Connect").click();
  await link(dialog, "Run a tool").waitFor();
  expect(await (await named("packed")).call("echo", { text: "zipped" })).toBe("zipped");
});

test("a slow start shows its progress, its tools then appear, and the polling ends", async ({ page }) => {
  await page.goto(`${await signIn(page, patchbay)}/settings/servers/${(await slow).id}`);
  const progress = page.getByRole("region", { name: "Progress" });
  await expectText(progress, "Starting");
  await expectText(progress.getByRole("log"), "Welcome to the fixture!");
  await expectUsable(page);

  writeFiles(gate, { go: "" });
  await link(page, "Run echo").waitFor();
  await progress.waitFor({ state: "detached" });
  // The change of status still causes a few requests. Polling would leave no gap as long as this.
  const nextRequest = () =>
    page.waitForRequest("**/api/**", { timeout: 2500 }).then(
      (request) => request.url(),
      (error) => error.name,
    );
  await expect.poll(nextRequest).toBe("TimeoutError");
});

test("a repository's server that crashes at its first start is repaired from its failure", async ({ page }) => {
  const repository = gitRepository({ "server/index.js": "process.exit(1);" });
  const repoId = await registerRepository(patchbay, repository.folder);
  const source = { kind: "repo", repoId, entryPath: "server/index.js" };
  const { id } = await addForThisTest(patchbay, { type: "stdio", source });
  await page.goto(`${await signIn(page, patchbay)}/settings/servers/${id}`);
  await expectText(page.getByRole("main"), `It stays on commit ${repository.first.slice(0, 8)}`);
  repository.commit({ "server/index.js": STDIO_SOURCE, "package.json": '{"type":"module"}' });
  await button(page, "Reinstall").click();
  await link(page, "Run a tool").waitFor();
});
