import type { Opened } from "../../credentials/index.ts";
import { type Code, type Launch, SHARED_INSTANCE } from "../../runner/index.ts";
import { findLookalikes } from "../../servers/index.ts";
import type { Program, ServerRow } from "../../servers/tables.ts";

/** What the runner is to start for a record, with its declared credentials and nothing else. */
export function launchOf(server: ServerRow, program: Program, opened: Opened, loginId: string | undefined): Launch {
  const valuesOf = (keys: string[]): [string, string][] => keys.map((key) => [key, opened.values.get(key) ?? ""]);
  const { command, args, cwd, mounts, network, python, files } = program;
  return {
    ...{ command, args, cwd, mounts, network, python, files },
    version: server.connectionVersion,
    instance: loginId ?? SHARED_INSTANCE,
    isPersonal: loginId !== undefined,
    code: codeOf(server, program),
    argValues: valuesOf(server.keys.argKeys),
    env: { ...opened.env, ...Object.fromEntries(valuesOf(server.keys.envKeys)) },
    secrets: [
      ...Object.values(opened.env),
      ...opened.values.values(),
      ...findLookalikes(program).map(({ value }) => value),
    ],
  };
}

function codeOf({ source, bundleId }: ServerRow, { bundleEntry }: Program): Code | null {
  if (bundleId !== null && bundleEntry !== null) return { kind: "bundle", bundleId, entryPath: bundleEntry };
  if (source?.kind !== "repo") return null;
  const { repoId: repositoryId, commit, installId, entryPath, installPath = null } = source;
  return { kind: "repo", repositoryId, commit, installId, entryPath, installPath };
}
