import type { z } from "@hono/zod-openapi";
import * as yaml from "yaml";
import { isObject } from "../../platform/json.ts";
import { limits } from "../../platform/limits.ts";
import { parseYamlDocument, SyntaxFault, TOO_DEEP, valueOfYaml } from "../../platform/yaml.ts";
import { Definition } from "./definition.ts";
import { error, type Finding } from "./findings.ts";
import { lookUp } from "./values.ts";

/** Without a definition there is a finding that says why. */
export type Reading = {
  definition?: Definition;
  findings: Finding[];
  lineOf(path: Finding["path"]): number | undefined;
};

const TOO_LARGE = `A workflow can have ${limits.workflowCharacters} characters`;

/** Causes in a line that the parser complains of for another reason. */
const HINTS: [RegExp, string][] = [
  [/^(?:```|~~~)/, "remove the Markdown fence around it"],
  [/^\s*\/[/*]/, "a comment starts with #"],
  [/:\u00A0/, "the colon is followed by a non-breaking space, which only looks like a space"],
];

/** YAML or JSON, as editors save it and as web pages let it be copied. */
export function readText(saved: string): Reading {
  if (saved.length > limits.workflowCharacters) return unreadable(`${TOO_LARGE}.`);
  const text = saved
    .replace(/^\uFEFF/, "")
    .replace(/\r\n?/g, "\n")
    .replace(/^[ \u00A0]+/gm, (indent) => " ".repeat(indent.length));
  const lineAt = (offset: number): number => text.slice(0, offset).split("\n").length;
  try {
    const document = parseYamlDocument(text);
    requirePlain(document);
    return { ...readValue(valueOfYaml(document)), lineOf: (path) => lineAt(offsetOf(document.contents, path, 0)) };
  } catch (fault) {
    if (!(fault instanceof SyntaxFault)) throw fault;
    const line = lineAt(fault.offset);
    const [, hint] = HINTS.find(([sign]) => sign.test(text.split("\n")[line - 1] ?? "")) ?? [];
    return unreadable(`The YAML cannot be read: ${hint ?? fault.message}.`, line);
  }
}

export function readValue(value: unknown): Reading {
  if (!isObject(value)) return unreadable("A workflow must be a map with a name, nodes and edges.");
  if (JSON.stringify(value).length > limits.workflowCharacters)
    return unreadable(`${TOO_LARGE}, also when it is written as JSON.`);
  const { data, error: refusal } = Definition.safeParse(value);
  const findings = refusal?.issues.flatMap((issue) => findingsOf(issue, value)) ?? [];
  return { definition: data, findings, lineOf: () => undefined };
}

export function writeText(definition: Definition): string {
  return yaml.stringify(definition, { lineWidth: 0, aliasDuplicateObjects: false });
}

function unreadable(message: string, line?: number): Reading {
  return { findings: [error([], message)], lineOf: () => line };
}

/** Refuses what JSON could not hold, or would lose without a word. */
function requirePlain(document: yaml.Document): void {
  const fault = (problem: string, node: unknown): SyntaxFault => new SyntaxFault(problem, startOf(node) ?? 0);
  yaml.visit(document, {
    Collection(_key, node, ancestors) {
      if (ancestors.length > limits.nesting) throw fault(TOO_DEEP, node);
      const seen = new Set<string>();
      for (const { key } of yaml.isMap(node) ? node.items : []) {
        if (!yaml.isScalar(key)) throw fault("a value that starts with {{ needs quotes", node);
        if (key.source === "__proto__") throw fault("__proto__ cannot be a name", key);
        if (seen.has(String(key.source))) throw fault("this key is given twice", key);
        seen.add(String(key.source));
      }
    },
    Scalar(_key, node) {
      if (typeof node.value !== "number" || Math.abs(node.value) <= Number.MAX_SAFE_INTEGER) return;
      throw fault("this number cannot be kept exactly. Put it in quotes", node);
    },
    Alias(_key, node, ancestors) {
      const isInside = ancestors.some((each) => yaml.isCollection(each) && each.anchor === node.source);
      if (isInside) throw fault("an alias refers to what it is part of", node);
    },
  });
}

/** Where the field is written, or else the nearest one that holds it. */
function offsetOf(node: unknown, [step, ...rest]: Finding["path"], fallback: number): number {
  if (yaml.isSeq(node) && typeof step === "number") {
    return offsetOf(node.items[step], rest, startOf(node.items[step]) ?? fallback);
  }
  const pair = yaml.isMap(node) ? node.items.find(({ key }) => step !== undefined && String(key) === step) : undefined;
  return pair ? offsetOf(pair.value, rest, startOf(pair.key) ?? fallback) : fallback;
}

function startOf(node: unknown): number | undefined {
  return yaml.isNode(node) ? node.range?.[0] : undefined;
}

function findingsOf(issue: z.core.$ZodIssue, value: unknown): Finding[] {
  const path = issue.path as Finding["path"];
  if (issue.code === "unrecognized_keys")
    return issue.keys.map((key) => error([...path, key], "is not a field that can be set here."));
  if (issue.code === "invalid_key") return [error(path, issue.issues[0]?.message ?? issue.message)];
  return [error(path, lookUp(value, path.map(String)) === undefined ? "must be given." : issue.message)];
}
