import * as yaml from "yaml";
import { limits } from "./limits.ts";

/** Its message never quotes the text, which may hold a secret just there. */
export class SyntaxFault extends Error {
  readonly offset: number;

  constructor(problem: string, offset: number) {
    super(problem);
    this.offset = offset;
  }
}

export const TOO_DEEP = "it is nested too deeply";
export const BAD_ESCAPE = "a backslash starts no valid escape. In a Windows path, write each one twice";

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

/** Repeated keys are left to the caller, since the library's check for them is quadratic. */
export function parseYamlDocument(text: string): yaml.Document {
  const document = yaml.parseDocument(text, { prettyErrors: false, uniqueKeys: false, merge: true, logLevel: "error" });
  const fault = document.errors[0] ?? document.warnings.find(({ code }) => code === "TAG_RESOLVE_FAILED");
  if (fault) throw new SyntaxFault(YAML_PROBLEMS[fault.code] ?? "this does not belong here", fault.pos[0]);

  const anchors = new Set<string | undefined>();
  let aliases = 0;
  yaml.visit(document, {
    Value: (_key, node) => void anchors.add(node.anchor),
    Alias(_key, { source, range }) {
      if (!anchors.has(source)) throw new SyntaxFault("a value that starts with * needs quotes", range?.[0] ?? 0);
      // The library searches the document for each.
      if (++aliases > limits.importEntries) throw new SyntaxFault("there are too many aliases", range?.[0] ?? 0);
    },
  });
  return document;
}

export function valueOfYaml(document: yaml.Document): unknown {
  // The library writes a key that is a list or a map out as text, and again for each such key around it.
  yaml.visit(document, {
    Pair(_key, pair) {
      if (yaml.isCollection(pair.key)) pair.key = new yaml.Scalar("?");
    },
  });
  try {
    return document.toJS();
  } catch {
    throw new SyntaxFault("its aliases cannot be expanded", 0);
  }
}
