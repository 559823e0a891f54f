import type { Command } from "commander";
import { type Resealed, resealAll } from "../backup/resealing.ts";
import { apiClient, unwrap } from "../client/api.ts";
import { CommandError } from "../client/errors.ts";
import { type JsonFlag, jsonOption } from "../client/options.ts";
import { note, print, printJson } from "../client/output.ts";
import { examples } from "../client/program.ts";
import { withProgress } from "../client/progress.ts";
import { loadToolSettings } from "../launcher/paths.ts";
import { readSettings } from "../launcher/settings.ts";

type Options = JsonFlag & { remote?: boolean };
type OnProgress = (values: number) => void;

const HELP = `
Without --remote it works on the folder DATA_DIR, while Patchbay is stopped: it makes a key,
re-seals everything, and removes the old key.`;

async function rotateHere(onProgress: OnProgress): Promise<Resealed> {
  loadToolSettings();
  const { rotateKey } = await import("../backup/rotation.ts");
  return rotateKey(readSettings(process.env).dataDir, onProgress);
}

function resealThere(onProgress: OnProgress): Promise<Resealed> {
  const api = apiClient();
  return resealAll((cursor) => unwrap(api.operator.reseal.$post({ query: { cursor } })), onProgress);
}

function describe({ current, remaining, places, keyIds }: Resealed, { remote }: Options): void {
  print(`Values that need only the key ${keyIds[0]}: ${current}.`);
  for (const { place, unreadable } of places) {
    if (unreadable > 0) note(`No key opens ${unreadable} in ${place}. They must be entered again.`, "yellow");
  }
  if (remaining > 0) return;
  if (!remote) print("The old key is removed. Earlier backups have their own copy of it.");
  else if (keyIds.length > 1) print("Every key but the first can now be removed from SEALING_KEYS.");
  else note("That is the only key in SEALING_KEYS. To rotate it, put a new one in front and run this again.");
}

export function declare(command: Command): void {
  command
    .option("--remote", "re-seal at the service that you are logged in to, whose SEALING_KEYS has a new first key")
    .addOption(jsonOption())
    .addHelpText("after", HELP)
    .addHelpText("after", examples("rotate-key", "rotate-key --remote"))
    .action(async (options: Options) => {
      const work = options.remote ? resealThere : rotateHere;
      const resealed = await withProgress("Re-sealing", (update) => work((values) => update(`Re-sealed ${values}`)));
      if (options.json) printJson(resealed);
      else describe(resealed, options);
      if (resealed.remaining === 0) return;
      throw new CommandError(`Values that may still need an older key: ${resealed.remaining}.`, {
        hint: "Every key must stay for now. Run this again.",
      });
    });
}
