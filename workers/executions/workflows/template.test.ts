import fc from "fast-check";
import { expect, test } from "vitest";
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
  fc.assert(fc.property(texts, staysAsItIs), { seed: 7, numRuns: 500 });
});

test("any text is refused with a reason, or can be filled from any state", () => {
  function survives(source: string, a: unknown) {
    try {
      expect(fill(source, { a })).toBeTypeOf("string");
    } catch (error) {
      expect(error).toBeInstanceOf(LanguageError);
    }
  }
  fc.assert(fc.property(texts, fc.jsonValue(), survives), { seed: 7, numRuns: 2000 });
});
