import { text as readText } from "node:stream/consumers";
import type { Page } from "playwright-core";
import { expect } from "vitest";
import { text } from "../fixtures/notebook.ts";
import { startRawServer } from "../fixtures/raw-server.ts";
import { loggedCalls } from "../support/activity.ts";
import { addMember, type TestMember } from "../support/members.ts";
import { bareClient, endpoint } from "../support/rpc.ts";
import { forThisFile, patchbayForThisFile } from "../support/setup.ts";
import { button, expectText, field, link, signIn, test } from "./browser.ts";
import { expectUsable } from "./usable.ts";

const patchbay = await patchbayForThisFile();
const upstream = await forThisFile(
  startRawServer({
    tools: ["search_notes", "delete_note"],
    on: {
      "tools/call": ({ params, reply }) => reply({ ...text("<b>Done</b>"), isError: params.name === "delete_note" }),
    },
  }),
);
await patchbay.addServer({ name: "notes", url: upstream.url, logPayloads: true });

const call = ({ apiKey }: TestMember, name = "notes__search_notes") =>
  bareClient("legacy", { ...endpoint(patchbay), key: apiKey }).call(name, { query: "roadmap" });
const rows = (page: Page) => page.getByRole("list", { name: "Calls" }).getByRole("listitem");
const expectRows = (page: Page, count: number) => expect.poll(() => rows(page).count()).toBe(count);

test("a member follows their calls live, and can hold the list still", async ({ page }) => {
  const ann = await addMember(patchbay);
  await page.goto(`${await signIn(page, patchbay, ann)}/activity`);
  await page.getByText("No calls yet").waitFor();
  expect(await field(page, "Member").count()).toBe(0);
  await expectUsable(page);
  await call(ann);
  await expectRows(page, 1);

  const live = page.getByRole("switch", { name: "Live" });
  await live.click();
  await callAndAwaitNudge(page, ann);
  expect(await rows(page).count()).toBe(1);
  await live.click();
  await expectRows(page, 2);
});

/** A second page that stays live shows when the first one has been told of the call too. */
async function callAndAwaitNudge(page: Page, member: TestMember) {
  const witness = await page.context().newPage();
  await witness.goto(page.url().replace(/\?.*/, ""));
  const newest = () => rows(witness).first().getByRole("link").getAttribute("href");
  const before = await newest();
  await call(member);
  await expect.poll(newest).not.toBe(before);
  await witness.close();
}

test("an admin filters, opens a call and exports", async ({ page }) => {
  const bob = await addMember(patchbay, { name: "Bob Builder" });
  for (const name of ["notes__search_notes", "notes__delete_note", `wiki__${"long_".repeat(40)}`])
    await call(bob, name);
  const [, failed] = await loggedCalls(bob, "", 3);
  await page.goto(`${await signIn(page, patchbay)}/activity`);
  await field(page, "Member").selectOption("Bob Builder");
  await expectRows(page, 3);
  await field(page, "Time").selectOption("Between two times");
  await field(page, "From").fill("2020-01-01T09:00");
  await expectUsable(page);

  await field(page, "Outcome").selectOption("Tool error");
  await page.reload();
  await expectRows(page, 1);
  expect(await field(page, "From").inputValue()).toBe("2020-01-01T09:00");
  const [download] = await Promise.all([page.waitForEvent("download"), button(page, "Export as JSON Lines").click()]);
  expect(download.suggestedFilename()).toMatch(/^patchbay-calls-.*\.jsonl$/);
  expect(JSON.parse(await readText(await download.createReadStream()))).toEqual(failed);

  await rows(page).getByRole("link").click();
  for (const part of [failed.requestId, '"query": "roadmap"', "<b>Done</b>"]) {
    await expectText(page.getByRole("dialog"), part);
  }
  await expectUsable(page);
  await button(page, "Close").click();

  await field(page, "Tool").selectOption("search_notes");
  await page.getByText("No calls match").waitFor();
  await expectUsable(page);
  await link(page, "Clear filters").click();
  await rows(page).first().waitFor();
  expect(new URL(page.url()).search).toBe("");
});

test("a time can be corrected from the keyboard, one part at a time", async ({ page }) => {
  const start = new Date("2020-01-01T09:00").toISOString();
  await page.goto(`${await signIn(page, patchbay)}/activity?from=${start}`);
  await field(page, "From").focus();
  for (const key of ["Backspace", ..."03032021"]) await page.keyboard.press(key);
  expect(await field(page, "From").inputValue()).toBe("2021-03-03T09:00");
  await expect.poll(() => new URL(page.url()).searchParams.get("from")).toBe(new Date("2021-03-03T09:00").toJSON());
});

test("rows stay where they are under someone who reads older ones", async ({ page }) => {
  const cy = await addMember(patchbay);
  for (let made = 0; made < 53; made++) await call(cy);
  await loggedCalls(cy, "", 53);
  await page.goto(`${await signIn(page, patchbay, cy)}/activity`);
  await link(page, "Older calls").scrollIntoViewIfNeeded();
  const last = () => rows(page).last().getByRole("link").getAttribute("href");
  const before = await last();
  await callAndAwaitNudge(page, cy);
  expect(await last()).toBe(before);

  await link(page, "Older calls").click();
  await expectRows(page, 3);
  await link(page, "Newest calls").click();
  await expectRows(page, 50);
  expect(await last()).not.toBe(before);
});
