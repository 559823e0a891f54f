import type { Opened } from "../credentials/index.ts";
import { type Code, type Launch, SHARED_INSTANCE } from "../runner/index.ts";
import { fillIn, placeholdersIn } from "../servers/index.ts";
import type { Program, ServerRow } from "../servers/tables.ts";

/** What the runner is to start for a record, with its declared credentials and nothing else. */
export function launchOf(server: ServerRow, program: Program, opened: Opened, loginId: string | undefined): Launch {
  const { envKeys, argKeys } = server.keys;
  const valuesOf = (keys: string[]): [string, string][] => keys.map((key) => [key, opened.values.get(key) ?? ""]);
  const forArgs = new Map(valuesOf(argKeys));
  const placed = new Set(program.args.flatMap(placeholdersIn).map(({ key }) => key));
  const { command, cwd, mounts, network, python, files } = program;
  return {
    version: server.connectionVersion,
    instance: loginId ?? SHARED_INSTANCE,
    code: codeOf(server, program),
    command,
    args: program.args.map((arg) => fillIn(arg, forArgs)),
    trailingArgs: [...forArgs].flatMap(([key, value]) => (placed.has(key) ? [] : [value])),
    cwd,
    mounts,
    network,
    python,
    files,
    env: { ...opened.env, ...Object.fromEntries(valuesOf(envKeys)) },
    secrets: [...Object.values(opened.env), ...opened.values.values()],
  };
}

function codeOf({ source, bundleId }: ServerRow, { bundleEntry }: Program): Code | null {
  if (bundleId !== null && bundleEntry !== null) return { kind: "bundle", bundleId, entryPath: bundleEntry };
  if (source?.kind !== "repo") return null;
  const { repoId: repositoryId, commit, installId, entryPath, installPath = null } = source;
  return { kind: "repo", repositoryId, commit, installId, entryPath, installPath };
}
