import type { Command } from "commander";
import { restore } from "../backup/restore.ts";
import { userPath } from "../client/input.ts";
import { type JsonFlag, jsonOption } from "../client/options.ts";
import { note, print, printJson } from "../client/output.ts";
import { examples } from "../client/program.ts";
import { withProgress } from "../client/progress.ts";
import { readSettings } from "../launcher/settings.ts";

export function declare(command: Command): void {
  command
    .argument("<file>", "an archive that backup made")
    .addOption(jsonOption())
    .addHelpText("after", "\nIt fills the folder DATA_DIR, which must be new or empty.")
    .addHelpText("after", examples("restore /backups/monday.tar.gz"))
    .action(async (file: string, { json }: JsonFlag) => {
      const { dataDir } = readSettings(process.env);
      const restored = await withProgress("Restoring", (update) => restore(userPath(file), dataDir, update));
      if (json) return printJson(restored);
      print(`Restored ${dataDir} as it was at ${restored.takenAt}.`);
      if (restored.stoppedExecutions > 0) {
        note(`Executions that had not ended are marked as failed: ${restored.stoppedExecutions}.`, "yellow");
      }
      note("Stop the original before you start this one. If both renew a login, its provider may end it.");
    });
}
