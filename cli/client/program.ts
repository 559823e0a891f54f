import { Command, CommanderError } from "commander";
import manifest from "../../package.json" with { type: "json" };
import { codeOf } from "../launcher/errors.ts";
import { EXIT, reportFailure } from "./errors.ts";
import { printable } from "./output.ts";
import { refuseSecrets } from "./secret-arguments.ts";

/** A command's module gives it its arguments, options, examples and action, or its subcommands. */
type CommandModule = { declare(command: Command): void };
export type CommandEntry = [name: string, summary: string, load: () => Promise<CommandModule>];

const FOOTER = `
Environment:
  PATCHBAY_URL      The service's address, in place of the one last logged in to
  PATCHBAY_API_KEY  An API key, in place of the stored one

Exit codes:
  0 done, 1 failed, 2 wrong usage, 3 not found, 4 not logged in or not allowed,
  5 service not reachable, 8 waiting for someone, 130 interrupted`;

/** Text for `addHelpText("after", ...)`. Each line is what follows the program's name, or a whole pipeline. */
export function examples(...lines: string[]): string {
  const whole = lines.map((line) => (line.includes("| patchbay ") ? line : `patchbay ${line}`));
  return `\nExamples:\n${whole.map((line) => `  $ ${line}`).join("\n")}`;
}

/** A reader that has seen enough, such as `head`, is no failure. */
function endWithReader(error: Error): void {
  if (codeOf(error) !== "EPIPE") throw error;
  process.exit();
}

export async function runProgram(commands: CommandEntry[], words: string[]): Promise<void> {
  process.stdout.on("error", endWithReader);
  process.stderr.on("error", () => {});
  const program = new Command("patchbay")
    .description("Connect MCP servers once, and use them from every client and agent.")
    .version(manifest.version)
    .exitOverride()
    .configureOutput({ outputError: (text, write) => write(printable(text)) })
    .showHelpAfterError("Add --help to see the usage and examples.")
    .enablePositionalOptions()
    .addHelpText("after", examples("login https://patchbay.example.com", "servers list", "tools search invoice"))
    .addHelpText("after", FOOTER);
  try {
    refuseSecrets(words);
    const wanted = words.find((word) => word !== "help" && word !== "--");
    for (const [name, summary, load] of commands) {
      const command = program.command(name).summary(summary).description(`${summary}.`);
      if (name === wanted) (await load()).declare(command);
    }
    await program.parseAsync(words.length === 0 ? ["--help"] : words, { from: "user" });
  } catch (error) {
    if (error instanceof CommanderError) process.exitCode = error.exitCode === 0 ? 0 : EXIT.usage;
    else process.exitCode = reportFailure(error);
  }
}
