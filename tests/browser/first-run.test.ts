import { expect } from "vitest";
import { connect } from "../support/clients.ts";
import { startEverything } from "../support/everything.ts";
import { startPatchbay } from "../support/patchbay.ts";
import { forThisTest } from "../support/setup.ts";
import { button, expectText, field, tab, test } from "./browser.ts";

test("a new user gets from the setup link to a working client in six steps", async ({ page }) => {
  const patchbay = await forThisTest(startPatchbay({ setUp: false, env: { APPROVAL_WAIT_SECONDS: "600" } }));
  const everything = await forThisTest(startEverything("streamableHttp"));

  await page.goto(patchbay.url);
  await field(page, "Setup token").waitFor();
  await page.goto(patchbay.setupLink);
  await field(page, "Your name").fill(patchbay.owner.name);
  await field(page, "Email").fill(patchbay.owner.email);
  await field(page, "Password").fill(patchbay.owner.password);
  await button(page, "Finish setup").click();

  // 1. Add the server by its URL.
  await button(page, "Add server").click();
  await tab(page, "Remote URL").click();
  await field(page, "URL").fill(everything.url);
  await button(page, "Add and test").click();
  await expectText(page.getByRole("dialog"), "Connected, with");

  // 2. Open the tool runner.
  await page.getByRole("link", { name: "Run a tool" }).click();

  // 3. Run a tool.
  await page.getByRole("link", { name: "echo", exact: true }).click();
  await field(page, "message").fill("from the dashboard");
  await button(page, "Run tool").click();
  await expectText(page.getByRole("region", { name: "Result" }), "Echo: from the dashboard");

  // 4. Open the client page.
  await page.getByRole("main").getByRole("link", { name: "Connect a client" }).click();

  // 5. Take the snippet, with its new key.
  await button(page, "Create key for Claude Code").click();
  await button(page, "Copy Command").click();
  const command = await page.evaluate<string>("navigator.clipboard.readText()");
  const [, url = "", key = ""] = command.match(/^claude mcp add .* "(http\S+)" .*Bearer (pb_\S+)"$/) ?? [];
  expect(url).toBe(`${patchbay.url}/mcp?tools=all`);

  // 6. Approve the call, since the server is not marked secure.
  for (const era of ["modern", "legacy"] as const) {
    const client = await connect(era, { url, key });
    const calling = client.call("local__echo", { message: era });
    await page.getByRole("navigation").getByRole("link", { name: "Approvals" }).click();
    await page.getByRole("link", { name: `{"message":"${era}"}` }).click();
    await button(page, "Approve").click();
    expect((await calling).content).toEqual([{ type: "text", text: `Echo: ${era}` }]);
  }
  const managing = await fetch(`${patchbay.url}/api/keys`, { headers: { authorization: `Bearer ${key}` } });
  expect(managing.status).toBe(403);

  await page.goto(patchbay.setupLink);
  await expectText(page.getByRole("main"), "1 server connected");
});
