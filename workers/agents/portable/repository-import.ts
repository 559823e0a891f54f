import type { Member } from "../../accounts/index.ts";
import type { Env } from "../../platform/env.ts";
import { ApiError, invalidField } from "../../platform/errors.ts";
import { DEFAULT_MODEL } from "../../providers/index.ts";
import { readOwnAgentFiles } from "../../repositories/index.ts";
import { addAgent } from "../agents.ts";
import { changeRoster } from "../change.ts";
import { type Roster, readRoster } from "../roster.ts";
import { Slug } from "../schemas.ts";
import { readSourceFile, type SourceFile, settingsOf } from "./file-settings.ts";
import { createdLabel } from "./outcomes.ts";
import { outdated, recallPreview, rememberPreview, tokenOf } from "./previews.ts";
import type { RepositoryImport, RepositoryOutcome, RepositoryPreview, Verdict } from "./schemas.ts";

type ReadableFile = Exclude<SourceFile, { error: string }>;
type Skip = RepositoryOutcome["skipped"][number];

export async function previewRepository(env: Env, member: Member, repoId: string): Promise<RepositoryPreview> {
  const { repository, commit, files, isComplete } = await readOwnAgentFiles(env, member, repoId);
  const sources = files.flatMap((file) => readSourceFile(file) ?? []);
  // The plan is the import's own, made on a roster that is never stored.
  const verdicts = await planFiles(await readRoster(env, member), repoId, sources);
  const tokens = new Map(creations(verdicts).map(({ agent, previewToken }) => [agent.name, previewToken]));
  await rememberPreview(env, member, repoId, tokens);

  const ignoredFiles = files.map(({ path }) => path).filter((path) => !verdicts.some(({ file }) => file === path));
  return {
    repo: { id: repoId, name: repository.name, path: repository.url },
    commit,
    verdicts,
    ignoredFiles,
    isComplete,
  };
}

export async function importRepository(env: Env, member: Member, input: RepositoryImport): Promise<RepositoryOutcome> {
  const { repoId, agentNames, previewTokens } = input;
  const { files } = await readOwnAgentFiles(env, member, repoId);
  const wanted = new Set(agentNames);
  const sources = files.flatMap((file) => readSourceFile(file) ?? []).filter((file) => wanted.has(nameOf(file)));
  const remembered = await recallPreview(env, member, repoId);
  const shown = previewTokens ? new Map(Object.entries(previewTokens)) : remembered;

  const outcome = await changeRoster(env, member, async (roster) => {
    const verdicts = await planFiles(roster, repoId, sources);
    const names = creations(verdicts).map(({ agent: { name }, file, previewToken }) => {
      const isHeld = previewTokens !== undefined || shown.has(name);
      if (isHeld && shown.get(name) !== previewToken) throw outdated(`${file}, or the access that it would bring,`);
      return name;
    });
    const skipped = [...wanted.difference(new Set(names))].map((name) =>
      skipOf(name, verdicts[sources.findIndex((file) => nameOf(file) === name)]),
    );
    return { created: names.map((name) => createdLabel(roster, name)), skipped, verdicts };
  });
  for (const name of wanted) remembered.delete(name);
  await rememberPreview(env, member, repoId, remembered);
  return outcome;
}

/** Adds to the roster what can be added. Of two files with one name, the first wins. */
async function planFiles(roster: Roster, repoId: string, sources: SourceFile[]): Promise<Verdict[]> {
  const verdicts: Verdict[] = [];
  for (const source of sources) {
    const unfit = (error: string): Verdict => ({ kind: "skip:parse-error", file: source.path, error });
    try {
      verdicts.push("error" in source ? unfit(source.error) : await planFile(roster, repoId, source));
    } catch (error) {
      if (!(error instanceof ApiError)) throw error;
      verdicts.push(unfit(error.message));
    }
  }
  return verdicts;
}

async function planFile(roster: Roster, repoId: string, { path: file, sha, written }: ReadableFile): Promise<Verdict> {
  const { name, description, system } = written;
  const [issue] = Slug.safeParse(name).error?.issues ?? [];
  if (issue) throw invalidField("name", issue.message);
  const { settings, access, notes } = await settingsOf(roster, written, DEFAULT_MODEL);
  const source = { sourceFile: file, sourceSha: sha };
  const agent = { name, description, tools: written.tools ?? [], model: settings.model, system, ...source };

  const twin = roster.agents.values().find((each) => each.sourceRepoId === repoId && each.sourceFile === file);
  if (twin) return { kind: "skip:already-imported", file, agent, existingAgent: twin.name };
  if (roster.agents.has(name)) return { kind: "skip:name-collision", file, agent, existingAgent: name };

  const added = await addAgent(roster, { name, ...settings }, { origin: "import", sourceRepoId: repoId, ...source });
  if (added.restoredAt !== null) notes.push("It takes the name of a deleted agent, and none of its settings or keys.");
  return { kind: "create", file, agent, access, notes, previewToken: tokenOf([agent, access], [added]) };
}

function creations(verdicts: Verdict[]): Extract<Verdict, { kind: "create" }>[] {
  return verdicts.filter((verdict) => verdict.kind === "create");
}

/** A file that cannot be read is most likely named after its agent. */
function nameOf(source: SourceFile): string {
  return "written" in source ? source.written.name : source.path.replace(/^.*\/|\.md$/gi, "");
}

function skipOf(name: string, verdict: Verdict | undefined): Skip {
  switch (verdict?.kind) {
    case "skip:parse-error":
      return { name, reason: verdict.kind, message: verdict.error };
    case "skip:already-imported":
      return {
        name,
        reason: verdict.kind,
        message: `Its file is imported as "${verdict.existingAgent}". Resync that.`,
      };
    case "skip:name-collision":
      return { name, reason: verdict.kind, message: "An agent of this name exists." };
    default:
      return { name, reason: "not-found", message: "No file under .claude/agents/ has this name." };
  }
}
