import type { Page } from "playwright-core";
import { addOAuthServer } from "../support/logins.ts";
import { addMember, addOrganization } from "../support/members.ts";
import { created, startPatchbay } from "../support/patchbay.ts";
import { forThisTest, patchbayForThisFile } from "../support/setup.ts";
import { startSso } from "../support/sso.ts";
import { button, expectText, field, link, passProvider, row, signIn, test } from "./browser.ts";
import { expectUsable } from "./usable.ts";

const patchbay = await patchbayForThisFile({ SIGNUP: "open" });
const heading = (page: Page) => page.getByRole("heading", { level: 1 });
const invite = async (email: string) => created(await patchbay.api("POST", "/api/invitations", { email })).url;

test("an invitation makes an account, and the welcome page leads through the logins", async ({ page }) => {
  const [notes, diary] = [await addOAuthServer(patchbay), await addOAuthServer(patchbay)];
  const url = await invite("ann@example.com");
  await page.goto(url);
  await field(page, "Your name").fill("Ann");
  await field(page, "Password").fill("a long password");
  await expectUsable(page);
  await button(page, "Accept invitation").click();

  await page.getByText("2 of 2 left").waitFor();
  await link(row(page, notes.name), "Log in").click();
  await passProvider(page, "ann");
  await page.getByText("1 of 2 left").waitFor();
  await expectUsable(page);
  await link(row(page, diary.name), "Log in").click();
  await passProvider(page, "ann");
  await page.getByText("logged in to all of them").waitFor();

  await page.goto(url);
  await expectText(heading(page), "does not work");
});

test("someone with an account accepts with its password, and switches between their organizations", async ({
  page,
}) => {
  const bob = await addOrganization(patchbay, { organizationName: "Bob's own" });
  await page.goto(await invite(bob.email));
  await field(page, "Password").fill("a guess");
  await button(page, "Accept invitation").click();
  await expectText(page.getByRole("alert"), "password");
  await field(page, "Password").fill(bob.password);
  await button(page, "Accept invitation").click();
  await page.waitForURL("**/welcome");

  await page.getByRole("button", { name: "Account" }).click();
  await page.getByRole("menuitem", { name: "Bob's own" }).click();
  await page.waitForURL(`**/o/${bob.organizationId}`);
});

test("anyone signs up where that is open, and changes their name and password", async ({ page }) => {
  await page.goto(patchbay.url);
  await link(page, "Create an account").click();
  await field(page, "Your name").fill("Cy");
  await field(page, "Email").fill("cy@example.com");
  await field(page, "Password").fill("the first password");
  await expectUsable(page);
  await button(page, "Create account").click();

  await page.getByRole("button", { name: "Account" }).click();
  await page.getByRole("menuitem", { name: "Account" }).click();
  await field(page, "Your name").fill("Cyrus");
  await page.keyboard.press("Enter");
  await expectText(page.getByRole("button", { name: "Account" }), "Cyrus");
  await field(page, "Current password").fill("the first password");
  await field(page, "New password").fill("the second password");
  await page.keyboard.press("Enter");
  await page.getByText("Password changed").waitFor();
});

test("an owner sets up and requires single sign-on, a newcomer joins by it, and a member links to it", async ({
  page,
}) => {
  const own = await forThisTest(startPatchbay({ env: { SIGNUP: "open" } }));
  const sso = await forThisTest(startSso(own));
  const member = await addMember(own);
  const home = await signIn(page, own);
  await page.goto(`${home}/settings/sso`);
  await field(page, "Issuer URL").fill(sso.settings.issuer);
  await field(page, "Client ID").fill(sso.settings.clientId);
  await field(page, "Client secret").fill(sso.settings.clientSecret);
  await button(page, "Save").click();
  await page.getByRole("switch", { name: "Require single sign-on" }).click();
  await expectText(page.getByRole("alert"), "Link your own account first");
  await button(page, "Link your identity").click();
  await passProvider(page, "olive");
  await page.getByText("1 of 2 members").waitFor();
  await page.getByRole("switch", { name: "Require single sign-on" }).click();
  await page.getByText("Settings saved").waitFor();
  await expectUsable(page);

  await page.context().clearCookies();
  await page.evaluate("localStorage.clear()");
  await page.goto(own.url);
  await button(page, "Continue with single sign-on").waitFor();
  // With a second organization, a visitor has to say which is theirs.
  await addOrganization(own);
  await page.reload();
  await page.getByText("Use single sign-on").click();
  await field(page, "Your organization's sign-in link").fill(sso.signInUrl);
  await expectUsable(page);
  await button(page, "Continue").click();
  await button(page, "Continue with single sign-on").click();
  await passProvider(page, "di");
  await page.getByText("You are not a member").waitFor();
  await expectUsable(page);

  await sso.configure({ autoJoin: true });
  await link(page, "Go back").click();
  await button(page, "Continue with single sign-on").waitFor();
  await expectUsable(page);
  await button(page, "Continue with single sign-on").click();
  await page.waitForURL("**/welcome");
  await expectText(page.getByRole("button", { name: "Account" }), "di");

  await page.context().clearCookies();
  await page.goto(`${home}/tools`);
  await page.getByText("Sign in with a password").click();
  await field(page, "Email").fill(member.email);
  await field(page, "Password").fill(member.password);
  await button(page, "Sign in").click();
  await page.getByText(`is linked to ${member.email}`).waitFor();
  await expectUsable(page);
  await button(page, "Continue with single sign-on").click();
  await passProvider(page, "ed");
  await page.waitForURL(`${home}/tools`);
  await expectText(page.getByRole("button", { name: "Account" }), member.name);
});
