import { setTimeout as sleep } from "node:timers/promises";
import { expect, test } from "vitest";
import { until } from "./support/executions.ts";
import { QUICK_CHECKS } from "./support/health.ts";
import { addQuirkyServer, visit } from "./support/logins.ts";
import { addOrganization, apiWith, apiWithCookie, ownerOf } from "./support/members.ts";
import { addWebhook, followLive } from "./support/notifications.ts";
import { oauthClient } from "./support/oauth.ts";
import { created, type Json } from "./support/patchbay.ts";
import { endpoint, post } from "./support/rpc.ts";
import { addRawServer, patchbayForThisFile } from "./support/setup.ts";
import { storedRows, writeStored } from "./support/stored.ts";
import { addWorkflow, runWorkflow } from "./support/workflows.ts";

const patchbay = await patchbayForThisFile({ SIGNUP: "open", ...QUICK_CHECKS });
const { api } = patchbay;
const owner = await ownerOf(patchbay);

const REASON = "The invoice is unpaid.";
const WHY = expect.stringContaining(REASON);
const REFUSED = { status: 403, body: { code: "suspended", error: WHY } };
const pathOf = ({ organizationId }: Json) => `/api/operator/organizations/${organizationId}`;
const suspend = (tenant: Json, reason = REASON) => api("POST", `${pathOf(tenant)}/suspend`, { reason });
const resume = (tenant: Json) => api("POST", `${pathOf(tenant)}/resume`);
const listTools = (key: string) =>
  post({ ...endpoint(patchbay), key }, { jsonrpc: "2.0", id: 1, method: "tools/list" });

test("every way in is refused with the reason, and works as it was once the suspension is lifted", async () => {
  const tenant = await addOrganization(patchbay);
  const client = await oauthClient(patchbay);
  const tokens = await client.signIn(tenant);
  const withCode = await client.callback(tenant);
  const waysIn = () =>
    Promise.all([
      tenant.api("GET", "/api/mcp/servers"),
      apiWithCookie(patchbay, tenant.cookie)("GET", "/api/mcp/servers"),
      listTools(tenant.apiKey),
      listTools(tokens.access_token),
    ]);
  expect(await waysIn()).toMatchObject(Array(4).fill({ status: 200 }));

  expect((await suspend(tenant)).body.suspension).toEqual({ since: expect.any(String), reason: REASON });
  expect(await waysIn()).toMatchObject(Array(4).fill(REFUSED));
  const unavailable = { status: 403, body: { error: "temporarily_unavailable", error_description: WHY } };
  expect(await client.refresh(tokens.refresh_token)).toMatchObject(unavailable);
  expect(await client.redeem(withCode)).toMatchObject(unavailable);
  expect(await followLive(patchbay.url, tenant)).toBeUndefined();
  expect(await visit(patchbay, tenant, "/api/mcp/servers/any/login", { accept: "text/html" })).toMatchObject(REFUSED);
  const suspended = (await api("GET", "/api/operator/organizations?state=suspended")).body;
  expect(suspended).toMatchObject([{ id: tenant.organizationId }]);

  expect((await resume(tenant)).body.suspension).toBeNull();
  expect(await waysIn()).toMatchObject(Array(4).fill({ status: 200 }));
  expect((await client.refresh(tokens.refresh_token)).status).toBe(200);
});

test("a terminal's login that was allowed just before gets no key", async () => {
  const [tenant, terminal] = [await addOrganization(patchbay), apiWith(patchbay)];
  const { userCode, deviceCode } = created(await terminal("POST", "/api/device-logins", { name: "Laptop" }));
  expect((await tenant.api("POST", "/api/device-logins/answer", { userCode, allow: true })).status).toBe(204);
  await suspend(tenant);
  expect(await terminal("POST", "/api/device-logins/collect", { deviceCode })).toMatchObject(REFUSED);
});

