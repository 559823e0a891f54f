import fc from "fast-check";
import { expect, test } from "vitest";
import { anyText, madeOf, seeded } from "../../../tests/support/fuzz.ts";
import { extractOutputs } from "./outputs.ts";

const node = { agent: "a", prompt: "p", outputs: ["verdict", "note"] };

test.each([
  ["alone", '{"verdict": "ok", "note": 1}', { verdict: "ok", note: 1 }],
  [
    "in a fence, with braces in a text",
    'So:\n```json\n{"verdict": "}\\"{", "note": []}\n```\nBye',
    { verdict: '}"{', note: [] },
  ],
  ["the last that has an output", '{"verdict": "a"} then {"verdict": "b"} and {"x": 1}', { verdict: "b", note: null }],
  ["after one that is broken", '{"verdict": oops {"verdict": "b"}', { verdict: "b", note: null }],
  ["without what was not declared", '{"verdict": 1, "approved": true, "__proto__": {}}', { verdict: 1, note: null }],
  ["with a long id's digits", '{"verdict": 9007199254740993}', { verdict: "9007199254740993", note: null }],
  ["nowhere, in prose", "verdict: ok", undefined],
  ["nowhere, in endless openings", '{"'.repeat(50_000), undefined],
])("outputs are found %s", (_where, answer, expected) => {
  expect(extractOutputs(node, answer)).toEqual(expected);
});

test("a freeform output is the whole answer", () => {
  expect(extractOutputs({ ...node, outputs: ["text"], output_format: "freeform" }, "Hi")).toEqual({ text: "Hi" });
});

test("any outputs are found, whatever prose is around them", () => {
  const prose = madeOf(["So: ", "{", "} ", '"', "\\", "\n```json\n", '{"x": 1}', '{"verdict": "a draft"} ', "[", "'"]);
  const property = fc.property(prose, anyText, fc.jsonValue(), fc.nat(2), (before, verdict, note, indent) => {
    const json = JSON.stringify({ verdict, note }, null, indent);
    expect(extractOutputs(node, `${before}\n${json}\nThat is {all}.`)).toEqual(JSON.parse(json));
  });
  fc.assert(property, seeded(300));
});
