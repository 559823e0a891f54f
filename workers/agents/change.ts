import { sql } from "drizzle-orm";
import type { Member } from "../accounts/index.ts";
import { type AuditAction, audit, changedFields } from "../activity/index.ts";
import { isAmong, type Statement } from "../platform/database.ts";
import type { Env } from "../platform/env.ts";
import { ApiError } from "../platform/errors.ts";
import { commitIf } from "../platform/revisions.ts";
import { revisions } from "../platform/tables.ts";
import { type PlannedEvent, type Roster, type RosterAgent, readRoster } from "./roster.ts";
import { storeRows } from "./store-rows.ts";
import { agents, type TeamRow, teams } from "./tables.ts";

const ATTEMPTS = 12;
const FIRST_PAUSE_MS = 40;
const LONGEST_PAUSE_MS = 2000;

/** The names by which the API knows what a row calls otherwise. */
const FIELD_NAMES = new Map([
  ["teamId", "teamName"],
  ["spawnTargetIds", "spawnTargets"],
  ["systemTools", "tools"],
  ["serverIds", "externalMcpServers"],
  ["disabledTools", "disabledMcpTools"],
  ["allowedTools", "allowedMcpTools"],
  ["pinnedTools", "pinnedMcpTools"],
  ["leadId", "leadAgentName"],
  ["parentId", "parentTeamName"],
]);

/**
 * The only way that agents and teams change. All that `plan` does to the roster is stored in one transaction, be it one
 * field or a whole import, and only if the organization's revision is still the one that was read. So whatever the plan
 * checked still holds. Otherwise it runs again on a new roster, and must therefore have no other effect.
 *
 * The functions that add or change one record throw before they touch the roster, so a plan may catch that and go on.
 */
export async function changeRoster<Result>(
  env: Env,
  member: Member,
  plan: (roster: Roster) => Result | Promise<Result>,
): Promise<Result> {
  for (let attempt = 1; ; attempt++) {
    const roster = await readRoster(env, member);
    const result = await plan(roster);
    try {
      await commit(roster);
      return result;
    } catch (error) {
      const lostRace = error instanceof ApiError && error.code === "changed_meanwhile";
      if (!lostRace || attempt === ATTEMPTS) throw error;
    }
    await scheduler.wait(Math.random() * Math.min(FIRST_PAUSE_MS * 2 ** attempt, LONGEST_PAUSE_MS));
  }
}

/** Marks a row to be stored, with its audit event. */
export function note(roster: Roster, action: AuditAction, row: RosterAgent | TeamRow, fields: string[] = []): void {
  roster.planned.events.push({ action, row, fields });
}

/** Changes a row of the roster, and checks nothing. Values that it has already are no change. */
export function revise<Row extends RosterAgent | TeamRow>(roster: Roster, row: Row, changes: Partial<Row>): void {
  const changed = changedFields(row, changes);
  if (changed.length === 0) return;
  for (const field of changed as (keyof Row)[]) Object.assign(row, { [field]: changes[field] });
  row.updatedAt = new Date();

  const action = isTeam(row) ? "team.updated" : "agent.updated";
  const fields = changed.map((field) => FIELD_NAMES.get(field) ?? field);
  // One event a row: what follows its creation in the same plan is part of that.
  const earlier = roster.planned.events.find((event) => event.row === row);
  if (earlier === undefined) note(roster, action, row, fields);
  else if (earlier.action === action) earlier.fields = [...new Set([...earlier.fields, ...fields])];
}

async function commit({ env, member, revision, planned }: Roster): Promise<void> {
  if (planned.events.length === 0) return;
  const rows = [...new Set(planned.events.map(({ row }) => row))];
  const agentRows = rows.filter((row) => !isTeam(row));
  const alike = Map.groupBy(planned.events, ({ action, fields }) => `${action} ${fields}`);
  // The transaction has raised the revision by the time that it checks.
  const isNext = sql`${revisions.revision} = ${revision + 1}`;
  await commitIf(
    env,
    member.organizationId,
    [isNext],
    [
      ...storeRows(env, agents, agentRows),
      ...storeRows(env, teams, rows.filter(isTeam)),
      ...alike.values().flatMap((events) => auditAlike(env, member, events)),
      ...planned.statements,
    ],
  );
}

/** One statement for any number of rows, since a request may make only so many. */
function auditAlike(env: Env, member: Member, events: PlannedEvent[]): Statement[] {
  const ids = events.map(({ row }) => row.id);
  return events.slice(0, 1).map(({ action, fields, row }) => {
    const table = isTeam(row) ? teams : agents;
    return audit(env, member, { action, fields, forEach: table, target: table, onlyIf: isAmong(table.id, ids) });
  });
}

function isTeam(row: RosterAgent | TeamRow): row is TeamRow {
  return "leadId" in row;
}
