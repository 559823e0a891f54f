import { digest } from "../../workers/platform/digest.ts";
import type { Code, Launch } from "../../workers/runner/protocol.ts";
import { placeholdersIn } from "../../workers/servers/placeholders.ts";
import { Refused } from "../refusal.ts";
import { CODE, layoutOf } from "./layout.ts";
import { installNodePackages, installNodeProject } from "./node.ts";
import { readPackageCommand } from "./package-command.ts";
import { installPythonPackages, installPythonProject } from "./python.ts";
import type { Workshop } from "./workshop.ts";

/** What a recipe has made. Paths are absolute, but for `lockFiles`. */
export type Built = {
  tool: string;
  packages: string[];
  /** The command and its first arguments. Null where the record has a command of its own. */
  start: string[] | null;
  binFolders: string[];
  /** The files that pin the versions. If the install is lost, the next one begins with these. */
  lockFiles: string[];
  env?: Record<string, string>;
  entry?: string;
  cwd?: string;
};

export type Recipe = {
  /** Equal for launches that can share an install. */
  key: string;
  code: Code | null;
  /** How many of the record's arguments `start` stands for. */
  argsTaken: number;
  build(workshop: Workshop): Promise<Built>;
};

/** Null for a command that needs nothing installed. */
export function recipeFor({ code, command, args, argValues, python }: Launch): Recipe | null {
  const keyOf = (...facts: unknown[]): string => digest(JSON.stringify(facts)).slice(0, 24);
  if (code !== null) {
    const hasOwnCommand = command !== null;
    const build = (workshop: Workshop): Promise<Built> => installProject(workshop, code, python, hasOwnCommand);
    return { key: keyOf(code, python, hasOwnCommand), code, argsTaken: 0, build };
  }
  const read = readPackageCommand({ command: command ?? "", args });
  if (read === undefined) return null;
  const { argsTaken, ...wanted } = read;
  const named = placeholdersIn(JSON.stringify(wanted)).find(({ key }) =>
    argValues.some(([declared]) => declared === key),
  );
  if (named) {
    throw new Refused(
      "install_failed",
      `${named.key} cannot be part of a package's name, since installs get no credentials.`,
    );
  }
  const install = read.tool === "npx" ? installNodePackages : installPythonPackages;
  return { key: keyOf(wanted), code, argsTaken, build: (workshop) => install(workshop, read) };
}

async function installProject(
  workshop: Workshop,
  code: Code,
  python: Launch["python"],
  hasOwnCommand: boolean,
): Promise<Built> {
  const { entryPath } = code;
  const layout = layoutOf(
    entryPath,
    (path) => workshop.has(CODE, path),
    code.kind === "repo" ? code.installPath : null,
  );
  const absent = [entryPath, layout.installPath, python?.requirementsPath].find(
    (path) => path && !workshop.has(CODE, path),
  );
  if (absent) throw new Refused("install_failed", `There is no ${absent} in the server's files.`);

  const place = { entry: workshop.path(CODE, entryPath), cwd: workshop.path(CODE, layout.installPath) };
  if (layout.language === "node") {
    return { ...(await installNodeProject(workshop, entryPath, layout, hasOwnCommand)), ...place };
  }
  if (hasOwnCommand) return { tool: "none", packages: [], start: null, binFolders: [], lockFiles: [], ...place };
  return { ...(await installPythonProject(workshop, entryPath, layout, python)), ...place };
}
