import fc from "fast-check";
import { describe, expect, test } from "vitest";
import { mutated, seeded } from "../../../tests/support/fuzz.ts";
import { sentenceOf } from "./findings.ts";
import { readText, writeText } from "./read.ts";
import { checkDefinition } from "./validate.ts";

const TEXT = `name: sample
input:
  topic: { type: string }
nodes:
  draft:
    agent: writer
    prompt: |
      On {{topic}}.
    outputs: { ok: Whether it is }
  ask:
    type: human
edges:
  - { from: START, to: draft }
  - { from: draft, to: ask, condition: ok }
  - { from: ask, to: END }
`;

function problemsOf(text: string): string[] {
  const { definition, findings, lineOf } = readText(text);
  return (definition ? checkDefinition(definition) : findings).map(
    (finding) => `${finding.severity} ${sentenceOf({ ...finding, line: lineOf(finding.path) })}`,
  );
}

const END = "  - { from: ask, to: END }\n";

test.each([
  ["to: ask,", "to: asks,", 'error Line 14: edges.1.to: there is no node named "asks".'],
  ["to: ask,", "to: END,", "error Line 10: nodes.ask: is unreachable"],
  ["from: START", "from: ask", "error Line 12: edges: must have an edge from START."],
  [END, `${END}  - { from: ask, to: ask }`, "error Line 16: edges.3: closes an unbounded cycle (ask)."],
  [
    END,
    `${END}  - { from: ask, to: draft, condition: ok }`,
    "warning Line 16: edges.3: closes an unbounded cycle (draft, ask).",
  ],
  [END, "  - { from: ask, to: draft, max_retries: 1 }", "error Line 12: edges: must have a path from START to END."],
  [END, "", "warning Line 10: nodes.ask: has no edge that leads on"],
  ["condition: ok", "condition: ok =", "error Line 14: edges.1.condition: cannot be read"],
  [
    "condition: ok",
    "condition: okay",
    "error Line 14: edges.1.condition: refers to okay, which is no input or output.",
  ],
  ["condition: ok", "max_retires: 1", "error Line 14: edges.1.max_retires: is not a field"],
  [
    "to: draft }",
    "to: [draft, ask], merge: { no: any } }",
    "error Line 13: edges.0.merge.no: is not an output of draft or ask.",
  ],
  [
    "{{topic}}",
    "{{inputs.topics}}",
    'error Line 7: nodes.draft.prompt: refers to inputs.topics, but there is no input named "topics".',
  ],
  ["{{topic}}", "{{nodes.draft.text}}", 'but "draft" has only: ok, output.'],
  ["{{topic}}", "{{human.draft.latest}}", 'but "draft" is not a human node.'],
  ["{{topic}}", "{{nodes.constructor.x}}", 'there is no node named "constructor".'],
  ["type: string", "type: number, default: x", "error Line 3: input.topic.default: must be a number."],
  ["{ ok:", "{ nodes: x, ok:", 'error Line 5: nodes.draft: cannot use the name "nodes"'],
  ["    agent: writer\n", "", "error Line 5: nodes.draft.agent: must be given."],
  ["type: human", "type: code", "error Line 11: nodes.ask.type: code nodes are not supported."],
  ["type: human", "type: workflow", "workflow nodes are not supported."],
  ["type: human", "type: human\n    fields: [{ name: a, type: select }]", 'needs options for its field "a".'],
  ["  ask:", "  draft:", "error Line 10: The YAML cannot be read: this key is given twice."],
  ["  ask:", "  __proto__:", "error Line 10: The YAML cannot be read: __proto__ cannot be a name."],
  ["    agent", "\tagent", "error Line 6: The YAML cannot be read: a tab is used to indent."],
  [
    "|\n      On {{topic}}.",
    "{{topic}}",
    "error Line 7: The YAML cannot be read: a value that starts with {{ needs quotes.",
  ],
  [
    "name: sample",
    "name: sample\ncontext: &a [*a]",
    "error Line 2: The YAML cannot be read: an alias refers to what it is part of.",
  ],
  [
    "type: string",
    "default: 9007199254740993",
    "error Line 3: The YAML cannot be read: this number cannot be kept exactly.",
  ],
  ["name: sample", `name: sample\ncontext: [&a ${"x".repeat(40_000)}, *a]`, "65536 characters, also when"],
  ["name: sample", `# ${"x".repeat(70_000)}`, "error A workflow can have 65536 characters."],
  [TEXT, `\`\`\`yaml\n${TEXT}\`\`\``, "error Line 1: The YAML cannot be read: remove the Markdown fence"],
  ["name: ", "// Mine\nname: ", "error Line 1: The YAML cannot be read: a comment starts with #."],
  ["name: ", "name:\u00A0", "error Line 1: The YAML cannot be read: the colon is followed by a non-breaking space"],
  [TEXT, "# Nothing", "must be a map with a name, nodes and edges."],
])("fault %# is named", (from, to, problem) => {
  expect(problemsOf(TEXT.replace(from, to))).toEqual([expect.stringContaining(problem)]);
});

