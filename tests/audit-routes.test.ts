// Walks the OpenAPI document, so that a route which changes something cannot be declared without its audit event.
import { expect, test } from "vitest";
import { startRawServer } from "./fixtures/raw-server.ts";
import { agentFile, agentRepository } from "./support/agent-files.ts";
import { addAgent, addTeam, keyOfAgent } from "./support/agents.ts";
import { approvalIdIn } from "./support/approvals.ts";
import { uploadBundle, zipOf } from "./support/bundles.ts";
import { addMember, addOrganization, apiWith, apiWithCookie, ownerOf } from "./support/members.ts";
import { decide, leadsTo, oauthClient } from "./support/oauth.ts";
import { created, type Json, type Reply } from "./support/patchbay.ts";
import { addForThisTest, addRawServer, forThisFile, patchbayForThisFile } from "./support/setup.ts";
import { SSO_SECRET, startSso } from "./support/sso.ts";
import { gitRepository, registerRepository, STDIO_SOURCE, settled } from "./support/stdio.ts";
import { storedRows } from "./support/stored.ts";
import { addWorkflow, definitionOf } from "./support/workflows.ts";

/** Every value that is sent has this in it, unless it is a record's name. */
const VALUE = "a-value-that-stays-out";

const patchbay = await patchbayForThisFile({ SIGNUP: "open", APPROVAL_WAIT_SECONDS: "0" });
const { api } = patchbay;
const anonymous = apiWith(patchbay);
const owner = await ownerOf(patchbay);
const upstream = await forThisFile(startRawServer());
const sso = await forThisFile(startSso(patchbay));

let made = 0;
const fresh = () => `name-${++made}`;
const person = () => ({ name: fresh(), email: `${fresh()}@example.com`, password: VALUE, createApiKey: true });
const make = async (path: string, body: object) => created(await api("POST", path, body));
const server = async (fields = {}) =>
  `/api/mcp/servers/${(await addForThisTest(patchbay, { url: upstream.url, ...fields })).id}`;
const keyed = () => server({ auth: { type: "personalKey" } });
const repository = async () => `/api/repos/${await registerRepository(patchbay, upstream.url)}`;
const addWorkspace = async () =>
  api("POST", "/api/workspaces", {
    repositoryId: await registerRepository(patchbay, gitRepository({}).folder),
    name: fresh(),
  });
const upload = () => uploadBundle(patchbay, zipOf({ "index.js": "", "other.js": "" }));
const bundle = async () => `/api/mcp/servers/upload/${created(await upload()).bundleId}`;
const member = async () => `/api/members/${(await addMember(patchbay)).id}`;
const tenant = async () => `/api/operator/organizations/${(await addOrganization(patchbay)).organizationId}`;
const invite = () => api("POST", "/api/invitations", { email: person().email });
const issueReset = async () => api("POST", `${await member()}/password-reset`);
const addWebhook = () =>
  api("POST", "/api/webhooks", { name: fresh(), url: `${upstream.url}/${VALUE}`, enabled: false });
const webhook = async () => `/api/webhooks/${created(await addWebhook()).id}`;
const agent = () => addAgent(patchbay, { system: VALUE });
const inBulk = async (what: string, fields: object) =>
  api("POST", `/api/agents/bulk-${what}`, { agentNames: [(await agent()).name, (await agent()).name], ...fields });
const setProvider = (name: string) =>
  api("PUT", `/api/providers/${name}`, { kind: "openai-compatible", baseUrl: upstream.url, apiKey: VALUE });
const setPrice = () => api("PUT", "/api/model-prices", { model: "a/b", input: 1, output: 2 });
const setSecret = (key: string) => api("PUT", `/api/secrets/${key}`, { value: VALUE });

async function importFile(name: string) {
  const { repoId, change } = await agentRepository(patchbay, { "a.md": agentFile(name) });
  return { change, reply: await api("POST", "/api/agents/import", { repoId, agentNames: [name] }) };
}

async function decideCall(how: string, always?: boolean) {
  const run = await api("POST", `${await server({ approval: "manual" })}/call`, { name: "echo", arguments: { VALUE } });
  const path = `/api/approvals/${approvalIdIn(run.body.result)}/${how}`;
  return apiWithCookie(patchbay, owner.cookie)("POST", path, { reason: VALUE, always });
}

