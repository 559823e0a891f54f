import type { Page } from "playwright-core";
import { expect } from "vitest";
import { addMember } from "../support/members.ts";
import { created } from "../support/patchbay.ts";
import { bareClient, endpoint, failureText, frame, post, textOf } from "../support/rpc.ts";
import { addRawServer, patchbayForThisFile } from "../support/setup.ts";
import { button, expectText, field, link, row, signIn, tab, test } from "./browser.ts";
import { expectUsable } from "./usable.ts";

const patchbay = await patchbayForThisFile({ APPROVAL_WAIT_SECONDS: "0" });
const colleague = await addMember(patchbay, { name: "Cora Colleague" });
const client = bareClient("modern", endpoint(patchbay));

const sendMail = { name: "send_mail", description: "Sends a mail in your name.", inputSchema: { type: "object" } };

function linkIn(response: unknown): string {
  return /http\S+/.exec(failureText(response))?.[0] ?? "";
}

async function addGuardedServer(fields: object = {}) {
  const server = await addRawServer(patchbay, { tools: [sendMail] }, { approval: "manual", ...fields });
  const call = (args: object) => client.call(`${server.name}__send_mail`, args);
  return { ...server, call, ask: async (args: object) => linkIn(await call(args)) };
}

const main = (page: Page) => page.getByRole("main");
const region = (page: Page, name: string) => page.getByRole("region", { name });

test("a model's link leads through sign-in to the exact call, which runs once it is approved", async ({ page }) => {
  const server = await addGuardedServer();
  const agent = { name: "mailer", system: "Send mail.", externalMcpServers: [server.name] };
  created(await patchbay.api("POST", "/api/agents", agent));
  const { key } = created(
    await patchbay.api("POST", "/api/keys", { name: "Laptop", scopes: ["mcp"], agent: "mailer" }),
  );
  const args = {
    to: "ada@example.com\u202e",
    body: "Dear <b>Ada</b>,\n\nthe invoice is attached.",
    invoice: "ID",
    cc: ["bob@example.com"],
  };
  const { message, headers } = frame("modern", "tools/call", { name: `${server.name}__send_mail`, arguments: args });
  const text = JSON.stringify(message).replace('"ID"', "9007199254740993");
  const call = async () => (await post({ ...endpoint(patchbay), key }, text, { headers })).body;

  await page.setViewportSize({ width: 375, height: 700 });
  await page.goto(linkIn(await call()));
  await field(page, "Email").fill(patchbay.owner.email);
  await field(page, "Password").fill(patchbay.owner.password);
  await button(page, "Sign in").click();
  for (const fact of ["send_mail", server.name, "Olive Owner", "mailer", "Laptop", "in 1 hour", "direction-changing"]) {
    await expectText(main(page), fact);
  }
  expect(await region(page, "Arguments").locator("pre").allInnerTexts()).toEqual([
    "ada@example.com⟨U+202E⟩",
    args.body,
    "9007199254740993",
    '[\n  "bob@example.com"\n]',
  ]);
  await expectUsable(page);
  await tab(page, "JSON").click();
  await expectText(region(page, "Arguments"), '"invoice": 9007199254740993,');

  await button(page, "Approve").click();
  await expectText(main(page), "tell it to repeat the call");
  expect(await main(page).innerText()).not.toContain("another tab");
  await expectUsable(page);
  expect(server.handled("tools/call")).toEqual([]);
  await call();
  await expectText(main(page), "Approved and sent");
  expect(server.handled("tools/call").map(({ raw }) => raw)).toEqual([expect.stringContaining("9007199254740993")]);
});

