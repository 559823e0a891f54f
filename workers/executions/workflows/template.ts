import { limits } from "../../platform/limits.ts";
import { asText, isTruthy, LanguageError, lookUp, type Path } from "./values.ts";

type Operand = { value: string } | { path: Path };
type Block = { helper: string; path: Path; body: Template; otherwise: Template };

/** The part of Handlebars that prompts need. A list of operands prints the first that has a value. */
export type Template = (string | Operand[] | Block)[];

const HELPERS = ["if", "unless", "each"];
const PATH = /^(?:@index|[A-Za-z_][\w-]*(?:\.[\w-]+)*)$/;
const WORD = /"[^"]*"|'[^']*'|\S+/g;
/** A block's tag on a line of its own leaves no empty line. */
const ALONE_ON_A_LINE = /^[ \t]*(\{\{(?:[#/][^{}\n]*|else)\}\})[ \t]*\n/gm;
/** Nested loops can take long and print nothing. */
const MOST_STEPS = 400_000;

export function parseTemplate(source: string): Template {
  const text = source.replace(ALONE_ON_A_LINE, "$1");
  const root: Template = [];
  const open: { block: Block; outer: Template }[] = [];
  let parts = root;
  let at = 0;
  for (let start = text.indexOf("{{"); start !== -1; start = text.indexOf("{{", at)) {
    if (text[start - 1] === "\\") {
      parts.push(`${text.slice(at, start - 1)}{{`);
      at = start + 2;
      continue;
    }
    const closing = text[start + 2] === "{" ? "}}}" : "}}";
    const end = text.indexOf(closing, start);
    if (end === -1) throw new LanguageError("has a {{ that is not closed. Write \\{{ for the braces themselves.");
    parts.push(text.slice(at, start));
    at = end + closing.length;
    const tag = text.slice(start + closing.length, end).trim();
    const inner = open.at(-1);
    if (tag.startsWith("#")) {
      const block = blockOf(tag);
      parts.push(block);
      if (open.push({ block, outer: parts }) > limits.expressionDepth) {
        throw new LanguageError(`is nested deeper than ${limits.expressionDepth} levels.`);
      }
      parts = block.body;
    } else if (tag === "else" && parts === inner?.block.body) parts = inner.block.otherwise;
    else if (inner !== undefined && tag === `/${inner.block.helper}`) {
      parts = inner.outer;
      open.pop();
    } else if (tag === "else" || tag.startsWith("/")) throw new LanguageError(`has ${quoted(tag)} out of place.`);
    else if (!tag.startsWith("!")) parts.push(operandsOf(tag));
  }
  const unclosed = open.at(-1)?.block.helper;
  if (unclosed) throw new LanguageError(`has a {{#${unclosed}}} without its {{/${unclosed}}}.`);
  root.push(text.slice(at));
  return root;
}

/** In one pass, so braces in a value stay as they are. */
export function render(template: Template, state: unknown): string {
  let text = "";
  let done = 0;
  function write(parts: Template, scopes: unknown[]): void {
    const find = (path: Path): unknown => {
      done += path.length;
      return lookUp(
        scopes.findLast((scope) => lookUp(scope, path.slice(0, 1)) !== undefined),
        path,
      );
    };
    if (++done > MOST_STEPS) throw new LanguageError("repeats too much.");
    for (const part of parts) {
      done++;
      if (typeof part === "string") text += part;
      else if (Array.isArray(part)) {
        done += part.length;
        const values = part.map((operand) => ("path" in operand ? find(operand.path) : operand.value));
        text += asText(values.find((value) => (value ?? "") !== ""));
      } else {
        const value = find(part.path);
        if (isTruthy(value) === (part.helper === "unless")) write(part.otherwise, scopes);
        else if (part.helper !== "each") write(part.body, scopes);
        else {
          const items: unknown[] = Array.isArray(value) ? value : [value];
          for (const [index, item] of items.entries())
            write(part.body, [...scopes, item, { this: item, "@index": index }]);
        }
      }
      if (text.length > limits.promptLength)
        throw new LanguageError(`comes to more than ${limits.promptLength} characters.`);
    }
  }
  write(template, [state]);
  return text;
}

/** Those that must be in the state. Inside `each`, a name may be a field of the item. */
export function pathsInTemplate(template: Template): Path[] {
  return template.flatMap((part): Path[] => {
    if (typeof part === "string") return [];
    if (Array.isArray(part)) return part.flatMap((operand) => ("path" in operand ? [operand.path] : []));
    const isSure = ([first = ""]: Path): boolean =>
      part.helper !== "each" || ["inputs", "nodes", "human"].includes(first);
    return [part.path, ...pathsInTemplate(part.body).filter(isSure), ...pathsInTemplate(part.otherwise)];
  });
}

function blockOf(tag: string): Block {
  const [helper = "", name = "", ...rest] = tag.slice(1).split(/\s+/);
  if (!HELPERS.includes(helper) || !PATH.test(name) || rest.length > 0) {
    throw new LanguageError(`cannot use ${quoted(tag)}. A block is #if, #unless or #each, with one name.`);
  }
  return { helper, path: name.split("."), body: [], otherwise: [] };
}

function operandsOf(tag: string): Operand[] {
  const words: string[] = tag.match(WORD) ?? [];
  const isDefault = words[0] === "default" && words.length > 2;
  return (isDefault ? words.slice(1) : [tag]).map((word) => {
    if (isDefault && /^(?:".*"|'.*')$/s.test(word)) return { value: word.slice(1, -1) };
    if (isDefault && /^(?:-?[\d.]+|true|false)$/.test(word)) return { value: word };
    if (PATH.test(word)) return { path: word.split(".") };
    throw new LanguageError(`cannot use ${quoted(tag)}. Write {{name}}, or {{default name "text"}}.`);
  });
}

function quoted(tag: string): string {
  return `{{${tag.slice(0, 60).toWellFormed()}}}`;
}