describe("the same workflow", () => {
  const { definition } = readText(TEXT);
  test.each([
    ["as it is", TEXT],
    ["with a BOM and CRLF", `\uFEFF${TEXT.replaceAll("\n", "\r\n")}`],
    ["with CR", TEXT.replaceAll("\n", "\r")],
    ["with non-breaking spaces", TEXT.replace(/^ +/gm, (indent) => "\u00A0".repeat(indent.length))],
    ["between document markers", `%YAML 1.2\n---\n${TEXT}...\n`],
    ["with an alias and a merge", TEXT.replace("to: draft", "to: &d draft").replace("from: draft", "<<: { from: *d }")],
    ["as JSON with tabs", JSON.stringify(definition, null, "\t")],
    ["as Patchbay writes it", definition ? writeText(definition) : ""],
  ])("%s", (_how, text) => {
    expect(problemsOf(text)).toEqual([]);
    expect(readText(text).definition).toEqual(definition);
  });
});

test("a cycle is named exactly when one has no max_retries, and is an error when it has no condition either", () => {
  const names = ["a", "b", "c", "d"];
  const bound = fc.constantFrom({}, { condition: "true" }, { max_retries: 1 });
  const edge = fc
    .tuple(fc.constantFrom(...names), fc.constantFrom(...names), bound)
    .map(([from, to, rest]) => ({ from, to, ...rest }));
  // Only a cycle has a walk of as many edges as there are nodes.
  const hasCycle = (edges: { from: string; to: string }[]) =>
    names.reduce((ends) => edges.filter(({ from }) => ends.includes(from)).map(({ to }) => to), names).length > 0;
  const nodes = Object.fromEntries(names.map((name) => [name, { type: "human" as const }]));
  const property = fc.property(fc.array(edge, { maxLength: 8 }), (edges) => {
    const findings = checkDefinition({ name: "w", nodes, edges: [{ from: "START", to: "a" }, ...edges] });
    const cycles = findings.filter(({ message }) => message.includes("unbounded cycle"));
    const endless = edges.filter((each) => !("max_retries" in each));
    expect(cycles.length > 0).toBe(hasCycle(endless));
    expect(cycles.some(({ severity }) => severity === "error")).toBe(
      hasCycle(endless.filter((each) => !("condition" in each))),
    );
  });
  fc.assert(property, seeded(2000));
});

test("a damaged workflow has findings on its own lines, or means the same once it is written again", () => {
  const pieces = ["&a ", "*a", "<<: ", "? ", "!!set ", "!!binary ", "{{", "START", "__proto__", "constructor", ".inf"];
  const property = fc.property(mutated(fc.constant(TEXT), pieces), (text) => {
    const { definition, findings, lineOf } = readText(text);
    if (definition) expect(readText(writeText(definition)).definition).toEqual(JSON.parse(JSON.stringify(definition)));
    else expect(findings).not.toEqual([]);
    for (const { path } of definition ? checkDefinition(definition) : findings) {
      expect(lineOf(path) ?? 1).toBeLessThanOrEqual(text.split(/\r\n?|\n/).length);
    }
  });
  fc.assert(property, seeded(500));
});
