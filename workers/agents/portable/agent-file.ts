import { limits } from "../../platform/limits.ts";
import { type Field, readFields } from "./front-matter.ts";

/** What a Claude-style agent file says, as it is written. Null stands for a key that is absent. */
export type WrittenAgent = {
  name: string;
  description: string;
  model: string | null;
  tools: string[] | null;
  disallowedTools: string[];
  system: string;
  otherKeys: string[];
};

export class UnreadableFile extends Error {}

const KEYS = ["name", "description", "model", "tools", "disallowedTools"] as const;
type Key = (typeof KEYS)[number];

const OPENING = /^---[^\S\n]*\n/;
/** Not by the flag `m`, for which U+2028 ends a line too. */
const CLOSING = /(?<=^|\n)---[^\S\n]*(?=\n|$)/;
const COMMENT = /(?<!\S)#.*/g;
const LIKE_A_RESTRICTION = /^[^\w\n#]*disallowed[^a-z\n]?tools\b[^\w\n]*?[:：=]/im;
const YAML_NULL = /^(?:|~|null)$/i;

/** Undefined for a file without front matter, which is no agent. */
export function readAgentFile(content: string): WrittenAgent | undefined {
  const text = content.replace(/\r\n?/g, "\n");
  if (!OPENING.test(text)) return undefined;
  const rest = text.replace(OPENING, "");
  const closing = CLOSING.exec(rest);
  if (closing === null) throw new UnreadableFile("The front matter has no closing line of three dashes.");
  if (closing.index > limits.agentFrontMatter) {
    throw new UnreadableFile(`The front matter is longer than the limit of ${limits.agentFrontMatter} characters.`);
  }

  const frontMatter = rest.slice(0, closing.index);
  const fields = readFields(frontMatter);
  const name = textOf(fields, "name");
  if (name === null) throw new UnreadableFile("The front matter has no name.");
  const system = rest.slice(closing.index + closing[0].length).trim();
  if (system === "") throw new UnreadableFile("There are no instructions after the front matter.");
  return {
    name,
    description: textOf(fields, "description") ?? "",
    model: textOf(fields, "model"),
    tools: listOf(fields, "tools"),
    disallowedTools: restrictionsOf(fields, frontMatter),
    system,
    otherKeys: [...new Set(fields.map(([key]) => key).filter((key) => !KEYS.some((known) => spells(key, known))))],
  };
}

/** A mistyped line would become part of the field above it, and the agent would get what it was meant to lack. */
function restrictionsOf(fields: Field[], frontMatter: string): string[] {
  const listed = listOf(fields, "disallowedTools");
  if (listed === null && LIKE_A_RESTRICTION.test(frontMatter)) {
    throw new UnreadableFile('disallowedTools: is not written as a key. Begin its line with "disallowedTools:".');
  }
  return listed ?? [];
}

/** `disallowed-tools` counts too: a restriction must not be lost to its spelling. */
function spells(written: string, key: Key): boolean {
  return written.replace(/[-_\s]/g, "").toLowerCase() === key.toLowerCase();
}

function find(fields: Field[], key: Key): unknown {
  const found = fields.filter(([written]) => spells(written, key));
  if (found.length > 1) throw new UnreadableFile(`${key}: is given twice. Remove one.`);
  return found[0]?.[1];
}

function textOf(fields: Field[], key: Key): string | null {
  const value = find(fields, key) ?? "";
  if (typeof value !== "string") throw new UnreadableFile(`${key}: must be a text.`);
  return YAML_NULL.test(value.trim()) ? null : value.trim();
}

function listOf(fields: Field[], key: Key): string[] | null {
  const value = find(fields, key);
  if (value === undefined) return null;
  const items = [value ?? ""].flat();
  if (!items.every((item) => typeof item === "string")) {
    throw new UnreadableFile(`${key}: must be a list of names, or names with commas between them.`);
  }
  // A list that was not YAML still has its comments, brackets, dashes and quotes.
  const list = items.map((item) => item.replace(COMMENT, "").trim()).join(", ");
  return splitList(list.replace(/^\[(.*)\]$/s, "$1"))
    .map((name) => name.trim().replace(/^(?:-\s+)?(["']?)(.*)\1$/, "$2"))
    .filter((name) => !YAML_NULL.test(name));
}

/** A comma in brackets belongs to the tool before them, as in `Bash(git add, git commit)`. */
function splitList(list: string): string[] {
  const names = [""];
  let depth = 0;
  for (const character of list) {
    if (character === "(") depth++;
    if (character === ")" && depth > 0) depth--;
    if (depth === 0 && (character === "," || character === "\n")) names.push("");
    else names[names.length - 1] += character;
  }
  return names;
}
