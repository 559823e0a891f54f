import type { Git } from "./git.ts";

/** For a fetch and the reading that follows it. */
export const SCAN_MS = 90_000;

export type TreeFile = { path: string; object: string; size: number };

/** A commit's files, or those under `folder`. Links and submodules are left out. */
export async function listFiles(git: Git, commit: string, folder?: string): Promise<TreeFile[]> {
  const listing = (await git(["ls-tree", "-r", "-z", "--long", commit, ...(folder ? [folder] : [])])).toString();
  return listing.split("\0").flatMap((line) => {
    const [, object, size, path] = /^100\d+ blob (\w+) +(\d+)\t(.*)$/s.exec(line) ?? [];
    return object && path ? [{ path, object, size: Number(size) }] : [];
  });
}

/** Each file's bytes, by its path. */
export async function readObjects(git: Git, files: Pick<TreeFile, "path" | "object">[]): Promise<Map<string, Buffer>> {
  const input = files.map(({ object }) => `${object}\n`).join("");
  const batch = await git(["cat-file", "--batch=%(objectsize)"], { input });
  const contents = new Map<string, Buffer>();
  let at = 0;
  for (const { path } of files) {
    const start = batch.indexOf("\n", at) + 1;
    const end = start + Number(batch.subarray(at, start));
    contents.set(path, batch.subarray(start, end));
    at = end + 1;
  }
  return contents;
}
