import { isDeepStrictEqual } from "node:util";
import type { SyncOutcome } from "../../workers/connect/sync/schemas.ts";
import { asObject, isObject, type JsonObject } from "../../workers/platform/json.ts";
import { ownCommand } from "../launcher/paths.ts";
import { type Format, type Launch, Unusable } from "./format.ts";

/** The entries that a file should have for the Patchbay at `url`. */
export type Wanted = { url: string; servers: string[]; keyFile: string };

const PREFIX = "patchbay-";

function bridgeArguments(url: string, server: string): string[] {
  return ["connect", "--url", url, "--server", server, "--key-file"];
}

function launchOf({ url, keyFile }: Wanted, server: string): Launch {
  return { command: ownCommand.command, args: [...ownCommand.args, ...bridgeArguments(url, server), keyFile] };
}

/** Our own entry has our name and our arguments, to the letter. Only its paths may differ, since installs move. */
function isOwn(url: string, key: string, entry: unknown): boolean {
  const { command, args } = asObject(entry);
  if (!key.startsWith(PREFIX) || typeof command !== "string" || !Array.isArray(args)) return false;
  const isOurScript = /(?:^|[/\\])patchbay\.[jt]s$/.test(String(args[0]));
  return isOurScript && isDeepStrictEqual(args.slice(1, -1), bridgeArguments(url, key.slice(PREFIX.length)));
}

/** A file with only the commands of our entries. The user's own text may hold secrets, even on the same line. */
export function ownPart(format: Format, text: string, url: string): string {
  const own = Object.entries(asObject(format.parse(text)[format.section])).filter((each) => isOwn(url, ...each));
  const entries = own.map(([key, entry]) => {
    const { command, args } = entry as Launch;
    return [key, format.entryFor({ command, args })] as const;
  });
  return entries.length === 0 ? "" : format.add("", new Map(entries));
}

/** What a document means, whatever the prototypes that its parser gave it. */
function meaningOf(document: JsonObject, section: string, entries: unknown): unknown {
  return structuredClone({ ...document, [section]: entries ?? {} });
}

/** The text with the wanted entries and no other of ours, and what that took. */
export function reconcile(format: Format, original: string, wanted: Wanted): { text: string; outcome: SyncOutcome } {
  const { section } = format;
  const document = format.parse(original);
  if (section in document && !isObject(document[section])) {
    throw new Unusable(`has a "${section}" that does not hold servers by name.`);
  }
  const entries = { ...asObject(document[section]) };
  const outcome: SyncOutcome = { added: [], updated: [], removed: [], unchanged: [], clashes: [] };
  const servers = new Set(wanted.servers);
  const [added, updated] = [new Map<string, JsonObject>(), new Map<string, Launch>()];

  for (const [key, entry] of Object.entries(entries)) {
    if (!isOwn(wanted.url, key, entry) || servers.has(key.slice(PREFIX.length))) continue;
    delete entries[key];
    outcome.removed.push(key);
  }
  for (const server of wanted.servers.toSorted()) {
    const [key, launch] = [PREFIX + server, launchOf(wanted, server)];
    const entry = asObject(entries[key]);
    if (!(key in entries)) {
      entries[key] = format.entryFor(launch);
      added.set(key, format.entryFor(launch));
      outcome.added.push(key);
    } else if (!isOwn(wanted.url, key, entry)) outcome.clashes.push(key);
    else if (isDeepStrictEqual({ command: entry.command, args: entry.args }, launch)) outcome.unchanged.push(key);
    else {
      entries[key] = { ...entry, ...launch };
      updated.set(key, launch);
      outcome.updated.push(key);
    }
  }

  let text = original;
  if (outcome.removed.length > 0) text = format.remove(text, new Set(outcome.removed));
  if (updated.size > 0) text = format.update(text, updated);
  if (added.size > 0) text = format.add(text, added);

  // The file is the user's: no edit is trusted until the result has been read back.
  const edited = format.parse(text);
  if (!isDeepStrictEqual(meaningOf(edited, section, edited[section]), meaningOf(document, section, entries))) {
    throw new Unusable(`cannot be edited without changing something else. Check "${section}" for a repeated name.`);
  }
  return { text, outcome };
}
