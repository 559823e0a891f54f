import type { Page } from "playwright-core";
import { expect } from "vitest";
import { startRawServer } from "../fixtures/raw-server.ts";
import { addAgent } from "../support/agents.ts";
import { addMember } from "../support/members.ts";
import { addForThisTest, addRawServer, forThisTest, patchbayForThisFile, stopAsking } from "../support/setup.ts";
import { addStdioServer, handleFor, STDIO_FIXTURE, stdioFields, temporaryFolder } from "../support/stdio.ts";
import { button, expectText, field, link, row, signIn, tab, test } from "./browser.ts";
import { expectUsable } from "./usable.ts";

const patchbay = await patchbayForThisFile();
const reference = (key: string) => `\${${key}}`;
const section = (page: Page, name: string) =>
  page.locator("section").filter({ has: page.getByRole("heading", { name, exact: true }) });

test("a secret is stored, used by a server that is pointed at it, and missed once it is deleted", async ({ page }) => {
  const server = await addStdioServer(patchbay, { envKeys: ["SHOP_TOKEN"], credentials: { SHOP_TOKEN: "its own" } });
  const home = await signIn(page, patchbay);
  await page.goto(`${home}/settings/secrets`);
  await button(page, "Add secret").click();
  await field(page, "Key").fill("SHOP_TOKEN");
  await field(page, "Value").fill("shared\nvalue");
  await button(page, "Save secret").click();
  await expectText(row(page, "Entered"), "No server");

  await page.goto(`${home}/settings/servers/${server.record.id}?tab=settings`);
  await field(page, "Source of SHOP_TOKEN").selectOption("Organization's secret");
  await expectText(page.getByRole("form", { name: "Program" }), "The secret is set.");
  await expectUsable(page);
  const save = button(page.getByRole("form", { name: "Program" }), "Save");
  const [reply] = await Promise.all([page.waitForResponse((each) => each.request().method() === "PUT"), save.click()]);
  expect(reply.request().postDataJSON()).toEqual({ credentials: { SHOP_TOKEN: null } });
  expect((await server.inspect()).env.SHOP_TOKEN).toBe("shared\nvalue");

  await link(page, "Secrets").click();
  await link(row(page, "ALLEN_SHOP_TOKEN"), server.name).waitFor();
  await expectUsable(page);
  await button(page, "Delete ALLEN_SHOP_TOKEN").click();
  await expectText(page.getByRole("dialog"), "its servers stop working");
  await expectText(page.getByRole("list", { name: "Servers that use it" }), server.name);
  await button(page, "Delete secret").click();
  await expectText(page.getByRole("list", { name: "Secrets" }), "Missing");

  await link(page, server.name).click();
  await field(page, "ALLEN_SHOP_TOKEN").fill("filled in");
  await button(page, "Save and test").click();
  await link(page, "Run a tool").waitFor();
  expect((await server.inspect()).env.SHOP_TOKEN).toBe("filled in");
});

test("a new key offers the organization's secret of its name", async ({ page }) => {
  await patchbay.api("PUT", "/api/secrets/OFFERED", { value: "offered" });
  await page.goto(`${await signIn(page, patchbay)}/settings/servers?dialog=add&way=command`);
  await button(page, "Add credential").click();
  await field(page, "Key of credential 1").fill("OFFERED");
  await button(page, "Use it").click();
  await expectText(page.getByRole("dialog"), "The secret is set.");
});

test("a secret that is typed into a command is moved into a credential before anything is stored", async ({ page }) => {
  await page.goto(`${await signIn(page, patchbay)}/settings/servers?dialog=add&way=command`);
  const dialog = page.getByRole("dialog");
  await dialog.getByRole("textbox", { name: "Command" }).fill(`node "${STDIO_FIXTURE}" --api-key typed-s3cret`);
  await expectText(dialog, "Argument 3 seems to hold a secret");
  await button(dialog, "Move into a credential").click();
  expect(await field(dialog, "Arguments").inputValue()).toContain(`--api-key ${reference("API_KEY")}`);
  await field(dialog, "Name").fill("typed");
  await dialog.getByText("More options").click();
  await button(dialog, "Add folder").click();
  await field(dialog, "Folder 1").fill(STDIO_FIXTURE);
  await expectUsable(page);
  await button(dialog, "Connect").click();
  await link(dialog, "Run a tool").waitFor();

  const { body, text } = await patchbay.api("GET", "/api/mcp/servers");
  expect(text).not.toContain("typed-s3cret");
  const typed = handleFor(patchbay, await stopAsking(patchbay, body[0]));
  expect((await typed.inspect()).args).toEqual(["--api-key", "typed-s3cret"]);
});

test("a secret in a stored record is moved with one click", async ({ page }) => {
  const server = await addStdioServer(patchbay, { args: ["--token=stored-s3cret"] });
  await page.goto(`${await signIn(page, patchbay)}/settings/servers/${server.record.id}?tab=settings`);
  await button(page, "Move into a credential").first().click();
  await page.getByText("seems to hold a secret").first().waitFor({ state: "detached" });
  await field(page, "Description").fill("Sign in with password=described-s3cret");
  await button(page, "Move into a credential").click();
  await field(page, "Value of PASSWORD").waitFor();

  expect((await patchbay.api("GET", server.path)).text).not.toContain("s3cret");
  expect(await server.inspect()).toMatchObject({
    args: ["--token=stored-s3cret"],
    env: { PASSWORD: "described-s3cret" },
  });
});

