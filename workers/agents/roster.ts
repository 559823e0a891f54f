import { and, eq, getTableColumns, isNotNull, isNull } from "drizzle-orm";
import type { Member } from "../accounts/index.ts";
import type { AuditAction } from "../activity/index.ts";
import type { Catalog } from "../catalog/index.ts";
import { database, type Statement } from "../platform/database.ts";
import type { Env } from "../platform/env.ts";
import { notFound } from "../platform/errors.ts";
import { selectRevision } from "../platform/revisions.ts";
import { providersOf } from "../providers/index.ts";
import type { Provider } from "../providers/schemas.ts";
import { canSee } from "../servers/index.ts";
import { servers } from "../servers/tables.ts";
import { seedOrganization } from "./seed/seed.ts";
import { type AgentRow, agents, type TeamRow, teams } from "./tables.ts";

/** Instructions are long, so a roster has only those that a plan has written. `presentAgents` reads the others. */
export type RosterAgent = Omit<AgentRow, "system"> & { system?: string };

export type RosterServer = { id: string; name: string; isVisible: boolean };
export type PlannedEvent = { action: AuditAction; row: RosterAgent | TeamRow; fields: string[] };

/**
 * An organization's agents and teams as of one revision, as one member sees them. The maps go by name. The rules of
 * this folder are plain functions that change a roster in memory and note what to store; `changeRoster` stores it.
 */
export type Roster = {
  env: Env;
  member: Member;
  revision: number;
  agents: Map<string, RosterAgent>;
  deletedAgents: Map<string, Pick<AgentRow, "id" | "createdAt">>;
  teams: Map<string, TeamRow>;
  servers: Map<string, RosterServer>;
  providers: Provider[];
  /** By server id, read when a tool's name first needs it. */
  catalogs: Map<string, Catalog>;
  /** The rows that the events name are stored, and then the statements run. */
  planned: { events: PlannedEvent[]; statements: Statement[] };
};

export async function readRoster(env: Env, member: Member): Promise<Roster> {
  const [roster, providers] = await Promise.all([read(env, member), providersOf(env, member.organizationId)]);
  const wasSeeded = roster.agents.size === 0 && (await seedOrganization(env, member.organizationId));
  return { ...(wasSeeded ? await read(env, member) : roster), providers };
}

export function agentNamed(roster: Roster, name: string): RosterAgent {
  const agent = roster.agents.get(name);
  if (agent === undefined) throw notFound("agent");
  return agent;
}

export function teamNamed(roster: Roster, name: string): TeamRow {
  const team = roster.teams.get(name);
  if (team === undefined) throw notFound("team");
  return team;
}

export function teamLedBy(roster: Roster, agent: RosterAgent): TeamRow | undefined {
  return roster.teams.values().find(({ leadId }) => leadId === agent.id);
}

export function leadOf(roster: Roster, team: TeamRow): RosterAgent {
  const lead = roster.agents.values().find(({ id }) => id === team.leadId);
  if (lead === undefined) throw new Error(`The team ${team.id} has no lead.`);
  return lead;
}

/** The lead first. */
export function membersOf(roster: Roster, team: TeamRow): RosterAgent[] {
  const others = roster.agents.values().filter(({ id, teamId }) => teamId === team.id && id !== team.leadId);
  return [leadOf(roster, team), ...others];
}

async function read(env: Env, member: Member): Promise<Omit<Roster, "providers">> {
  const db = database(env);
  const { organizationId } = member;
  const { system: _, ...columns } = getTableColumns(agents);
  const ours = eq(agents.organizationId, organizationId);
  const [[head], agentRows, deletedRows, teamRows, serverRows] = await db.batch([
    selectRevision(env, organizationId),
    db
      .select(columns)
      .from(agents)
      .where(and(ours, isNull(agents.deletedAt)))
      .orderBy(agents.name),
    db
      .select({ id: agents.id, name: agents.name, createdAt: agents.createdAt })
      .from(agents)
      .where(and(ours, isNotNull(agents.deletedAt))),
    db.select().from(teams).where(eq(teams.organizationId, organizationId)).orderBy(teams.createdAt, teams.name),
    db
      .select({ id: servers.id, name: servers.name, ownerId: servers.ownerId, sharing: servers.sharing })
      .from(servers)
      .where(eq(servers.organizationId, organizationId)),
  ]);
  return {
    env,
    member,
    revision: head?.revision ?? 0,
    agents: byName(agentRows),
    deletedAgents: byName(deletedRows),
    teams: byName(teamRows),
    servers: byName(serverRows.map((row) => ({ id: row.id, name: row.name, isVisible: canSee(member, row) }))),
    catalogs: new Map(),
    planned: { events: [], statements: [] },
  };
}

function byName<Row extends { name: string }>(rows: Row[]): Map<string, Row> {
  return new Map(rows.map((row) => [row.name, row]));
}
