import * as jsonc from "jsonc-parser";
import * as toml from "smol-toml";
import * as yaml from "yaml";
import { limits } from "../../platform/limits.ts";
import { BAD_ESCAPE, parseYamlDocument, SyntaxFault, TOO_DEEP, valueOfYaml } from "../../platform/yaml.ts";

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

/** Of a repeated key the last one counts, as in JSON. */
export function parseYaml(text: string): unknown {
  const document = parseYamlDocument(text);
  yaml.visit(document, {
    Scalar(_key, node) {
      if (typeof node.value === "number") node.value = node.source;
    },
  });
  return valueOfYaml(document);
}
