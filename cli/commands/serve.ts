import type { Command } from "commander";
import { examples } from "../client/program.ts";
import { loadToolSettings } from "../launcher/paths.ts";

const SETTINGS = `
Settings come from the environment, among them:
  PORT, HOST  Where it listens (8787, 127.0.0.1)
  PUBLIC_URL  The address in its links
  DATA_DIR    The folder of everything that it stores`;

export function declare(command: Command): void {
  command
    .addHelpText("after", SETTINGS)
    .addHelpText("after", examples("serve"))
    .action(async () => {
      loadToolSettings();
      await import("../start.ts");
    });
}
