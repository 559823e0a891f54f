import { expect } from "vitest";
import { startAuthorizationServer } from "../fixtures/authorization-server.ts";
import { startProtectedServer } from "../fixtures/protected-server.ts";
import { addOAuthServer, loginsTo } from "../support/logins.ts";
import { addMember, ownerOf } from "../support/members.ts";
import { failureText } from "../support/rpc.ts";
import { addForThisTest, addRawServer, forThisTest, patchbayForThisFile } from "../support/setup.ts";
import { button, expectText, field, link, passProvider, row, signIn, test } from "./browser.ts";
import { expectUsable } from "./usable.ts";

const patchbay = await patchbayForThisFile();
const owner = await ownerOf(patchbay);
const [ann, bob] = [await addMember(patchbay, { name: "Ann" }), await addMember(patchbay, { name: "Bob" })];

test("two members log in, one from the dashboard and one from a client's link, and each gets their own data", async ({
  page,
}) => {
  const notes = await addOAuthServer(patchbay);
  await page.goto(`${await signIn(page, patchbay, ann)}/connections`);
  await link(page, "Log in").click();
  await passProvider(page, "ann", "Deny");
  await expectText(row(page, notes.name), "access_denied");
  await expectUsable(page);
  await link(page, "Log in").click();
  await passProvider(page, "ann");
  await expectText(row(page, notes.name), "Logged in");
  await expectUsable(page);

  await page.context().clearCookies();
  await page.goto(failureText(await notes.call(bob)).match(/http\S+/)?.[0] ?? "");
  await field(page, "Email").fill(bob.email);
  await field(page, "Password").fill(bob.password);
  await button(page, "Sign in").click();
  await passProvider(page, "bob");
  await page.getByText(`You are logged in to ${notes.name}`).waitFor();
  expect([await notes.whoami(ann), await notes.whoami(bob)]).toEqual(["ann", "bob"]);

  await button(page, "Log out").click();
  await button(page.getByRole("dialog"), "Log out").click();
  await expectText(row(page, notes.name), "Not logged in");
  expect(failureText(await notes.call(bob))).toContain("needs you to log in");
  expect(await notes.whoami(ann)).toBe("ann");
});

test("a server that is added by its URL alone is switched to OAuth, logged in to, and called", async ({ page }) => {
  const server = await forThisTest(startProtectedServer(await forThisTest(startAuthorizationServer())));
  await page.goto(`${await signIn(page, patchbay)}/settings/servers?dialog=add&way=url`);
  await field(page, "URL").fill(server.url);
  await field(page, "Name").fill("found");
  await button(page, "Add and test").click();
  await button(page, "Switch to OAuth logins").waitFor();
  await expectUsable(page);
  await button(page, "Switch to OAuth logins").click();
  await link(page, "Log in").waitFor();
  await expectUsable(page);
  await link(page, "Log in").click();
  await passProvider(page, "olive");

  await link(page, "Run diary_of_olive").waitFor();
  await expectUsable(page);
  await link(page, "Run whoami").click();
  await button(page, "Run tool").click();
  await expectText(page.getByRole("region", { name: "Result" }), "olive");
});

