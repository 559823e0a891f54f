// Walks the OpenAPI document, so that a route is covered from the day that it is declared.
import { join } from "node:path";
import { describe, expect, test, vi } from "vitest";
import { startRawServer } from "./fixtures/raw-server.ts";
import { addAgent, addTeam } from "./support/agents.ts";
import { approvalIdIn } from "./support/approvals.ts";
import { uploadBundle, zipOf } from "./support/bundles.ts";
import { calling, run } from "./support/executions.ts";
import { addMember, addOrganization, apiWith, apiWithCookie, cookieOf, ownerOf } from "./support/members.ts";
import { scriptedModel } from "./support/models.ts";
import { addNotification } from "./support/notifications.ts";
import { oauthClient } from "./support/oauth.ts";
import { created, type Json } from "./support/patchbay.ts";
import { bareClient, endpoint, post } from "./support/rpc.ts";
import { forThisFile, patchbayForThisFile } from "./support/setup.ts";
import { startSso } from "./support/sso.ts";
import { stdioFields } from "./support/stdio.ts";
import { rowsNaming, storedRows } from "./support/stored.ts";
import { addWorkflow } from "./support/workflows.ts";

const patchbay = await patchbayForThisFile({ SIGNUP: "open", APPROVAL_WAIT_SECONDS: "0" });
const document = (await patchbay.api("GET", "/api/openapi.json")).body;
const [owner, stranger] = [await ownerOf(patchbay), await addOrganization(patchbay)];
const upstream = await forThisFile(startRawServer({ tools: ["ours-tool"] }));
await (await forThisFile(startSso(patchbay))).configure();
await (await oauthClient(patchbay, { client_name: "ours-app" })).signIn(owner);

const addServer = async (name: string, type: string) =>
  (await patchbay.addServer({ name, title: `ours-${name}`, url: upstream.url, auth: { type } })).id;
const idOf = async (path: string, body: object) => created(await patchbay.api("POST", path, body)).id;

const repoId = await idOf("/api/repos", { name: "ours-repository", url: upstream.url });
const repositoryId = await idOf("/api/repos", {
  name: "ours-folder",
  url: join(import.meta.dirname, "fixtures/models"),
});
await patchbay.api("PUT", "/api/secrets/OURS", { value: "ours-secret" });
await patchbay.api("PUT", "/api/providers/oauth", {
  kind: "openai",
  baseUrl: upstream.url,
  defaultModel: "ours-model",
});
await patchbay.api("PUT", "/api/model-prices", { model: "ours-priced", input: 1, output: 1 });

const webhookId = await idOf("/api/webhooks", { name: "ours-webhook", url: upstream.url });
const deliveryId = (await patchbay.api("POST", `/api/webhooks/${webhookId}/test`)).body.id;
await bareClient("modern", endpoint(patchbay)).call("ours-tool");
await vi.waitUntil(() => rowsNaming(patchbay, owner.organizationId).activity_logs, { timeout: 15_000 });

await patchbay.addServer({ name: "guarded", url: upstream.url, protection: "external" });
const ask = async (n: number) =>
  approvalIdIn((await bareClient("modern", endpoint(patchbay)).call("guarded__ours-tool", { n })).result);
const [allowedId, pendingId] = [await ask(1), await ask(2)];
await apiWithCookie(patchbay, owner.cookie)("POST", `/api/approvals/${allowedId}/approve`, { always: true });

// Routes that take a name are tried with this one.
const byName = { name: "oauth", displayName: "ours-name" };
const idsOfNamed = [(await addAgent(patchbay, byName)).id, (await addTeam(patchbay, [], byName)).id];

const model = await scriptedModel(patchbay);
model.reply = calling(["patchbay__save_artifact", { filename: "ours-file", content: "ours-artifact" }]);
const executionId = await run(patchbay.api, "oauth", "ours-prompt");
await vi.waitUntil(() => storedRows(patchbay).executions[0]?.expires_at, { timeout: 15_000 });
const [artifact] = (await patchbay.api("GET", `/api/executions/${executionId}`)).body.artifacts;
await model.close();
const workflowId = (await addWorkflow(patchbay.api, undefined, { name: "ours-workflow" })).id;

