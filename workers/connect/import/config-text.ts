import { ApiError } from "../../platform/errors.ts";
import { limits } from "../../platform/limits.ts";
import { SyntaxFault } from "../../platform/yaml.ts";
import { parseBareJsonc, parseJsonc, parseToml, parseYaml } from "./syntaxes.ts";

type Syntax = { name: string; parse(text: string): unknown };
/** A part of the pasted text, and where it starts. */
type Excerpt = { text: string; start: number };

const JSONC: Syntax = { name: "JSON", parse: parseJsonc };
const BARE_JSONC: Syntax = { name: "JSON", parse: parseBareJsonc };
const TOML: Syntax = { name: "TOML", parse: parseToml };
const YAML: Syntax = { name: "YAML", parse: parseYaml };

/** How the first line that is no comment gives the syntax away. */
const OPENINGS: [RegExp, Syntax][] = [
  [/^(?:\{|\[\s*[{\]/])/, JSONC],
  [/^,?\s*"[^"\n]*"\s*:(?![ \t]*\r?\n\s*[^\s{[])/, BARE_JSONC],
  [/^(?:\[[^\n\]]*\](?![(:])|\[[\w-]+\.["']|[\w."'-]+[ \t]*=)/, TOML],
  [/^(?:---|%YAML|- |["']?[\w.$-]+["']?:\s)/, YAML],
];
const EXTENSIONS: [RegExp, Syntax][] = [
  [/\.json[c5]?$/i, JSONC],
  [/\.toml$/i, TOML],
  [/\.ya?ml$/i, YAML],
];

const SPACE_OR_COMMENT = /\s+|(?:#|\/\/).*|\/\*[\s\S]*?\*\//y;
/** From an opening fence and its language to the closing one, which may be missing or end the last line. */
const FENCED = /^([ \t]*(?:`{3,}|~{3,})[^\n{"`]*)([\s\S]*?)(?:(?<![`~])(?:`{3,}|~{3,})[ \t]*$|(?![\s\S]))/gm;

/** Reads JSON, TOML or YAML as people paste it. The text decides which; the file's name only where it does not. */
export function readConfig(pasted: string, fileName = ""): unknown {
  requireAtMost(limits.importCharacters, pasted, "A config");
  const { text, start } = unfence(pasted);
  const syntax = syntaxOf(text) ?? EXTENSIONS.find(([extension]) => extension.test(fileName))?.[1];
  const contentStart = start + skipComments(text);
  if (contentStart === start + text.length)
    throw unreadable(pasted, contentStart, "The text ends", "it holds no config");
  if (syntax === undefined) {
    throw unreadable(pasted, contentStart, "The text cannot be read", "it is not JSON, TOML or YAML");
  }
  if (syntax === YAML || syntax === TOML) requireAtMost(limits.importYamlOrToml, text, `A config in ${syntax.name}`);
  try {
    return syntax.parse(text);
  } catch (error) {
    if (!(error instanceof SyntaxFault)) throw error;
    throw unreadable(pasted, start + error.offset, `The ${syntax.name} cannot be read`, error.message);
  }
}

/** The first fenced block that holds a config, whatever prose is around it; without one, the whole text. */
function unfence(pasted: string): Excerpt {
  const start = pasted.startsWith("\uFEFF") ? 1 : 0;
  // Web pages indent their examples with non-breaking spaces.
  const text = pasted.slice(start).replace(/^[ \u00A0]+/gm, (indent) => " ".repeat(indent.length));
  const syntax = syntaxOf(text);
  if (syntax !== undefined && syntax !== YAML) return { text, start };

  const blocks = [...text.matchAll(FENCED)]
    // In YAML, an indented fence is part of a value, such as a prompt.
    .filter(([block]) => syntax !== YAML || !/^[ \t]/.test(block))
    .map(({ index, 1: opening = "", 2: inside = "" }) => ({ text: inside, start: start + index + opening.length }));
  return blocks.find((block) => syntaxOf(block.text)) ?? blocks[0] ?? { text, start };
}

function syntaxOf(text: string): Syntax | undefined {
  const content = text.slice(skipComments(text));
  return OPENINGS.find(([opening]) => opening.test(content))?.[1];
}

function skipComments(text: string): number {
  let offset = 0;
  SPACE_OR_COMMENT.lastIndex = 0;
  while (SPACE_OR_COMMENT.test(text)) offset = SPACE_OR_COMMENT.lastIndex;
  return offset;
}

function requireAtMost(characters: number, text: string, what: string): void {
  if (text.length <= characters) return;
  const problem = `${what} may have ${characters} characters. Paste only the part with the servers.`;
  throw new ApiError(413, "too_large", problem, "text");
}

function unreadable(pasted: string, offset: number, what: string, problem: string): ApiError {
  const lines = pasted.slice(0, offset).split(/\r\n?|\n/);
  const [line, column] = [lines.length, (lines.at(-1)?.length ?? 0) + 1];
  const isUnseen = /^.*\u00A0/.test(pasted.slice(offset - column + 1).trimStart());
  const hint = isUnseen ? " The line holds a non-breaking space, which only looks like a space." : "";
  const message = `${what} at line ${line}, column ${column}: ${problem}.${hint}`;
  return new ApiError(400, "unreadable_config", message, "text").withDetails({ line, column });
}
