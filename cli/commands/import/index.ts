import { basename } from "node:path";
import type { Command } from "commander";
import { limits } from "../../../workers/platform/limits.ts";
import { withoutLookalikes } from "../../../workers/servers/secret-lookalikes.ts";
import { apiClient, type Client, Refusal, type Reply, unwrap } from "../../client/api.ts";
import { EXIT, notFoundError } from "../../client/errors.ts";
import { canPrompt, confirm, readInput } from "../../client/input.ts";
import { type JsonFlag, jsonOption, repeated } from "../../client/options.ts";
import { counted, note, print, printJson } from "../../client/output.ts";
import { examples } from "../../client/program.ts";
import { withProgress } from "../../client/progress.ts";
import { askSecret, askText } from "../../client/prompts.ts";
import { serviceUrl } from "../../client/service.ts";
import { stateOf, targetOf } from "../servers/records.ts";
import { type Config, findConfigs } from "./installed.ts";

type Options = JsonFlag & { dryRun?: boolean; yes?: boolean; only?: string[]; agent?: string[] };
type Outcome = Reply<Client["mcp"]["import"]["$post"]>;
type Entry = Outcome["servers"][number];
type Skipped = Outcome["skipped"][number];
type Plan = { config: Config; servers: Entry[]; skipped: Skipped[] };

/** No failure: the entry's tools are here already. */
const HARMLESS: Skipped["code"][] = ["already_present", "is_patchbay"];

export function declare(command: Command): void {
  command
    .description("Add the servers of a config file, or of the configs of the MCP clients on this machine.")
    .argument("[file]", "JSON, TOML or YAML; - for standard input (default: look for installed clients)")
    .option("--dry-run", "only show the preview")
    .option("--only <name>", "an entry to import, by its name in the config", repeated)
    .option("--agent <name>", "an agent that gets the new servers", repeated)
    .option("-y, --yes", "do not ask first")
    .addOption(jsonOption())
    .addHelpText("after", examples("import", "import .mcp.json --dry-run", "import --only github --yes"))
    .action(importConfigs);
}

async function importConfigs(file: string | undefined, options: Options): Promise<void> {
  const api = apiClient();
  const configs = file ? [{ file, fileName: basename(file), text: await readInput(file) }] : await findConfigs();
  if (configs.length === 0) {
    const hint = "Name a file: `patchbay import <file>`.";
    throw notFoundError("No client's config on this machine names an MCP server.", hint);
  }
  const plans: Plan[] = [];
  for (const config of configs) plans.push(await preview(api, config, options));
  const named = plans.flatMap(({ servers, skipped }) => [...servers.map(nameOf), ...skipped.map(({ name }) => name)]);
  const stray = options.only?.find((name) => !named.includes(name));
  if (stray) throw notFoundError(`No entry is named "${stray}".`, "--dry-run lists them.");

  const count = plans.flatMap(({ servers }) => servers).length;
  const isPreviewOnly = options.dryRun || count === 0;
  if (!isPreviewOnly || !options.json) for (const plan of plans) show(plan, isPreviewOnly ? print : note);
  // To name a file is to ask for its servers. What was only found needs a yes.
  if (!isPreviewOnly && (canPrompt() || !file)) await confirm(`Import ${counted(count, "server")}?`, options);
  const done: Plan[] = [];
  for (const plan of plans) done.push(isPreviewOnly ? plan : await carryOut(api, plan, options));

  const servers = done.flatMap((each) => each.servers);
  const skipped = done.flatMap((each) => each.skipped);
  const isShort =
    skipped.some(({ code }) => !HARMLESS.includes(code)) || servers.some((each) => each.status === "failed");
  if (isShort && !options.dryRun) process.exitCode = EXIT.failed;
  if (options.json) printJson({ servers, skipped });
  else if (!options.dryRun) print(`Imported ${counted(servers.length, "server")}, and skipped ${skipped.length}.`);
}

function nameOf({ originalName }: Entry): string {
  return originalName;
}

async function preview(api: Client, config: Config, { only, agent: agents }: Options): Promise<Plan> {
  const json = { text: config.text, fileName: config.fileName, agents, dryRun: true };
  const outcome = await unwrap(api.mcp.import.$post({ json })).catch((error: unknown) => {
    if (error instanceof Refusal && error.body.field === "text") error.message = `${config.file}: ${error.message}`;
    throw error;
  });
  const wanted = outcome.servers.filter((entry) => only?.includes(nameOf(entry)) ?? true);
  // This machine may reach the service at an address that the service does not know for its own.
  const own = wanted.filter(({ url }) => URL.parse(url ?? "")?.origin === serviceUrl());
  const skipped = [
    ...outcome.skipped.filter(({ name }) => only?.includes(name) ?? true),
    ...own.map(
      (entry): Skipped => ({ name: nameOf(entry), reason: "It leads to Patchbay itself.", code: "is_patchbay" }),
    ),
  ];
  return { config, servers: wanted.filter((entry) => !own.includes(entry)), skipped };
}

function show({ config, servers, skipped }: Plan, say: typeof print): void {
  say(
    config.client ? `${config.client}: ${config.file}` : config.file === "-" ? "Standard input" : config.file,
    "bold",
  );
  for (const entry of servers) {
    say(`  + ${entry.name}  ${targetOf(withoutLookalikes(entry))}`, "green");
    const needs = entry.needs.length > 0 ? [`Needs ${entry.needs.map(({ key }) => key).join(", ")}.`] : [];
    for (const line of [...needs, ...entry.notes, ...entry.warnings.map(({ message }) => message)])
      say(`      ${line}`);
  }
  for (const { name, reason } of skipped) say(`  - ${name}  ${reason}`, "dim");
}

async function carryOut(api: Client, { config, servers, skipped }: Plan, options: Options): Promise<Plan> {
  const done: Plan = { config, servers: [], skipped: [...skipped] };
  for (let start = 0; start < servers.length; start += limits.serversPerImport) {
    const batch = servers.slice(start, start + limits.serversPerImport);
    const choices = canPrompt() && !options.yes ? await askForValues(batch) : undefined;
    const json = {
      text: config.text,
      fileName: config.fileName,
      only: batch.map(nameOf),
      agents: options.agent,
      choices,
    };
    const outcome = await withProgress("Adding and testing", () => unwrap(api.mcp.import.$post({ json })));
    done.servers.push(...outcome.servers);
    done.skipped.push(...outcome.skipped);
    if (options.json) continue;
    for (const server of outcome.servers) print(stateOf(server));
    for (const { name, reason } of outcome.skipped) print(`${name} was skipped. ${reason}`);
  }
  return done;
}

async function askForValues(entries: Entry[]): Promise<Record<string, { values: Record<string, string> }>> {
  const choices: Record<string, { values: Record<string, string> }> = Object.create(null);
  for (const entry of entries) {
    const values: Record<string, string> = {};
    for (const { key, required, description } of entry.needs) {
      const label = `${entry.name}: ${description ?? key}`;
      values[key] = await (required ? askText(`${label} (not kept secret)`) : askSecret(`${label} (Enter skips it)`));
    }
    choices[nameOf(entry)] = { values };
  }
  return choices;
}
