import { expect, test } from "vitest";
import { buildIndex, type Document, score } from "./ranker.ts";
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
