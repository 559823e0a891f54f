import { writeFile } from "node:fs/promises";
import { join } from "node:path";
import { build } from "esbuild";

/** Writes a repository of the local servers in programs/. The SDK is bundled in, so installing one fetches nothing. */
export async function writeRepository(folder: string): Promise<string> {
  await build({
    absWorkingDir: join(import.meta.dirname, "programs"),
    entryPoints: ["*.mcp.ts"],
    outdir: folder,
    chunkNames: "vendor/[hash]",
    bundle: true,
    splitting: true,
    format: "esm",
    platform: "node",
  });
  await writeFile(join(folder, "package.json"), '{ "private": true, "type": "module" }\n');
  return folder;
}
