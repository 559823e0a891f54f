import * as clack from "@clack/prompts";
import { CommandError, EXIT } from "./errors.ts";
import { printable } from "./output.ts";

type Settings = { signal?: AbortSignal; initialValue?: string };

const output = process.stderr;

/** Throws on Ctrl-C, which a prompt gets as a key and not as a signal, and when `signal` takes the prompt away. */
async function answered<Value>(prompt: Promise<Value | symbol>): Promise<Value> {
  const value = await prompt;
  if (typeof value === "symbol") throw new CommandError("Cancelled.", { exitCode: EXIT.interrupted });
  return value;
}

export async function askSecret(label: string): Promise<string> {
  return ((await answered<string>(clack.password({ message: printable(label), output }))) ?? "").trim();
}

export async function askText(label: string, { signal, initialValue = "" }: Settings = {}): Promise<string> {
  const prompt = clack.text({ message: printable(label), initialValue: printable(initialValue), signal, output });
  return (await answered<string>(prompt)) ?? "";
}

export function askChoice(label: string, choices: string[], settings: Settings = {}): Promise<string> {
  const options = choices.map((value) => ({ value, label: printable(value) }));
  return answered<string>(clack.select({ message: printable(label), options, ...settings, output }));
}

export function askYes(question: string): Promise<boolean> {
  return answered<boolean>(clack.confirm({ message: printable(question), initialValue: false, output }));
}
