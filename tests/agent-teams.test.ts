import { describe, expect, test } from "vitest";
import { addAgent, addTeam } from "./support/agents.ts";
import { addMember } from "./support/members.ts";
import { created, type Json } from "./support/patchbay.ts";
import { addRawServer, patchbayForThisFile } from "./support/setup.ts";

const patchbay = await patchbayForThisFile();
const { api } = patchbay;
const [member, other] = [await addMember(patchbay), await addMember(patchbay)];
const read = async (path: string) => (await api("GET", path)).body;
const move = (name: string, to: object, as = api) => as("PATCH", `/api/agents/${name}/team`, to);
const takeLead = (team: Json) => ({ teamName: team.name, teamRole: "lead", replaceLead: true });
const reasons = ({ skipped }: Json) => Object.fromEntries(skipped.map(({ name, reason }: Json) => [name, reason]));

async function expectOneLeadEach() {
  const [teams, agents] = [await read("/api/teams"), await read("/api/agents")];
  const leads = agents.filter(({ teamRole }: Json) => teamRole === "lead");
  expect(leads.map(({ teamName, name }: Json) => [teamName, name]).sort()).toEqual(
    teams.map(({ name, leadAgentName }: Json) => [name, leadAgentName]).sort(),
  );
  expect(teams.map(({ name }: Json) => name)).toEqual(
    expect.arrayContaining(agents.map((each: Json) => each.teamName)),
  );
}

describe("a team", () => {
  test("is led by an unassigned agent of the caller's, who moves into it", async () => {
    const [lead, placed] = [await addAgent(member), await addAgent(member, { teamName: "product" })];
    const team = { name: "billing", displayName: "Billing", leadAgentName: lead.name, parentTeamName: "product" };
    const create = (fields: object, as = member.api) => as("POST", "/api/teams", { ...team, ...fields });
    for (const leadAgentName of ["nobody", placed.name, "unassigned-coordinator"]) {
      expect((await create({ leadAgentName })).body.field).toBe("leadAgentName");
    }
    expect((await create({ parentTeamName: "nowhere" })).body.field).toBe("parentTeamName");
    expect((await create({}, other.api)).status).toBe(403);

    expect(created(await create({}))).toMatchObject({ ...team, isBuiltIn: false, memberCount: 1, ownerId: member.id });
    expect(await read(lead.path)).toMatchObject({ teamName: "billing", teamRole: "lead" });
    expect((await create({})).status).toBe(409);
  });

  test("can be made with a new lead and members, whole or not at all", async () => {
    const [mine, theirs] = [await addAgent(member), await addAgent(other)];
    const request = { team: { name: "crew", displayName: "Crew" }, memberAgentNames: [mine.name, theirs.name] };
    const create = (fields: object) => member.api("POST", "/api/teams/with-members", { ...request, ...fields });
    expect((await create({ lead: { name: "ceo" } })).body.code).toBe("lead-slug-taken");
    expect((await create({ team: { ...request.team, parentTeamName: "nowhere" } })).status).toBe(400);
    expect((await api("GET", "/api/agents/crew-lead")).status).toBe(404);

    const outcome = created(await create({}));
    expect(outcome).toMatchObject({ lead: { name: "crew-lead", restored: false }, moved: [mine.name] });
    expect(reasons(outcome)).toEqual({ [theirs.name]: "not-allowed" });
    const { agents, spawnTargetEdges } = await read("/api/teams/crew/blueprint");
    expect(agents.map(({ name }: Json) => name)).toEqual(["crew-lead", mine.name]);
    expect(spawnTargetEdges).toEqual([{ from: "crew-lead", to: mine.name }]);
    expect(await read("/api/teams/crew/members")).toEqual(agents);
  });

  test("is renamed by its owner, keeps its slug, and cannot be its own ancestor", async () => {
    const { path, ...team } = await addTeam(member);
    const child = await addTeam(member, [], { parentTeamName: team.name });
    expect((await member.api("PUT", path, team)).body).toEqual(team);
    expect((await other.api("PUT", path, { displayName: "Theirs" })).status).toBe(403);
    expect((await member.api("PUT", path, { parentTeamName: child.name })).body.field).toBe("parentTeamName");
    await member.api("PUT", path, { displayName: "Renamed", name: "ignored" });
    expect(await read(path)).toMatchObject({ name: team.name, displayName: "Renamed" });
  });

  test("that is built in is neither edited nor retired", async () => {
    expect((await api("PUT", "/api/teams/quality", { displayName: "QA" })).body.code).toBe("built_in");
    expect((await api("DELETE", "/api/teams/quality", { unassignAgents: true })).body.code).toBe("built_in");
  });

  test("is retired once its lead is alone, and its parent adopts its children", async () => {
    const agent = await addAgent(member);
    const team = await addTeam(member, [agent.name], { parentTeamName: "design" });
    const child = await addTeam(other, [], { parentTeamName: team.name });
    expect((await member.api("DELETE", team.path)).body.code).toBe("team_has_members");
    await move(agent.name, { teamName: "design" });
    expect((await other.api("DELETE", team.path)).status).toBe(403);
    const { body } = await member.api("DELETE", team.path);
    expect(body).toEqual({ deletedAgents: [], unassignedAgents: [team.leadAgentName] });
    expect((await api("GET", team.path)).status).toBe(404);
    expect((await read(child.path)).parentTeamName).toBe("design");
    await expectOneLeadEach();
  });

  test("takes along only agents that the caller could delete", async () => {
    const team = await addTeam(member);
    const guest = await addAgent(other, { teamName: team.name });
    await move("test-writer", { teamName: team.name });
    expect((await member.api("DELETE", team.path, { deleteAgents: true })).status).toBe(403);
    expect((await read(team.path)).memberCount).toBe(3);
    expect((await api("DELETE", team.path, { deleteAgents: true })).body).toEqual({
      deletedAgents: [team.leadAgentName, guest.name],
      unassignedAgents: ["test-writer"],
    });
  });
});

