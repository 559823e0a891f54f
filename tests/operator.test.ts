// The operator's list of organizations, and the limits that they set.
import { describe, expect, onTestFinished, test } from "vitest";
import { startRawServer } from "./fixtures/raw-server.ts";
import { addAgent } from "./support/agents.ts";
import { approvalIdIn } from "./support/approvals.ts";
import { calling, NEVER, run, until } from "./support/executions.ts";
import { addMember, addOrganization, apiWithCookie, ownerOf } from "./support/members.ts";
import { scriptedModel } from "./support/models.ts";
import { created, type Json } from "./support/patchbay.ts";
import { bareClient, endpoint, failureText } from "./support/rpc.ts";
import { forThisFile, patchbayForThisFile } from "./support/setup.ts";
import { storedRows, writeStored } from "./support/stored.ts";
import { addWorkflow, runWorkflow } from "./support/workflows.ts";

const patchbay = await patchbayForThisFile({ SIGNUP: "open", APPROVAL_WAIT_SECONDS: "0" });
const { api } = patchbay;
const owner = await ownerOf(patchbay);
const upstream = await forThisFile(startRawServer());

const LIST = "/api/operator/organizations";
const ASK = "ask the operator of this Patchbay";
const pathOf = ({ organizationId }: Json) => `${LIST}/${organizationId}`;
const names = async (query: string) => (await api("GET", `${LIST}?${query}`)).body.map(({ name }: Json) => name);
/** Switched off, so that nothing connects to its address. */
const idle = (name: string) => ({ name, type: "http", url: "https://tenant.example/mcp", enabled: false });

/** Only the operator's organization reaches the servers and models on loopback. */
async function limitOwn(limits: object) {
  expect((await api("PUT", pathOf(owner), limits)).body).toMatchObject(limits);
  onTestFinished(async () => void (await api("PUT", pathOf(owner), { serverLimit: null, executionLimit: null })));
}

describe("the list", () => {
  test("shows counts, limits and state, and nothing else", async () => {
    const tenant = await addOrganization(patchbay, { organizationName: "Acme 100%", email: "boss@acme.example" });
    await addMember(patchbay, { inviter: tenant, role: "admin", email: "admin@acme.example" });
    created(await tenant.api("POST", "/api/mcp/servers", idle("crm")));
    await runWorkflow(tenant.api, await addWorkflow(tenant.api));

    expect((await api("GET", `${LIST}?q=acme`)).body).toEqual([
      {
        ...{ id: tenant.organizationId, name: "Acme 100%", isOperator: false, ownerEmails: ["boss@acme.example"] },
        ...{ createdAt: expect.any(String), memberCount: 2, serverCount: 1, executionCount: 1 },
        ...{ serverLimit: null, executionLimit: null, hasRunner: false, suspension: null },
        runnerFixedBecause: expect.stringContaining("serves only the operator's organization"),
      },
    ]);
    for (const q of ["BOSS@", "%25", tenant.organizationId]) expect(await names(`q=${q}`)).toEqual(["Acme 100%"]);
    expect([await names("q=admin@acme"), await names("state=suspended")]).toEqual([[], []]);
  });

  test("pages through thousands that were made in the same millisecond", async () => {
    writeStored(
      patchbay,
      `with recursive n(i) as (select 1 union all select i + 1 from n where i < 2000)
       insert into organizations (id, name, is_operator, created_at, updated_at) select 'b' || i, 'Bulk', 0, 1, 1 from n`,
    );
    onTestFinished(() => writeStored(patchbay, "delete from organizations where name = 'Bulk'"));
    const ids: string[] = [];
    for (let path: string | undefined = `${LIST}?q=bulk&limit=100`; path; ) {
      const { body, headers } = await api("GET", path);
      ids.push(...body.map(({ id }: Json) => id));
      path = headers.get("link")?.match(/\/api[^>]+/)?.[0];
    }
    expect([ids.length, new Set(ids).size]).toEqual([2000, 2000]);
    expect((await api("GET", `${LIST}?cursor=nonsense`)).body.field).toBe("cursor");
  });

  test("is for the owners and admins of the first organization", async () => {
    const [admin, member] = [await addMember(patchbay, { role: "admin" }), await addMember(patchbay)];
    const tenant = await addOrganization(patchbay);
    const path = pathOf(tenant);
    const statuses = async (as: Json) => [
      (await as.api("GET", LIST)).status,
      (await as.api("GET", path)).status,
      (await as.api("PUT", path, { serverLimit: 5 })).status,
      (await as.api("POST", `${path}/suspend`, { reason: "A test." })).status,
      (await as.api("POST", `${path}/resume`)).status,
    ];
    expect(await statuses(tenant)).toEqual(Array(5).fill(404));
    expect(await statuses(member)).toEqual(Array(5).fill(403));
    expect(await statuses(admin)).toEqual(Array(5).fill(200));
    expect((await tenant.api("PUT", "/api/organization", { serverLimit: null })).body.code).toBe("unknown_field");
    expect((await api("PUT", `${LIST}/none`, { serverLimit: 1 })).status).toBe(404);
  });
});

test.each([{ serverLimit: -1 }, { serverLimit: 2001 }, { executionLimit: 1.5 }, { hasRunner: "yes" }, { name: "x" }])(
  "%j is refused, with its field",
  async (body) => {
    expect(await api("PUT", pathOf(owner), body)).toMatchObject({ status: 400, body: { field: Object.keys(body)[0] } });
  },
);

