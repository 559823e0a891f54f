import { createScanner, getNodeValue, type Node, type ParseError, parseTree } from "jsonc-parser";
import { isObject, type JsonObject } from "../../workers/platform/json.ts";
import { type Format, lineEndOf, literal, splice, Unusable } from "./format.ts";

// The library's own `modify` reformats the lines around an edit, and drops comments beside what it removes.

const endOf = (node: Node): number => node.offset + node.length;

function treeOf(text: string): Node | undefined {
  const errors: ParseError[] = [];
  const tree = parseTree(text, errors, { allowTrailingComma: true, allowEmptyContent: true });
  if (errors[0] === undefined) return tree;
  const lines = text.slice(0, errors[0].offset).split("\n");
  throw new Unusable(`is not valid JSON, at line ${lines.length}, column ${(lines.at(-1)?.length ?? 0) + 1}.`);
}

/** Of two properties with one name, the last counts. */
function valueAt(tree: Node | undefined, ...path: string[]): Node | undefined {
  return path.reduce(
    (object, name) => object?.children?.findLast(({ children }) => children?.[0]?.value === name)?.children?.[1],
    tree,
  );
}

function commaAfter(text: string, node: Node): number | undefined {
  const scanner = createScanner(text, true);
  scanner.setPosition(endOf(node));
  scanner.scan();
  return text[scanner.getTokenOffset()] === "," ? scanner.getTokenOffset() : undefined;
}

function indentAt(text: string, offset: number): string {
  return /^[ \t]*/.exec(text.slice(text.lastIndexOf("\n", offset) + 1, offset))?.[0] ?? "";
}

function render(value: unknown, lineStart: string, step: string): string {
  if (!isObject(value)) return literal(value);
  const inner = lineStart + step;
  const members = Object.entries(value).map(([name, each]) => `${inner}${literal(name)}: ${render(each, inner, step)}`);
  return `{${members.join(",")}${lineStart}}`;
}

/** Adds a last property, in the manner of the others: on a line of its own or not, with a trailing comma or not. */
function append(text: string, object: Node, name: string, value: JsonObject): string {
  const last = object.children?.at(-1);
  const step = /^[ \t]+(?=")/m.exec(text)?.[0] ?? "  ";
  const at = text.slice(0, endOf(object) - 1).trimEnd().length;
  const isOneLine = !text.slice(object.offset, endOf(object)).includes("\n");
  const outerStart = lineEndOf(text) + indentAt(text, object.offset);
  const lineStart = last ? lineEndOf(text) + indentAt(text, last.offset) : outerStart + step;
  const property =
    last && isOneLine
      ? ` ${literal(name)}: ${JSON.stringify(value)}`
      : `${lineStart}${literal(name)}: ${render(value, lineStart, step)}`;

  if (last === undefined) return splice(text, at, at, property + (isOneLine ? outerStart : ""));
  if (commaAfter(text, last) !== undefined) return splice(text, at, at, `${property},`);
  return splice(splice(text, at, at, property), endOf(last), endOf(last), ",");
}

function without(text: string, property: Node, object: Node): string {
  const siblings = object.children ?? [];
  const previous = siblings[siblings.indexOf(property) - 1];
  const ownComma = commaAfter(text, property);
  let edited = ownComma === undefined ? text : splice(text, ownComma, ownComma + 1);

  // The line break before it may be the end of a comment, and has to stay if more follows on this line.
  const spaceStart = text.slice(0, property.offset).trimEnd().length;
  const keepsBreak =
    text.slice(spaceStart, property.offset).includes("\n") && !/^[ \t]*\r?\n/.test(edited.slice(endOf(property)));
  edited = splice(edited, keepsBreak ? property.offset : spaceStart, endOf(property));

  const comma = ownComma === undefined && previous ? commaAfter(text, previous) : undefined;
  if (comma !== undefined) return splice(edited, comma, comma + 1);
  return edited.slice(0, object.offset) + edited.slice(object.offset).replace(/^\{\s*\}/, "{}");
}

/** JSON, with the comments and trailing commas that editors allow. */
export function jsonFormat(section: string): Format {
  return {
    section,

    parse(text) {
      const tree = treeOf(text);
      if (tree === undefined) return {};
      if (tree.type !== "object") throw new Unusable("does not hold a JSON object.");
      return getNodeValue(tree);
    },

    entryFor: (launch) => ({ type: "stdio", ...launch }),

    add(text, key, entry) {
      const tree = treeOf(text);
      const end = lineEndOf(text);
      if (tree === undefined) return this.add(`${text}${/[^\n]$/.test(text) ? end : ""}{}${end}`, key, entry);
      const servers = valueAt(tree, section);
      return servers ? append(text, servers, key, entry) : append(text, tree, section, { [key]: entry });
    },

    update(text, key, launch) {
      return Object.entries(launch).reduce((edited, [name, value]) => {
        const node = valueAt(treeOf(edited), section, key, name);
        return node ? splice(edited, node.offset, endOf(node), literal(value)) : edited;
      }, text);
    },

    remove(text, key) {
      const property = valueAt(treeOf(text), section, key)?.parent;
      return property?.parent ? without(text, property, property.parent) : text;
    },
  };
}