describe("a lead", () => {
  test("cannot leave, step down or be deleted until it is replaced", async () => {
    const [team, elsewhere, heir] = [await addTeam(member), await addTeam(member), await addAgent(member)];
    const lead = team.leadAgentName;
    for (const to of [{ teamName: "product" }, { teamName: team.name }, takeLead(elsewhere)]) {
      expect((await move(lead, to)).body.code).toBe("team_lead");
    }
    expect((await api("DELETE", `/api/agents/${lead}`)).status).toBe(409);
    expect((await move(heir.name, { teamName: team.name, teamRole: "lead" })).body.code).toBe("lead_exists");
    expect((await move(heir.name, { teamName: "nowhere" })).status).toBe(404);

    const { body } = await move(heir.name, takeLead(team), member.api);
    expect(body).toMatchObject({ success: true, name: heir.name, teamName: team.name, teamRole: "lead" });
    expect(await read(`/api/agents/${lead}`)).toMatchObject({ teamName: team.name, teamRole: "member" });
    expect((await api("DELETE", `/api/agents/${lead}`)).status).toBe(204);
  });

  test("is chosen only by who manages the team", async () => {
    const [team, usurper] = [await addTeam(member), await addAgent(other)];
    expect((await move(usurper.name, takeLead(team), other.api)).status).toBe(403);
    expect((await move(usurper.name, takeLead({ name: "product" }), other.api)).status).toBe(403);
  });

  test("stays one, and in its team, whatever races", async () => {
    for (let round = 0; round < 3; round++) {
      const [first, second, doomed] = [await addTeam(patchbay), await addTeam(patchbay), await addTeam(patchbay)];
      const [a, b, c] = [await addAgent(patchbay), await addAgent(patchbay), await addAgent(patchbay)];
      const replies = await Promise.all([
        move(a.name, takeLead(first)),
        move(a.name, takeLead(second)),
        move(b.name, takeLead(first)),
        api("DELETE", b.path),
        api("POST", "/api/agents/bulk-team", { agentNames: [a.name, b.name], teamName: "design" }),
        move(c.name, takeLead(doomed)),
        api("DELETE", doomed.path, { unassignAgents: true }),
      ]);
      expect(replies.filter(({ status, body }) => status >= 500 || body?.code === "changed_meanwhile")).toEqual([]);
      await expectOneLeadEach();
    }
  });
});

