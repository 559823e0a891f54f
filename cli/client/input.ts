import { isUtf8 } from "node:buffer";
import { readFile } from "node:fs/promises";
import { resolve } from "node:path";
import { buffer } from "node:stream/consumers";
import { codeOf } from "../launcher/errors.ts";
import { CommandError, usageError } from "./errors.ts";
import { parseObject } from "./options.ts";
import { note } from "./output.ts";
import { askSecret, askYes } from "./prompts.ts";

let standardInput: Promise<string> | undefined;
/** The names of all secrets that this run has asked for. */
const askedFor = new Set<string>();

export function canPrompt(): boolean {
  return Boolean(process.stdin.isTTY && process.stderr.isTTY);
}

/** `npm run` moves to the checkout, but a relative path means the folder in which it was typed. */
export function userPath(path: string): string {
  const { npm_lifecycle_event: script, INIT_CWD: typedIn } = process.env;
  return resolve((script === "cli" && typedIn) || ".", path);
}

/** The text of a file, or of standard input for `-`. */
export async function readInput(path: string): Promise<string> {
  if (path === "-") {
    if (process.stdin.isTTY) note("Reading standard input. End it with Ctrl-D.");
    standardInput ??= buffer(process.stdin).then((bytes) => decode(bytes, "Standard input"));
    return standardInput;
  }
  const bytes = await readFile(userPath(path)).catch((error: unknown) => {
    throw usageError(`${userPath(path)} cannot be read (${codeOf(error)}).`, "Name a file, or - for standard input.");
  });
  return decode(bytes, userPath(path));
}

function decode(bytes: Buffer, source: string): string {
  if (!isUtf8(bytes)) throw usageError(`${source} is not UTF-8 text.`, "Save it as UTF-8.");
  return new TextDecoder().decode(bytes);
}

/** From hidden prompts, or else from standard input: a single one as it is, and any number as a JSON object. */
export async function readSecrets(names: string[]): Promise<Record<string, string>> {
  const secrets: Record<string, string> = {};
  for (const name of names) askedFor.add(name);
  // Input that has served for something else is not this secret too.
  const isAlone = names.length === 1 && standardInput === undefined;
  for (const name of names) {
    secrets[name] = canPrompt() ? await askSecret(name) : await pipedSecret(name, isAlone);
    if (secrets[name] !== "") continue;
    const example = JSON.stringify(Object.fromEntries([...askedFor].map((each) => [each, "…"])));
    const form = isAlone ? "it" : `an object such as ${example}`;
    throw usageError(`No value was given for ${name}.`, `Type it at the prompt, or pipe ${form} to standard input.`);
  }
  return secrets;
}

async function pipedSecret(name: string, isAlone: boolean): Promise<string> {
  const text = (await readInput("-")).trim();
  // A secret may itself be JSON, as a service account's is.
  if (!text.startsWith("{") || (isAlone && !text.includes(JSON.stringify(name)))) return isAlone ? text : "";
  const value = parseObject(text, "Standard input")[name];
  return typeof value === "string" ? value.trim() : "";
}

/** Goes on only with `--yes`, or a yes at the prompt. */
export async function confirm(question: string, { yes }: { yes?: boolean }): Promise<void> {
  if (yes) return;
  if (!canPrompt()) throw usageError(`There is no terminal on which to ask: ${question}`, "Add --yes to go ahead.");
  if (!(await askYes(question))) throw new CommandError("Nothing was changed.");
}
