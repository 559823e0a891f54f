import { parse, TomlError } from "smol-toml";
import { type AST, parseTOML } from "toml-eslint-parser";
import { type Format, lineEndOf, literal, splice, Unusable } from "./format.ts";

const SECTION = "mcp_servers";

/** A table's header, or a key and its value. `isInline` ones are between braces, and share their lines. */
type Part = { path: unknown[]; range: [number, number]; value?: AST.TOMLContentNode; isInline?: boolean };

function partsOfPair(pair: AST.TOMLKeyValue, parent: unknown[], isInline = false): Part[] {
  const { key, value, range } = pair;
  const path = [...parent, ...key.keys.map((each) => (each.type === "TOMLBare" ? each.name : each.value))];
  const inner = value.type === "TOMLInlineTable" ? value.body.flatMap((each) => partsOfPair(each, path, true)) : [];
  return [{ path, range, value, isInline }, ...inner];
}

function partsOf(text: string): Part[] {
  return parseTOML(text, { tomlVersion: "1.1" }).body[0].body.flatMap((node): Part[] => {
    if (node.type === "TOMLKeyValue") return partsOfPair(node, []);
    const header: Part = { path: node.resolvedKey, range: [node.range[0], node.key.range[1]] };
    return [header, ...node.body.flatMap((pair) => partsOfPair(pair, node.resolvedKey))];
  });
}

function isUnder({ path }: Part, ...keys: string[]): boolean {
  return keys.every((key, index) => path[index] === key);
}

function refuseInlineSection(parts: Part[]): void {
  if (!parts.some((part) => part.path.length === 1 && isUnder(part, SECTION) && part.value)) return;
  throw new Unusable(`has "${SECTION} = { … }", to which TOML lets no table be added. Use [${SECTION}.<name>] tables.`);
}

/** Takes out a part's whole lines, and with a header the empty line that sets it off. */
function withoutLines(text: string, { range: [from, to], value }: Part): string {
  const before = text.slice(0, text.lastIndexOf("\n", from) + 1);
  const after = text.slice(to).replace(/^[^\n]*\n?/, "");
  const kept = value ? before : before.replace(/(?<=\n)\r?\n$/, "");
  if (kept === "" && !value) return after.replace(/^\r?\n/, "");
  return after === "" && !text.endsWith("\n") ? kept.replace(/\r?\n$/, "") : kept + after;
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

  add(text, key, entry) {
    // Parsing again for each of many new entries would take minutes.
    if (/mcp_servers["']?\s*=/.test(text)) refuseInlineSection(partsOf(text));
    const end = lineEndOf(text);
    const pairs = Object.entries(entry).map(([name, value]) => `${name} = ${literal(value)}`);
    const table = [`[${SECTION}.${key}]`, ...pairs].join(end);
    if (text === "") return table + end;
    return text.endsWith("\n") ? text + end + table + end : text + end + end + table;
  },

  update(text, key, launch) {
    return Object.entries(launch).reduce((edited, [name, value]) => {
      const range = partsOf(edited).find((part) => isUnder(part, SECTION, key, name))?.value?.range;
      return range ? splice(edited, ...range, literal(value)) : edited;
    }, text);
  },

  remove(text, key) {
    const parts = partsOf(text);
    refuseInlineSection(parts);
    return parts.filter((part) => isUnder(part, SECTION, key) && !part.isInline).reduceRight(withoutLines, text);
  },
};