describe("in bulk", () => {
  const bulk = (what: string, body: object, as = member.api) => as("POST", `/api/agents/bulk-${what}`, body);

  test("agents move as members, and the lead may spawn them", async () => {
    const [team, led] = [await addTeam(member), await addTeam(member)];
    const [mine, theirs, gone] = [await addAgent(member), await addAgent(other), await addAgent(member)];
    await api("DELETE", gone.path);
    const agentNames = [mine.name, theirs.name, gone.name, led.leadAgentName];
    const { body } = await bulk("team", { agentNames, teamName: team.name });
    expect(body).toMatchObject({ moved: [mine.name], autoWireSpawnTargets: true });
    expect(Object.values(reasons(body))).toEqual(["not-allowed", "not-found", "team-lead"]);
    expect((await read(`/api/agents/${team.leadAgentName}`)).spawnTargets).toEqual([mine.name]);
  });

  test("a lead that the caller cannot change gets no spawn targets", async () => {
    const [agent, before] = [await addAgent(member), await read("/api/agents/qa-lead")];
    const request = { agentNames: [agent.name], teamName: "quality" };
    expect((await bulk("team", { ...request, autoWireSpawnTargets: true })).status).toBe(403);
    expect((await bulk("team", request)).body).toEqual({
      moved: [agent.name],
      skipped: [],
      autoWireSpawnTargets: false,
    });
    expect(await read("/api/agents/qa-lead")).toEqual(before);
  });

  test("a model skips agents that cannot run on it, unless told to clear what is in the way", async () => {
    const plain = await addAgent(member, { reasoningEffort: "high" });
    const deep = await addAgent(member, { model: "opus", reasoningEffort: "max", planMode: true });
    const request = { agentNames: [plain.name, deep.name, "nobody"], provider: "codex", model: "gpt-5" };
    const { body } = await bulk("model", request);
    expect(body.updated).toEqual([plain.name]);
    expect(reasons(body)).toEqual({ [deep.name]: "incompatible-settings", nobody: "not-found" });

    await bulk("model", { ...request, provider: "claude", model: "sonnet", clearIncompatibleSettings: true });
    expect(await read(deep.path)).toMatchObject({ model: "sonnet", reasoningEffort: null, planMode: true });
    await bulk("model", { ...request, clearIncompatibleSettings: true });
    expect(await read(deep.path)).toMatchObject({ provider: "codex", planMode: false, system: "Help." });
    expect(await read(plain.path)).toMatchObject({ provider: "codex", reasoningEffort: "high" });
  });

  test.each([
    [{ agentNames: [] }, "invalid_agent_names"],
    [{ agentNames: ["ceo", "ceo"] }, "duplicate_agent_names"],
    [{ provider: "unknown" }, "invalid_provider"],
    [{ model: " " }, "invalid_model"],
    [{ clearIncompatibleSettings: "yes" }, "invalid_clear_incompatible_settings"],
  ])("a model with %j is refused", async (fields, code) => {
    const reply = await bulk("model", { agentNames: ["ceo"], provider: "claude", model: "opus", ...fields });
    expect(reply).toMatchObject({ status: 400, body: { code } });
  });

  test("servers are added to those that agents have, also by two requests at once", async () => {
    const names = [(await addRawServer(patchbay)).name, (await addRawServer(patchbay)).name];
    const agent = await addAgent(member);
    const give = (name: string) => bulk("servers", { agentNames: [agent.name, "ceo"], serverNames: [name] });
    const [{ body }] = await Promise.all(names.map(give));
    expect([body.updated, reasons(body)]).toEqual([[agent.name], { ceo: "not-allowed" }]);
    expect((await read(agent.path)).externalMcpServers.sort()).toEqual(names.sort());
    expect((await give("unknown")).body.field).toBe("serverNames");
  });
});
