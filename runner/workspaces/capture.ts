import { createHash, randomUUID } from "node:crypto";
import { type BigIntStats, constants } from "node:fs";
import { readFile, readlink } from "node:fs/promises";
import { limits, MEBIBYTE } from "../../workers/platform/limits.ts";
import { type Git, OWN_SIGNATURE, textOf } from "../git/git.ts";
import { pathIn, tooMuch, type Walk, walk } from "./walk.ts";

/** The object of each file that git has, by what `lstat` said of it then. */
export type Stamps = Map<string, string>;

type Entry = { mode: string; object: string; size: number };

const SUBMODULE = "160000";
/** A file this fresh could change again without its times showing it. */
const SETTLED_MS = 2000;
const NO_LINK = constants.O_RDONLY | constants.O_NOFOLLOW | constants.O_NONBLOCK;

export const TOO_MANY_BYTES = `The changes are larger than ${limits.workspaceChangesBytes / MEBIBYTE} MiB.`;

/** Stores the working copy in git, byte for byte, and returns its tree. Git's index must be empty. */
export async function capture(
  place: Pick<Walk, "git" | "files" | "shadow">,
  head: string,
  earlier: Stamps = new Map(),
): Promise<{ tree: string; stamps: Stamps }> {
  const { git, files } = place;
  const committed = await entriesOf(git, head);
  const submodules = new Set(committed.keys().filter((path) => committed.get(path)?.mode === SUBMODULE));
  const lines = [...submodules].map((path) => `${SUBMODULE} ${committed.get(path)?.object}\t${path}\0`);
  const stamps: Stamps = new Map();
  const blobs: Buffer[] = [];
  let room = limits.workspaceChangesBytes;

  for (const [path, facts] of await walk({ ...place, tracked: new Set(committed.keys()), submodules })) {
    const size = Number(facts.size);
    const before = committed.get(path);
    if (size !== before?.size && size > room) throw tooMuch(TOO_MANY_BYTES);
    const stamp = [facts.ino, size, facts.mtimeNs, facts.ctimeNs].join();
    let object = earlier.get(stamp);
    if (object === undefined) {
      const at = pathIn(files, path);
      const bytes = facts.isSymbolicLink() ? await readlink(at, "buffer") : await readFile(at, { flag: NO_LINK });
      object = createHash("sha1").update(`blob ${bytes.length}\0`).update(bytes).digest("hex");
      if (object !== before?.object) blobs.push(Buffer.from(`blob\ndata ${bytes.length}\n`), bytes);
    }
    if (object !== before?.object) room -= size;
    if (room < 0) throw tooMuch(TOO_MANY_BYTES);
    if (Date.now() - Number(facts.ctimeMs) > SETTLED_MS) stamps.set(stamp, object);
    lines.push(`${modeOf(facts)} ${object}\t${path}\0`);
  }

  if (blobs.length > 0) await git(["fast-import", "--quiet"], { input: Buffer.concat(blobs) });
  await git(["update-index", "-z", "--index-info"], { input: Buffer.from(lines.join(""), "latin1") });
  return { tree: await textOf(git(["write-tree"])), stamps };
}

/** Each is unlike any other, so that having been at one tells a copy's past. */
export function newSnapshot(git: Git, tree: string, head: string): Promise<string> {
  return textOf(git(["commit-tree", "-m", randomUUID(), "-p", head, tree], { env: OWN_SIGNATURE }));
}

async function entriesOf(git: Git, commit: string): Promise<Map<string, Entry>> {
  const listing = (await git(["ls-tree", "-r", "-z", "--long", commit])).toString("latin1");
  const rows = listing.matchAll(/(\d+) \w+ (\w+) +(\S+)\t([^\0]+)\0/g);
  return new Map(
    rows.map(([, mode = "", object = "", size, path = ""]) => [path, { mode, object, size: Number(size) }]),
  );
}

function modeOf(facts: BigIntStats): string {
  if (facts.isSymbolicLink()) return "120000";
  return Number(facts.mode) & constants.S_IXUSR ? "100755" : "100644";
}
