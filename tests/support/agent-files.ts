import type { Patchbay } from "./patchbay.ts";
import { gitRepository, registerRepository } from "./stdio.ts";

export const AGENTS_FOLDER = ".claude/agents";

/** A Claude-style agent file, with more lines of front matter. */
export function agentFile(name: string, lines: string[] = [], instructions = `Act as ${name}.`): string {
  return ["---", `name: ${name}`, ...lines, "---", "", instructions, ""].join("\n");
}

/** A registered repository. The files' paths are those under `.claude/agents/`. */
export async function agentRepository(patchbay: Patchbay, files: Record<string, string>) {
  const inFolder = (some: Record<string, string>) =>
    Object.fromEntries(Object.entries(some).map(([path, text]) => [`${AGENTS_FOLDER}/${path}`, text]));
  const repository = gitRepository(inFolder(files));
  return {
    ...repository,
    repoId: await registerRepository(patchbay, repository.folder),
    change: (changed: Record<string, string>) => repository.commit(inFolder(changed)),
  };
}