test("a sign-up has no runner, and one that serves only the operator cannot be granted or taken", async () => {
  const tenant = await addOrganization(patchbay);
  expect(storedRows(patchbay).organizations.find(({ id }) => id === tenant.organizationId).has_runner).toBe(0);
  expect((await api("PUT", pathOf(tenant), { hasRunner: true })).body.code).toBe("runner_fixed");
  expect((await api("PUT", pathOf(owner), { hasRunner: false })).body.code).toBe("runner_fixed");
});

describe("the limit on servers", () => {
  test("holds against requests at the same moment, and deletes nothing when it is lowered", async () => {
    const tenant = await addOrganization(patchbay);
    await api("PUT", pathOf(tenant), { serverLimit: 3 });
    const add = (name: string) => tenant.api("POST", "/api/mcp/servers", idle(name));
    const replies = await Promise.all([..."abcdefgh"].map(add));
    expect(replies.map(({ status }) => status).sort()).toEqual([201, 201, 201, 409, 409, 409, 409, 409]);

    await api("PUT", pathOf(tenant), { serverLimit: 1 });
    expect((await add("more")).body).toMatchObject({ code: "limit_reached", error: expect.stringContaining(ASK) });
    expect((await tenant.api("GET", "/api/organization/limits")).body).toEqual({
      ...{ serverLimit: 1, serverCount: 3, executionLimit: null, executionCount: 0, hasRunner: false },
    });
    const member = await addMember(patchbay, { inviter: tenant });
    expect((await member.api("GET", "/api/organization/limits")).status).toBe(403);

    await api("PUT", pathOf(tenant), { serverLimit: null });
    created(await add("more"));
  });

  test("holds for an import, its preview and a preset", async () => {
    await limitOwn({ serverLimit: 1 });
    const text = JSON.stringify({ mcpServers: { one: { url: upstream.url }, two: { url: upstream.url } } });
    for (const dryRun of [true, false]) {
      expect((await api("POST", "/api/mcp/import", { text, dryRun })).body).toMatchObject({
        servers: [{ name: "one" }],
        skipped: [{ name: "two", code: "not_allowed", reason: expect.stringContaining(ASK) }],
      });
    }
    const preset = { name: "github", enabled: false, source: { kind: "preset", presetName: "github" } };
    const reply = await api("POST", "/api/mcp/servers", { ...preset, auth: { type: "apiKey", apiKey: "shared" } });
    expect(reply.body.code).toBe("limit_reached");
  });
});

describe("the limit on executions", () => {
  test("holds against starts at the same moment, and an end makes room", async () => {
    const tenant = await addOrganization(patchbay);
    await api("PUT", pathOf(tenant), { executionLimit: 2 });
    const { id: workflowId } = await addWorkflow(tenant.api);
    const start = () => tenant.api("POST", "/api/executions", { workflowId });
    const replies = await Promise.all(Array.from({ length: 6 }, start));
    expect(replies.map(({ status }) => status).sort()).toEqual([201, 201, 409, 409, 409, 409]);

    const [first, second] = replies.filter(({ status }) => status === 201).map(({ body }) => body.id);
    await tenant.api("POST", `/api/executions/${first}/cancel`);
    await expect.poll(async () => (await start()).status).toBe(201);
    await api("PUT", pathOf(tenant), { executionLimit: 0 });
    await until(tenant.api, second, "waiting_for_input");
  });

  test("holds for children, workflows' steps, runs, chats and built-in tools", async () => {
    const model = await scriptedModel(patchbay);
    onTestFinished(() => model.close());
    await limitOwn({ executionLimit: 1 });
    const isIdle = () => expect.poll(async () => (await api("GET", pathOf(owner))).body.executionCount).toBe(0);
    const helper = await addAgent(patchbay);
    const lead = await addAgent(patchbay, { type: "team", spawnTargets: [helper.name] });
    const spawn = { agent_name: helper.name, prompt: "Help." };

    model.reply = calling(["patchbay__spawn_agent", spawn]);
    const parent = await until(api, await run(api, lead.name), "completed");
    expect(parent.output).toContain(ASK);
    expect((await api("GET", `/api/executions/${parent.id}/children`)).body).toEqual([]);
    await isIdle();
    const workflow = await addWorkflow(api, { work: { agent: helper.name, prompt: "Work." } });
    expect((await until(api, await runWorkflow(api, workflow), "failed")).errorMessage).toContain(ASK);
    await isIdle();

    model.reply = () => NEVER;
    const running = await run(api, helper.name);
    const chat = `/api/chats/${created(await api("POST", "/api/chats", {})).id}/turns`;
    expect((await api("POST", `${helper.path}/run`, { prompt: "Go." })).body.error).toContain(ASK);
    expect((await api("POST", chat, { text: "Hello." })).body.error).toContain(ASK);
    const client = bareClient("modern", endpoint(patchbay));
    const approvalId = approvalIdIn((await client.call("patchbay__spawn_agent", spawn)).result);
    await apiWithCookie(patchbay, owner.cookie)("POST", `/api/approvals/${approvalId}/approve`, {});
    expect(failureText(await client.call("patchbay__spawn_agent", spawn))).toContain(ASK);

    model.reply = () => "Hello.";
    await api("POST", `/api/executions/${running}/cancel`);
    await isIdle();
    expect((await api("POST", chat, { text: "Hello." })).status).toBe(202);
  });
});
