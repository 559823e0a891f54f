import { readFile } from "node:fs/promises";
import type { Page } from "playwright-core";
import { afterAll, expect } from "vitest";
import { listen } from "../fixtures/http.ts";
import { addAgent, addTeam } from "../support/agents.ts";
import { run, until } from "../support/executions.ts";
import { addOAuthServer } from "../support/logins.ts";
import { addMember, ownerOf } from "../support/members.ts";
import { scriptedModel } from "../support/models.ts";
import { addRawServer, forThisTest, patchbayForThisFile } from "../support/setup.ts";
import { button, expectText, field, link, passProvider, row, signIn, tab, test } from "./browser.ts";
import { expectUsable } from "./usable.ts";

const patchbay = await patchbayForThisFile();
const { api } = patchbay;
const model = await scriptedModel(patchbay);
afterAll(() => model.close());

const region = (page: Page, name: string) => page.getByRole("region", { name, exact: true });
const transcript = (page: Page) => region(page, "Transcript");
const dialog = (page: Page) => page.getByRole("dialog");
const fold = (page: Page, text: string) => page.locator("details").filter({ hasText: text });
const expectStatus = (page: Page, status: string) => expectText(page.getByRole("status", { name: "Status" }), status);

async function open(page: Page, id: string): Promise<string> {
  const home = await signIn(page, patchbay);
  await page.goto(`${home}/executions/${id}`);
  return home;
}

function streamsOf(page: Page): string[] {
  const urls: string[] = [];
  page.on("request", (request) => request.url().includes("/stream") && urls.push(request.url()));
  return urls;
}

const PIXEL = "iVBORw0KGgoAAAANSUhEUgAAAAEAAAABCAYAAAAfFcSJAAAADUlEQVR42mP8z8BQDwAEhQGAhKmMIQAAAABJRU5ErkJggg==";
const REPORT = `## Two invoices are **overdue**

| Customer | Amount |
| --- | --: |
| Ada | $120 |
| Grace | $80 |

1. Remind them with \`send_mail\`
2. See [the policy](https://example.com/policy)

\`\`\`sql
select * from invoices where due < now()
\`\`\``;

