import { expect } from "vitest";
import { listen } from "../fixtures/http.ts";
import type { Exchange } from "../fixtures/raw-server.ts";
import { addForThisTest, addRawServer, forThisTest, patchbayForThisFile } from "../support/setup.ts";
import { expectText, link, signIn, tab, test } from "./browser.ts";
import { expectUsable } from "./usable.ts";

const patchbay = await patchbayForThisFile({ HEALTH_INTERVAL_SECONDS: "2" });

test("an outage and its end appear on an open Health tab", async ({ page }) => {
  const server = await addRawServer(patchbay);
  await page.goto(`${await signIn(page, patchbay)}/settings/servers/${server.record.id}?tab=health`);
  const main = page.getByRole("main");
  const uptime = page.getByRole("region", { name: "Uptime" });
  await expectText(uptime, "100%");
  await expectText(uptime, "Checked every 2 s");
  await expectText(main, "No incidents");

  server.options.intercept = ({ response }: Exchange) => response.writeHead(503).end();
  const incidents = page.getByRole("list", { name: "Incidents" });
  await expectText(incidents, "Ongoing");
  await expectText(incidents, "503");
  await expectText(page.getByRole("alert"), "Down since");
  expect(await link(page, "See its health").count()).toBe(0);
  await expectUsable(page);
  await tab(page, "About").click();
  await link(page, "See its health").click();

  server.options.intercept = undefined;
  await expectText(incidents, "Recovered");
  await expect.poll(() => main.innerText()).not.toContain("Down since");
  expect(await uptime.innerText()).not.toContain("100%");
  expect(await incidents.getByRole("listitem").count()).toBe(1);
});

test("a chart gives its details to the pointer, the keyboard and a finger", async ({ page, browser }) => {
  const server = await addRawServer(patchbay);
  const path = `settings/servers/${server.record.id}?tab=health`;
  await page.goto(`${await signIn(page, patchbay)}/${path}`);
  const details = page.locator("[role=tooltip]");
  const strip = page.getByRole("img", { name: "1 day up, 0 days with an outage, 29 days not checked" });
  await strip.hover({ position: { x: 2, y: 2 }, force: true });
  await expectText(details, "Not checked");
  await page.mouse.move(0, 0);

  await page.getByRole("slider", { name: "Latency by check" }).focus();
  await expectText(details, "Passed in");
  await tab(page, "30 days").click();
  await page.waitForURL("**/*view=30d");
  const days = page.getByRole("slider", { name: "Latency by day" });
  await days.focus();
  await expectText(details, "Average");
  await page.keyboard.press("Home");
  await expectText(details, "Not checked");
  expect(await days.getAttribute("aria-valuetext")).toContain("Not checked");
  await expectUsable(page);

  const phone = await browser?.newPage({ hasTouch: true, viewport: { width: 375, height: 800 } });
  if (!phone) throw new Error("The browser is gone.");
  await phone.goto(`${await signIn(phone, patchbay)}/${path}`);
  await phone.getByRole("img", { name: "The last 30 days" }).tap({ force: true });
  await expectText(phone.locator("[role=tooltip]"), "Not checked");
  await phone.getByRole("heading", { name: "Incidents" }).tap();
  await phone.locator("[role=tooltip]").waitFor({ state: "detached" });
  await phone.close();
});

test("a server without a history says why", async ({ page }) => {
  const home = await signIn(page, patchbay);
  const locked = await forThisTest(listen((_, response) => response.writeHead(401).end()));
  const cases = [
    [{ enabled: false }, "Not checked while switched off"],
    [{ auth: { type: "personalKey" } }, "once a member has logged in"],
  ] as const;
  for (const [fields, reason] of cases) {
    // At this file's interval, a check would begin a history before the page has loaded.
    const { id } = await addForThisTest(patchbay, { url: locked.url, checkIntervalSeconds: 86_400, ...fields });
    await page.goto(`${home}/settings/servers/${id}?tab=health`);
    await expectText(page.getByRole("tabpanel"), reason);
  }
  await expectUsable(page);
});

test("a server's page leads to its calls", async ({ page }) => {
  const server = await addRawServer(patchbay);
  await patchbay.api("POST", `${server.path}/call`, { name: "echo" });
  await page.goto(`${await signIn(page, patchbay)}/settings/servers/${server.record.id}`);
  await link(page, "View calls").click();
  await page.waitForURL(`**/activity?server=${server.name}`);
  await expectText(page.getByRole("main"), "echo");
});
