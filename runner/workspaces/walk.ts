import type { BigIntStats } from "node:fs";
import { lstat, mkdir, readdir, readFile, writeFile } from "node:fs/promises";
import { posix } from "node:path";
import { limits, MEBIBYTE } from "../../workers/platform/limits.ts";
import type { Git } from "../git/git.ts";
import { remove } from "../host/files.ts";
import { upwardFrom } from "../installs/layout.ts";
import { Refused } from "../refusal.ts";

// A name need not be UTF-8, so paths here are Latin-1 strings, with one character for each byte.

export type Walk = {
  git: Git;
  files: string;
  /** A folder of the runner's own, where git is shown copies of the ignore files. */
  shadow: string;
  tracked: Set<string>;
  submodules: Set<string>;
};

export function pathIn(folder: string, path: string): Buffer {
  return Buffer.concat([Buffer.from(`${folder}/`), Buffer.from(path, "latin1")]);
}

/**
 * The files and links that git would add. Git itself never looks at a working copy, where it would obey a nested
 * repository's configuration, or wait for ever on a pipe named `.gitignore`.
 */
export async function walk({ git, files, shadow, tracked, submodules }: Walk): Promise<Map<string, BigIntStats>> {
  const holdsTracked = new Set([...tracked].flatMap((path) => upwardFrom(posix.dirname(path))));
  const found = new Map<string, BigIntStats>();
  let seen = 0;
  await remove(shadow);
  await mkdir(shadow);

  for (let folders = ["."], depth = 0; folders.length > 0; depth++) {
    if (depth > limits.workspaceDepth) throw tooMuch(`Folders are nested more than ${limits.workspaceDepth} deep.`);
    const level: [string, BigIntStats][] = [];
    for (const folder of folders) {
      const names = await readdir(pathIn(files, folder), "latin1");
      seen += names.length;
      if (seen > limits.workspaceFiles) throw tooMuch(`There are more than ${limits.workspaceFiles} files.`);
      const paths = names.filter((name) => name.toLowerCase() !== ".git").map((name) => posix.join(folder, name));
      level.push(...(await Promise.all(paths.map((path) => inspect(files, shadow, path)))));
    }
    const isKnown = ([path, facts]: [string, BigIntStats]): boolean =>
      (facts.isDirectory() ? holdsTracked : tracked).has(path);
    const ignored = await ignoredAmong(
      git,
      shadow,
      level.flatMap((entry) => (isKnown(entry) ? [] : entry[0])),
    );
    const kept = level.filter(([path]) => !ignored.has(path) && !submodules.has(path));
    for (const [path, facts] of kept) if (facts.isFile() || facts.isSymbolicLink()) found.set(path, facts);
    folders = kept.flatMap(([path, facts]) => (facts.isDirectory() ? path : []));
  }
  return found;
}

export function tooMuch(cause: string): Refused {
  return new Refused("too_large", `${cause} Delete what is not needed, or name it in .gitignore.`);
}

/** Also copies to the shadow what git needs in order to tell what is ignored. */
async function inspect(files: string, shadow: string, path: string): Promise<[string, BigIntStats]> {
  const facts = await lstat(pathIn(files, path), { bigint: true });
  if (facts.isDirectory()) await mkdir(pathIn(shadow, path));
  else if (posix.basename(path) === ".gitignore" && facts.isFile() && facts.size <= MEBIBYTE) {
    await writeFile(pathIn(shadow, path), await readFile(pathIn(files, path)));
  }
  return [path, facts];
}

async function ignoredAmong(git: Git, shadow: string, paths: string[]): Promise<Set<string>> {
  if (paths.length === 0) return new Set();
  // With the dot, a name that starts with a colon is still a name.
  const input = Buffer.from(paths.map((path) => `./${path}\0`).join(""), "latin1");
  const output = await git(["check-ignore", "--no-index", "-z", "--stdin"], { input, env: { GIT_WORK_TREE: shadow } });
  return new Set(
    output
      .toString("latin1")
      .split("\0")
      .map((path) => path.slice("./".length)),
  );
}
