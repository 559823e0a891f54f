// Follows the guide that `npm run demo` prints.
import { execFile } from "node:child_process";
import { existsSync, mkdtempSync, readdirSync, rmSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { promisify } from "node:util";
import { afterAll, expect } from "vitest";
import { freePort } from "../cli/launcher/ports.ts";
import { cameraFor } from "../demo/screenshots/camera.ts";
import { button, expectText, field, test } from "./browser/browser.ts";
import { run, until } from "./support/executions.ts";
import { apiWith } from "./support/members.ts";
import type { Json } from "./support/patchbay.ts";
import { type Listed, processes, readProc } from "./support/process-list.ts";
import { startProcess } from "./support/processes.ts";
import { bareClient } from "./support/rpc.ts";

const temporary = mkdtempSync(join(tmpdir(), "patchbay-test-"));
afterAll(() => rmSync(temporary, { recursive: true, force: true }));

const port = String(await freePort());
const url = `http://127.0.0.1:${port}`;
const realData = join(temporary, "real-data");
const demoFolders = () => readdirSync(temporary).filter((name) => name.startsWith("patchbay-demo-"));

/** In a shell that has the settings of a real Patchbay. */
function startDemo() {
  const real = { DATA_DIR: realData, PUBLIC_URL: "https://patchbay.example.com", ALLOW_PRIVATE_URLS: "false" };
  return startProcess("npm", ["run", "-s", "demo"], { ...process.env, ...real, PORT: port, TMPDIR: temporary });
}

/** The launcher, workerd, the runner and its servers all have the folder in their environment. */
function processesOfTheDemo(): Listed[] {
  return processes().filter(({ pid }) => readProc(`${pid}/environ`).includes(temporary));
}

test("a visitor follows the guide, and Ctrl-C leaves nothing behind", { timeout: 180_000 }, async ({ page }) => {
  const demo = startDemo();
  await demo.printed(/Ctrl-C stops/);
  const printed = (pattern: RegExp) => pattern.exec(demo.output())?.[1] ?? "";
  expect(printed(/running at (\S+)/)).toBe(url);

  await page.goto(url);
  await field(page, "Email").fill(printed(/Email: +(\S+)/));
  await field(page, "Password").fill(printed(/Password: +(\S+)/));
  await button(page, "Sign in").click();
  await page.waitForURL("**/o/*");
  const home = page.url();
  const cookie = (await page.context().cookies()).map(({ name, value }) => `${name}=${value}`).join("; ");
  const api = apiWith({ url }, { cookie, origin: url });
  const get = async (path: string): Promise<Json> => (await api("GET", path)).body;

  const agentsTools = await bareClient("modern", { url: `${url}/mcp`, key: printed(/Bearer ([\w-]+)/) }).tools();
  expect(agentsTools.map(({ name }) => name).sort()).toEqual([
    "handbook__list_policies",
    "handbook__search_policies",
    "orders__get_order",
    "orders__refund_order",
  ]);

  const curl = promisify(execFile)("sh", ["-c", printed(/(curl .*?\}')/s)]);
  await expect.poll(() => get("/api/approvals?status=pending")).toMatchObject([{ toolName: "refund_order" }]);
  await page.goto(`${home}/approvals/${(await get("/api/approvals"))[0].id}`);
  await button(page, "Approve").click();
  expect((await curl).stdout).toContain("Refunded $89: Arrived damaged");

  const tickets = await run(api, "support-lead", "Show my tickets");
  const [login] = (await until(api, tickets, "waiting_for_input")).waitingFor;
  await page.goto(login.url);
  await field(page, "Your name").fill("visitor");
  await button(page, "Allow").click();
  expect((await until(api, tickets, "completed")).output).toMatch(/open for visitor:.*#581.*not a model/s);

  const chat = (await api("POST", "/api/chats", { message: { text: printed(/send "(.*?)"/) } })).body;
  await page.goto(`${home}/chat/${chat.id}`);
  await button(page, "Approve").click();
  await expectText(page.getByRole("main"), "$129 has been refunded");

  const repoId = (await get("/api/repos"))[0].id;
  const source = { kind: "repo", repoId, entryPath: "stock.mcp.js" };
  const stock = await api("POST", "/api/mcp/servers", { name: "stock", source, envKeys: ["WAREHOUSE_TOKEN"] });
  await expect
    .poll(() => get(`/api/mcp/servers/${stock.body.id}`))
    .toMatchObject({ status: "connected", toolCount: 2 });

  await page.goto(printed(/mend it, at (\S+)/));
  for (const [action, kind] of [
    ["Break it", "server.failed"],
    ["Mend it", "server.recovered"],
  ]) {
    await button(page, action).click();
    const newest = async () => (await get("/api/notifications"))[0];
    await expect.poll(newest, { timeout: 30_000 }).toMatchObject({ kind, serverName: "orders" });
  }

  const second = startDemo();
  expect(await second.exited).toBe(1);
  expect(second.output()).toContain(`Port ${port} is in use on 127.0.0.1. Set PORT to a free one.`);
  expect(demoFolders()).toHaveLength(1);
  expect(processesOfTheDemo().length).toBeGreaterThan(3);

  process.kill(-demo.pid, "SIGINT");
  await demo.exited;
  await expect.poll(processesOfTheDemo).toEqual([]);
  expect([demoFolders(), existsSync(realData)]).toEqual([[], false]);
});

test("no screenshot is saved of a page that shows a secret", async ({ page }) => {
  const folder = join(temporary, "images");
  const shoot = cameraFor(page, folder, ["open-sesame"]);
  for (const html of ["<p>Say open-sesame</p>", `<code>pb_${"k".repeat(43)}</code>`]) {
    await page.setContent(html);
    await expect(shoot("text")).rejects.toThrow("shows a secret");
  }
  await page.setContent("<input>");
  await shoot("empty");
  await page.locator("input").fill("open-sesame");
  await expect(shoot("typed")).rejects.toThrow("shows a secret");
  expect(readdirSync(folder)).toEqual(["empty.png"]);
});
