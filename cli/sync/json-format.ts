import { createScanner, getNodeValue, type Node, type ParseError, parseTree } from "jsonc-parser";
import { isObject, type JsonObject } from "../../workers/platform/json.ts";
import { applyEdits, type Edit, type Format, lineEndOf, literal, Unusable } from "./format.ts";

// The library's own `modify` reformats the lines around an edit, and drops comments beside what it removes.

const endOf = (node: Node): number => node.offset + node.length;

function treeOf(text: string): Node | undefined {
  const errors: ParseError[] = [];
  const tree = parseTree(text, errors, { allowTrailingComma: true, allowEmptyContent: true });
  if (errors[0] === undefined) return tree;
  const lines = text.slice(0, errors[0].offset).split("\n");
  throw new Unusable(`is not valid JSON, at line ${lines.length}, column ${(lines.at(-1)?.length ?? 0) + 1}.`);
}

/** An object's values. Of two properties with one name, the last counts. */
function valuesOf(object: Node | undefined): Map<string, Node | undefined> {
  return new Map(object?.children?.map(({ children }) => [children?.[0]?.value, children?.[1]]));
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

/** Adds last properties, in the manner of the others: on lines of their own or not, with a trailing comma or not. */
function append(text: string, object: Node, values: Map<string, JsonObject>): string {
  const last = object.children?.at(-1);
  const step = /^[ \t]+(?=")/m.exec(text)?.[0] ?? "  ";
  const at = text.slice(0, endOf(object) - 1).trimEnd().length;
  const isOneLine = !text.slice(object.offset, endOf(object)).includes("\n");
  const outerStart = lineEndOf(text) + indentAt(text, object.offset);
  const lineStart = last ? lineEndOf(text) + indentAt(text, last.offset) : outerStart + step;
  const properties = Array.from(values, ([name, value]) =>
    last && isOneLine
      ? ` ${literal(name)}: ${JSON.stringify(value)}`
      : `${lineStart}${literal(name)}: ${render(value, lineStart, step)}`,
  ).join(",");

  if (last === undefined) return applyEdits(text, [[at, at, properties + (isOneLine ? outerStart : "")]]);
  if (commaAfter(text, last) !== undefined) return applyEdits(text, [[at, at, `${properties},`]]);
  return applyEdits(text, [
    [endOf(last), endOf(last), ","],
    [at, at, properties],
  ]);
}

function removalOfComma(text: string, property: Node | undefined): Edit[] {
  const comma = property && commaAfter(text, property);
  return comma === undefined ? [] : [[comma, comma + 1]];
}

function removalOf(text: string, property: Node): Edit[] {
  // The line break before it may be the end of a comment, and has to stay if more follows on this line.
  const spaceStart = text.slice(0, property.offset).trimEnd().length;
  const keepsBreak =
    text.slice(spaceStart, property.offset).includes("\n") &&
    !/^(?:[ \t]*,)?[ \t]*\r?\n/.test(text.slice(endOf(property)));
  return [[keepsBreak ? property.offset : spaceStart, endOf(property)], ...removalOfComma(text, property)];
}

function without(text: string, object: Node, properties: Set<Node>): string {
  const edits = [...properties].flatMap((property) => removalOf(text, property));
  const siblings = object.children ?? [];
  const [last, lastKept] = [siblings.at(-1), siblings.findLast((each) => !properties.has(each))];
  if (last && commaAfter(text, last) === undefined) edits.push(...removalOfComma(text, lastKept));
  const edited = applyEdits(text, edits);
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

    add(text, entries) {
      const tree = treeOf(text);
      const end = lineEndOf(text);
      if (tree === undefined) return this.add(`${text}${/[^\n]$/.test(text) ? end : ""}{}${end}`, entries);
      const servers = valuesOf(tree).get(section);
      return append(text, servers ?? tree, servers ? entries : new Map([[section, Object.fromEntries(entries)]]));
    },

    update(text, launches) {
      const servers = valuesOf(valuesOf(treeOf(text)).get(section));
      const edits = [...launches].flatMap(([key, launch]) =>
        Object.entries(launch).flatMap(([name, value]): Edit[] => {
          const node = valuesOf(servers.get(key)).get(name);
          return node ? [[node.offset, endOf(node), literal(value)]] : [];
        }),
      );
      return applyEdits(text, edits);
    },

    remove(text, keys) {
      const object = valuesOf(treeOf(text)).get(section);
      const servers = valuesOf(object);
      return object ? without(text, object, new Set([...keys].flatMap((key) => servers.get(key)?.parent ?? []))) : text;
    },
  };
}
