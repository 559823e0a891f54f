import fc from "fast-check";
import { expect, test } from "vitest";
import { seeded } from "../../tests/support/fuzz.ts";
import { asObject, isObject, type JsonObject, parseJson } from "../platform/json.ts";
import { limits } from "../platform/limits.ts";
import { qualifyLinks } from "./resource-links.ts";
import { ResultSplitter } from "./result-splitter.ts";

const cuts = fc.array(fc.nat(), { maxLength: 40 });

function split(text: string, at: number[] = [], method = "tools/call") {
  const rewriting = { method, linkPrefix: "patchbay://s/", wraps: (first: string) => first !== "{" };
  const splitter = new ResultSplitter("id-1", rewriting);
  const ends = [...at.map((cut) => cut % (text.length + 1)).sort((a, b) => a - b), text.length];
  const parts = ends.map((end, index) => splitter.split(text.slice(ends[index - 1] ?? 0, end)));
  const joined = (side: "bulk" | "rest") => parts.map((part) => part[side]).join("");
  return { bulk: joined("bulk"), rest: joined("rest"), marker: splitter.marker };
}

const words = fc.string({ unit: "binary", maxLength: 12 });
const resource = fc.record({ uri: words, text: words }, { requiredKeys: [] });
const block = fc.oneof(
  fc.record({ type: fc.constantFrom("text", "resource", "resource_link"), uri: fc.oneof(words, fc.nat()), resource }),
  fc.record({ uri: words, type: fc.constant("resource_link"), _meta: resource }),
  fc.record({ resource, type: fc.constant("resource") }),
  fc.jsonValue({ maxDepth: 2 }),
);
const result = fc.record(
  {
    isError: fc.boolean(),
    content: fc.array(block),
    contents: fc.array(resource),
    messages: fc.array(fc.record({ role: words, content: block })),
    _meta: fc.record({ content: fc.array(block), type: words, id: words }),
    structuredContent: fc.oneof(fc.record({ content: fc.array(block) }), fc.array(block), words),
  },
  { requiredKeys: [] },
);
const message = fc.tuple(result, fc.boolean(), fc.constantFrom("", "\t", "\r\n")).map(([result, isIdFirst, indent]) => {
  const envelope = { jsonrpc: "2.0", id: "id-1" };
  return JSON.stringify(isIdFirst ? { ...envelope, result } : { result, ...envelope }, null, indent);
});

test("the bulk and the rest add up to what the result becomes when it is read whole, wherever it is cut", () => {
  const methods = fc.constantFrom("tools/call", "resources/read", "prompts/get");
  fc.assert(
    fc.property(message, cuts, methods, (text, at, method) => {
      const expected: JsonObject = JSON.parse(text).result;
      qualifyLinks("s", method, expected);
      const { structuredContent } = expected;
      if (structuredContent !== undefined && !isObject(structuredContent)) {
        expected.structuredContent = { result: structuredContent };
      }

      const { bulk, rest, marker } = split(text, at, method);
      const { [marker]: mark, ...kept } = JSON.parse(rest).result;
      expect({ ...JSON.parse(`{${bulk}}`), ...kept }).toEqual(expected);
      expect(["isError", "_meta"]).toEqual(expect.arrayContaining(Object.keys(kept)));
      expect(mark !== undefined).toBe(bulk !== "");
    }),
    seeded(400),
  );
});

test("the rest of a damaged message parses exactly when the message does, and no line break goes ahead", () => {
  const damage = fc.constantFrom("", ...'{}[],:"\\\n\r 0-.eu', "tru", "null", "01", "1e", "\\u12", "\u00a0", "}}");
  const parses = (text: string) => {
    try {
      return JSON.parse(text) !== undefined;
    } catch {
      return false;
    }
  };
  fc.assert(
    fc.property(message, fc.nat(), fc.nat(2), damage, cuts, (whole, where, removed, inserted, at) => {
      const start = where % whole.length;
      const text = whole.slice(0, start) + inserted + whole.slice(start + removed);
      const { bulk, rest } = split(text, at);
      expect(parses(rest)).toBe(parses(text));
      expect(bulk).not.toMatch(/[\r\n]/);
      if (parses(text)) expect(parses(`{${bulk}}`)).toBe(true);
    }),
    seeded(1200),
  );
});

test("numbers and escapes go ahead as they were written", () => {
  const member = '"content":[9007199254740993,1.50,1E400,-0,"\\u00e9\\/"]';
  expect(split(`{"result":{${member}}}`, [25, 50, 56]).bulk).toBe(member);
});

test.each([
  ["another request's reply", '{"id":"id-2","result":{"content":[1]}}'],
  ["an error", '{"id":"id-1","error":{"content":[1]}}'],
  ["a question", '{"id":"id-1","method":"sampling/createMessage","params":{"messages":[1]}}'],
  ["a null, which a legacy server means as none", '{"result":{"structuredContent":null}}'],
])("nothing of %s goes ahead", (_name, text) => {
  expect(split(text, [20])).toMatchObject({ bulk: "", rest: text });
});

test("a second result replaces the first, as it does when read whole", () => {
  const { rest } = split('{"result":{"content":[1]},"result":{"content":[2]}}');
  expect(asObject(parseJson(rest)).result).toEqual({ content: [2] });
});

test("nesting is held to the same limit as when read whole", () => {
  const nested = (depth: number) => `{"result":{"content":${"[".repeat(depth - 2)}${"]".repeat(depth - 2)}}}`;
  expect(() => parseJson(split(nested(limits.nesting)).rest)).not.toThrow();
  expect(() => parseJson(split(nested(limits.nesting + 1)).rest)).toThrow("nested deeper");
});
