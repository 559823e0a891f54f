import fc from "fast-check";
// Exporting agents as a bundle, and importing one from Patchbay or Allen.
import { expect, test } from "vitest";
import { limits } from "../workers/platform/limits.ts";
import { agentFile, agentRepository } from "./support/agent-files.ts";
import { anyText, seeded } from "./support/fuzz.ts";
import { addMember, addOrganization } from "./support/members.ts";
import { created, type Json } from "./support/patchbay.ts";
import { addRawServer, patchbayForThisFile } from "./support/setup.ts";

const patchbay = await patchbayForThisFile({ SIGNUP: "open" });
const { api } = patchbay;
const importing = (bundle: object, who = api) => who("POST", "/api/agents/import/json", bundle);
const exported = async (agentNames?: string[] | string) =>
  (await api("POST", "/api/agents/export", { agentNames })).body;
const stored = async (name: string) => (await api("GET", `/api/agents/${name}`)).body;
const everything = async () => ({ ...(await exported()), exportedAt: "" });
const reasons = (skips: Json[]) => skips.map(({ name, reason }) => `${name} ${reason}`);

test("a bundle brings back exactly what was exported, Patchbay's own `allen` and `d` included", async () => {
  await addRawServer(patchbay, { tools: ["a", "b", "c"] }, { name: "allen" });
  const helper = { name: "helper", system: "  Hilf.\r\n🙂\n", provider: "codex", model: "gpt-5", tools: ["git"] };
  const chief = {
    ...{ name: "chief", system: "Lead.", displayName: "The Chief", description: "Leads", type: "team", icon: "star" },
    ...{
      color: "#abc",
      personality: "Calm",
      capabilities: ["plan"],
      canTrigger: ["x"],
      spawnTargets: ["helper", "ceo"],
    },
    ...{ model: "opus", reasoningEffort: "max", planMode: true, externalMcpServers: ["allen"] },
    ...{ allowedMcpTools: { allen: ["a", "b"], patchbay: [] }, disabledMcpTools: { allen: ["b"] } },
    pinnedMcpTools: { allen: ["a"] },
  };
  for (const agent of [helper, chief]) created(await api("POST", "/api/agents", agent));
  const team = { name: "d", displayName: "D", leadAgentName: "chief", mission: "Win", parentTeamName: "executive" };
  created(await api("POST", "/api/teams", team));
  await api("PATCH", "/api/agents/helper/team", { teamName: "d" });

  const bundle = await exported("helper, chief");
  expect(bundle).toMatchObject({ kind: "allen-agents-bundle", version: 1, agents: [chief, helper], teams: [team] });
  expect((await api("DELETE", "/api/teams/d", { deleteAgents: true })).status).toBe(200);
  const outcome = created(await importing(bundle));
  expect(outcome).toMatchObject({ created: ["chief (restored)", "helper (restored)"], createdTeams: ["d"] });
  expect([...outcome.agents, ...outcome.teams].flatMap(({ notes }) => notes)).toEqual([]);
  expect(await exported(["chief", "helper"])).toEqual({ ...bundle, exportedAt: expect.any(String) });
  expect(reasons(created(await importing(bundle)).skipped)).toEqual(["chief already-exists", "helper already-exists"]);
});

test("a bundle holds no id, date, owner, source or secret, and nothing of a server that the caller cannot see", async () => {
  const auth = { type: "apiKey", apiKey: "the-servers-secret" };
  await addRawServer(patchbay, {}, { name: "hidden", sharing: "private", auth });
  const { repoId } = await agentRepository(patchbay, { "s.md": agentFile("sourced", ["tools: mcp__hidden__echo"]) });
  created(await api("POST", "/api/agents/import", { repoId, agentNames: ["sourced"] }));

  const { exportedAt: _, ...bundle } = await exported();
  expect(bundle.agents).toContainEqual(expect.objectContaining({ name: "sourced", externalMcpServers: ["hidden"] }));
  expect(bundle.agents).toContainEqual(expect.objectContaining({ name: "ceo", isBuiltIn: false }));
  expect(JSON.stringify(bundle)).not.toMatch(
    /[\da-f]{8}-[\da-f]{4}-|\d{4}-\d\d-\d\dT|"source[A-Z]|Olive|servers-secret/,
  );
  const theirs = await (await addMember(patchbay)).api("POST", "/api/agents/export", { agentNames: ["sourced"] });
  expect([theirs.status, theirs.text.includes("hidden")]).toEqual([200, false]);
  expect((await exported(["nobody"])).error).toContain('"nobody"');
});

