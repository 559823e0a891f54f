// Goes through the demo as a visitor does, and takes the manual's pictures on the way.
import type { Locator, Page } from "playwright-core";
import type { Demo } from "../demo.ts";
import { AGENT } from "../seed.ts";
import type { Camera } from "./camera.ts";

/** `home` is the address that the organization's pages are under. */
type Visit = { page: Page; dialog: Locator; home: string; shoot: Camera };

function button(within: Page | Locator, name: string): Locator {
  return within.getByRole("button", { name, exact: true });
}

async function signIn({ page, home }: Visit, { email, password }: Demo): Promise<void> {
  await page.goto(`${home}/connections`);
  await page.getByLabel("Email", { exact: true }).fill(email);
  await page.getByLabel("Password", { exact: true }).fill(password);
  await button(page, "Sign in").click();
  await page.getByRole("main").getByText("Log in", { exact: true }).click();
  await page.getByLabel("Your name").fill("demo");
  await button(page, "Allow").click();
  await page.waitForURL(`${home}/**`);
}

async function addServer({ page, dialog, home, shoot }: Visit): Promise<void> {
  await page.goto(`${home}/settings/servers?dialog=add`);
  await button(dialog, "Linear").waitFor();
  await shoot("add-preset");

  await dialog.getByRole("tab", { name: "Repository" }).click();
  await dialog.getByRole("radio", { name: /stock\.mcp\.js/ }).check();
  await shoot("add-repository", 1240);

  await button(dialog, "Use it").click();
  await dialog.getByText("The secret is set.").waitFor();
  await button(dialog, "Connect").scrollIntoViewIfNeeded();
  await shoot("credential-mapping");

  await button(dialog, "Connect").click();
  await dialog.getByRole("list", { name: "Tools" }).getByText("check_stock").waitFor();
  await shoot("test-result");
}

async function reinstall({ page, dialog, shoot }: Visit): Promise<void> {
  await dialog.getByRole("link", { name: "View server" }).click();
  await button(page, "Reinstall dependencies").click();
  await page.getByText("Reinstalled at commit").first().waitFor();
  await shoot("reinstall");
}

async function listServers({ page, home, shoot }: Visit): Promise<void> {
  await page.goto(`${home}/settings/servers`);
  await page.getByRole("main").getByText("Helpdesk", { exact: true }).waitFor();
  await shoot("mcp-servers");
}

async function showAgents({ page, dialog, home, shoot }: Visit): Promise<void> {
  await page.goto(`${home}/agents?view=chart`);
  await page.getByRole("main").getByText("Refund Assistant").first().waitFor();
  await shoot("teams-and-agents");

  await page.goto(`${home}/agents/${AGENT}?dialog=edit`);
  await dialog.getByRole("button", { name: "Choose tools of Orders" }).click();
  await dialog.getByRole("checkbox", { name: "refund_order" }).waitFor();
  await dialog.getByText("MCP Access", { exact: true }).evaluate((heading) => {
    heading.style.scrollMarginTop = "24px";
    heading.scrollIntoView();
  });
  await shoot("agent-mcp-access");
}

async function runAgent({ page, dialog, home, shoot }: Visit): Promise<void> {
  await page.goto(`${home}/agents/${AGENT}`);
  await button(page, "Run").click();
  await dialog.getByLabel("Prompt").fill("Refund order 1042.");
  await button(dialog, "Run").click();
  await button(page, "Approve").waitFor();
  await shoot("live-execution", 1260);
}

export async function tour(page: Page, demo: Demo, shoot: Camera): Promise<void> {
  const visit: Visit = { page, dialog: page.getByRole("dialog"), home: `${demo.url}/o/${demo.organizationId}`, shoot };
  await signIn(visit, demo);
  for (const stop of [addServer, reinstall, listServers, showAgents, runAgent]) await stop(visit);
}
