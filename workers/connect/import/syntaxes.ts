import * as jsonc from "jsonc-parser";
import * as toml from "smol-toml";
import * as yaml from "yaml";
import { limits } from "../../platform/limits.ts";

/** Its message never quotes the text, which may hold a secret just there. */
export class SyntaxFault extends Error {
  readonly offset: number;

  constructor(problem: string, offset: number) {
    super(problem);
    this.offset = offset;
  }
}

const TOO_DEEP = "it is nested too deeply";
const BAD_ESCAPE = "a backslash starts no valid escape. In a Windows path, write each one twice";

const JSON_PROBLEMS: Partial<Record<ReturnType<typeof jsonc.printParseErrorCode>, string>> = {
  InvalidSymbol: 'this is not JSON. Names and texts need straight double quotes (")',
  PropertyNameExpected: "a name in double quotes is missing",
  ValueExpected: "a value is missing",
  ColonExpected: "a colon is missing",
  CommaExpected: "a comma is missing before this",
  CloseBraceExpected: "a closing } is missing",
  CloseBracketExpected: "a closing ] is missing",
  EndOfFileExpected: "there is more after the closing brace",
  UnexpectedEndOfComment: "a comment is not closed",
  UnexpectedEndOfString: "a text has no closing quote",
  InvalidUnicode: BAD_ESCAPE,
  InvalidEscapeCharacter: BAD_ESCAPE,
  InvalidCharacter: "a text holds a tab or another control character",
};

const YAML_PROBLEMS: Partial<Record<yaml.ErrorCode, string>> = {
  BAD_DQ_ESCAPE: BAD_ESCAPE,
  BAD_INDENT: "the indentation is wrong, or a bracket is not closed",
  BAD_SCALAR_START: "a value that starts with this character needs quotes",
  BLOCK_AS_IMPLICIT_KEY: "the indentation is wrong, or a value with a colon needs quotes",
  MISSING_CHAR: "a quote, comma, colon or dash is missing",
  MULTILINE_IMPLICIT_KEY: "a colon is missing, or the indentation is wrong",
  MULTIPLE_DOCS: "a second document starts. Import one at a time",
  RESOURCE_EXHAUSTION: TOO_DEEP,
  TAB_AS_INDENT: "a tab is used to indent",
  TAG_RESOLVE_FAILED: "a value that starts with ! needs quotes",
};

/** With comments and trailing commas. A number stays the text that it was written as, so an id keeps its digits. */
export function parseJsonc(text: string): unknown {
  const options = { allowTrailingComma: true };
  let depth = 0;
  const enter = (offset: number): void => {
    if (++depth > limits.nesting) throw new SyntaxFault(TOO_DEEP, offset);
  };
  const leave = (): void => void depth--;
  const onError = (code: jsonc.ParseErrorCode, offset: number): never => {
    throw new SyntaxFault(JSON_PROBLEMS[jsonc.printParseErrorCode(code)] ?? "this is not a valid number", offset);
  };
  const visitor = { onObjectBegin: enter, onArrayBegin: enter, onObjectEnd: leave, onArrayEnd: leave, onError };
  jsonc.visit(text, visitor, options);

  const toValue = ({ type, children = [], value, offset, length }: jsonc.Node): unknown => {
    if (type === "object")
      return Object.fromEntries(children.map((property) => toValue(property) as [string, unknown]));
    if (type === "array" || type === "property") return children.map(toValue);
    return type === "number" ? text.slice(offset, offset + length) : value;
  };
  const tree = jsonc.parseTree(text, [], options);
  return tree && toValue(tree);
}

/** Members that were copied without the braces around them. */
export function parseBareJsonc(text: string): unknown {
  try {
    return parseJsonc(`{${text}\n}`);
  } catch (error) {
    if (!(error instanceof SyntaxFault)) throw error;
    // A brace too many closes the added one, and the parser complains only of what follows.
    const end = text.trimEnd().length;
    if (error.message !== JSON_PROBLEMS.EndOfFileExpected) {
      throw new SyntaxFault(error.message, Math.min(error.offset - 1, end));
    }
    throw new SyntaxFault("a closing } has no opening one", text.lastIndexOf("}", error.offset - 2));
  }
}

export function parseToml(text: string): unknown {
  try {
    return toml.parse(text, { integersAsBigInt: "asNeeded", maxDepth: limits.nesting });
  } catch (error) {
    if (!(error instanceof toml.TomlError)) throw error;
    const [, problem = "this is not TOML"] = /^Invalid TOML document: (.*)/.exec(error.message) ?? [];
    const lineStart = text.split("\n", error.line - 1).reduce((sum, line) => sum + line.length + 1, 0);
    throw new SyntaxFault(problem, lineStart + error.column - 1);
  }
}

export function parseYaml(text: string): unknown {
  // The library's check for repeated keys is quadratic. The last one counts, as in JSON.
  const document = yaml.parseDocument(text, { prettyErrors: false, uniqueKeys: false, merge: true, logLevel: "error" });
  const fault = document.errors[0] ?? document.warnings.find(({ code }) => code === "TAG_RESOLVE_FAILED");
  if (fault) throw new SyntaxFault(YAML_PROBLEMS[fault.code] ?? "this does not belong here", fault.pos[0]);

  const anchors = new Set<string | undefined>();
  let aliases = 0;
  yaml.visit(document, {
    Value(_key, node) {
      anchors.add(node.anchor);
      if (yaml.isScalar(node) && typeof node.value === "number") node.value = node.source;
    },
    Alias(_key, { source, range }) {
      if (!anchors.has(source)) throw new SyntaxFault("a value that starts with * needs quotes", range?.[0] ?? 0);
      // The library searches the document for each.
      if (++aliases > limits.importEntries) throw new SyntaxFault("there are too many aliases", range?.[0] ?? 0);
    },
  });
  try {
    return document.toJS();
  } catch {
    throw new SyntaxFault("its aliases cannot be expanded", 0);
  }
}