test("a direct run streams, survives a reload, shows all that it did, and can be continued and deleted", async ({
  page,
}) => {
  const content = [
    { type: "text", text: '{"id":9007199254740993}' },
    { type: "image", mimeType: "image/png", data: PIXEL },
  ];
  const server = await addRawServer(patchbay, { on: { "tools/call": ({ reply }) => reply({ content }) } });
  const agent = await addAgent(patchbay, { displayName: "Bookkeeper", externalMcpServers: [server.name] });
  const turn = Promise.withResolvers<void>();
  const calls = [
    { name: `${server.name}__echo`, input: '{"after":9007199254740995}' },
    { name: "patchbay__save_artifact", input: { filename: "report.md", content: "# All paid *but* two" } },
  ];
  model.reply = ({ results }) =>
    results.length > 0
      ? REPORT
      : { reasoning: "The ledger will know.", text: "I will look at the ledger.", calls, endsAfter: turn.promise };

  const home = await signIn(page, patchbay);
  await page.goto(`${home}/agents/${agent.name}`);
  await button(page, "Run").click();
  await field(page, "Prompt").fill("  ");
  await button(dialog(page), "Run").click();
  await expectText(dialog(page), "must not be empty");
  await field(page, "Prompt").fill("Which invoices are overdue?");
  await page.getByText("Limits").click();
  await field(page, "Steps").fill("7");
  await expectUsable(page);
  await button(dialog(page), "Run").click();

  await expectText(transcript(page), "I will look at the ledger.");
  await page.reload();
  await expectText(transcript(page), "I will look at the ledger.");
  await expectStatus(page, "Running");
  turn.resolve();
  await expectStatus(page, "Completed");
  await expectText(transcript(page), "Two invoices are overdue");
  expect(await transcript(page).getByText("I will look at the ledger.").count()).toBe(1);
  await fold(page, "__echo").first().locator("summary").click();
  await expectText(page.getByRole("figure", { name: "Arguments" }), '"after": 9007199254740995');
  await expectText(page.getByRole("figure", { name: "Result" }), "9007199254740993");
  await expectText(page.getByRole("main"), "2 of 7 steps");
  const figures = await page.getByRole("main").locator("dl").filter({ hasText: "Duration" }).innerText();
  expect(figures).toMatch(/Cost\s+\$\d.*Tokens\s+[1-9].*Context\s+\d+%\s+\S+ of \S+ tokens/s);
  await expectText(region(page, "Settings"), "from the agent");
  await expectUsable(page);

  await tab(page, "Trace").click();
  await expectText(page.getByRole("list", { name: "Trace" }), `${server.name}__echo`);
  await tab(page, "Logs").click();
  await expectText(page.getByRole("list", { name: "Log" }), "Ended as completed.");
  await expectUsable(page);
  const streams = streamsOf(page);
  await page.reload();
  await page.getByRole("tab", { name: "Artifacts" }).click();
  await fold(page, "echo.png").locator("summary").click();
  await expect.poll(() => page.evaluate("document.querySelector('main img')?.naturalWidth")).toBe(1);
  await fold(page, "report.md").locator("summary").click();
  await expectText(fold(page, "report.md"), "All paid but two");
  await expectUsable(page);
  const downloading = page.waitForEvent("download");
  await button(fold(page, "report.md"), "Download").click();
  const download = await downloading;
  expect(download.suggestedFilename()).toBe("report.md");
  expect(await readFile(await download.path(), "utf8")).toBe("# All paid *but* two");
  expect(streams).toEqual([]);

  const first = page.url().split("?")[0];
  model.reply = ({ userTexts }) => `Asked so far: ${userTexts.join(" ")}`;
  await button(page, "Continue").click();
  await field(page, "Prompt").fill("And since when?");
  await page.keyboard.press("Control+Enter");
  await expectText(transcript(page), "Asked so far: Which invoices are overdue? And since when?");
  await button(page, "Delete").click();
  await button(page, "Delete execution").click();
  await row(page, "Which invoices are overdue?").waitFor();
  await expect.poll(() => row(page, "And since when?").count()).toBe(0);

  await page.goto(`${home}/activity?server=${server.name}`);
  await row(page, "An execution").getByRole("link").click();
  await link(dialog(page), "An execution").click();
  await expect.poll(() => page.url()).toBe(first);
});

test("a hidden tab closes its stream, and takes up where it was", async ({ page }) => {
  const turn = Promise.withResolvers<void>();
  model.reply = () => ({ text: "Halfway there.", endsAfter: turn.promise });
  const id = await run(api, (await addAgent(patchbay)).name);
  const opening = page.waitForRequest(/\/stream/);
  await open(page, id);
  await opening;
  await expectText(transcript(page), "Halfway there.");
  const setHidden = (value: boolean) =>
    page.evaluate(`Object.defineProperty(document, "hidden", { value: ${value}, configurable: true });
      document.dispatchEvent(new Event("visibilitychange"))`);

  const closing = page.waitForEvent("requestfailed", (request) => request.url().includes("/stream"));
  await setHidden(true);
  await closing;
  turn.resolve();
  await until(api, id, "completed");
  const resuming = page.waitForRequest(/\/traces\?cursor=[1-9]/);
  await setHidden(false);
  await resuming;
  await expectStatus(page, "Completed");
  expect((await transcript(page).innerText()).trim()).toBe("Halfway there.");
});