test("the redirect URL is shown before and after saving, and a client registered with it logs in", async ({ page }) => {
  await page.goto(`${await signIn(page, patchbay)}/settings/servers?dialog=add&way=url`);
  await field(page, "Name").fill("entered");
  await field(page, "Authentication").selectOption("oauth2");
  const copied = async () => {
    await button(page, "Copy redirect URL").click();
    return page.evaluate<string>("navigator.clipboard.readText()");
  };
  const redirectUrl = await copied();
  const clients = [
    {
      client_id: "app",
      client_secret: "its secret",
      redirect_uris: [redirectUrl],
      grant_types: ["authorization_code"],
    },
  ];
  const provider = await forThisTest(startAuthorizationServer({ clients }));
  const server = await forThisTest(startProtectedServer(provider));

  await field(page, "URL").fill(server.url);
  await page.getByText("OAuth settings").click();
  await field(page, "Client ID").fill("app");
  await field(page, "Client secret").fill("its secret");
  await field(page, "Authorization URL").fill(`${provider.url}/auth`);
  await field(page, "Scopes").fill("notes:read");
  await button(page, "Add and test").click();
  await expectText(page.getByRole("alert"), "This is required too");
  await expectUsable(page);
  await field(page, "Token URL").fill(`${provider.url}/token`);
  await button(page, "Add and test").click();
  await link(page, "Log in").click();
  await passProvider(page, "olive");

  await page.getByText("issued no refresh token").waitFor();
  await page.getByRole("tab", { name: "Settings" }).click();
  expect(await copied()).toBe(redirectUrl);
  await page.getByText("OAuth settings").click();
  expect(await field(page, "Client secret").inputValue()).toBe("");
  await field(page, "Client ID").fill("another");
  await page.getByText("Saving logs every member out").waitFor();
  await expectUsable(page);
});

test("a client's link leads to the form for a personal key, which refuses a wrong one", async ({ page }) => {
  const server = await forThisTest(
    startProtectedServer({ verify: (key) => (key === "anns-key" ? { accountId: "ann" } : undefined) }),
  );
  const keyed = loginsTo(patchbay, await addForThisTest(patchbay, { url: server.url, auth: { type: "personalKey" } }));
  await signIn(page, patchbay, ann);
  await page.goto(failureText(await keyed.call(ann)).match(/http\S+/)?.[0] ?? "");
  await field(page, "API key").fill("a wrong key");
  await button(page, "Save key").click();
  await expectText(page.getByRole("dialog").getByRole("alert"), "not accepted");
  await expectUsable(page);
  await field(page, "API key").fill("anns-key");
  await button(page, "Save key").click();
  await page.getByText(`You are logged in to ${keyed.name}`).waitFor();
  expect(await keyed.whoami(ann)).toBe("ann");
});

test("a server is shared with a chosen member, who can use it and change nothing", async ({ page }) => {
  const { name, record, path } = await addRawServer(patchbay);
  const home = await signIn(page, patchbay, owner);
  await page.goto(`${home}/settings/servers/${record.id}?tab=settings`);
  const form = page.getByRole("form", { name: "Sharing" });
  await form.getByRole("radio", { name: /^Chosen members/ }).check();
  await form.getByRole("checkbox", { name: /^Ann/ }).check();
  await button(form, "Save").click();
  await page.getByText("Shared with 1 member").waitFor();
  await expectUsable(page);
  expect((await bob.api("GET", path)).status).toBe(404);

  await signIn(page, patchbay, ann);
  await page.goto(`${home}/settings/servers`);
  await expectText(row(page, name), owner.name);
  await expectUsable(page);
  await row(page, name).getByRole("link").click();
  await link(page, "Run a tool").waitFor();
  expect(await page.getByRole("tab", { name: "Settings" }).or(button(page, "Test")).count()).toBe(0);
});

test("a login to a server that is no longer shared can still be found and ended", async ({ page }) => {
  const notes = await addOAuthServer(patchbay);
  await notes.logIn(ann, "ann");
  await owner.api("PUT", notes.path, { sharing: "private" });
  expect((await bob.api("GET", "/api/mcp/unshared-logins")).body).toEqual([]);

  await page.goto(`${await signIn(page, patchbay, ann)}/connections`);
  const unshared = page.getByRole("list", { name: "No longer shared with you" });
  await expectText(unshared, notes.name);
  await expectUsable(page);
  await button(unshared, "Log out").click();
  await unshared.waitFor({ state: "detached" });
  await owner.api("PUT", notes.path, { sharing: "organization" });
  expect((await notes.loginOf(ann)).state).toBe("signed_out");
});
