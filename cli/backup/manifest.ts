import { readFile, writeFile } from "node:fs/promises";
import { join, normalize } from "node:path";
import { z } from "zod";
import { LaunchError } from "../launcher/errors.ts";
import { checksums } from "./files.ts";

/** An archive holds these two. The folder becomes `DATA_DIR`. */
export const MANIFEST = "patchbay-backup.json";
export const DATA = "data";

const FORMAT = 1;

const Link = z.object({
  path: z.string().refine((path) => path === normalize(path) && path.startsWith("runner/servers/")),
  target: z.string(),
});
export type Link = z.infer<typeof Link>;

const Manifest = z.object({
  format: z.literal(FORMAT),
  takenAt: z.iso.datetime(),
  /** The SHA-256 of each. */
  files: z.record(z.string(), z.string()),
  links: z.array(Link),
});
export type Manifest = z.infer<typeof Manifest>;

export async function writeManifest(folder: string, takenAt: string, links: Link[]): Promise<void> {
  const files = Object.fromEntries(await checksums(join(folder, DATA)));
  const manifest: Manifest = { format: FORMAT, takenAt, files, links };
  await writeFile(join(folder, MANIFEST), JSON.stringify(manifest, null, 2));
}

/** The manifest of an unpacked archive, if the files are exactly those that it lists. */
export async function verifiedManifest(folder: string): Promise<Manifest> {
  const given = await readFile(join(folder, MANIFEST), "utf8")
    .then(JSON.parse)
    .catch(() => undefined);
  if (given?.format > FORMAT) throw new LaunchError("Its format is that of a newer Patchbay. Upgrade this one first.");
  const manifest = Manifest.safeParse(given).data;
  if (manifest === undefined) throw new LaunchError("It is not a backup of Patchbay.");

  const found = await checksums(join(folder, DATA));
  for (const path of new Set([...Object.keys(manifest.files), ...found.keys()])) {
    if (found.get(path) !== manifest.files[path]) {
      throw new LaunchError(`It is damaged: ${JSON.stringify(path)} is not as it was when the backup was taken.`);
    }
  }
  return manifest;
}
