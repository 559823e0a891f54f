import { mkdir } from "node:fs/promises";
import { gunzipSync, gzipSync } from "node:zlib";
import type { InstallSummary, Materials } from "../../workers/runner/protocol.ts";
import type { Mirrors } from "../git/mirrors.ts";
import type { Folder } from "../host/sandbox.ts";
import { badInput } from "../refusal.ts";
import { CODE } from "./layout.ts";
import type { Built, Recipe } from "./recipes.ts";
import { unpack } from "./unpack.ts";
import type { Workshop } from "./workshop.ts";

/** A finished install, as it is noted beside its files. */
export type InstallNote = Omit<Built, "tool" | "packages" | "lockFiles"> & {
  folder: string;
  systemFolders: Folder[];
  summary: InstallSummary;
  /** The lock files, packed for the Worker to keep. */
  lock: string | null;
  /** Native modules work only with the Node that they were built for. */
  nodeAbi: string;
};

/** The Worker keeps it in one row of D1. */
const LARGEST_LOCK = 1_900_000;

type Sources = { mirrors: Mirrors; bundleFile(bundleId: string): string };

export async function build(
  workshop: Workshop,
  recipe: Recipe,
  materials: Materials,
  sources: Sources,
): Promise<InstallNote> {
  const startedAt = Date.now();
  const { code } = recipe;
  if (code !== null) await mkdir(workshop.path(CODE));
  if (code?.kind === "repo") {
    if (!materials.repository) throw badInput("The Worker did not say where the repository is.");
    workshop.step(`Fetching commit ${code.commit.slice(0, 7)}`);
    await sources.mirrors.checkOut(materials.repository, code.commit, workshop.path(CODE), workshop.signal);
  } else if (code?.kind === "bundle") {
    workshop.step("Unpacking the bundle");
    await unpack(sources.bundleFile(code.bundleId), workshop.path(CODE), workshop.signal);
  }
  const saved: [string, string][] = materials.lock
    ? JSON.parse(gunzipSync(Buffer.from(materials.lock, "base64")).toString())
    : [];
  for (const [path, text] of saved) await workshop.write(path, text);

  const { tool, packages, lockFiles, ...built } = await recipe.build(workshop);
  const lock = await packLocks(workshop, lockFiles);
  workshop.step("Installed");
  return {
    ...built,
    folder: workshop.folder,
    systemFolders: workshop.systemFolders,
    summary: { tool, packages, installedAt: new Date().toISOString(), durationMs: Date.now() - startedAt },
    lock,
    nodeAbi: process.versions.modules,
  };
}

async function packLocks(workshop: Workshop, paths: string[]): Promise<string | null> {
  const files = await Promise.all(paths.map(async (path) => [path, await workshop.read(path)]));
  const present = files.filter(([, text]) => text !== undefined);
  const packed = gzipSync(JSON.stringify(present)).toString("base64");
  if (packed.length <= LARGEST_LOCK) return present.length > 0 ? packed : null;
  workshop.step("Its lock file is too large to keep, so only the one in its own files will pin a rebuild");
  return null;
}