test("executions and open streams end", async () => {
  const tenant = await addOrganization(patchbay);
  const id = await runWorkflow(tenant.api, await addWorkflow(tenant.api));
  await until(tenant.api, id, "waiting_for_input");
  const headers = { authorization: `Bearer ${tenant.apiKey}`, accept: "text/event-stream" };
  const events = await fetch(`${patchbay.url}/api/executions/${id}/stream`, { headers });
  const changes = await fetch(`${patchbay.url}/mcp`, { headers: { ...headers, "mcp-protocol-version": "2025-11-25" } });
  const live = `${patchbay.url.replace("http", "ws")}/api/live`;
  const socket = new WebSocket(live, { headers: { cookie: tenant.cookie, origin: patchbay.url } });
  await new Promise((resolve) => socket.addEventListener("open", resolve));
  expect(changes.status).toBe(200);

  await suspend(tenant);
  expect(await events.text()).toContain(REASON);
  await changes.text();
  await expect.poll(() => socket.readyState).not.toBe(WebSocket.OPEN);
  await resume(tenant);
  expect((await until(tenant.api, id, "failed")).errorMessage).toEqual(WHY);
});

test("a user keeps their other organizations", async () => {
  const [tenant, other] = [await addOrganization(patchbay), await addOrganization(patchbay)];
  const { token } = created(await other.api("POST", "/api/invitations", { email: tenant.email }));
  const browser = apiWithCookie(patchbay, tenant.cookie);
  created(await browser("POST", "/api/invitations/accept", { token }));
  await suspend(tenant);

  const { email, password } = tenant;
  expect((await apiWith(patchbay)("POST", "/api/auth/sign-in/email", { email, password })).status).toBe(200);
  expect((await browser("GET", "/api/me")).body).toMatchObject({
    organization: { id: other.organizationId },
    organizations: [{ isSuspended: true }, { isSuspended: false }],
  });
  expect(await apiWithCookie(patchbay, tenant.cookie, tenant.organizationId)("GET", "/api/me")).toMatchObject(REFUSED);
});

test("both organizations get one event for each change, and only the operator's names who made it", async () => {
  const tenant = await addOrganization(patchbay);
  for (const change of [suspend, suspend, resume, resume]) expect((await change(tenant)).status).toBe(200);
  const events = ({ organizationId }: Json) =>
    storedRows(patchbay)
      .audit_events.filter((event) => event.organization_id === organizationId)
      .filter((event) => event.target_id === tenant.organizationId && event.action !== "organization.created")
      .map(({ action, actor_name }) => `${action} by ${actor_name}`)
      .sort();
  expect(events(owner)).toEqual(["organization.resumed by Olive Owner", "organization.suspended by Olive Owner"]);
  expect(events(tenant)).toEqual(["organization.resumed by null", "organization.suspended by null"]);
});

test("it needs a reason, and the operator's own organization cannot be suspended", async () => {
  expect(await suspend(owner)).toMatchObject({ status: 409, body: { code: "operator_organization" } });
  for (const reason of [" ", "x".repeat(501)]) expect((await suspend(owner, reason)).body.field).toBe("reason");
});

// Only the operator's organization reaches loopback, so its row is changed as the route would change another's.
function storeSuspension(columns: string) {
  writeStored(
    patchbay,
    `update organizations set (suspended_at, suspension_reason) = (${columns}) where is_operator = 1;
     update revisions set revision = revision + 1 where organization_id = '${owner.organizationId}'`,
  );
}

test("work in the background stops even if no message reaches it, while logins are kept alive", async () => {
  const server = await addRawServer(patchbay);
  const notes = await addQuirkyServer(patchbay, { tokens: { refresh_expires_in: 2 } });
  await notes.logIn(owner);
  const webhook = await addWebhook(patchbay);
  await api("POST", `${webhook.path}/test`);
  const waiting = await runWorkflow(api, await addWorkflow(api));
  await until(api, waiting, "waiting_for_input");

  storeSuspension(`1, '${REASON}'`);
  writeStored(patchbay, "update webhook_deliveries set state = 'pending', due_at = 1");
  await sleep(2000);
  expect(await listTools(patchbay.apiKey)).toMatchObject(REFUSED);
  const sent = () => [server.requests.length, webhook.received.length];
  const [checks, refreshes] = [server.requests.length, notes.provider.refreshes().length];
  await sleep(5000);
  expect(sent()).toEqual([checks, 1]);
  expect(notes.provider.refreshes().length).toBeGreaterThan(refreshes);
  expect(storedRows(patchbay).executions.find(({ id }) => id === waiting).status).toBe("failed");

  storeSuspension("null, null");
  await expect.poll(() => server.requests.length).toBeGreaterThan(checks);
  await expect.poll(() => webhook.received.length).toBe(2);
  expect(await notes.whoami(owner)).toBe("quirk");
});