/** For each route, the events of one request to it, and how to make that request. */
const CHANGES: Record<string, [events: string[], request: () => Promise<Reply>]> = {
  "POST /api/signup": [
    ["member.joined", "key.created", "organization.created"],
    () => anonymous("POST", "/api/signup", person()),
  ],
  "PUT /api/organization": [
    ["organization.updated name"],
    () => api("PUT", "/api/organization", { name: fresh(), onlyAdminsAdd: false }),
  ],
  "PUT /api/operator/organizations/{id}": [
    Array(2).fill("organization.limits_changed serverLimit"),
    async () => api("PUT", await tenant(), { serverLimit: 1, executionLimit: null }),
  ],
  "POST /api/operator/organizations/{id}/suspend": [
    Array(2).fill("organization.suspended"),
    async () => api("POST", `${await tenant()}/suspend`, { reason: VALUE }),
  ],
  "POST /api/operator/organizations/{id}/resume": [
    Array(2).fill("organization.resumed"),
    async () => {
      const path = await tenant();
      await api("POST", `${path}/suspend`, { reason: VALUE });
      return api("POST", `${path}/resume`);
    },
  ],
  "PUT /api/me": [
    ["member.updated name"],
    async () => apiWithCookie(patchbay, (await addMember(patchbay)).cookie)("PUT", "/api/me", { name: fresh() }),
  ],
  "PUT /api/me/password": [
    ["member.password_changed"],
    async () => {
      const { cookie, password } = await addMember(patchbay);
      return apiWithCookie(patchbay, cookie)("PUT", "/api/me/password", {
        currentPassword: password,
        newPassword: VALUE,
      });
    },
  ],
  "POST /api/keys": [["key.created"], () => api("POST", "/api/keys", { name: fresh(), scopes: ["mcp"] })],
  "POST /api/device-logins/collect": [
    ["key.created"],
    async () => {
      const { userCode, deviceCode } = await make("/api/device-logins", { name: fresh() });
      await api("POST", "/api/device-logins/answer", { userCode, allow: true });
      return anonymous("POST", "/api/device-logins/collect", { deviceCode });
    },
  ],
  "DELETE /api/keys/{id}": [
    ["key.revoked"],
    async () => api("DELETE", `/api/keys/${(await make("/api/keys", { name: fresh(), scopes: ["mcp"] })).id}`),
  ],
  "POST /api/approvals/{id}/approve": [
    ["approval.approved", "approval.always_allowed"],
    () => decideCall("approve", true),
  ],
  "POST /api/approvals/{id}/deny": [["approval.denied"], () => decideCall("deny")],
  "DELETE /api/approvals/always/{id}": [
    ["approval.taken_back"],
    async () => api("DELETE", `/api/approvals/always/${(await decideCall("approve", true)).body.id}`),
  ],
  "POST /api/invitations": [["invitation.created"], invite],
  "DELETE /api/invitations/{id}": [
    ["invitation.revoked"],
    async () => api("DELETE", `/api/invitations/${(await invite()).body.id}`),
  ],
  "POST /api/invitations/accept": [
    ["member.joined"],
    async () =>
      anonymous("POST", "/api/invitations/accept", {
        token: (await invite()).body.token,
        name: fresh(),
        password: VALUE,
      }),
  ],
  "PUT /api/members/{id}": [["member.role_changed role"], async () => api("PUT", await member(), { role: "admin" })],
  "DELETE /api/members/{id}": [["member.removed", "key.revoked"], async () => api("DELETE", await member())],
  "POST /api/members/{id}/password-reset": [["member.reset_link_created"], issueReset],
  "POST /api/password-reset": [
    ["member.password_reset", "key.revoked"],
    async () => anonymous("POST", "/api/password-reset", { token: (await issueReset()).body.token, password: VALUE }),
  ],

  "PUT /api/sso": [
    ["sso.updated domains,clientSecret"],
    async () => {
      await sso.configure();
      return api("PUT", "/api/sso", { ...sso.settings, domains: [`${VALUE}.example`] });
    },
  ],
  "DELETE /api/sso": [["sso.deleted"], () => sso.configure().then(() => api("DELETE", "/api/sso"))],
  "DELETE /api/me/sso": [
    ["member.sso_unlinked"],
    async () => {
      await sso.configure();
      const { cookie } = await sso.signIn("linked", { cookie: (await addMember(patchbay)).cookie, link: true });
      return apiWithCookie(patchbay, cookie)("DELETE", "/api/me/sso");
    },
  ],
  "POST /api/auth/sso/lift": [
    ["sso.updated required"],
    async () => {
      await sso.configure();
      const { cookie } = await sso.signIn("owner", { cookie: (await ownerOf(patchbay)).cookie, link: true });
      await sso.configure({ required: true });
      return apiWithCookie(patchbay, cookie)("POST", "/api/auth/sso/lift", { organizationId: sso.organizationId });
    },
  ],

  "POST /api/consent": [
    ["client.authorized"],
    async () => decide(patchbay, owner, await leadsTo((await oauthClient(patchbay)).authorizationUrl())),
  ],
  "DELETE /api/clients/{id}": [
    ["client.revoked"],
    async () => {
      await (await oauthClient(patchbay)).signIn(owner);
      return api("DELETE", `/api/clients/${(await api("GET", "/api/clients")).body[0].id}`);
    },
  ],

  "POST /api/agents": [["agent.created"], () => api("POST", "/api/agents", { name: fresh(), system: VALUE })],
  "PUT /api/agents/{name}": [
    ["agent.updated description,tools"],
    async () => api("PUT", (await agent()).path, { system: VALUE, description: VALUE, tools: [VALUE] }),
  ],
  "DELETE /api/agents/{name}": [
    ["key.revoked", "agent.deleted"],
    async () => {
      const { name, path } = await agent();
      await keyOfAgent(patchbay, patchbay, name);
      return api("DELETE", path);
    },
  ],
  "PATCH /api/agents/{name}/team": [
    ["team.updated leadAgentName", "agent.updated teamName"],
    async () =>
      api("PATCH", `${(await agent()).path}/team`, { teamName: "design", teamRole: "lead", replaceLead: true }),
  ],
  "POST /api/agents/import/json": [
    ["agent.imported", "team.imported"],
    (name = fresh()) =>
      api("POST", "/api/agents/import/json", {
        agents: [{ name, system: VALUE }],
        teams: [{ name, displayName: VALUE, leadAgentName: name }],
      }),
  ],
  "POST /api/agents/import": [["agent.imported"], async () => (await importFile(fresh())).reply],
  "POST /api/agents/{name}/resync": [
    ["agent.updated sourceSha,system"],
    async (name = fresh()) => {
      (await importFile(name)).change({ "a.md": agentFile(name, [], VALUE) });
      return api("POST", `/api/agents/${name}/resync`);
    },
  ],
  "POST /api/agents/bulk-team": [
    ["agent.updated teamName", "agent.updated teamName", "agent.updated spawnTargets"],
    () => inBulk("team", { teamName: "product" }),
  ],
  "POST /api/agents/bulk-model": [
    ["agent.updated model", "agent.updated model"],
    () => inBulk("model", { provider: "claude", model: VALUE }),
  ],
  "POST /api/agents/bulk-servers": [
    ["agent.updated externalMcpServers", "agent.updated externalMcpServers"],
    async () => inBulk("servers", { serverNames: [(await addRawServer(patchbay)).name] }),
  ],
  "POST /api/teams": [
    ["team.created", "agent.updated teamName"],
    async () => api("POST", "/api/teams", { name: fresh(), displayName: VALUE, leadAgentName: (await agent()).name }),
  ],
  "POST /api/teams/with-members": [
    ["agent.created", "team.created"],
    () => api("POST", "/api/teams/with-members", { team: { name: fresh(), displayName: VALUE } }),
  ],
  "PUT /api/teams/{name}": [
    ["team.updated mission"],
    async () => api("PUT", (await addTeam(patchbay)).path, { mission: VALUE }),
  ],
  "DELETE /api/teams/{name}": [
    ["team.deleted", "agent.updated teamName"],
    async () => api("DELETE", (await addTeam(patchbay)).path),
  ],

  "POST /api/workflows": [["workflow.created"], () => api("POST", "/api/workflows", { parsed: definitionOf() })],
  "PUT /api/workflows/{id}": [
    ["workflow.updated description"],
    async () => {
      const { path, parsed } = await addWorkflow(api);
      return api("PUT", path, { parsed: { ...parsed, description: VALUE } });
    },
  ],
  "DELETE /api/workflows/{id}": [["workflow.deleted"], async () => api("DELETE", (await addWorkflow(api)).path)],

  "POST /api/webhooks": [["webhook.created"], addWebhook],
  "PUT /api/webhooks/{id}": [["webhook.updated url"], async () => api("PUT", await webhook(), { url: upstream.url })],
  "POST /api/webhooks/{id}/rotate-secret": [
    ["webhook.secret_rotated"],
    async () => api("POST", `${await webhook()}/rotate-secret`),
  ],
  "DELETE /api/webhooks/{id}": [["webhook.deleted"], async () => api("DELETE", await webhook())],

  "PUT /api/providers/{name}": [["provider.updated apiKey"], () => setProvider("kept").then(() => setProvider("kept"))],
  "DELETE /api/providers/{name}": [
    ["provider.deleted"],
    () => setProvider("gone").then(() => api("DELETE", "/api/providers/gone")),
  ],
  "PUT /api/model-prices": [["price.updated"], setPrice],
  "DELETE /api/model-prices": [
    ["price.deleted"],
    () => setPrice().then(() => api("DELETE", "/api/model-prices?model=a/b")),
  ],

  "PUT /api/secrets/{key}": [["secret.updated"], () => setSecret("KEPT").then(() => setSecret("KEPT"))],
  "DELETE /api/secrets/{key}": [
    ["secret.deleted"],
    () => setSecret("GONE").then(() => api("DELETE", "/api/secrets/GONE")),
  ],
  "POST /api/repos": [
    ["repository.created token"],
    () => api("POST", "/api/repos", { name: fresh(), url: upstream.url, token: VALUE }),
  ],
  "PUT /api/repos/{id}": [
    ["repository.updated branch,token"],
    async () => api("PUT", await repository(), { branch: VALUE, token: VALUE }),
  ],
  "POST /api/workspaces": [["workspace.created"], addWorkspace],
  "DELETE /api/workspaces/{id}": [
    ["workspace.deleted"],
    async () => api("DELETE", `/api/workspaces/${created(await addWorkspace()).id}`),
  ],
  "DELETE /api/repos/{id}": [["repository.deleted"], async () => api("DELETE", await repository())],
  "POST /api/mcp/servers/upload": [["bundle.uploaded"], upload],
  "PATCH /api/mcp/servers/upload/{id}": [
    ["bundle.updated entry"],
    async () => api("PATCH", await bundle(), { entry: "other.js" }),
  ],
  "DELETE /api/mcp/servers/upload/{id}": [["bundle.deleted"], async () => api("DELETE", await bundle())],

  "POST /api/mcp/servers": [
    ["server.created auth.apiKey"],
    () => {
      const fields = { name: fresh(), type: "http", url: upstream.url, auth: { type: "apiKey", apiKey: VALUE } };
      return api("POST", "/api/mcp/servers", fields);
    },
  ],
  "POST /api/mcp/import": [
    ["server.imported headers.x-token"],
    () => {
      const mcpServers = { [fresh()]: { url: `${upstream.url}?imported`, headers: { "X-Token": VALUE } } };
      return api("POST", "/api/mcp/import", { text: JSON.stringify({ mcpServers }) });
    },
  ],
  "PUT /api/mcp/servers/{id}": [
    ["server.updated title,envKeys,credentials.TOKEN"],
    async () => api("PUT", await server(), { title: VALUE, envKeys: ["TOKEN"], credentials: { TOKEN: VALUE } }),
  ],
  "PATCH /api/mcp/servers/{id}/toggle": [["server.disabled"], async () => api("PATCH", `${await server()}/toggle`)],
  "PATCH /api/mcp/servers/{id}/tools": [
    ["server.updated disabledTools"],
    async () => api("PATCH", `${await server()}/tools`, { names: ["echo"], enabled: false }),
  ],
  "POST /api/mcp/servers/{id}/changes/accept": [
    ["server.tools_accepted added"],
    async () => {
      const changing = await addRawServer(patchbay, {}, { toolChanges: "hold" });
      changing.options.tools = ["echo", "added"];
      await api("POST", `${changing.path}/test`);
      const [{ id }] = (await api("GET", `${changing.path}/changes`)).body;
      return api("POST", `${changing.path}/changes/accept`, { id });
    },
  ],
  "DELETE /api/mcp/servers/{id}": [["server.deleted"], async () => api("DELETE", await server())],
  "POST /api/mcp/servers/{id}/reinstall": [
    ["server.reinstall_started"],
    async () => {
      const repoId = await registerRepository(patchbay, gitRepository({ "a.mcp.mjs": STDIO_SOURCE }).folder);
      const { id } = await addForThisTest(patchbay, {
        type: "stdio",
        source: { kind: "repo", repoId, entryPath: "a.mcp.mjs" },
      });
      await settled(patchbay, id);
      return api("POST", `/api/mcp/servers/${id}/reinstall`);
    },
  ],
  "PUT /api/mcp/servers/{id}/login": [
    ["login.created"],
    async () => api("PUT", `${await keyed()}/login`, { apiKey: VALUE }),
  ],
  "POST /api/mcp/servers/{id}/logout": [
    ["login.deleted"],
    async () => {
      const path = await keyed();
      await api("PUT", `${path}/login`, { apiKey: VALUE });
      return api("POST", `${path}/logout`);
    },
  ],
};