test("a remote server's header refers to a declared key", async ({ page }) => {
  const remote = await forThisTest(startRawServer());
  await page.goto(`${await signIn(page, patchbay)}/settings/servers?dialog=add&way=url`);
  await field(page, "URL").fill(remote.url);
  await page.getByText("More options").click();
  await button(page, "Add header").click();
  await field(page, "Name of header 1").fill("X-Team");
  await field(page, "Value of header 1").fill(`team ${reference("TEAM")}`);
  await button(page, "Add credential").click();
  await field(page, "Key of credential 1").fill("TEAM");
  await field(page, "Value of TEAM").fill("blue");
  await button(page, "Add and test").click();
  await link(page, "Run a tool").waitFor();
  expect(remote.requests.at(-1)?.headers["x-team"]).toBe("team blue");
});

test("a member enters a value for each personal key", async ({ page }) => {
  const keys = ["DB_USER", "DB_PASSWORD"];
  const record = await addForThisTest(patchbay, stdioFields({ envKeys: keys, auth: { type: "personalKey" } }));
  const member = await addMember(patchbay);
  await page.goto(`${await signIn(page, patchbay, member)}/connections`);
  await button(page, "Enter key").click();
  for (const key of keys) await field(page, key).fill(`my ${key}`);
  await button(page, "Save key").click();
  await expectText(row(page, record.name), "Logged in");
  const { env } = await handleFor(patchbay, record, member.apiKey).inspect();
  expect(env).toMatchObject({ DB_USER: "my DB_USER", DB_PASSWORD: "my DB_PASSWORD" });
});

test("what a former admin entered leads to where it is replaced", async ({ page }) => {
  const leaver = await addMember(patchbay, { role: "admin" });
  await leaver.api("PUT", "/api/secrets/OLD_TOKEN", { value: "known" });
  await leaver.api("POST", "/api/repos", { name: "Old tools", url: temporaryFolder(), token: "known" });
  await patchbay.api("DELETE", `/api/members/${leaver.id}`);
  const members = `${await signIn(page, patchbay)}/settings/members`;

  await page.goto(members);
  await link(page, "Replace Repository token of Old tools").click();
  await page.getByRole("dialog", { name: "Edit Old tools" }).waitFor();
  await page.goto(members);
  await link(page, "Replace Organization's secret of OLD_TOKEN").click();
  await page.getByRole("dialog", { name: "Replace ALLEN_OLD_TOKEN" }).waitFor();
});

test("the Review tab answers from the record, the catalog and the runner", async ({ page }) => {
  const folder = temporaryFolder();
  const { confined } = (await patchbay.api("GET", "/api/runner")).body;
  const colleague = await addMember(patchbay, { name: "Cleo Colleague" });
  await patchbay.api("PUT", "/api/secrets/REVIEWED", { value: "hidden" });
  const { record } = await addStdioServer(patchbay, {
    envKeys: ["REVIEWED"],
    env: { MODE: "hidden" },
    mounts: [{ path: folder }],
    sharing: [colleague.id],
    disabledTools: ["crash"],
  });
  const rules = { externalMcpServers: [record.name], disabledMcpTools: { [record.name]: ["grow"] } };
  await addAgent(patchbay, { displayName: "Gardener", ...rules });
  const home = await signIn(page, patchbay);
  await page.goto(`${home}/settings/servers/${record.id}?tab=settings`);
  await page.getByRole("checkbox", { name: "Read-only" }).last().check();
  await button(page.getByRole("form", { name: "Reach" }), "Save").click();
  await page.getByText("Settings saved").waitFor();
  await tab(page, "Review").click();
  await expectText(section(page, "Source"), "A command that an admin entered");
  await expectText(section(page, "Reach"), `${folder} (${confined ? "read-only" : "writable"})`);
  await expectText(row(page, "ALLEN_REVIEWED"), "The organization's secret");
  const changing = page.getByRole("list", { name: "Delete or overwrite" });
  await expectText(changing, "write");
  expect(await changing.innerText()).not.toMatch(/echo|crash/);
  const unsafe = await page.getByRole("list", { name: "Unsafe to repeat" }).getByRole("listitem").allInnerTexts();
  expect([unsafe.includes("grow"), unsafe.includes("write")]).toEqual([true, false]);
  await expectText(section(page, "Access"), "Cleo Colleague");
  await expectText(section(page, "Agents"), "Gardener");
  expect(await section(page, "Agents").innerText()).toMatch(/which are disabled\s+grow/);
  await expectText(section(page, "Data"), "It has a network");
  await expectText(section(page, "Retention"), "the runner's memory");
  await expectUsable(page);

  const remote = await addRawServer(patchbay, {}, { auth: { type: "apiKey", apiKey: "hidden" }, sharing: "private" });
  await page.goto(`${home}/settings/servers/${remote.record.id}?tab=review`);
  await expectText(section(page, "Reach"), "not encrypted");
  await expectText(section(page, "Credentials"), "API key");
  await expectText(section(page, "Access"), "Only its owner");
  await expectText(section(page, "Data"), `arguments go to ${new URL(remote.url).host}`);
});
