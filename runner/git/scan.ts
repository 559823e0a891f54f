import { posix } from "node:path";
import { setImmediate } from "node:timers/promises";
import { limits } from "../../workers/platform/limits.ts";
import type { Candidate, Scan, ScanRequest } from "../../workers/runner/protocol.ts";
import { isTypeScript, languageOf, layoutOf } from "../installs/layout.ts";
import { badInput } from "../refusal.ts";
import { importsIn, keysFrom, type Reads, readsIn } from "./env-keys.ts";
import type { Git } from "./git.ts";
import type { Mirrors } from "./mirrors.ts";
import { listFiles, readObjects, SCAN_MS } from "./tree.ts";

/** How far an entry's imports are followed in search of the variables that it reads. */
const IMPORT_DEPTH = 2;
const MOST_FILES_READ = 400;
const LARGEST_SOURCE = 256 * 1024;

const SKIPPED_FOLDER =
  /(?:^|\/)(?:node_modules|\.git|\.?venv|__pycache__|site-packages|dist|build|coverage|vendor|\.(?:tox|next|yarn|cache))\//;
const NEVER_AN_ENTRY = /\.(?:d|test|spec)\.\w+$|(?:^|\/)(?:test_[^/]*|conftest)\.py$/;
const BY_CONVENTION = /(?:^|\/)\.claude\/mcp\/|\.mcp\.(?:[cm]?[jt]s|tsx)$/;
const MARKERS = [
  { files: ["*.[jt]s", "*.[cm][jt]s", "*.tsx"], pattern: `["'](@modelcontextprotocol/(sdk|server)|fastmcp)["'/]` },
  { files: ["*.py"], pattern: String.raw`FastMCP|MCPServer\(|(from|import) mcp\.server|mcp\.run\(|@mcp\.tool` },
];

/** Each file's object, for those that are small enough to read. Links and submodules are left out. */
type Tree = Map<string, string | null>;

/** Reads the commit through git, so nothing of the repository is checked out, followed or run. */
export function scan(mirrors: Mirrors, { repository, entryPath }: ScanRequest): Promise<Scan> {
  return mirrors.atHead(repository, AbortSignal.timeout(SCAN_MS), async (git, commit) => {
    const tree = await readTree(git, commit);
    const found = entryPath === undefined ? await findEntries(git, commit, tree) : [checkEntry(tree, entryPath)];
    const entries = found.slice(0, limits.candidatesPerScan);
    const readsOf = await readSources(git, tree, entries);
    const candidates = entries.map((entry) => describe(tree, entry, readsOf(entry)));
    return { commit, candidates, isComplete: found.length === entries.length };
  });
}

async function readTree(git: Git, commit: string): Promise<Tree> {
  const files = await listFiles(git, commit);
  return new Map(files.map(({ path, object, size }) => [path, size <= LARGEST_SOURCE ? object : null]));
}

async function findEntries(git: Git, commit: string, tree: Tree): Promise<string[]> {
  const marked = new Set<string>();
  for (const { files, pattern } of MARKERS) {
    const hits = await git(["grep", "-l", "-z", "-I", "-E", "-e", pattern, commit, "--", ...files]);
    for (const hit of hits.toString().split("\0")) marked.add(hit.slice(commit.length + 1));
  }
  const isEntry = (path: string): boolean =>
    languageOf(path) !== undefined &&
    !SKIPPED_FOLDER.test(path) &&
    !NEVER_AN_ENTRY.test(path) &&
    (BY_CONVENTION.test(path) || marked.has(path));
  return [...tree.keys()].filter(isEntry).sort();
}

function checkEntry(tree: Tree, path: string): string {
  if (!tree.has(path)) {
    throw badInput(`entryPath: the branch has no file ${path}. It must be committed, and not be a link.`);
  }
  if (languageOf(path) !== undefined) return path;
  throw badInput("entryPath: must be a JavaScript, TypeScript or Python file.");
}

/** Returns the way to what an entry reads, with the repository's files that it imports. Each file is searched once. */
async function readSources(git: Git, tree: Tree, entries: string[]): Promise<(entry: string) => Reads[]> {
  const files = new Map<string, { reads: Reads; imports: Set<string> }>();
  let wanted = entries;
  for (let depth = 0; depth <= IMPORT_DEPTH; depth++) {
    const paths = [...new Set(wanted)]
      .filter((path) => tree.get(path) && !files.has(path))
      .slice(0, MOST_FILES_READ - files.size);
    const objects = paths.map((path) => ({ path, object: tree.get(path) ?? "" }));
    for (const [path, bytes] of await readObjects(git, objects)) {
      const text = bytes.toString();
      files.set(path, {
        reads: readsIn(text),
        imports: new Set(importsIn(path, text).filter((each) => tree.has(each))),
      });
      // Calls to running servers pass through this same thread.
      await setImmediate();
    }
    wanted = paths.flatMap((path) => [...(files.get(path)?.imports ?? [])]);
  }
  return (entry) => {
    const reached = new Set([entry]);
    for (const path of reached)
      for (const next of files.get(path)?.imports ?? []) if (files.has(next)) reached.add(next);
    return [...reached].flatMap((path) => files.get(path)?.reads ?? []);
  };
}

function describe(tree: Tree, entry: string, reads: Reads[]): Candidate {
  const { language, installPath, manifestPath } = layoutOf(entry, (path) => tree.has(path));
  const program = language === "python" ? "python" : isTypeScript(entry) ? "node --import tsx" : "node";
  const command = `${program} ${posix.relative(installPath, entry)}`;
  return {
    repoRelative: entry,
    detectedLanguage: language,
    command,
    installPath,
    manifestPath,
    ...keysFrom(reads),
  };
}
