import { describe, expect, test } from "vitest";
import { limits } from "../workers/platform/limits.ts";
import { addAgent, addTeam } from "./support/agents.ts";
import { addMember, addOrganization, ownerOf } from "./support/members.ts";
import type { Json } from "./support/patchbay.ts";
import { addRawServer, patchbayForThisFile } from "./support/setup.ts";

const patchbay = await patchbayForThisFile({ SIGNUP: "open" });
const { api } = patchbay;
const [owner, member, other] = [await ownerOf(patchbay), await addMember(patchbay), await addMember(patchbay)];
const read = async ({ path }: Json, as = api) => (await as("GET", path)).body;

describe("creating", () => {
  test("needs a name and instructions, and grants nothing", async () => {
    const { path, ...record } = await addAgent(member, { name: "refund_checker" });
    expect(record).toMatchObject({
      ...{ displayName: "Refund Checker", type: "technical", teamName: "unassigned", teamRole: "member" },
      ...{ provider: "claude", tools: [], externalMcpServers: [], spawnTargets: [], disabledMcpTools: {} },
      ...{ ownerId: member.id, ownerName: member.name, canManage: true, isBuiltIn: false, createdBy: "user" },
    });
    expect(await read({ path }, other.api)).toEqual({ ...record, canManage: false });
    expect((await api("GET", "/api/agents")).body).toContainEqual(record);
  });

  test.each([
    [{ name: "Not A Slug" }, "name", "invalid_field"],
    [{ name: "a".repeat(65) }, "name", "invalid_field"],
    [{ system: undefined }, "system", "invalid_field"],
    [{ system: " \n" }, "system", "invalid_field"],
    [{ system: "x".repeat(limits.instructionLength + 1) }, "system", "invalid_field"],
    [{ color: "url(x)" }, "color", "invalid_field"],
    [{ teamName: "nowhere" }, "teamName", "invalid_field"],
    [{ spawnTargets: ["nobody"] }, "spawnTargets", "invalid_field"],
    [{ spawnTargets: ["refused"] }, "spawnTargets", "invalid_field"],
    [{ externalMcpServers: ["constructor"] }, "externalMcpServers", "invalid_field"],
    [{ disabledMcpTools: { constructor: ["a"] } }, "disabledMcpTools", "invalid_field"],
    [{ pinnedMcpTools: { patchbay: [..."abcdefghijklmnopqrstu"] } }, "pinnedMcpTools", "invalid_field"],
    [{ isDeleted: true }, "isDeleted", "unknown_field"],
    [{ provider: "constructor" }, "provider", "invalid_provider"],
    [{ reasoningEffort: "ultra" }, "reasoningEffort", "invalid_reasoning_effort"],
    [{ reasoningEffort: "max" }, "reasoningEffort", "max_reasoning_opus_only"],
    [{ planMode: "yes" }, "planMode", "invalid_plan_mode"],
    [{ planMode: true, provider: "codex" }, "planMode", "plan_mode_claude_only"],
  ])("refuses case %#, and stores nothing", async (fields, field, code) => {
    const reply = await api("POST", "/api/agents", { name: "refused", system: "Help.", ...fields });
    expect(reply).toMatchObject({ status: 400, body: { field, code } });
    expect((await api("GET", "/api/agents/refused")).status).toBe(404);
  });

  test("ignores what is not the caller's to say", async () => {
    const agent = await addAgent(member, { isBuiltIn: true, teamRole: "lead", ownerId: other.id, sourceFile: "a.md" });
    expect(agent).toMatchObject({ isBuiltIn: false, teamRole: "member", ownerId: member.id, sourceFile: null });
  });

  test("many at once all succeed, and one name is taken once", async () => {
    const names = [...Array.from({ length: 12 }, (_, index) => `racer-${index}`), "racer-0", "racer-0"];
    const replies = await Promise.all(names.map((name) => api("POST", "/api/agents", { name, system: "Run." })));
    const refused = replies.filter(({ status }) => status !== 201);
    expect(refused.map(({ status, body }) => [status, body.code])).toEqual(Array(2).fill([409, "name_taken"]));
  });

  test("the list pages by name", async () => {
    const all = (await api("GET", "/api/agents")).body;
    const first = await api("GET", "/api/agents?limit=3");
    const next = first.headers.get("link")?.match(/(\/api\/.*)>/)?.[1] ?? "";
    expect([...first.body, ...(await api("GET", next)).body]).toEqual(all.slice(0, 6));
  });
});

