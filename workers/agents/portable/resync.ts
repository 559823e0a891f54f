import type { Member } from "../../accounts/index.ts";
import { changedFields } from "../../activity/index.ts";
import type { Env } from "../../platform/env.ts";
import { ApiError } from "../../platform/errors.ts";
import { readOwnAgentFiles } from "../../repositories/index.ts";
import { changeAgent } from "../agents.ts";
import { changeRoster } from "../change.ts";
import { requireManager } from "../rights.ts";
import { agentNamed, type Roster, readRoster } from "../roster.ts";
import { checkRuntime } from "../runtime.ts";
import { presentAgent } from "../views.ts";
import type { WrittenAgent } from "./agent-file.ts";
import { readSourceFile, settingsOf } from "./file-settings.ts";
import { outdated, recallPreview, rememberPreview, tokenOf } from "./previews.ts";
import { type ResyncPreview, Synced } from "./schemas.ts";

type Source = { agentId: string; repoId: string; path: string; sha: string; written: WrittenAgent };

export async function previewResync(env: Env, member: Member, name: string): Promise<ResyncPreview> {
  const source = await fetchSource(env, member, name);
  const preview = await planResync(await readRoster(env, member), name, source);
  await rememberPreview(env, member, source.agentId, new Map([[name, preview.previewToken]]));
  return preview;
}

export async function resync(env: Env, member: Member, name: string, previewToken?: string): Promise<ResyncPreview> {
  const source = await fetchSource(env, member, name);
  const shown = previewToken ?? (await recallPreview(env, member, source.agentId)).get(name);
  const outcome = await changeRoster(env, member, async (roster) => {
    const plan = await planResync(roster, name, source);
    if (shown !== undefined && shown !== plan.previewToken) throw outdated(`${source.path}, the agent or a server`);
    return plan;
  });
  await rememberPreview(env, member, source.agentId, new Map());
  return outcome;
}

async function fetchSource(env: Env, member: Member, name: string): Promise<Source> {
  const agent = agentNamed(await readRoster(env, member), name);
  requireManager(member, agent);
  const { id: agentId, sourceRepoId: repoId, sourceFile: path } = agent;
  if (repoId === null || path === null) throw notImported();

  const [file] = (await readOwnAgentFiles(env, member, repoId, path)).files;
  if (file === undefined) throw new ApiError(404, "file_gone", `The repository's branch no longer has ${path}.`);
  const source = readSourceFile(file) ?? { error: "It no longer starts with front matter." };
  if ("error" in source) throw new ApiError(404, "unreadable_file", `${path} cannot be read. ${source.error}`);
  return { agentId, repoId, ...source };
}

/** Tools that were disabled by hand stay so, as does all that a file does not set. */
async function planResync(
  roster: Roster,
  name: string,
  { repoId, path, sha, written }: Source,
): Promise<ResyncPreview> {
  const agent = agentNamed(roster, name);
  // It may have been deleted and made anew while the file was fetched.
  if (agent.sourceRepoId !== repoId || agent.sourceFile !== path) throw notImported();
  const before = Synced.parse(await presentAgent(roster, agent));
  const { settings, notes } = await settingsOf(roster, written, agent);
  if (written.name !== name)
    notes.push(`name: the file now says "${written.name}", but an agent's name never changes.`);
  const problems = checkRuntime({ ...agent, provider: settings.provider, model: settings.model }, roster.providers);
  if (problems.some(({ field }) => field === "reasoningEffort")) {
    settings.reasoningEffort = "high";
    notes.push("reasoningEffort: max is lowered to high, because it needs a Claude Opus model.");
  }

  // With the stored instructions at hand, the same ones again are no change.
  agent.system = before.system;
  await changeAgent(roster, agent, settings, { sourceSha: sha });
  const after = Synced.parse(await presentAgent(roster, agent));
  const previewToken = tokenOf([sha, before, after], [agent]);
  return { name, file: path, sha, before, after, changed: changedFields(before, after), notes, previewToken };
}

function notImported(): ApiError {
  return new ApiError(400, "not_imported", "Only an agent that was imported from a repository can be resynced.");
}