test("a bundle from Allen imports, and the reply says what was changed", async () => {
  await addRawServer(patchbay, {}, { name: "linear" });
  const system = "Work.";
  const outcome = created(
    await importing({
      agents: [
        {
          ...{
            name: "refunds",
            system,
            teamName: "billing",
            teamRole: "lead",
            provider: "claude-cli",
            model: "sonnet",
          },
          ...{ reasoningEffort: "xhigh", spawnTargets: ["invoices", "gone"], externalMcpServers: ["linear", "gone"] },
          ...{ disabledMcpTools: { allen: ["create_agent"], gone: ["x"] }, disabledAllenMcpTools: ["update_agent"] },
          ...{ isBuiltIn: true, _id: "1", sourceFile: "x.md", previousSystemPrompt: "Old", isDeleted: false },
        },
        { name: "invoices", system, teamName: "billing", teamRole: "lead", model: "opus", reasoningEffort: "ultra" },
        { name: "d-lead", system, teamName: "d", teamRole: "lead", provider: "codex", reasoningEffort: "max" },
        { name: "cheap", system, provider: "deepseek", model: "v3", planMode: null, color: "teal", teamName: "lost" },
        { name: "name-only", teamName: "solo" },
      ],
      teams: [
        { name: "billing", displayName: "Billing", leadAgentName: "refunds", parentTeamName: "solo" },
        { name: "solo", displayName: "Solo", leadAgentName: "absent", parentTeamName: "billing" },
        { name: "d", displayName: "Design", leadAgentName: "d-lead" },
        { name: "empty", displayName: "Empty", leadAgentName: "ceo" },
        { name: "nameless" },
      ],
    }),
  );
  expect(outcome).toMatchObject({ skipped: [], createdTeams: ["billing", "solo"] });
  expect(reasons(outcome.skippedTeams)).toEqual([
    "design already-exists",
    "empty invalid-team",
    "nameless invalid-team",
  ]);
  expect(outcome.teams).toMatchObject([
    { leadAgentName: "refunds", parentTeamName: "solo", notes: [] },
    { leadAgentName: "name-only", parentTeamName: null, notes: [expect.any(String), expect.any(String)] },
  ]);
  expect(await Promise.all(outcome.created.map(stored))).toMatchObject([
    {
      ...{ provider: "claude", model: "claude-sonnet-4-6", reasoningEffort: "high", teamRole: "lead" },
      ...{ spawnTargets: ["invoices"], externalMcpServers: ["linear"], isBuiltIn: false, sourceFile: null },
      disabledMcpTools: { patchbay: ["create_agent", "update_agent"] },
    },
    { teamName: "billing", teamRole: "member", model: "claude-opus-4-6", reasoningEffort: "max" },
    { teamName: "design", teamRole: "member", provider: "codex", reasoningEffort: "high" },
    { provider: "claude", model: "claude-sonnet-4-6", color: "#6366f1", teamName: "unassigned" },
    { displayName: "Name Only", teamName: "solo", teamRole: "lead" },
  ]);
  const subjects = outcome.agents.map(({ notes }: Json) => notes.map((note: string) => note.split(":")[0]).join());
  expect(subjects).toEqual([
    "model,disabledMcpTools,reasoningEffort,gone,spawnTargets",
    "model,reasoningEffort,teamRole",
    "teamName,reasoningEffort,teamRole",
    "color,provider,teamName",
    "system",
  ]);
});

test("an agent whose limits cannot be read is skipped, and not imported without them", async () => {
  const faults = [
    { disabledMcpTools: ["create_agent"], disabledAllenMcpTools: ["x"] },
    { disabledMcpTools: { allen: [7] } },
    { allowedMcpTools: { patchbay: "list_agents" } },
    { allowedMcpTools: "none" },
    { disabledMCPTools: { allen: ["create_agent"] } },
    { allowed_mcp_tools: { patchbay: [] } },
    { planmode: true },
  ];
  const agents = [...faults.map((fault, index) => ({ name: `faulty-${index}`, ...fault })), { name: "Bad Name" }, 7];
  const outcome = created(await importing({ agents: [...agents, { name: "sound" }, { name: "sound" }] }));
  expect(outcome.created).toEqual(["sound"]);
  expect(outcome.skipped.map(({ reason }: Json) => reason)).toEqual([
    ...agents.map(() => "invalid-agent"),
    "already-exists",
  ]);
});

const crowd = Array.from({ length: limits.agentsPerOrganization - 1 }, (_, index) => ({ name: `crowd-${index}` }));

test.each([
  [[{ name: "odd", reasoningEffort: "extreme" }], 400, "invalid_reasoning_effort"],
  [[{ name: "odd", planMode: "yes" }], 400, "invalid_plan_mode"],
  [[{ name: "odd", provider: "codex", planMode: true }], 400, "plan_mode_claude_only"],
  [crowd, 409, "limit_reached"],
])("a refused bundle stores nothing (%#)", async (others, status, code) => {
  const before = await everything();
  const teams = [{ name: "early", displayName: "Early", leadAgentName: "first" }];
  const reply = await importing({ agents: [{ name: "first", teamName: "early" }, ...others], teams });
  expect(reply).toMatchObject({ status, body: { code } });
  expect(await everything()).toEqual(before);
});

