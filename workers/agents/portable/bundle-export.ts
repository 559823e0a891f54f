import type { Member } from "../../accounts/index.ts";
import type { Env } from "../../platform/env.ts";
import { ApiError } from "../../platform/errors.ts";
import { product } from "../../platform/product.ts";
import { readRoster } from "../roster.ts";
import { presentAgents, presentTeams } from "../views.ts";
import { type Bundle, PortableAgent, PortableTeam } from "./schemas.ts";

const AS_IMPORTED = { isBuiltIn: false, createdBy: "import" } as const;

/** The agents named, or else all, with their own teams. */
export async function exportBundle(env: Env, member: Member, wanted: string[] | string): Promise<Bundle> {
  const roster = await readRoster(env, member);
  const names = new Set(typeof wanted === "string" ? wanted.match(/[^,\s]+/g) : wanted);
  const missing = names.values().find((name) => !roster.agents.has(name));
  if (missing !== undefined) {
    throw new ApiError(404, "not_found", `There is no agent named ${JSON.stringify(missing.slice(0, 64))}.`);
  }
  const agents = [...roster.agents.values()].filter(({ name }) => names.size === 0 || names.has(name));
  const teams = [...roster.teams.values()].filter(({ id }) => agents.some(({ teamId }) => teamId === id));
  return {
    kind: "allen-agents-bundle",
    version: 1,
    generator: product.name,
    exportedAt: new Date().toISOString(),
    agents: (await presentAgents(roster, agents)).map((agent) => ({ ...PortableAgent.parse(agent), ...AS_IMPORTED })),
    teams: (await presentTeams(roster, teams)).map((team) => ({ ...PortableTeam.parse(team), ...AS_IMPORTED })),
  };
}
