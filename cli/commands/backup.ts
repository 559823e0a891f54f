import type { Command } from "commander";
import { backUp } from "../backup/backup.ts";
import { userPath } from "../client/input.ts";
import { type JsonFlag, jsonOption } from "../client/options.ts";
import { note, print, printJson } from "../client/output.ts";
import { examples } from "../client/program.ts";
import { withProgress } from "../client/progress.ts";
import { readSettings } from "../launcher/settings.ts";

function datedName(): string {
  return `patchbay-${new Date().toISOString().replace(/[-:]|\.\d+/g, "")}.tar.gz`;
}

export function declare(command: Command): void {
  command
    .argument("[file]", "the new archive (default: named after the time)")
    .addOption(jsonOption())
    .addHelpText("after", "\nIt reads the folder DATA_DIR, as serve does. Patchbay may be running.")
    .addHelpText("after", examples("backup", "backup /backups/monday.tar.gz"))
    .action(async (file: string | undefined, { json }: JsonFlag) => {
      const { dataDir } = readSettings(process.env);
      const archive = userPath(file ?? datedName());
      const backup = await withProgress("Backing up", (update) => backUp(dataDir, archive, update));
      if (json) return printJson(backup);
      print(backup.file);
      note("It holds the keys to every stored secret, so keep it as safe as you would those.");
    });
}
