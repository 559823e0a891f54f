import { setTimeout as sleep } from "node:timers/promises";
import { Argument, type Command, Option } from "commander";
import { createTwoFilesPatch, FILE_HEADERS_ONLY } from "diff";
import { SyncClientId, type SyncOutcome } from "../../workers/connect/sync/schemas.ts";
import { apiClient, unwrap } from "../client/api.ts";
import { CommandError, EXIT, reportFailure } from "../client/errors.ts";
import { type JsonFlag, jsonOption } from "../client/options.ts";
import { note, print, printJson } from "../client/output.ts";
import { examples } from "../client/program.ts";
import { currentService, serviceUrl } from "../client/service.ts";
import { clientsOf, type SyncClient } from "../sync/clients.ts";
import { ownPart } from "../sync/entries.ts";
import { ensureStoredKey, keyFileOf } from "../sync/stored-key.ts";
import { chosenServers, type Synchronized, synchronize } from "../sync/synchronize.ts";
import { listServers } from "./servers/records.ts";

type Options = JsonFlag & { all?: boolean; dryRun?: boolean; watch?: boolean; remove?: boolean };

const WATCH_EVERY_MS = 2000;
const VERBS = { added: "Added", updated: "Updated", removed: "Removed" } as const;
const CHANGES = Object.keys(VERBS) as (keyof typeof VERBS)[];

async function syncOnce(client: SyncClient, { all = false, dryRun, remove }: Options): Promise<Synchronized> {
  const url = serviceUrl();
  if (remove) return synchronize(client, { url, servers: [], keyFile: "" }, dryRun);

  const service = currentService(url);
  const api = apiClient(service);
  const [{ member }, listed] = await Promise.all([unwrap(api.me.$get()), listServers(api)]);
  const usable = listed.filter(({ enabled, canUse }) => enabled && canUse);
  const wanted = { url, servers: chosenServers(usable, all), keyFile: keyFileOf(url, member.id) };
  // Tried first, so that no key is made for a file that cannot be used.
  const planned = synchronize(client, wanted, true);
  if (dryRun) return planned;
  if (wanted.servers.length > 0) await ensureStoredKey(service, wanted.keyFile);
  return synchronize(client, wanted);
}

function hasChanges(outcome: SyncOutcome): boolean {
  return CHANGES.some((change) => outcome[change].length > 0);
}

function difference({ file, format }: SyncClient, { before, text }: Synchronized): string {
  const [old = "", next = ""] = [before, text].map((each) => ownPart(format, each, serviceUrl()));
  const label = "Patchbay's entries";
  return createTwoFilesPatch(file, file, old, next, label, label, { headerOptions: FILE_HEADERS_ONLY });
}

function show(client: SyncClient, result: Synchronized, { json, dryRun, all, remove }: Options): void {
  const { file } = client;
  const { outcome } = result;
  const diff = dryRun && hasChanges(outcome) ? difference(client, result) : undefined;
  if (json) printJson({ file, status: "synchronized", ...outcome, diff });
  else if (diff) print(diff.trimEnd());
  else if (!hasChanges(outcome)) print(`Nothing to change in ${file}.`);
  else {
    for (const change of CHANGES) for (const key of outcome[change]) print(`${VERBS[change]} ${key}`);
    note(`Wrote ${file}. A client that is running may need a restart.`);
  }
  for (const key of outcome.clashes) {
    note(`${key} was left alone: that entry is your own, or another Patchbay's. Rename it to make room.`, "yellow");
  }
  const isEmpty = Object.values(outcome).every((keys) => keys.length === 0);
  if (isEmpty && !all && !remove) note("You have no enabled stdio server. Add --all for the remote ones.");
}

/** Says only what is new. It outlasts a restart of Patchbay and a file that is half edited, but not a refused login. */
async function watch(client: SyncClient, options: Options): Promise<never> {
  note(`Keeping ${client.file} current. Ctrl-C ends it.`);
  for (let last: string | undefined; ; await sleep(WATCH_EVERY_MS)) {
    try {
      const result = await syncOnce(client, options);
      const state = result.outcome.clashes.join();
      if (state !== last || hasChanges(result.outcome)) show(client, result, options);
      last = state;
    } catch (error) {
      if (error instanceof CommandError && [EXIT.refused, EXIT.usage].some((code) => code === error.exitCode))
        throw error;
      if (String(error) !== last) reportFailure(error);
      last = String(error);
    }
  }
}

async function sync(id: SyncClientId, options: Options): Promise<void> {
  const client = clientsOf(process.env)[id];
  if (!client.isInstalled()) {
    if (options.json) printJson({ file: client.file, status: "skipped" });
    return note(`Skipped: ${client.label} was not found on this machine.`);
  }
  if (options.watch) await watch(client, options);
  const result = await syncOnce(client, options);
  show(client, result, options);
  if (result.outcome.clashes.length > 0) process.exitCode = EXIT.failed;
}

export function declare(command: Command): void {
  command
    .description("Give a client an entry for each enabled stdio server, and remove those of disabled and deleted ones.")
    .addArgument(new Argument("<client>").choices(SyncClientId.options))
    .option("--all", "remote servers too")
    .option("--dry-run", "show the difference, and change nothing")
    .addOption(new Option("--watch", "keep it current until stopped").conflicts(["dryRun", "remove"]))
    .addOption(new Option("--remove", "take out all entries of this Patchbay").conflicts("all"))
    .addOption(jsonOption())
    .addHelpText("after", examples("sync codex", "sync cursor --all --dry-run", "sync claude --watch"))
    .action(sync);
}
