import { isAdmin } from "../../accounts/index.ts";
import type { Catalog } from "../../catalog/index.ts";
import { limits } from "../../platform/limits.ts";
import { describeIssue } from "../../platform/routing.ts";
import type { AgentFile } from "../../runner/index.ts";
import type { Roster } from "../roster.ts";
import type { RuntimeSettings } from "../runtime-problems.ts";
import { AgentSettings } from "../schemas.ts";
import { catalogOf } from "../tool-access.ts";
import { readAgentFile, UnreadableFile, type WrittenAgent } from "./agent-file.ts";
import { accessOf, serversNamedIn } from "./file-tools.ts";
import { claudeModel } from "./models.ts";
import type { ToolAccess } from "./schemas.ts";

export type SourceFile = { path: string } & ({ sha: string; written: WrittenAgent } | { error: string });

type Model = Pick<RuntimeSettings, "provider" | "model">;
type FileSettings = { settings: AgentSettings & Model & { system: string }; access: ToolAccess; notes: string[] };

const PROBLEMS = {
  too_large: `The file is larger than the limit of ${limits.agentFileBytes / 1024} KiB.`,
  not_utf8: "The file is not UTF-8. Save it as that, and commit it again.",
};

/** Undefined for a file that is no agent. */
export function readSourceFile(file: AgentFile): SourceFile | undefined {
  const { path } = file;
  if ("problem" in file) return { path, error: PROBLEMS[file.problem] };
  try {
    const written = readAgentFile(file.text);
    return written && { path, sha: file.sha, written };
  } catch (error) {
    if (error instanceof UnreadableFile) return { path, error: error.message };
    throw error;
  }
}

/** What a file sets, for this member and with today's servers. `inherited` is for a file that chooses no model. */
export async function settingsOf(roster: Roster, written: WrittenAgent, inherited: Model): Promise<FileSettings> {
  const catalogs = new Map<string, Catalog>();
  for (const name of serversNamedIn(written)) {
    const server = roster.servers.get(name);
    if (server?.isVisible) catalogs.set(name, await catalogOf(roster, server));
  }
  const { access, notes } = accessOf(written, { isAdmin: isAdmin(roster.member), catalogs });

  const chosen = claudeModel(written.model ?? "");
  const { provider, model } = chosen === undefined ? inherited : { provider: "claude", model: chosen };
  if (written.model !== null && written.model !== model) notes.push(`model: "${written.model}" becomes ${model}.`);
  if (written.otherKeys.length > 0) notes.push(`Ignored in the front matter: ${written.otherKeys.join(", ")}.`);

  const { description, system } = written;
  const { disabledMcpTools: _, ...granted } = access;
  const settings = { description, system, provider, model, ...granted };
  const { error } = AgentSettings.safeParse(settings);
  if (error) throw describeIssue(error.issues[0]);
  return { settings, access, notes };
}
