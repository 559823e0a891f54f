import fc from "fast-check";
import { expect, test } from "vitest";
import { seeded } from "../../tests/support/fuzz.ts";
import { parseJson } from "../platform/json.ts";
import { limits } from "../platform/limits.ts";
import type { Listing, ListKind } from "../upstream/index.ts";
import { screen } from "./screening.ts";

function screened(lists: Partial<Listing["lists"]>) {
  const none = { entries: [] };
  return screen({
    overview: { protocolVersion: "2025-11-25", serverInfo: {}, capabilities: {} },
    lists: { tools: none, prompts: none, resources: none, resourceTemplates: none, ...lists },
  });
}
const one = (kind: ListKind, entry: unknown) => screened({ [kind]: { entries: [entry] } })[0];
const tool = (fields: object) => ({ name: "t", inputSchema: { type: "object" }, ...fields });
const taking = (n: unknown) => tool({ inputSchema: { type: "object", properties: { n } } });

test.each<[string, ListKind, unknown]>([
  ["a name at the limit", "tools", tool({ name: "a".repeat(limits.nameLength) })],
  ["a list of types", "tools", taking({ type: ["string", "null"] })],
  ["a boolean schema", "tools", taking(true)],
  ["an output that is no object", "tools", tool({ outputSchema: { type: "array" } })],
  ["null in an unknown field", "tools", tool({ vendor: null })],
  ["a long URI", "resources", { name: "r", uri: `note://${"a".repeat(1000)}` }],
  ["an exact number", "resources", parseJson('{"name":"r","uri":"note://a","size":9007199254740993}')],
])("passes %s unchanged", (_name, kind, entry) => {
  expect(one(kind, entry)).toMatchObject({ problem: null, json: JSON.stringify(entry) });
});

test.each<[string, ListKind, object, object]>([
  ["null optional fields", "tools", tool({ description: null, annotations: null, outputSchema: null }), tool({})],
  ["a null input schema", "tools", tool({ inputSchema: null }), tool({})],
  ["an untyped input schema", "tools", tool({ inputSchema: { properties: { n: {} } } }), taking({})],
  ["null arguments", "prompts", { name: "p", arguments: null }, { name: "p" }],
])("mends %s", (_name, kind, entry, mended) => {
  const { json, problem } = one(kind, entry);
  expect(problem).toBeNull();
  expect(JSON.parse(json)).toEqual(mended);
});

test.each<[string, ListKind, unknown, string]>([
  ["an empty name", "tools", tool({ name: "" }), "no valid name"],
  ["half a surrogate pair", "tools", tool({ name: "\ud83d" }), "no valid name"],
  ["a name past the limit", "tools", tool({ name: "a".repeat(limits.nameLength + 1) }), "longer than"],
  ["too many bytes", "tools", tool({ description: "é".repeat(limits.definitionBytes / 2) }), "larger than"],
  ["a description that is no text", "tools", tool({ description: 7 }), "at description"],
  ["an input that is no object", "tools", tool({ inputSchema: { type: "string" } }), "at inputSchema.type"],
  ["a deep unknown type", "tools", taking({ anyOf: [{ items: { type: "float" } }] }), "properties.n.anyOf.items"],
  ["an unknown type in a list", "tools", taking({ type: ["string", "None"] }), '"None"'],
  ["an unknown output type", "tools", tool({ outputSchema: { $defs: { a: { type: "dict" } } } }), "outputSchema.$defs"],
  ["a property that is no schema", "tools", taking("string"), "properties.n is not a schema"],
  ["a bad header mark", "tools", taking({ type: "string", "x-mcp-header": "a b" }), "x-mcp-header"],
  ["a mark in a list", "tools", taking({ items: { type: "string", "x-mcp-header": "A" } }), "x-mcp-header"],
  ["a nameless argument", "prompts", { name: "p", arguments: [{}] }, "at arguments.0.name"],
  ["a resource with no URI", "resources", { name: "r" }, "no valid uri"],
  ["a template with no name", "resourceTemplates", { uriTemplate: "note://{id}" }, "at name"],
])("withholds %s", (_name, kind, entry, problem) => {
  expect(one(kind, entry).problem).toContain(problem);
});

test("a tool and a prompt may share a name", () => {
  const rows = screened({ tools: { entries: [tool({})] }, prompts: { entries: [{ name: "t" }] } });
  expect(rows.map(({ problem }) => problem)).toEqual([null, null]);
});

test("a list that the server refused keeps its first pages, and shows the refusal", () => {
  expect(screened({ prompts: { entries: [{ name: "p" }], refusal: "No more." } })).toMatchObject([
    { name: "p", problem: null },
    { name: "prompts/list", problem: "No more." },
  ]);
});

test("whatever an entry holds, it gets one row that can be stored, and its neighbour passes", () => {
  const junk = fc.jsonValue({ maxDepth: 3 });
  const fields = fc.dictionary(fc.constantFrom("name", "inputSchema", "outputSchema", "annotations", "icons"), junk);
  fc.assert(
    fc.property(fc.oneof(junk, junk.map(taking), fields.map(tool)), (entry) => {
      const rows = screened({ tools: { entries: [entry, tool({ name: "neighbour" })] } });
      expect(rows).toMatchObject([{ name: expect.any(String) }, { name: "neighbour", problem: null }]);
      expect(JSON.parse(rows[0].json)).toBeTypeOf("object");
    }),
    seeded(200),
  );
});
