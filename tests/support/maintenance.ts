import { launcherEnv } from "./patchbay.ts";
import { startProcess } from "./processes.ts";

/** Runs a command that works on a data folder. */
export async function maintain(settings: Record<string, string>, ...args: string[]) {
  const command = startProcess(process.execPath, ["cli/patchbay.ts", ...args], launcherEnv(settings));
  return { code: await command.exited, output: command.output() };
}