test("a bundle without agents is refused, and one of hundreds imports", async () => {
  for (const bundle of [{}, { agents: [] }])
    expect((await importing(bundle)).body.error).toContain("at least one agent");
  const agents = crowd
    .slice(100)
    .map((agent) => ({ ...agent, system: "x".repeat(10_000), spawnTargets: ["crowd-100"] }));
  const { api: elsewhere } = await addOrganization(patchbay);
  expect(created(await importing({ agents }, elsewhere)).created).toHaveLength(agents.length);
});

test("a dry run stores nothing, and its token holds the import to what it showed", async () => {
  const bundle = { agents: [{ name: "careful", system: "Work.", externalMcpServers: ["late"] }] };
  const dry = await importing({ ...bundle, dryRun: true });
  expect(dry).toMatchObject({ status: 200, body: { created: ["careful"], agents: [{ externalMcpServers: [] }] } });
  await addRawServer(patchbay, {}, { name: "late" });
  expect((await importing({ ...bundle, previewToken: dry.body.previewToken })).body.code).toBe("preview_outdated");
  expect((await stored("careful")).code).toBe("not_found");

  const again = (await importing({ ...bundle, dryRun: true })).body;
  expect(created(await importing({ ...bundle, previewToken: again.previewToken }))).toEqual(again);
  expect((await stored("careful")).externalMcpServers).toEqual(["late"]);
});

test("a member's import gives no System Tools and no unshared server, and takes over no team", async () => {
  await addRawServer(patchbay, {}, { name: "vault", sharing: "private" });
  const agent = { name: "climber", tools: ["terminal"], externalMcpServers: ["vault"], teamName: "executive" };
  created(await importing({ agents: [{ ...agent, teamRole: "lead" }] }, (await addMember(patchbay)).api));
  expect(await stored("climber")).toMatchObject({ tools: [], externalMcpServers: [], teamRole: "member" });
});

test("of two imports at once, one creates and the other skips", async () => {
  const bundle = {
    agents: [{ name: "racer" }],
    teams: [{ name: "race", displayName: "Race", leadAgentName: "racer" }],
  };
  const outcomes = (await Promise.all([importing(bundle), importing(bundle)])).map(created);
  expect(outcomes.flatMap((each) => [...each.created, ...each.createdTeams])).toEqual(["racer", "race"]);
});

test("whatever a bundle's fields hold, its preview accounts for every entry and stores nothing", async () => {
  const before = await everything();
  const [agent, team] = [before.agents[0], before.teams[0]];
  const value = fc.oneof(
    fc.jsonValue({ maxDepth: 2 }),
    anyText,
    fc.constantFrom("d", "ceo", "new", ["new"], { allen: ["a"] }),
  );
  const damaged = (entry: object) =>
    fc
      .dictionary(fc.constantFrom(...Object.keys(entry), "disabledAllenMcpTools"), value, { maxKeys: 3 })
      .map((fields) => ({ ...entry, name: "new", ...fields }));
  const bundles = fc.record({
    agents: fc.array(fc.oneof(damaged(agent), damaged(agent), value), { minLength: 1, maxLength: 3 }),
    teams: fc.array(fc.oneof(damaged({ ...team, leadAgentName: "new" }), value), { maxLength: 2 }),
    generator: fc.constantFrom("patchbay", "allen"),
  });
  const property = fc.asyncProperty(bundles, async (bundle) => {
    const { status, body, text } = await importing({ ...bundle, dryRun: true });
    if (status === 400) return void expect(body.code, text).toMatch(/reasoning_effort|plan_mode/);
    expect(status, text).toBeLessThan(300);
    expect(body.created.length + body.skipped.length).toBe(bundle.agents.length);
  });
  await fc.assert(property, seeded(60));
  expect(await everything()).toEqual(before);
});

test("a bundle may hold more values than another request, but none of its records may", async () => {
  const tools = Array.from({ length: 2000 }, (_, index) => `t${index}`);
  const agents = Array.from({ length: limits.apiRequestValues / 2000 + 1 }, (_, index) => ({
    name: `wide-${index}`,
    system: "Help.",
    disabledMcpTools: { patchbay: tools },
  }));
  const { body } = await importing({ generator: "patchbay", agents, dryRun: true });
  expect(body.created).toHaveLength(agents.length);

  const refusal = await importing({ agents: [{ ...agents[0], tools: Array(limits.apiRequestValues).fill(0) }] });
  expect(refusal.body.error).toContain(`limit of ${limits.apiRequestValues} JSON values`);
});
