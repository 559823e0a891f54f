import { createWriteStream } from "node:fs";
import { mkdir, readFile } from "node:fs/promises";
import { dirname, join } from "node:path";
import { pipeline } from "node:stream/promises";
import { readZip } from "../../workers/platform/zip.ts";
import { Refused } from "../refusal.ts";

/** The folder is new and an archive holds no links, so a path that stays inside as text stays inside. */
export async function unpack(zipFile: string, folder: string, signal: AbortSignal): Promise<void> {
  try {
    for (const { path, isExecutable, open } of await readZip(await readFile(zipFile))) {
      const file = join(folder, path);
      await mkdir(dirname(file), { recursive: true });
      await pipeline(await open(), createWriteStream(file, { mode: isExecutable ? 0o755 : 0o644 }), { signal });
    }
  } catch (error) {
    signal.throwIfAborted();
    throw new Refused("install_failed", `The bundle cannot be unpacked: ${(error as Error).message}.`);
  }
}
