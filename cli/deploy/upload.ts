import { readFileSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { z } from "zod";
import { LaunchError } from "../launcher/errors.ts";
import { isOnWorkersDev } from "./options.ts";
import type { Wrangler } from "./wrangler.ts";

const Uploaded = z.object({ type: z.literal("deploy"), version_id: z.string(), targets: z.array(z.string()) });

/**
 * Makes the new version serve, with any secrets in the same request. Wrangler creates the bucket on the way.
 * Returns the Worker's address on workers.dev, if it has one.
 */
export async function upload(
  wrangler: Wrangler,
  folder: string,
  secrets: Record<string, string>,
): Promise<string | undefined> {
  const [secretsFile, outputFile] = [join(folder, "secrets.json"), join(folder, "output.jsonl")];
  writeFileSync(secretsFile, JSON.stringify(secrets), { mode: 0o600 });
  writeFileSync(outputFile, "");
  const withSecrets = Object.keys(secrets).length > 0 ? ["--secrets-file", secretsFile] : [];
  await wrangler.run(["deploy", ...withSecrets], { WRANGLER_OUTPUT_FILE_PATH: outputFile });

  const lines = readFileSync(outputFile, "utf8").split("\n").filter(Boolean);
  const uploaded = lines.map((line) => Uploaded.safeParse(JSON.parse(line)).data).find(Boolean);
  // Wrangler also ends well when one of its questions is answered with no.
  if (uploaded === undefined) throw new LaunchError("Wrangler stopped before it deployed the Worker.");
  return uploaded.targets.find(isOnWorkersDev);
}
