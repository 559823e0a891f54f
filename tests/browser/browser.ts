import { type Browser, chromium, type Locator, type Page } from "playwright-core";
import { test as base, expect } from "vitest";
import type { Patchbay } from "../support/patchbay.ts";
import { findBrowser } from "./find-browser.ts";

const executablePath = findBrowser();
const MISSING = "No Chromium or Chrome was found. Install one with: npx playwright-core install chromium";
// Written directly, since the default reporter shows neither a skip's note nor its console.
if (!executablePath) process.stderr.write(`${MISSING}\n`);

/** A time-out alone does not tell what the page did instead. */
async function whereItStands(page: Page): Promise<string> {
  const outline = await page.locator("body").ariaSnapshot({ timeout: 2000 }).catch(String);
  return `The test failed at ${page.url()}\n${outline}`;
}

/** Gives a test a `page` in a fresh profile. An uncaught error or a breach of the security policy fails the test. */
export const test = base.extend<{ browser: Browser | undefined; page: Page }>({
  browser: [
    // biome-ignore lint/correctness/noEmptyPattern: vitest reads a fixture's needs from this pattern
    async ({}, use) => {
      const browser = executablePath ? await chromium.launch({ executablePath }) : undefined;
      await use(browser);
      await browser?.close();
    },
    { scope: "file" },
  ],
  page: async ({ browser, skip, task }, use) => {
    if (!browser && process.env.CI) throw new Error(MISSING);
    if (!browser) return skip(MISSING);

    const context = await browser.newContext({
      viewport: { width: 1280, height: 800 },
      reducedMotion: "reduce",
      permissions: ["clipboard-read", "clipboard-write"],
    });
    context.setDefaultTimeout(20_000);
    const page = await context.newPage();
    const problems: string[] = [];
    page.on("pageerror", (error) => problems.push(error.message));
    page.on("console", (message) => {
      if (message.text().includes("Content Security Policy")) problems.push(message.text());
    });

    await use(page);
    if (task.result?.state === "fail") console.error(await whereItStands(page));
    await context.close();
    expect(problems).toEqual([]);
  },
});

/** Signs the page in as the owner or another, and returns the address that the organization's pages are under. */
export async function signIn(page: Page, { url, owner }: Patchbay, { email, password } = owner): Promise<string> {
  // Signing in ends the earlier session, and a page that is open would go to the sign-in form by itself.
  if (page.url() !== "about:blank") await page.goto("about:blank");
  await page.request.post(`${url}/api/auth/sign-in/email`, { data: { email, password }, headers: { origin: url } });
  const { organization } = await (await page.request.get(`${url}/api/me`)).json();
  return `${url}/o/${organization.id}`;
}

export function button(within: Page | Locator, name: string): Locator {
  return within.getByRole("button", { name, exact: true });
}

export function field(within: Page | Locator, label: string): Locator {
  return within.getByLabel(label, { exact: true });
}

/** A radio button or checkbox by its title, without its description. */
export function choice(page: Page, title: string): Locator {
  return page.locator("label").filter({ has: page.getByText(title, { exact: true }) });
}

/** Waits until the element's text contains this. */
export async function expectText(element: Locator, text: string): Promise<void> {
  await expect.poll(() => element.innerText()).toContain(text);
}

export function link(within: Page | Locator, name: string): Locator {
  return within.getByRole("link", { name, exact: true });
}

export function tab(within: Page | Locator, name: string): Locator {
  return within.getByRole("tab", { name, exact: true });
}

export function row(page: Page, text: string): Locator {
  return page.getByRole("listitem").filter({ hasText: text });
}

/** Fills in the page of the tests' authorization server. */
export async function passProvider(page: Page, account: string, answer = "Continue"): Promise<void> {
  await page.locator("input[name=account]").fill(account);
  await button(page, answer).click();
}