/** The records of the operator's organization, by the collection whose routes take their ids. */
const RECORDS: Record<string, string[]> = {
  "/api/mcp/servers": [
    await addServer("plain", "none"),
    await addServer("oauth", "oauth2"),
    await addServer("keyed", "personalKey"),
    (await patchbay.addServer(stdioFields({ name: "local", title: "ours-local" }))).id,
  ],
  "/api/operator/organizations": [
    (await addOrganization(patchbay, { organizationName: "ours-tenant" })).organizationId,
  ],
  "/api/repos": [repoId],
  "/api/workspaces": [await idOf("/api/workspaces", { repositoryId, name: "ours-workspace" })],
  "/api/mcp/servers/discover": [repoId],
  "/api/mcp/servers/upload": [created(await uploadBundle(patchbay, zipOf({ "ours-entry.js": "" }))).bundleId],
  "/api/members": [owner.id, (await addMember(patchbay, { name: "ours-member" })).id],
  "/api/invitations": [await idOf("/api/invitations", { email: "ours-invited@example.com" })],
  "/api/keys": [await idOf("/api/keys", { name: "ours-key", scopes: ["mcp"] })],
  "/api/chats": [await idOf("/api/chats", { title: "ours-chat" })],
  "/api/executions": [executionId],
  "/api/approvals": [pendingId],
  "/api/approvals/always": [allowedId],
  "/api/workflows": [workflowId, "ours-workflow"],
  "/api/webhooks": [webhookId],
  "/api/notifications": [addNotification(patchbay, owner, "ours-notification")],
  "/api/activity": [(await patchbay.api("GET", "/api/activity")).body[0].id],
  "/api/clients": [(await patchbay.api("GET", "/api/clients")).body[0].id],
};
const PRIVATE = ["ours-", owner.email, upstream.url, ...idsOfNamed, ...Object.values(RECORDS).flat()];

const NAMED_VALUES: Record<string, string> = {
  email: "sample@example.com",
  repoId,
  repositoryId,
  workflowId,
  organizationId: owner.organizationId,
  confirm: (await patchbay.api("GET", "/api/organization")).body.name,
};

/** The least that passes a schema, so that a refusal is not just one of bad input. */
function sample(schema: Json, name = ""): unknown {
  if (schema.$ref) return sample(document.components.schemas[schema.$ref.split("/").at(-1)], name);
  if (schema.enum) return schema.enum[0];
  if (schema.type === "array") return [sample(schema.items)];
  if (schema.type === "boolean") return true;
  if (schema.type !== "object") return NAMED_VALUES[name] ?? "sample-text";
  return Object.fromEntries((schema.required ?? []).map((key: string) => [key, sample(schema.properties[key], key)]));
}

const routes = Object.entries<Json>(document.paths).flatMap(([template, operations]) =>
  Object.entries<Json>(operations).map(([method, { requestBody, security, parameters = [] }]) => {
    const named = template
      .replace("{organizationId}", owner.organizationId)
      .replace("{name}", "oauth")
      .replace("{client}", "codex")
      .replace("{deliveryId}", deliveryId)
      .replace("{artifactId}", artifact.id)
      .replace("{key}", "OURS");
    const [collection, rest] = named.split("/{id}");
    const required = parameters.filter((each: Json) => each.in === "query" && each.required);
    const query = new URLSearchParams(required.map(({ name, schema }: Json) => [name, sample(schema, name)]));
    const paths = rest === undefined ? [named] : (RECORDS[collection] ?? []).map((id) => `${collection}/${id}${rest}`);
    return {
      route: `${method.toUpperCase()} ${template}`,
      method: method.toUpperCase(),
      paths: paths.map((path) => `${path}?${query}`),
      body: requestBody && sample(requestBody.content["application/json"]?.schema ?? {}),
      // These name the caller's own secret or provider, whichever organization has another of that name.
      namesRecord: template.includes("{") && !template.includes("{key}") && !template.startsWith("/api/providers/"),
      isOpen: security?.length === 0,
    };
  }),
);