const WITHOUT_EVENT: Record<string, string> = {
  "POST /api/setup": "Its events were written before this file's first test, which looks at them.",
  "POST /api/auth/sign-in/email": "A session is no record.",
  "POST /api/auth/sign-out": "A session is no record.",
  "POST /api/auth/sso/start": "Only sets a cookie.",
  "POST /api/device-logins": "Belongs to no organization yet.",
  "POST /api/device-logins/describe": "Reads.",
  "POST /api/device-logins/answer": "The key is made, with its event, when it is collected.",
  "POST /api/invitations/describe": "Reads.",
  "POST /api/password-reset/describe": "Reads.",
  "POST /api/agents/access-preview": "Reads.",
  "POST /api/agents/export": "Reads.",
  "POST /api/agents/import/preview": "Stores what it showed, and no setting.",
  "POST /api/agents/{name}/resync/preview": "Stores what it showed, and no setting.",
  "POST /api/mcp/servers/{id}/test": "Stores what it observed, and no setting.",
  "POST /api/mcp/servers/{id}/call": "Is in the call log.",
  "PUT /api/notifications/{id}": "Marks one's own notification as read.",
  "POST /api/notifications/read-all": "Marks one's own notifications as read.",
  "POST /api/providers/{name}/test": "Stores nothing.",
  "POST /api/webhooks/{id}/test": "Is in the delivery log.",
  "POST /api/webhooks/{id}/deliveries/{deliveryId}/redeliver": "Is in the delivery log.",
  "POST /api/agents/{name}/run": "An execution is no setting, and has its own journal.",
  "POST /api/operator/reseal": "Changes how values are stored, and none of them.",
  "POST /api/workflows/validate": "Reads.",
  "PUT /api/sync/{client}": "Needs an installed client. sync-launcher.test.ts looks at the events of its keys.",
  "POST /api/executions": "An execution is no setting, and has its own journal.",
  "POST /api/executions/{id}/cancel": "Is in the execution's journal.",
  "POST /api/executions/{id}/input": "Is in the execution's journal.",
  "DELETE /api/executions/{id}": "Removes one's own history, and no setting.",
  "POST /api/chats": "A chat is one member's own, and no setting.",
  "POST /api/chats/preview": "Reads.",
  "PUT /api/chats/{id}": "Changes one's own chat, and no agent.",
  "DELETE /api/chats/{id}": "Removes one's own history, and no setting.",
  "POST /api/chats/{id}/turns": "An execution is no setting, and has its own journal.",
  "POST /api/chats/{id}/stop": "Is in the execution's journal.",
  "DELETE /api/organization": "Takes its events along, and is in the Worker's log.",
};

