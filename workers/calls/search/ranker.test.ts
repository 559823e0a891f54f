import fc from "fast-check";
import { describe, expect, test } from "vitest";
import { anyText, madeOf, seeded } from "../../../tests/support/fuzz.ts";
import { fullName, wireName } from "../../catalog/names.ts";
import { search } from "./query.ts";
import { buildIndex, type Document, score } from "./ranker.ts";
import { buildToolbox } from "./toolbox.ts";
import { wordsOf } from "./words.ts";

test.each([
  ["getHTTPStatus", ["get", "http", "status"]],
  ["listURLs s3Bucket", ["list", "urls", "s3", "bucket"]],
  ["Show me the files.read_all", ["files", "read"]],
  ["Größe ändern", ["größe", "ändern"]],
  ["查询PDF文件名", ["查询", "pdf", "文件", "件名"]],
])("%s has the words %j", (text, words) => {
  expect(wordsOf(text)).toEqual(words);
});

const blank: Document = { name: "", server: "", description: "", parameters: "" };

test.each<[string, string, Partial<Document>, Partial<Document>]>([
  ["a name over a description", "deploy", { name: "deploy" }, { description: "deploy" }],
  ["a description over a parameter", "deploy", { description: "deploy" }, { parameters: "deploy" }],
  ["the word itself over its plural", "policy", { name: "policy" }, { name: "policies" }],
  ["a word over its beginning", "repo", { name: "repo" }, { name: "repository" }],
  ["a short text over a long one", "deploy", { description: "deploy" }, { description: "deploy many other things" }],
])("ranks %s", (_name, query, better, worse) => {
  const index = buildIndex([better, worse, { name: "unrelated" }].map((fields) => ({ ...blank, ...fields })));
  const [first = 0, second = 0, unrelated] = score(index, query);
  expect(first).toBeGreaterThan(second);
  expect(second).toBeGreaterThan(0);
  expect(unrelated).toBe(0);
});

describe("among any tools", () => {
  const words = ["read", "File", "_", "-", ".", " ", ",", "+", "查询", "İ", "(", "\\", "2"];
  const tool = fc
    .tuple(fc.constantFrom("docs", "git"), madeOf(words, 4), madeOf(words))
    .map(([serverName, rest, about]) => {
      const ownName = `t${rest}x`;
      const name = wireName(serverName, ownName);
      return {
        name,
        wireName: name,
        fullName: fullName(serverName, ownName),
        ownName,
        serverName,
        about,
        parameters: "",
      };
    });
  const toolboxes = fc.uniqueArray(tool, { minLength: 1, selector: ({ name }) => name }).map(buildToolbox);
  const queries = fc.oneof(anyText, madeOf([...words, "select:", "server:", "docs", "mcp__", "__", " +read"]));

  test("any query gives some of them, each once and no more than asked for, or else says what to try", () => {
    const property = fc.property(toolboxes, queries, fc.integer({ min: 1, max: 4 }), (toolbox, query, most) => {
      const { tools, notes } = search(toolbox, query, most);
      expect(new Set(tools).intersection(new Set(toolbox.tools)).size).toBe(tools.length);
      expect(tools.length + notes.length).toBeGreaterThan(0);
      if (!/^select:/i.test(query)) expect(tools).toEqual(search(toolbox, query, 25).tools.slice(0, most));
    });
    fc.assert(property, seeded(300));
  });

  test("each is found by its names, and a word with a plus is in all that are found", () => {
    const property = fc.property(toolboxes, (toolbox) => {
      const { tools } = toolbox;
      expect(search(toolbox, `select:${tools.map(({ name }) => name).join(", ")}`, 1).tools).toEqual(tools);
      for (const each of tools) expect(search(toolbox, each.fullName, 5).tools).toEqual([each]);
      const reading = tools.filter(
        ({ ownName, about }) => ownName.includes("read") || about.split(/[^a-z0-9]/i).includes("read"),
      );
      expect(new Set(search(toolbox, "file +read", 25).tools)).toEqual(new Set(reading));
    });
    fc.assert(property, seeded());
  });
});
