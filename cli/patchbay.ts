import { type CommandEntry, runProgram } from "./client/program.ts";

/** Only the module of the command that runs is loaded, so that none pays for another's imports. */
const commands: CommandEntry[] = [["serve", "Run Patchbay on this machine", () => import("./commands/serve.ts")]];

await runProgram(commands, process.argv.slice(2));