test("a child's question is among the tasks at home, and is answered on its parent's page", async ({ page }) => {
  const child = await addAgent(patchbay);
  const { leadAgentName } = await addTeam(patchbay, [child.name]);
  const ask = { name: "patchbay__ask_user", input: { question: "Which **region**?", options: ["Europe", "Asia"] } };
  const spawn = { name: "patchbay__spawn_agent", input: { agent_name: child.name, prompt: "Pick one.", wait: true } };
  model.reply = ({ prompt, results: [result] }) => {
    if (result) return result.text.includes("Asia") ? "It is Asia." : "No answer came.";
    return { calls: [prompt === "Pick one." ? ask : spawn] };
  };
  await page.goto(await signIn(page, patchbay));
  await run(api, leadAgentName, "Deploy the shop.");
  await row(page, "Deploy the shop.").getByRole("link").click();

  const question = region(page, "A question for you");
  await expectText(question, `From ${child.name}`);
  await button(question, "Asia").click();
  await expectUsable(page);
  await button(question, "Send answer").click();
  await expectText(transcript(page), "It is Asia.");
  await tab(page, "Trace").click();
  await row(page, "Answer to a question").first().waitFor();
  await expectUsable(page);
  await link(page, child.name).click();
  await expectText(transcript(page), "You answered");
  await expectUsable(page);
});

test("a plan is revised and accepted, and its call is approved in place", async ({ page }) => {
  const server = await addRawServer(patchbay, {}, { approval: "manual" });
  const agent = await addAgent(patchbay, { planMode: true, externalMcpServers: [server.name] });
  model.reply = ({ prompt, results }) => {
    if (results.length > 0) return "The mail is out.";
    if (prompt.includes("accepted")) return { calls: [{ name: `${server.name}__echo`, input: { to: "ada" } }] };
    return prompt.includes("Only Ada") ? "1. Write to Ada" : "1. Write to everyone\n2. Wait for replies";
  };
  const id = await run(api, agent.name, "Send the reminders.");
  await open(page, id);
  const plan = region(page, "A plan for you to review");
  await expectText(plan, "Write to everyone");
  await expect.poll(() => page.getByText("Write to everyone").count()).toBe(1);
  await field(plan, "Feedback").fill("Only Ada.");
  await expectUsable(page);
  await button(plan, "Revise").click();
  await expectText(plan, "Write to Ada");
  await button(plan, "Accept plan").click();

  const approval = region(page, "Approval needed");
  await expectText(region(page, "Arguments"), "ada");
  await expectUsable(page);
  await link(approval, "Details").click();
  await link(page, "An execution").click();
  expect(server.handled("tools/call")).toEqual([]);
  await button(approval, "Approve").click();
  await expectText(transcript(page), "The mail is out.");
  expect(server.handled("tools/call")).toHaveLength(1);
});

test("a run that needs a login offers it, and goes on by itself afterwards", async ({ page }) => {
  const notes = await addOAuthServer(patchbay);
  const agent = await addAgent(patchbay, { externalMcpServers: [notes.name] });
  const owner = await ownerOf(patchbay);
  await notes.logIn(owner);
  model.reply = async ({ results: [result] }) => {
    if (result) return `You are ${result.text}.`;
    await notes.logOut(owner);
    return { calls: [{ name: `${notes.name}__whoami` }] };
  };
  await open(page, await run(api, agent.name));
  await expectText(region(page, "Login needed"), notes.name);
  await expectUsable(page);
  const opening = page.context().waitForEvent("page");
  await link(page, "Log in").click();
  await passProvider(await opening, "olive");
  await expectText(transcript(page), "You are olive.");
});

