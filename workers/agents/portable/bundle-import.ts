import type { Member } from "../../accounts/index.ts";
import type { Env } from "../../platform/env.ts";
import { ApiError } from "../../platform/errors.ts";
import { asObject } from "../../platform/json.ts";
import { product } from "../../platform/product.ts";
import { addAgent, changeAgent } from "../agents.ts";
import { changeRoster } from "../change.ts";
import { UNASSIGNED } from "../defaults.ts";
import { type Roster, readRoster } from "../roster.ts";
import { presentAgents, presentTeams } from "../views.ts";
import { unknownBuiltIns } from "../warnings.ts";
import { type BundleEntry, translateAgent, translateTeam } from "./allen.ts";
import { definitionOf, requireSoundRuntime } from "./bundle-agent.ts";
import { type Arrival, foundTeam, joinTeam, placeUnderParent } from "./bundle-teams.ts";
import { createdLabel } from "./outcomes.ts";
import { outdated, tokenOf } from "./previews.ts";
import { type BundleImport, type BundleOutcome, PortableAgent, PortableTeam } from "./schemas.ts";

type Skip<Invalid> = { name: string; reason: Invalid | "already-exists"; message: string };

export async function importBundle(env: Env, member: Member, bundle: BundleImport): Promise<BundleOutcome> {
  if (bundle.dryRun) return planBundle(await readRoster(env, member), bundle);
  return changeRoster(env, member, async (roster) => {
    const outcome = await planBundle(roster, bundle);
    const { previewToken = outcome.previewToken } = bundle;
    if (previewToken !== outcome.previewToken) throw outdated("What this bundle would bring");
    return outcome;
  });
}

async function planBundle(roster: Roster, bundle: BundleImport): Promise<BundleOutcome> {
  const agentEntries = bundle.agents.map(entryOf);
  const teamEntries = (bundle.teams ?? []).map(entryOf);
  if (bundle.generator !== product.name) {
    agentEntries.forEach(translateAgent);
    teamEntries.forEach(translateTeam);
  }
  for (const [index, entry] of agentEntries.entries()) requireSoundRuntime(roster, entry, `agents.${index}`);

  const [arrivals, skipped] = await addEach(agentEntries, roster.agents, "invalid-agent", (entry) =>
    admit(roster, entry),
  );
  const [founded, skippedTeams] = await addEach(teamEntries, roster.teams, "invalid-team", (entry) =>
    foundTeam(roster, entry, arrivals),
  );
  for (const team of founded) placeUnderParent(roster, team);
  for (const arrival of arrivals) {
    joinTeam(roster, arrival);
    await wireTargets(roster, arrival);
  }

  const added = arrivals.map(({ agent }) => agent);
  const agentRecords = await presentAgents(roster, added);
  const teamRecords = await presentTeams(
    roster,
    founded.map(({ team }) => team),
  );
  const agents = arrivals.map(({ notes }, index) => ({ ...PortableAgent.parse(agentRecords[index]), notes }));
  const teams = founded.map(({ notes }, index) => ({ ...PortableTeam.parse(teamRecords[index]), notes }));
  const created = agents.map(({ name }) => createdLabel(roster, name));
  const createdTeams = teams.map(({ name }) => name);
  return { created, skipped, createdTeams, skippedTeams, agents, teams, previewToken: tokenOf([agents, teams], added) };
}

/** A copy, since a plan may run again. In a bundle, null and a missing field mean the same. */
function entryOf(written: unknown): BundleEntry {
  const given = Object.entries(asObject(written)).filter(([, value]) => value !== null);
  return { fields: Object.fromEntries(given), notes: [] };
}

/** Nothing that exists is overwritten, and one bad entry keeps no other out. */
async function addEach<Added, const Invalid>(
  entries: BundleEntry[],
  existing: Map<string, unknown>,
  invalid: Invalid,
  add: (entry: BundleEntry) => Added | Promise<Added>,
): Promise<[Added[], Skip<Invalid>[]]> {
  const added: Added[] = [];
  const skipped: Skip<Invalid>[] = [];
  for (const [index, entry] of entries.entries()) {
    const { name: written } = entry.fields;
    const name = typeof written === "string" && written !== "" ? written.slice(0, 100) : `(entry ${index + 1})`;
    try {
      if (existing.has(name))
        skipped.push({ name, reason: "already-exists", message: "Already here, and left unchanged." });
      else added.push(await add(entry));
    } catch (error) {
      if (!(error instanceof ApiError) || error.code === "limit_reached") throw error;
      skipped.push({ name, reason: invalid, message: error.message });
    }
  }
  return [added, skipped];
}

async function admit(roster: Roster, entry: BundleEntry): Promise<Arrival> {
  const { teamName, spawnTargets, ...definition } = definitionOf(roster, entry);
  const agent = await addAgent(roster, definition, { origin: "import" });
  const unknown = await unknownBuiltIns(agent.disabledTools[product.name] ?? []);
  if (unknown) entry.notes.push(`disabledMcpTools: ${unknown}`);
  return { ...entry, agent, teamName: teamName || UNASSIGNED, spawnTargets: spawnTargets ?? [] };
}

async function wireTargets(roster: Roster, { agent, spawnTargets, notes }: Arrival): Promise<void> {
  const isTarget = (name: string): boolean => name !== agent.name && roster.agents.has(name);
  const dangling = spawnTargets.filter((name) => !isTarget(name));
  if (dangling.length > 0) notes.push(`spawnTargets: left out, as no other agent is so named: ${dangling.join(", ")}.`);
  await changeAgent(roster, agent, { spawnTargets: spawnTargets.filter(isTarget) });
}
