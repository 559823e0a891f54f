import { parse, TomlError } from "smol-toml";
import { type AST, ParseError, parseTOML } from "toml-eslint-parser";
import { applyEdits, type Edit, type Format, lineEndOf, literal, Unusable } from "./format.ts";

const SECTION = "mcp_servers";

/** A table's header, or a key and its value. `isInline` ones are between braces, and share their lines. */
type Part = { path: unknown[]; range: [number, number]; value?: AST.TOMLContentNode; isInline?: boolean };

function partsOfPair(pair: AST.TOMLKeyValue, parent: unknown[], isInline = false): Part[] {
  const { key, value, range } = pair;
  const path = [...parent, ...key.keys.map((each) => (each.type === "TOMLBare" ? each.name : each.value))];
  const inner = value.type === "TOMLInlineTable" ? value.body.flatMap((each) => partsOfPair(each, path, true)) : [];
  return [{ path, range, value, isInline }, ...inner];
}

/** This parser knows where things stand, and refuses a little more than the one that reads the values. */
function treeOf(text: string): AST.TOMLTopLevelTable {
  try {
    return parseTOML(text, { tomlVersion: "1.1" }).body[0];
  } catch (error) {
    if (!(error instanceof ParseError)) throw error;
    throw new Unusable(`is not valid TOML, at line ${error.lineNumber}, column ${error.column + 1}.`);
  }
}

function partsOf(text: string): Part[] {
  return treeOf(text).body.flatMap((node): Part[] => {
    if (node.type === "TOMLKeyValue") return partsOfPair(node, []);
    const header: Part = { path: node.resolvedKey, range: [node.range[0], node.key.range[1]] };
    return [header, ...node.body.flatMap((pair) => partsOfPair(pair, node.resolvedKey))];
  });
}

/** The name of the server that a part belongs to. */
function serverOf({ path: [section, key = ""] }: Part): string {
  return section === SECTION ? String(key) : "";
}

function refuseInlineSection(parts: Part[]): void {
  if (!parts.some(({ path, value }) => path.length === 1 && path[0] === SECTION && value)) return;
  throw new Unusable(`has "${SECTION} = { … }", to which TOML lets no table be added. Use [${SECTION}.<name>] tables.`);
}

/** A part's whole lines, and with a header the empty line that sets it off. */
function linesOf(text: string, { range: [from, to], value }: Part): Edit {
  const start = text.lastIndexOf("\n", from) + 1;
  const emptyLine = value ? undefined : /(?<=\n)\r?\n$/.exec(text.slice(Math.max(0, start - 3), start));
  return [start - (emptyLine?.[0].length ?? 0), text.indexOf("\n", to) + 1 || text.length];
}

function without(text: string, parts: Part[]): string {
  const edits = parts.map((part) => linesOf(text, part));
  const rest = applyEdits(text, edits);
  const kept = edits[0]?.[0] === 0 && !parts[0]?.value ? rest.replace(/^\r?\n/, "") : rest;
  return text.endsWith("\n") ? kept : kept.replace(/\r?\n$/, "");
}

export const codexToml: Format = {
  section: SECTION,

  parse(text) {
    try {
      return parse(text, { integersAsBigInt: "asNeeded" });
    } catch (error) {
      if (!(error instanceof TomlError)) throw error;
      throw new Unusable(`is not valid TOML, at line ${error.line}, column ${error.column}.`);
    }
  },

  entryFor: (launch) => launch,

  add(text, entries) {
    refuseInlineSection(partsOf(text));
    const end = lineEndOf(text);
    const tables = Array.from(entries, ([key, entry]) => {
      const pairs = Object.entries(entry).map(([name, value]) => `${name} = ${literal(value)}`);
      return [`[${SECTION}.${key}]`, ...pairs].join(end);
    }).join(end + end);
    if (text === "") return tables + end;
    return text.endsWith("\n") ? text + end + tables + end : text + end + end + tables;
  },

  update(text, launches) {
    const edits = partsOf(text).flatMap((part): Edit[] => {
      const [, , name] = part.path;
      const value = (name === "command" || name === "args") && launches.get(serverOf(part))?.[name];
      return value && part.value && part.path.length === 3 ? [[...part.value.range, literal(value)]] : [];
    });
    return applyEdits(text, edits);
  },

  remove(text, keys) {
    const parts = partsOf(text);
    refuseInlineSection(parts);
    return without(
      text,
      parts.filter((part) => keys.has(serverOf(part)) && !part.isInline),
    );
  },
};
