import fc from "fast-check";
import { expect, test } from "vitest";
import { seeded } from "../../../tests/support/fuzz.ts";
import { parseTemplate, render } from "./template.ts";
import { LanguageError } from "./values.ts";

const state = { name: "<b>&", zero: 0, off: false, list: ["a", "b"], rows: [{ id: 1 }, { id: 2 }], none: [] };
const fill = (source: string, values: object = state) => render(parseTemplate(source), values);

test.each([
  ["{{name}} {{{ name }}}", "<b>& <b>&"],
  ["{{zero}} {{off}} [{{missing.deeper}}]", "0 false []"],
  ["{{rows.0}}", '{\n  "id": 1\n}'],
  ["{{default missing \"a b\"}} {{default zero 5}} {{default missing name 'x'}}", "a b 0 <b>&"],
  ["{{#if none}}yes{{else}}no{{/if}} {{#unless off}}on{{/unless}}", "no on"],
  ["A\n{{#each list}}\n{{@index}}: {{this}}\n{{/each}}\nB", "A\n0: a\n1: b\nB"],
  ["{{#each rows}}{{id}}{{this.id}}{{zero}} {{/each}}", "110 220 "],
  ['\\{{name}} {{! a note }}{"a": {"b": 1}}', '{{name}} {"a": {"b": 1}}'],
  ["[{{constructor}}{{__proto__}}{{list.map}}{{name.constructor.name}}]", "[]"],
])("%j", (source, expected) => {
  expect(fill(source)).toBe(expected);
});

test.each([
  ["{{name", "not closed"],
  ["{{#if name}}", "without its {{/if}}"],
  ["{{#if name}}{{/each}}", "{{/each}} out of place"],
  ["{{#with name}}{{/with}}", "A block is #if, #unless or #each"],
  ["{{lookup name 'x'}}", "cannot use {{lookup name 'x'}}"],
  ["{{#if name}}".repeat(33), "nested deeper than 32"],
])("refusal %#", (source, problem) => {
  expect(() => parseTemplate(source)).toThrow(problem);
});

test("neither its result nor its work is without bound", () => {
  const many = { list: Array.from({ length: 1000 }, () => "x".repeat(200)) };
  expect(() => fill("{{#each list}}{{this}}{{/each}}", many)).toThrow("more than 100000 characters");
  expect(() => fill(`${"{{#each list}}".repeat(4)}${"{{/each}}".repeat(4)}`, many)).toThrow("repeats too much");
});

const pieces = [
  "{{",
  "}}",
  "{",
  "\\",
  "{{a}}",
  "{{secret}}",
  "{{#if a}}",
  "{{#each a}}",
  "{{else}}",
  "{{/if}}",
  "{{/each}}",
  "\n",
  "$&",
];
const texts = fc.array(fc.constantFrom(...pieces)).map((parts) => parts.join(""));

test("a value is never read as a template", () => {
  const staysAsItIs = (a: string) => fill("<{{a}}>", { a, secret: "leaked" }) === `<${a}>`;
  fc.assert(fc.property(texts, staysAsItIs), seeded(500));
});

test("any text is refused with a reason, or can be filled from any state", () => {
  function survives(source: string, a: unknown) {
    try {
      expect(fill(source, { a })).toBeTypeOf("string");
    } catch (error) {
      expect(error).toBeInstanceOf(LanguageError);
    }
  }
  fc.assert(fc.property(texts, fc.jsonValue(), survives), seeded(2000));
});

test("any nesting of blocks prints what the same code would", () => {
  type Sample = { source: string; print(index?: number): string };
  const constant = (source: string, text: string): Sample => ({ source, print: () => text });
  const names = fc.constantFrom("name", "zero", "off", "list", "none", "missing");
  const { sample } = fc.letrec<{ sample: Sample }>((tie) => ({
    sample: fc.oneof(
      { maxDepth: 4 },
      fc.constantFrom(
        constant("a }} b", "a }} b"),
        constant("\\{{.", "{{."),
        constant("{{{name}}}", state.name),
        constant("{{! c }}", ""),
      ),
      fc.constant({ source: "{{@index}}", print: (index?: number) => `${index ?? ""}` }),
      fc
        .tuple(tie("sample"), tie("sample"))
        .map(([a, b]) => ({ source: a.source + b.source, print: (index?: number) => a.print(index) + b.print(index) })),
      fc
        .tuple(fc.constantFrom("if", "unless", "each"), names, tie("sample"), tie("sample"))
        .map(([helper, name, body, otherwise]) => ({
          source: `{{#${helper} ${name}}}${body.source}{{else}}${otherwise.source}{{/${helper}}}`,
          print(index?: number) {
            if (["name", "list"].includes(name) === (helper === "unless")) return otherwise.print(index);
            return helper === "each"
              ? [state[name]]
                  .flat()
                  .map((_, at) => body.print(at))
                  .join("")
              : body.print(index);
          },
        })),
    ),
  }));
  fc.assert(
    fc.property(sample, ({ source, print }) => void expect(fill(source)).toBe(print())),
    seeded(300),
  );
});

test.each([
  ["a tag with many names", `{{default ${"a ".repeat(30_000)}}}`],
  ["a name with many parts", `{{${"a.".repeat(30_000)}a}}`],
])("%s counts as that much work", (_name, tag) => {
  expect(() => fill(`{{#each list}}${tag}{{/each}}`, { list: Array(40_000).fill(0) })).toThrow("repeats too much");
});
