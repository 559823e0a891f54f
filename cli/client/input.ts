import { readFile } from "node:fs/promises";
import { resolve } from "node:path";
import { text as readAll } from "node:stream/consumers";
import * as clack from "@clack/prompts";
import { codeOf } from "../launcher/errors.ts";
import { CommandError, EXIT, usageError } from "./errors.ts";
import { printable } from "./output.ts";

const output = process.stderr;

export function canPrompt(): boolean {
  return Boolean(process.stdin.isTTY && output.isTTY);
}

/** `npm run` moves to the checkout, but a relative path means the folder in which it was typed. */
export function userPath(path: string): string {
  const { npm_lifecycle_event: script, INIT_CWD: typedIn } = process.env;
  return resolve((script === "cli" && typedIn) || ".", path);
}

/** The text of a file, or of standard input for `-`. */
export async function readInput(path: string): Promise<string> {
  if (path === "-") return readAll(process.stdin);
  return readFile(userPath(path), "utf8").catch((error: unknown) => {
    throw usageError(`${userPath(path)} cannot be read (${codeOf(error)}).`, "Name a file, or - for standard input.");
  });
}

async function answered<Value>(prompt: Promise<Value | symbol>): Promise<Value> {
  const value = await prompt;
  if (typeof value === "symbol") throw new CommandError("Cancelled.", { exitCode: EXIT.interrupted });
  return value;
}

/** From a hidden prompt, or else all of standard input. */
export async function readSecret(label: string): Promise<string> {
  const given = canPrompt() ? answered<string>(clack.password({ message: printable(label), output })) : readInput("-");
  const secret = ((await given) ?? "").trim();
  if (secret === "") throw usageError(`Nothing was given for: ${label}.`, "Type it, or pipe it to standard input.");
  return secret;
}

/** Goes on only with `--yes`, or a yes at the prompt. */
export async function confirm(question: string, { yes }: { yes?: boolean }): Promise<void> {
  if (yes) return;
  if (!canPrompt()) throw usageError(`There is no terminal on which to ask: ${question}`, "Add --yes to go ahead.");
  const agreed = await answered(clack.confirm({ message: printable(question), initialValue: false, output }));
  if (!agreed) throw new CommandError("Nothing was changed.");
}
