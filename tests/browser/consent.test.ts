import { expect } from "vitest";
import { listen } from "../fixtures/http.ts";
import { addAgent } from "../support/agents.ts";
import { addOrganization, apiWithCookie } from "../support/members.ts";
import { oauthClient } from "../support/oauth.ts";
import { created } from "../support/patchbay.ts";
import { endpoint, post } from "../support/rpc.ts";
import { signInWithSdk } from "../support/sdk-sign-in.ts";
import { addRawServer, forThisFile, patchbayForThisFile } from "../support/setup.ts";
import { button, expectText, field, row, signIn, test } from "./browser.ts";
import { expectUsable } from "./usable.ts";

const patchbay = await patchbayForThisFile({ SIGNUP: "open" });
const callback = await forThisFile(listen((_, response) => response.end("Back at the client"), "/callback"));
const isBack = (url: URL) => url.href.startsWith(callback.url);

test("the SDK's client is let in from the URL alone, is listed, and is revoked", async ({ page }) => {
  const server = await addRawServer(patchbay);
  const { organization } = (await patchbay.api("GET", "/api/me")).body;
  const { sdk, saved } = await signInWithSdk("modern", `${patchbay.url}/mcp`, callback.url, async (url) => {
    await page.goto(url.href);
    await field(page, "Email").fill(patchbay.owner.email);
    await field(page, "Password").fill(patchbay.owner.password);
    await button(page, "Sign in").click();
    await button(page, "Allow").waitFor();
    for (const fact of ["SDK client", organization.name, callback.url]) await expectText(page.getByRole("main"), fact);
    await expectUsable(page);
    await button(page, "Allow").click();
    await page.waitForURL(isBack);
    return new URL(page.url());
  });
  expect((await sdk.listTools()).tools.map(({ name }) => name)).toContain(`${server.name}__echo`);

  await page.goto(`${patchbay.url}/o/${organization.id}/settings/clients`);
  await expectText(row(page, "SDK client"), "All your servers");
  await expectUsable(page);
  await button(page, "Revoke SDK client").click();
  await button(page, "Revoke access").click();
  await page.getByText("No connected clients").waitFor();
  const key = saved.tokens.access_token;
  expect((await post({ ...endpoint(patchbay), key }, { jsonrpc: "2.0", id: 1, method: "tools/list" })).status).toBe(
    401,
  );
});

test("a member of two organizations chooses one, and the endpoint that the client left open", async ({ page }) => {
  const [server, ann] = [await addRawServer(patchbay), await addOrganization(patchbay)];
  const { token } = created(await patchbay.api("POST", "/api/invitations", { email: ann.email }));
  const { organizationId } = created(
    await apiWithCookie(patchbay, ann.cookie)("POST", "/api/invitations/accept", { token }),
  );
  const client = await oauthClient(patchbay, { client_name: "<b>Bold</b>", redirect_uris: [callback.url] });
  await signIn(page, patchbay, ann);
  await page.goto(client.authorizationUrl({ resource: undefined }));
  await expectText(page.getByRole("heading"), "<b>Bold</b>");
  await field(page, "Organization").selectOption(organizationId);
  await field(page, "Tools").selectOption(`Only ${server.name}`);
  await expectUsable(page);
  await button(page, "Allow").click();
  await page.waitForURL(isBack);

  await client.redeem(new URL(page.url()));
  const listed = await apiWithCookie(patchbay, ann.cookie, organizationId)("GET", "/api/clients");
  expect(listed.body).toMatchObject([{ endpoint: `/mcp/servers/${server.name}` }]);
});

test("the consent page names the agent that a client asks for, or says that there is none", async ({ page }) => {
  const client = await oauthClient(patchbay, { redirect_uris: [callback.url] });
  await signIn(page, patchbay);
  await page.goto(client.authorizationUrl({ resource: `${patchbay.url}/mcp/agents/nobody` }));
  await expectText(page.getByRole("main"), "no such server or agent");
  await page.goto(client.authorizationUrl({ resource: `${patchbay.url}/mcp/agents/researcher` }));
  await expectText(page.getByRole("main"), "Only those of the agent researcher");
  await button(page, "Allow").click();
  await page.waitForURL(isBack);
  expect(new URL(page.url()).searchParams.has("code")).toBe(true);
});

test("deleting an agent names the client that is connected to it", async ({ page }) => {
  const agent = await addAgent(patchbay);
  const client = await oauthClient(patchbay, { client_name: "Notebook", redirect_uris: [callback.url] });
  const home = await signIn(page, patchbay);
  await page.goto(client.authorizationUrl({ resource: `${patchbay.url}/mcp/agents/${agent.name}` }));
  await button(page, "Allow").click();
  await page.waitForURL(isBack);
  await client.redeem(new URL(page.url()));
  await page.goto(`${home}/agents/${agent.name}?dialog=delete`);
  const clients = page.getByRole("list", { name: "Clients of yours" }).getByRole("listitem");
  await expect.poll(() => clients.allInnerTexts()).toEqual(["Notebook"]);
  expect(await page.getByRole("list", { name: "Used by" }).innerText()).toBe(patchbay.owner.name);
});

test("a denial goes back to the client, and a request with a foreign redirect goes nowhere", async ({ page }) => {
  const client = await oauthClient(patchbay, { redirect_uris: [callback.url] });
  await signIn(page, patchbay);
  await page.goto(client.authorizationUrl());
  await button(page, "Deny").click();
  await page.waitForURL(isBack);
  expect(new URL(page.url()).searchParams.get("error")).toBe("access_denied");

  await page.goto(client.authorizationUrl({ redirect_uri: `${callback.url}/other` }));
  await expectText(page.getByRole("main"), "did not register");
  await expectUsable(page);
});
