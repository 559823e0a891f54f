import type { Page } from "playwright-core";
import { expect } from "vitest";
import { listen } from "../fixtures/http.ts";
import { text } from "../fixtures/notebook.ts";
import { addMember, type TestMember } from "../support/members.ts";
import { bareClient } from "../support/rpc.ts";
import { addForThisTest, addRawServer, forThisFile, patchbayForThisFile } from "../support/setup.ts";
import { button, expectText, link, signIn, tab, test } from "./browser.ts";
import { expectUsable } from "./usable.ts";

const patchbay = await patchbayForThisFile();
const locked = await forThisFile(listen((_, response) => response.writeHead(401).end()));

function region(page: Page, name: string) {
  return page.getByRole("region", { name, exact: true });
}

async function becomeMember(page: Page, member: TestMember) {
  // Signing in ends the session before it, which would send a page that is still loading to the sign-in form.
  await page.goto("about:blank");
  await page.goto(await signIn(page, patchbay, member));
}

test("an organization without servers is led to adding one", async ({ page }) => {
  await page.goto(await signIn(page, patchbay));
  await expectText(page.getByRole("main"), "No servers yet");
  await expectUsable(page);
  const current = page.getByRole("navigation", { name: "Main" }).locator("[aria-current=page]");
  expect(await current.allInnerTexts()).toEqual(["Home"]);
  await button(page, "Add server").click();
  await tab(page.getByRole("dialog"), "Remote URL").waitFor();
  await page.keyboard.press("Escape");
  await expect.poll(() => current.allInnerTexts()).toEqual(["MCP Servers"]);
});

test("calls and errors are counted and their tools ranked, for a member only their own", async ({ page }) => {
  const server = await addRawServer(patchbay, {
    tools: ["search", "fetch"],
    on: { "tools/call": ({ params, reply }) => reply({ ...text("done"), isError: params.name === "fetch" }) },
  });
  const member = await addMember(patchbay);
  const home = await signIn(page, patchbay);
  await page.goto(home);
  await expectText(page.getByRole("main"), "All clear");
  await button(page, "Hide these steps").click();
  await page.reload();
  await expectText(page.getByRole("main"), "No calls in the last 24 hours");
  expect(await region(page, "Get started").count()).toBe(0);
  await expectUsable(page);

  for (const name of ["search", "search", "fetch"]) await patchbay.api("POST", `${server.path}/call`, { name });
  await member.api("POST", `${server.path}/call`, { name: "search" });
  await page.getByRole("img", { name: "4 calls, 1 error" }).waitFor();
  await expectText(region(page, "Calls and errors"), "25%");
  await expectText(region(page, "Slowest tools"), "fetch");
  await expectUsable(page);

  await tab(page, "7 days").click();
  await page.waitForURL(`${home}?range=7d`);
  await region(page, "Most used tools").getByRole("link", { name: "3 calls" }).click();
  await page.waitForURL(`${home}/activity?server=${server.name}&tool=search`);

  await becomeMember(page, member);
  await page.getByRole("img", { name: "1 call, 0 errors" }).waitFor();
});

test("what is broken and what waits each lead to their fix, and a long list to the rest", async ({ page }) => {
  for (let index = 0; index < 7; index++) await addForThisTest(patchbay, { name: `locked-${index}`, url: locked.url });
  await addForThisTest(patchbay, { name: "personal", url: locked.url, auth: { type: "personalKey" } });
  await patchbay.api("PUT", "/api/secrets/TOKEN", { value: "soon-deleted" });
  const headers = { "x-token": `\${TOKEN}` };
  const keyless = await addRawServer(patchbay, {}, { title: "Keyless", envKeys: ["TOKEN"], headers });
  await patchbay.api("DELETE", "/api/secrets/TOKEN");
  await patchbay.api("POST", `${keyless.path}/test`);
  const changing = await addRawServer(patchbay, {}, { title: "Notes", toolChanges: "hold" });
  changing.options.tools = ["echo", "extra"];
  await patchbay.api("POST", `${changing.path}/test`);

  await page.goto(await signIn(page, patchbay));
  const [broken, waiting] = [region(page, "Broken"), region(page, "Waiting for you")];
  await expectText(broken, "Needs an API key");
  await expectText(waiting, "1 tool held for review");
  await expectUsable(page);

  const fixes = [
    ["Fix locked-0", "Test again"],
    ["2 more that failed", "locked-6"],
    ["Review Notes", "Waiting for review"],
    ["Fill in Keyless", "A credential is missing"],
    ["Log in to personal", "Not logged in"],
  ] as const;
  for (const [name, found] of fixes) {
    await link(page, name).click();
    await page.getByText(found).first().waitFor();
    await page.goBack();
  }

  await becomeMember(page, await addMember(patchbay));
  await link(broken, "View locked-0").waitFor();
  await expectText(broken, "ALLEN_TOKEN");
  await expectText(waiting, "Needs your login");
  expect(await waiting.innerText()).not.toContain("held");
  await link(broken, "View locked-0").click();
  await expectText(page.getByRole("alert"), "Ask Olive Owner or an admin");
  await page.getByRole("main").getByRole("link", { name: "MCP Servers" }).click();
  await page.getByRole("list", { name: "Servers" }).waitFor();
  await expectText(page.getByRole("main"), "7 failed");
});

test("news that no server's state shows waits until it is read", async ({ page }) => {
  const server = await addRawServer(patchbay);
  await page.goto(await signIn(page, patchbay));
  await expectText(page.getByRole("main"), "All clear");

  server.options.tools = ["echo", "extra"];
  await patchbay.api("POST", `${server.path}/test`);
  const waiting = region(page, "Waiting for you");
  await expectText(waiting, server.name);
  await expectUsable(page);
  await link(waiting, "Review").click();
  await expectText(page.getByRole("list", { name: "Earlier changes" }), "Took effect at once");
  await link(page, "Home").click();
  await expectText(page.getByRole("main"), "All clear");
});

test("the first steps are ticked as they happen, and end with a client's call", async ({ page }) => {
  const member = await addMember(patchbay);
  const steps = region(page, "Get started");
  await page.goto(await signIn(page, patchbay, member));
  await expectText(steps, "No servers yet");

  const server = await addRawServer(patchbay);
  await page.reload();
  await link(steps, "Run a tool").click();
  await link(page, "echo").click();
  await button(page, "Run tool").click();
  await region(page, "Result").waitFor();
  await link(page, "Home").click();
  await steps.getByRole("heading", { name: /Try one of its tools.*done/ }).waitFor();
  await link(steps, "Connect a client").waitFor();

  await bareClient("modern", { url: `${patchbay.url}/mcp`, key: member.apiKey }).call(`${server.name}__echo`);
  await steps.waitFor({ state: "detached" });
});
