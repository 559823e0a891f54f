import type { Member } from "../accounts/index.ts";
import { SYSTEM_TOOLS, type SystemTool, systemToolsOf } from "../agents/index.ts";
import type { Env } from "../platform/env.ts";
import { ApiError, invalidField } from "../platform/errors.ts";
import { findOwnWorkspace, listRepositories } from "../repositories/index.ts";
import { requireRunner } from "../runner/index.ts";
import type { Place, PlaceChoice } from "./schemas.ts";

/** The repository and the workspace that a request names, if the member may use them. */
export async function resolvePlace(env: Env, member: Member, choice: PlaceChoice): Promise<Place | null> {
  const given = choice.repo_path?.trim();
  if (!given && !choice.workspace_id) return null;
  requireRunner(env, member);
  const workspace = choice.workspace_id
    ? await findOwnWorkspace(env, member, choice.workspace_id).catch((error) => {
        throw error instanceof ApiError ? invalidField("workspace_id", "is not a workspace of yours.") : error;
      })
    : undefined;

  const own = (await listRepositories(env, member)).filter(
    ({ id, isOwn }) => isOwn && id === (workspace?.repositoryId ?? id),
  );
  const withoutSlash = (address: string): string => address.replace(/\/$/, "");
  const named = own.filter(({ id, name }) => !given || given === id || given === name);
  const [repository, another] =
    named.length > 0 ? named : own.filter(({ url }) => withoutSlash(url) === withoutSlash(given ?? ""));
  if (repository === undefined) {
    throw invalidField(
      "repo_path",
      workspace ? "is not the workspace's repository." : "is not a repository that you have registered.",
    );
  }
  if (another !== undefined) throw invalidField("repo_path", "fits several of your repositories. Give the id of one.");
  return {
    repositoryId: repository.id,
    repositoryName: repository.name,
    workspaceId: workspace?.id ?? null,
    branch: workspace?.branch ?? null,
  };
}

/** What a System Tool `needs`. */
export function abilityOf(tool: SystemTool): string {
  return `system:${tool}`;
}

/** Of those that can send something out of Patchbay. */
export const NETWORK_ABILITIES = new Set((["fetch_page", "run_command", "git_push"] as const).map(abilityOf));

/** The `needs` of the System Tools that an agent's list gives it in this place. */
export function systemAbilities(systemTools: string[], place: Place | null): Set<string> {
  const has = { nothing: true, repository: place !== null, workspace: Boolean(place?.workspaceId) };
  return new Set(
    systemToolsOf(systemTools)
      .filter((tool) => has[SYSTEM_TOOLS[tool].needs])
      .map(abilityOf),
  );
}

/** What the model is told of where it works. */
export function describePlace(place: Place | null): string {
  if (place === null) return "";
  const repository = `the repository ${JSON.stringify(place.repositoryName)}`;
  const where = place.workspaceId
    ? `You work in a copy of ${repository}, on the branch ${place.branch}. Changes are kept, except in files that git ignores. Other agents may be working in it too.`
    : `You were given ${repository} without a workspace, so nothing in it can be changed or run. If the task needs that, say that it needs a workspace.`;
  return `# Where you work\n\n${where} Paths are relative to its root. If you have no tool that reaches it, say so.`;
}