test("a waiting call shows everywhere at once, and a denial's reason reaches the model", async ({ page }) => {
  const server = await addGuardedServer();
  const home = await signIn(page, patchbay);
  await page.goto(home);
  await expectText(main(page), "All clear");
  await server.ask({ to: "everyone@example.com" });
  await server.ask({ to: "ada@example.com" });
  await expectText(page.getByRole("navigation").getByRole("link", { name: "Approvals" }), "2");
  await expect.poll(() => region(page, "Waiting for you").getByRole("listitem").count()).toBe(2);
  await expectUsable(page);

  await page.goto(`${home}/inbox`);
  await row(page, "everyone@example.com").waitFor();
  await expectUsable(page);
  await link(row(page, "everyone@example.com"), "Review").click();
  await field(page, "Reason for denying").fill("Not to everyone.");
  await button(page, "Deny").click();
  await expectText(main(page), "Olive Owner denied it");
  expect(failureText(await server.call({ to: "everyone@example.com" }))).toContain("Not to everyone.");
  await link(page, "Review the next call").waitFor();
  await expectUsable(page);
  await link(page, "Review the next call").click();
  await expectText(region(page, "Arguments"), "ada@example.com");

  await page.goto(`${home}/approvals?tab=history`);
  await expectText(row(page, "everyone@example.com"), "Denied");
  await expectUsable(page);
  expect(server.handled("tools/call")).toEqual([]);
});

test("always allowing a tool stops the questions until it is taken back", async ({ page }) => {
  const server = await addGuardedServer();
  const home = await signIn(page, patchbay);
  await page.goto(await server.ask({}));
  await button(page, "Approve and always allow").click();
  await expectText(main(page), "You will not be asked for this tool again");
  expect(textOf((await server.call({ to: "bob" })).result)).toBe("send_mail");

  await page.goto(`${home}/approvals?tab=always`);
  await row(page, server.name).waitFor();
  await expectUsable(page);
  await button(page, `Take back send_mail of ${server.name}`).click();
  await expectText(main(page), "No tool is always allowed");
  expect(await server.ask({ to: "bob" })).toContain("/approvals/");
});

test("a named approver decides, the caller watches, and nobody else sees the call", async ({ page }) => {
  const [named, own] = [await addGuardedServer({ approvers: [colleague.id] }), await addGuardedServer()];
  const [theirs, mine] = [await named.ask({ to: "board@example.com" }), await own.ask({ to: "me@example.com" })];
  await page.goto(`${await signIn(page, patchbay)}/approvals`);
  await expectText(page.getByRole("list", { name: "Waiting for you" }), "me@example.com");
  await expectText(page.getByRole("list", { name: "Waiting for others" }), "Waits for Cora Colleague");
  await expectUsable(page);
  await row(page, "board@example.com").click();
  await expectText(main(page), "Only this server's approvers can decide");
  expect(await button(page, "Approve").count()).toBe(0);

  await signIn(page, patchbay, colleague);
  await page.goto(mine);
  await expectText(main(page), `you are signed in as ${colleague.email}`);
  await page.goto(theirs);
  await button(page, "Approve").waitFor();
  expect(await button(page, "Approve and always allow").count()).toBe(0);
  await button(page, "Approve").click();
  await expectText(main(page), "Cora Colleague approved it");
});

test("a decision in another tab shows as such, and a late answer is told that it did not count", async ({ page }) => {
  const server = await addGuardedServer();
  const address = await server.ask({ to: "ada" });
  await signIn(page, patchbay);
  const [watching, stale] = [await page.context().newPage(), await page.context().newPage()];
  await stale.routeWebSocket(/\/api\/live/, () => {});
  for (const each of [watching, stale, page]) {
    await each.goto(address);
    await button(each, "Approve").waitFor();
  }
  // Until it has answered, the stale tab learns nothing.
  await stale.route("**/api/approvals/*", (route) => route.abort());
  await button(page, "Approve").click();
  await expectText(main(watching), "in another tab or client");
  expect(await button(watching, "Deny").count()).toBe(0);

  await stale.route("**/deny", (route) => stale.unroute("**/api/approvals/*").then(() => route.continue()));
  await button(stale, "Deny").click();
  await expectText(main(stale), "your answer here did not count");
  await expectUsable(stale);
});

test("long arguments say what is not shown yet", async ({ page }) => {
  const server = await addGuardedServer();
  await signIn(page, patchbay);
  await page.goto(await server.ask({ body: `${"word ".repeat(2000)}and the keys`, after: true }));
  await expectText(region(page, "Arguments"), "goes on for 12 more characters");
  await expectText(region(page, "Arguments"), "after");
  await button(page, "Show the rest").click();
  await expectText(region(page, "Arguments"), "and the keys");
});
