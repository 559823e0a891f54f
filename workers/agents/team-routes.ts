import { createRoute, z } from "@hono/zod-openapi";
import type { MemberEnv } from "../accounts/index.ts";
import { errors, json, jsonBody, router } from "../platform/routing.ts";
import { changeRoster } from "./change.ts";
import { createTeam, listTeams, readBlueprint, readTeam, updateTeam } from "./operations.ts";
import { teamNamed } from "./roster.ts";
import { Agent, NameParam } from "./schemas.ts";
import {
  Blueprint,
  NewTeam,
  Retired,
  Retirement,
  StaffedTeam,
  StaffedTeamOutcome,
  Team,
  TeamChanges,
} from "./team-schemas.ts";
import { addStaffedTeam, retireTeam } from "./teams.ts";
import { presentTeam } from "./views.ts";

const tags = ["Teams"];

const list = createRoute({
  method: "get",
  path: "/teams",
  tags,
  summary: "List the organization's teams of agents",
  responses: { 200: json(z.array(Team), "Oldest first"), ...errors },
});

const read = createRoute({
  method: "get",
  path: "/teams/{name}",
  tags,
  summary: "Read a team",
  request: { params: NameParam },
  responses: { 200: json(Team, "The team"), ...errors },
});

const members = createRoute({
  method: "get",
  path: "/teams/{name}/members",
  tags,
  summary: "List a team's agents",
  request: { params: NameParam },
  responses: { 200: json(z.array(Agent), "The lead first"), ...errors },
});

const blueprint = createRoute({
  method: "get",
  path: "/teams/{name}/blueprint",
  tags,
  summary: "Read a team with its agents, and whom they may spawn",
  request: { params: NameParam },
  responses: { 200: json(Blueprint, "The blueprint"), ...errors },
});

const create = createRoute({
  method: "post",
  path: "/teams",
  tags,
  summary: "Create a team, led by an agent that exists",
  request: { body: jsonBody(NewTeam) },
  responses: { 201: json(Team, "The team"), ...errors },
});

const createStaffed = createRoute({
  method: "post",
  path: "/teams/with-members",
  tags,
  summary: "Create a team with a new lead, and move agents into it",
  request: { body: jsonBody(StaffedTeam) },
  responses: { 201: json(StaffedTeamOutcome, "The team, who was moved, and who was skipped and why"), ...errors },
});

const update = createRoute({
  method: "put",
  path: "/teams/{name}",
  tags,
  summary: "Change the fields that are given",
  description: "Not for built-in teams. The lead is changed with `PATCH /api/agents/{name}/team`.",
  request: { params: NameParam, body: jsonBody(TeamChanges) },
  responses: { 200: json(Team, "The team after the change"), ...errors },
});

const retire = createRoute({
  method: "delete",
  path: "/teams/{name}",
  tags,
  summary: "Retire a team",
  description: "Without a body this works once the lead is alone, and moves it to `unassigned`.",
  request: { params: NameParam, body: json(Retirement, "What becomes of its agents") },
  responses: { 200: json(Retired, "What became of its agents"), ...errors },
});

export const teamRoutes = router<MemberEnv>()
  .openapi(list, async (c) => c.json(await listTeams(c.env, c.var.member), 200))
  .openapi(read, async (c) => c.json(await readTeam(c.env, c.var.member, c.req.valid("param").name), 200))
  .openapi(members, async (c) => {
    const { agents } = await readBlueprint(c.env, c.var.member, c.req.valid("param").name);
    return c.json(agents, 200);
  })
  .openapi(blueprint, async (c) => c.json(await readBlueprint(c.env, c.var.member, c.req.valid("param").name), 200))
  .openapi(create, async (c) => c.json(await createTeam(c.env, c.var.member, c.req.valid("json")), 201))
  .openapi(createStaffed, async (c) => {
    const input = c.req.valid("json");
    const outcome = await changeRoster(c.env, c.var.member, async (roster) => ({
      ...(await addStaffedTeam(roster, input)),
      team: await presentTeam(roster, teamNamed(roster, input.team.name)),
    }));
    return c.json(outcome, 201);
  })
  .openapi(update, async (c) => {
    const { name } = c.req.valid("param");
    return c.json(await updateTeam(c.env, c.var.member, name, c.req.valid("json")), 200);
  })
  .openapi(retire, async (c) => {
    const { name } = c.req.valid("param");
    const retired = await changeRoster(c.env, c.var.member, (roster) =>
      retireTeam(roster, teamNamed(roster, name), c.req.valid("json")),
    );
    return c.json(retired, 200);
  });