describe("updating", () => {
  test("changes what is given, judged with what is stored", async () => {
    const system = 'Say "ünï😀" \\ and\n\tmore.';
    const agent = await addAgent(member, { system, model: "claude-opus-4-6", reasoningEffort: "max", planMode: true });
    expect((await member.api("PUT", agent.path, { model: "sonnet" })).body.code).toBe("max_reasoning_opus_only");
    const { body } = await member.api("PUT", agent.path, { model: "sonnet", reasoningEffort: null });
    expect(body).toMatchObject({ system, model: "sonnet", reasoningEffort: null, planMode: true });
    expect(await read(agent, member.api)).toEqual(body);
  });

  test("takes back every record as it was read, and changes nothing", async () => {
    for (const record of (await api("GET", "/api/agents")).body) {
      expect((await api("PUT", `/api/agents/${record.name}`, record)).body).toEqual(record);
    }
  });

  test.each(["id", "name", "ownerId", "isBuiltIn", "createdBy", "teamName", "teamRole", "createdAt", "sourceSha"])(
    "refuses another %s",
    async (field) => {
      const agent = await addAgent(patchbay);
      const reply = await api("PUT", agent.path, { [field]: "other", displayName: "Changed" });
      expect(reply).toMatchObject({ status: 400, body: { code: "protected_field", field } });
      expect(agent).toMatchObject(await read(agent));
    },
  );

  test("two changes at once cannot combine into settings that neither could make", async () => {
    const agent = await addAgent(patchbay);
    const replies = await Promise.all(
      [{ planMode: true }, { provider: "codex" }].map((to) => api("PUT", agent.path, to)),
    );
    expect(replies.map(({ status }) => status).sort()).toEqual([200, 400]);
  });
});

describe("who may", () => {
  const changes = ({ path }: Json): [string, string, object?][] => [
    ["PUT", path, { system: "Mine now." }],
    ["PATCH", `${path}/team`, { teamName: "product" }],
    ["DELETE", path],
  ];
  async function statuses(as: typeof api, agent: Json) {
    const found = [];
    for (const request of changes(agent)) found.push((await as(...request)).status);
    return found;
  }

  test("its owner and admins, and nobody else", async () => {
    const [first, second] = [await addAgent(member), await addAgent(member)];
    expect(await statuses(other.api, first)).toEqual([403, 403, 403]);
    expect(await statuses((await addOrganization(patchbay)).api, first)).toEqual([404, 404, 404]);
    expect(await statuses(member.api, first)).toEqual([200, 200, 204]);
    expect(await statuses(api, second)).toEqual([200, 200, 204]);
  });

  test("admins alone give System Tools, or change an agent that has some", async () => {
    const agent = await addAgent(member);
    const tools = ["terminal"];
    expect((await member.api("POST", "/api/agents", { name: "shell", system: "Run.", tools })).status).toBe(403);
    expect((await member.api("PUT", agent.path, { tools })).body.code).toBe("admins_only");
    expect((await api("PUT", agent.path, { tools })).body.tools).toEqual(tools);
    expect(await statuses(member.api, agent)).toEqual([403, 403, 403]);
    expect((await read(agent, member.api)).canManage).toBe(false);
  });

  test("admins alone change a built-in agent, and nobody deletes one", async () => {
    const agent = { path: "/api/agents/researcher" };
    expect(await statuses(member.api, agent)).toEqual([403, 403, 403]);
    expect(await statuses(api, agent)).toEqual([200, 200, 403]);
  });

  test("a removed member's agents and teams go to the successor, and are in the export", async () => {
    const leaver = await addMember(patchbay);
    const [agent, team] = [await addAgent(leaver), await addTeam(leaver)];
    expect((await api("DELETE", `/api/members/${leaver.id}`)).status).toBe(204);
    const { agents, teams } = (await api("GET", "/api/organization/export")).body;
    expect(agents).toContainEqual(expect.objectContaining({ id: agent.id, system: "Help.", ownerId: owner.id }));
    expect(teams).toContainEqual(expect.objectContaining({ id: team.id, ownerId: owner.id }));
  });
});