const storedEvents = (): Json[] => storedRows(patchbay).audit_events.toSorted((a, b) => (a.id < b.id ? -1 : 1));
const brief = ({ action, fields }: Json) => `${action} ${JSON.parse(fields)}`.trim();

test("setup is the first change", () => {
  expect(storedEvents().slice(0, 3).map(brief)).toEqual(["member.joined", "key.created", "organization.created"]);
});

test("every route that may change something is shown to write an event, or has a reason not to", async () => {
  const { paths } = (await api("GET", "/api/openapi.json")).body;
  const routes = Object.entries<Json>(paths).flatMap(([path, operations]) =>
    Object.keys(operations).flatMap((method) => (method === "get" ? [] : `${method.toUpperCase()} ${path}`)),
  );
  expect([...Object.keys(CHANGES), ...Object.keys(WITHOUT_EVENT)].sort()).toEqual(routes.sort());
});

test.each(Object.entries(CHANGES))("%s writes its events, which hold no value", async (_route, [events, request]) => {
  const { status, text, headers, body } = await request();
  expect(status, text).toBeLessThan(300);
  const written = storedEvents().filter((event) => event.request_id === headers.get("x-request-id"));
  expect(written.map(brief)).toEqual(events);
  for (const event of written) {
    expect(event.target_name).toEqual(expect.any(String));
    expect(event.actor_name === null).toBe(event.actor_id === null);
  }

  const everything = JSON.stringify(storedEvents());
  const handedOut = [body?.apiKey, body?.token, body?.secret].filter(Boolean);
  expect([VALUE, SSO_SECRET, "pb_", upstream.url, ...handedOut].filter((each) => everything.includes(each))).toEqual(
    [],
  );
});