test("a run is started from Teams & Agents, listed live, and cancelled", async ({ page }) => {
  const agent = await addAgent(patchbay, { displayName: "Dawdler" });
  model.reply = () => new Promise(() => {});
  const home = await signIn(page, patchbay);
  await page.goto(`${home}/agents?q=Dawdler`);
  await button(page, "Run Dawdler").click();
  await field(page, "Prompt").fill("Take your time.");
  await button(dialog(page), "Run").click();
  await expectText(transcript(page), "Working…");
  await button(page, "Cancel").click();
  await button(page, "Cancel execution").click();
  await expectStatus(page, "Cancelled");
  await expectText(transcript(page), "It was cancelled.");

  await page.goto(`${home}/executions`);
  await row(page, "Take your time.").waitFor();
  await expectUsable(page);
  await field(page, "Agent").selectOption(agent.name);
  await field(page, "Status").selectOption("failed");
  await page.getByText("No executions match").waitFor();
  expect(new URL(page.url()).search).toBe(`?agent=${agent.name}&status=failed`);
  model.reply = () => ({ status: 400, message: "This model is retired." });
  await run(api, agent.name, "Try again.");
  await row(page, "Try again.").getByRole("link").click();
  await expectText(transcript(page), "This model is retired.");
  await page.goto(`${home}/agents/${agent.name}?tab=executions`);
  await expect.poll(() => page.getByRole("list", { name: "Recent executions" }).getByRole("link").count()).toBe(2);
});

test("an admin sees another member's status and cost and no more, and a member sees nothing of others'", async ({
  page,
}) => {
  const member = await addMember(patchbay, { name: "Mia Member" });
  const agent = await addAgent(patchbay, { model: "unpriced-1" });
  model.reply = () => "Private answer.";
  const [theirs, own] = [await run(member.api, agent.name, "Private prompt."), await run(api, agent.name)];
  await until(member.api, theirs, "completed");
  const home = await signIn(page, patchbay);
  await page.goto(`${home}/executions`);
  await row(page, "Started by Mia Member").getByRole("link").click();
  await expectText(page.getByRole("main"), "You see its status and cost only");
  await expectText(page.getByRole("main"), "unknown");
  expect(await page.getByRole("main").innerText()).not.toContain("Private");
  expect(await page.getByRole("main").getByRole("button").count()).toBe(0);
  await expectUsable(page);

  await page.context().clearCookies();
  await page.goto(`${await signIn(page, patchbay, member)}/executions/${own}`);
  await page.getByText("No such execution for you").waitFor();
});

test("hostile Markdown runs nothing and loads nothing", async ({ page }) => {
  const elsewhere = await forThisTest(listen((_, response) => response.end()));
  const hostile = [
    "<script>window.ran = true</script>",
    `<img src="${elsewhere.url}/raw.png" onerror="window.ran = true"> <iframe src="${elsewhere.url}"></iframe>`,
    `![remote](${elsewhere.url}/secret.png) ![local](/api/me) ![by reference][ref]`,
    "[script](javascript:window.ran=true) [disguised](JaVa&#x73;cript:window.ran=true) [data](data:text/html,x)",
    "[own](/api/auth/sign-out) [schemeless](//example.com)",
    `[ref]: ${elsewhere.url}/reference.png`,
  ].join("\n\n");
  const ask = { name: "patchbay__ask_user", input: { question: `${">".repeat(500)} Too deep?` } };
  const slow = { name: ask.name, input: { question: `${"*a ".repeat(1500)}${"a* ".repeat(1500)}Too slow?` } };
  model.reply = () => ({ text: hostile, calls: [ask, slow] });
  const requested: string[] = [];
  page.on("request", (request) => request.resourceType() === "image" && requested.push(request.url()));
  await open(page, await run(api, (await addAgent(patchbay)).name));

  await expectText(transcript(page), "<script>window.ran = true</script>");
  const unformatted = page.getByRole("figure", { name: "Text" });
  await expectText(unformatted.first(), ">>> Too deep?");
  await expectText(unformatted.last(), "a* a* Too slow?");
  expect(await transcript(page).locator("script, img, iframe").count()).toBe(0);
  expect(await page.evaluate(`[...document.querySelectorAll(".markdown a")].map(({ href }) => href)`)).toEqual([
    `${elsewhere.url}/secret.png`,
    `${elsewhere.url}/reference.png`,
  ]);
  await transcript(page).getByText("disguised").click();
  await expectUsable(page);
  expect(await page.evaluate("window.ran")).toBeUndefined();
  expect(requested.filter((url) => !url.endsWith("favicon.svg"))).toEqual([]);
});