describe("servers and tool rules", () => {
  test("rules are stored as own names, and outlast a selection", async () => {
    const { name } = await addRawServer(patchbay, { tools: ["a", "b"] }, { name: "constructor" });
    const agent = await addAgent(member, {
      externalMcpServers: [name, name],
      disabledMcpTools: { [name]: [`${name}__a`, `mcp__${name}__b`, "a"], patchbay: ["patchbay__create_agent"] },
    });
    const disabledMcpTools = { constructor: ["a", "b"], patchbay: ["create_agent"] };
    expect(agent).toMatchObject({ externalMcpServers: [name], disabledMcpTools, allowedMcpTools: {} });
    const { body } = await member.api("PUT", agent.path, { externalMcpServers: null });
    expect(body).toMatchObject({ externalMcpServers: [], disabledMcpTools });
  });

  test("a name that no built-in tool has is stored, with a warning", async () => {
    const disabledMcpTools = { patchbay: ["create_agnet", "list_agents"] };
    const agent = await addAgent(member, { disabledMcpTools });
    const message = expect.stringContaining('No built-in tool is named "create_agnet", so');
    expect(agent).toMatchObject({ disabledMcpTools, warnings: [{ field: "disabledMcpTools.patchbay", message }] });
    const change = async (rules: object) => (await member.api("PUT", agent.path, rules)).body.warnings;
    expect(await change({ allowedMcpTools: disabledMcpTools })).toEqual([
      { field: "allowedMcpTools.patchbay", message },
    ]);
    expect(await change({ disabledMcpTools: { patchbay: ["patchbay__create_agent"] } })).toBeUndefined();

    const agents = [{ name: "misspelt", system: "Help.", disabledMcpTools }];
    expect((await api("POST", "/api/agents/import/json", { agents })).body.agents[0].notes).toEqual([message]);
    const nodes = { a: { agent: agent.name, prompt: "Go.", agentOverrides: { disabledMcpTools } } };
    const edges = [
      { from: "START", to: "a" },
      { from: "a", to: "END" },
    ];
    const { body } = await api("POST", "/api/workflows/validate", { parsed: { name: "misspelt", nodes, edges } });
    expect(body).toMatchObject({ valid: true, warnings: expect.arrayContaining([message]) });
  });

  test("a server that takes a deleted one's name inherits no grant", async () => {
    const { name, path } = await addRawServer(patchbay);
    const agent = await addAgent(patchbay, { externalMcpServers: [name] });
    await api("DELETE", path);
    await addRawServer(patchbay, {}, { name });
    expect((await read(agent)).externalMcpServers).toEqual([]);
  });

  test("a server that the caller cannot see is as if unknown, and survives their update", async () => {
    const [hidden, open] = [await addRawServer(patchbay, {}, { sharing: "private" }), await addRawServer(patchbay)];
    const agent = await addAgent(member);
    const refusal = async (name: string) => {
      const { status, body } = await member.api("PUT", agent.path, { externalMcpServers: [name] });
      return [status, body.error.replace(name, "")];
    };
    expect(await refusal(hidden.name)).toEqual(await refusal("unknown"));

    const rules = { allowedMcpTools: { [hidden.name]: ["echo"] } };
    await api("PUT", agent.path, { externalMcpServers: [hidden.name], ...rules });
    const changed = await member.api("PUT", agent.path, { externalMcpServers: [open.name], allowedMcpTools: {} });
    expect(changed.body).toMatchObject({ externalMcpServers: [open.name] });
    expect(changed.body.allowedMcpTools).toEqual({});
    expect(await read(agent)).toMatchObject({ externalMcpServers: [open.name, hidden.name], ...rules });
  });

  test("an import gives its servers to the agents named, or stores nothing", async () => {
    const { url } = await addRawServer(patchbay);
    const text = JSON.stringify({ mcpServers: { imported: { url: `${url}?again` } } });
    const [mine, theirs] = [await addAgent(member), await addAgent(other)];
    const run = (agents: string[], dryRun = false) => member.api("POST", "/api/mcp/import", { text, agents, dryRun });
    expect((await run([mine.name, theirs.name])).status).toBe(403);
    expect((await run([mine.name, "nobody"])).body.field).toBe("agents.1");
    expect((await run([mine.name], true)).status).toBe(200);
    expect((await read(mine)).externalMcpServers).toEqual([]);
    expect((await run([mine.name])).status).toBe(201);
    expect((await read(mine)).externalMcpServers).toEqual(["imported"]);
  });
});

test("a restored agent keeps its id, and nothing that it was given", async () => {
  const { name: server } = await addRawServer(patchbay);
  const fields = { tools: ["git"], externalMcpServers: [server], teamName: "product", spawnTargets: ["ceo"] };
  const agent = await addAgent(patchbay, { ...fields, description: "Old.", disabledMcpTools: { [server]: ["echo"] } });
  const spawner = await addAgent(other, { spawnTargets: [agent.name, "ceo"] });
  expect((await api("DELETE", agent.path)).status).toBe(204);
  expect([(await api("GET", agent.path)).status, (await api("DELETE", agent.path)).status]).toEqual([404, 404]);

  const again = await member.api("POST", "/api/agents", { name: agent.name, system: "New." });
  expect(again).toMatchObject({ status: 200, body: { restored: true, id: agent.id } });
  const { id, name, displayName, createdAt, updatedAt, restoredAt, ...settings } = await read(agent, member.api);
  expect(await addAgent(member, { system: "New." })).toEqual(expect.objectContaining(settings));
  expect((await read(spawner)).spawnTargets).toEqual(["ceo"]);
});

test("a full organization refuses one more agent, and still changes all of them at once", async () => {
  const { api } = await addOrganization(patchbay);
  const room = limits.agentsPerOrganization - (await api("GET", "/api/agents")).body.length;
  const agents = Array.from({ length: room }, (_, index) => ({ name: `filler-${index}`, system: "é".repeat(2000) }));
  expect((await api("POST", "/api/agents/import/json", { agents })).body.created).toHaveLength(room);
  expect((await api("POST", "/api/agents", { name: "extra", system: "Help." })).body.code).toBe("limit_reached");

  const agentNames = agents.map(({ name }) => name);
  await api("POST", "/api/agents/bulk-model", { agentNames, provider: "codex", model: "gpt-5" });
  const changed = (await api("GET", "/api/agents")).body.filter(({ model }: Json) => model === "gpt-5");
  expect(changed.map(({ system }: Json) => system)).toEqual(agents.map(({ system }) => system));
});