const ours = () => rowsNaming(patchbay, owner.organizationId, owner.userId);
const claim = { "x-patchbay-organization": owner.organizationId };

test("the document has the routes", () => {
  expect(routes.map(({ route }) => route)).toEqual(
    expect.arrayContaining(["DELETE /api/mcp/servers/{id}", "PUT /api/sso"]),
  );
  expect(Object.keys(ours())).toEqual(expect.arrayContaining(["servers", "grants", "invitations", "sso_providers"]));
});

describe.each(routes)("$route", ({ method, paths, body, namesRecord, isOpen }) => {
  /** Returns the statuses, having checked that nothing of ours was shown or changed. */
  async function attempt(api: ReturnType<typeof apiWith>) {
    expect(paths, "Add a record of this route's kind to RECORDS.").not.toEqual([]);
    expect(paths.join(), "Give this route's parameter a value.").not.toContain("{");
    const before = ours();
    const statuses = new Set<number>();
    for (const path of paths) {
      const { status, text } = await api(method, path, body);
      expect(status).toBeLessThan(500);
      expect(PRIVATE.filter((each) => text.includes(each))).toEqual([]);
      statuses.add(status);
    }
    expect(ours()).toEqual(before);
    return [...statuses];
  }

  test("gives nobody nothing", async () => {
    const statuses = await attempt(apiWith(patchbay, claim));
    if (!isOpen) expect(statuses).toEqual([401]);
  });

  test("gives another organization's owner nothing", async () => {
    const withKey = await attempt(apiWith(patchbay, { authorization: `Bearer ${stranger.apiKey}`, ...claim }));
    // An open route may end or replace the session that it is tried with.
    const { email, password } = stranger;
    const signIn = () => apiWith(patchbay)("POST", "/api/auth/sign-in/email", { email, password });
    const cookie = isOpen ? cookieOf(await signIn()) : stranger.cookie;
    const inOurs = await attempt(apiWithCookie(patchbay, cookie, owner.organizationId));
    const inOwn = await attempt(apiWithCookie(patchbay, cookie));
    if (isOpen) return;
    expect(inOurs).toEqual([expect.toBeOneOf([403, 404])]);
    if (namesRecord) expect([withKey, inOwn]).toEqual([[expect.toBeOneOf([401, 404])], [404]]);
  });

  if (method === "GET") return;
  test("cannot be forged by another site", async () => {
    const forged = await attempt(apiWith(patchbay, { cookie: owner.cookie, origin: "https://elsewhere.example" }));
    if (isOpen) return;
    expect([forged, await attempt(apiWith(patchbay, { cookie: owner.cookie }))]).toEqual([[403], [403]]);
  });
});

test("another organization's key finds none of our servers on the MCP endpoints", async () => {
  const key = stranger.apiKey;
  const client = bareClient("modern", { ...endpoint(patchbay), key });
  expect(await client.serverTools()).toEqual([]);
  expect((await client.call("plain__ours-tool")).error.code).toBe(-32602);
  const list = { jsonrpc: "2.0", id: 1, method: "tools/list" };
  expect((await post({ ...endpoint(patchbay, "plain"), key }, list)).status).toBe(404);
  expect(upstream.handled("tools/call")).toEqual([]);
});

test("only the operator's organization may use private addresses", async () => {
  const fields = { name: "local", type: "http", url: upstream.url };
  expect((await stranger.api("POST", "/api/mcp/servers", fields)).body.field).toBe("url");
  expect((await stranger.api("PUT", "/api/sso", { issuer: upstream.url, clientId: "a" })).body.field).toBe("issuer");
});
