import type { JsonObject } from "../../workers/platform/json.ts";

export type Launch = { command: string; args: string[] };

/** Edits one kind of client's file as text, so that whatever is not edited keeps its bytes. */
export type Format = {
  /** The key under which the servers are. */
  section: string;
  /** Throws an `Unusable` for a text that the client could not read either. */
  parse(text: string): JsonObject;
  /** What a new entry holds. */
  entryFor(launch: Launch): JsonObject;
  add(text: string, key: string, entry: JsonObject): string;
  /** Sets fields that the entry has. Any others, which the user or the client added, stay. */
  update(text: string, key: string, launch: Launch): string;
  remove(text: string, key: string): string;
};

/** Why a file is left alone. The message continues a sentence that starts with its path, and quotes none of it. */
export class Unusable extends Error {}

export function lineEndOf(text: string): string {
  return /\r?\n/.exec(text)?.[0] ?? "\n";
}

export function splice(text: string, start: number, end: number, inserted = ""): string {
  return text.slice(0, start) + inserted + text.slice(end);
}

/** A string or a list of them, as both JSON and TOML write it. */
export function literal(value: unknown): string {
  if (Array.isArray(value)) return `[${value.map(literal).join(", ")}]`;
  return JSON.stringify(value).replaceAll("\x7f", "\\u007f");
}
