import { writeFile } from "node:fs/promises";
import type { Command } from "commander";
import { apiClient, type Client, type Reply, unwrap } from "../../client/api.ts";
import { CommandError, EXIT, notFoundError } from "../../client/errors.ts";
import { canPrompt, confirm, readInput, userPath } from "../../client/input.ts";
import { type JsonFlag, jsonOption, parseObject } from "../../client/options.ts";
import { counted, note, print, printJson } from "../../client/output.ts";
import { examples } from "../../client/program.ts";
import { codeOf } from "../../launcher/errors.ts";

type Outcome = Reply<Client["agents"]["import"]["json"]["$post"]>;
type ImportOptions = JsonFlag & { dryRun?: boolean; yes?: boolean };

export function declareBundles(agents: Command): void {
  agents
    .command("export")
    .description("Write agents and their teams as a bundle")
    .argument("[agents...]", "their names (default: all)")
    .option("-o, --output <file>", "write to a file, in place of standard output")
    .addOption(jsonOption().hideHelp())
    .addHelpText("after", examples("agents export > agents.json", "agents export researcher -o researcher.json"))
    .action(exportAgents);
  agents
    .command("import")
    .description("Add the agents of a bundle from Patchbay or Allen")
    .argument("<file>", "the bundle; - for standard input")
    .option("--dry-run", "only show the preview")
    .option("-y, --yes", "do not ask first")
    .addOption(jsonOption())
    .addHelpText("after", examples("agents import agents.json --dry-run", "agents import agents.json"))
    .action(importAgents);
}

async function exportAgents(agentNames: string[], { output }: { output?: string }): Promise<void> {
  const bundle = await unwrap(apiClient().agents.export.$post({ json: { agentNames } }));
  const absent = agentNames.find((name) => !bundle.agents.some((agent) => agent.name === name));
  if (absent !== undefined) {
    const hint = "`patchbay agents list` shows them all.";
    throw notFoundError(`There is no agent named "${absent}".`, hint);
  }
  if (output === undefined) return printJson(bundle);
  await writeFile(userPath(output), `${JSON.stringify(bundle, null, 2)}\n`).catch((error: unknown) => {
    throw new CommandError(`${userPath(output)} cannot be written (${codeOf(error)}).`);
  });
  note(`Wrote ${counted(bundle.agents.length, "agent")} to ${output}.`);
}

async function importAgents(file: string, options: ImportOptions): Promise<void> {
  const api = apiClient();
  const bundle = parseObject(await readInput(file), "A bundle") as { agents: unknown[] };
  const submit = (dryRun: boolean, previewToken?: string): Promise<Outcome> =>
    unwrap(api.agents.import.json.$post({ json: { ...bundle, dryRun, previewToken } }));

  let outcome = await submit(true);
  const { created, createdTeams, previewToken } = outcome;
  const isPreviewOnly = options.dryRun || created.length + createdTeams.length === 0;
  const what = `${counted(created.length, "agent")} and ${counted(createdTeams.length, "team")}`;
  if (!isPreviewOnly || !options.json) show(outcome, isPreviewOnly ? print : note);
  if (!isPreviewOnly) {
    if (canPrompt()) await confirm(`Import ${what}?`, options);
    outcome = await submit(false, previewToken);
  }
  const isShort = [...outcome.skipped, ...outcome.skippedTeams].some(({ reason }) => reason !== "already-exists");
  if (isShort && !options.dryRun) process.exitCode = EXIT.failed;
  if (options.json) printJson(outcome);
  else if (!options.dryRun) print(`Imported ${what}.`);
}

function show({ agents, teams, skipped, skippedTeams }: Outcome, say: typeof print): void {
  for (const { name, notes, externalMcpServers, tools } of agents) {
    say(`+ ${name}`, "green");
    const access = `Servers: ${externalMcpServers.join(", ") || "none"}. System Tools: ${tools.join(", ") || "none"}.`;
    for (const line of [access, ...notes]) say(`    ${line}`);
  }
  for (const { name, notes } of teams) say([`+ team ${name}`, ...notes].join("\n    "), "green");
  for (const { name, message } of skipped) say(`- ${name}  ${message}`, "dim");
  for (const { name, message } of skippedTeams) say(`- team ${name}  ${message}`, "dim");
}
