import { createHash } from "node:crypto";
import { createReadStream, type Dirent } from "node:fs";
import { readdir } from "node:fs/promises";
import { join } from "node:path";
import { pipeline } from "node:stream/promises";
import { codeOf } from "../launcher/errors.ts";

export type Entry = { path: string; kind: Dirent };

/** For `catch`: what is being copied is in use, and any of it may be deleted meanwhile. */
export function unlessGone(error: unknown): undefined {
  if (codeOf(error) === "ENOENT") return undefined;
  throw error;
}

/** All that is under `base`/`folder`, with paths relative to `base`. It follows no link. */
export async function* walk(base: string, folder: string, skip?: (path: string) => boolean): AsyncGenerator<Entry> {
  for (const kind of (await readdir(join(base, folder), { withFileTypes: true }).catch(unlessGone)) ?? []) {
    const path = join(folder, kind.name);
    if (skip?.(path)) continue;
    yield { path, kind };
    if (kind.isDirectory()) yield* walk(base, path, skip);
  }
}

/** The SHA-256 of each file, by its path in the folder. */
export async function checksums(folder: string): Promise<Map<string, string>> {
  const sums = new Map<string, string>();
  for await (const { path, kind } of walk(folder, ".")) {
    if (!kind.isFile()) continue;
    const hash = createHash("sha256");
    await pipeline(createReadStream(join(folder, path)), hash);
    sums.set(path, hash.digest("hex"));
  }
  return sums;
}
