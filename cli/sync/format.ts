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
  /** These three take all their entries at once, since each reads the whole text. */
  add(text: string, entries: Map<string, JsonObject>): string;
  /** Sets fields that the entries have. Any others, which the user or the client added, stay. */
  update(text: string, launches: Map<string, Launch>): string;
  remove(text: string, keys: Set<string>): string;
};

/** Why a file is left alone. The message continues a sentence that starts with its path, and quotes none of it. */
export class Unusable extends Error {}

export function lineEndOf(text: string): string {
  return /\r?\n/.exec(text)?.[0] ?? "\n";
}

export type Edit = [start: number, end: number, inserted?: string];

/** The places are those of the text as it is given. */
export function applyEdits(text: string, edits: Edit[]): string {
  let [edited, at] = ["", 0];
  for (const [start, end, inserted = ""] of edits.toSorted(([a], [b]) => a - b)) {
    edited += text.slice(at, start) + inserted;
    at = end;
  }
  return edited + text.slice(at);
}

/** A string or a list of them, as both JSON and TOML write it. */
export function literal(value: unknown): string {
  if (Array.isArray(value)) return `[${value.map(literal).join(", ")}]`;
  return JSON.stringify(value).replaceAll("\x7f", "\\u007f");
}
