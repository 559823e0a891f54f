import fc from "fast-check";
import { expect, test } from "vitest";
import { mutated, seeded } from "../../../tests/support/fuzz.ts";
import { limits } from "../../platform/limits.ts";
import { textOfHtml } from "./html-text.ts";

const BASE = "https://example.com/docs/page";

test.each([
  ["<head><title>T</title><style>p{}</style><body><script>x()</script><p>a\n  <b>b</b><p>c", "T\na b\nc"],
  ["<div>&lt;a&gt; &amp;amp; &eacute;</div>after<!-- no -->", "<a> &amp; é\nafter"],
  ["<p>Code</p><pre>if (a) {\n  <i>b</i>\n}</pre>", "Code\nif (a) {\n  b\n}"],
  ['<a href="../x?a=1&amp;b=2">X</a> <a href="javascript:y()">Y</a>', "X [https://example.com/x?a=1&b=2] Y"],
  ["<table><tr><th>a<th>b<tr><td>1</td><td>2</td></table>", "| a | b\n| 1 | 2"],
])("%s", async (html, text) => {
  expect(await textOfHtml(html, BASE)).toBe(text);
});

test("links cannot make a page many times its size", async () => {
  const text = await textOfHtml('<a href="#">a</a>'.repeat(2000), `${BASE}/${"x".repeat(4000)}`);
  expect(text.length).toBeLessThan(1.1 * limits.pageBytes);
});

test("a page's words come out in order and its scripts never, and a damaged page still gives a text", async () => {
  const { part } = fc.letrec<{ part: string }>((tie) => ({
    part: fc.oneof(
      { maxDepth: 4 },
      fc.nat(99).map((number) => `${number};`),
      fc.constantFrom("<script>hidden('<p>')</script>", "<style>hidden</style>", "<!-- hidden -->", "<br>", " \n"),
      fc
        .tuple(fc.constantFrom("div", "pre", "b", "section"), fc.array(tie("part"), { maxLength: 3 }))
        .map(([tag, inner]) => `<${tag} title="a>hidden">${inner.join("")}</${tag}>`),
    ),
  }));
  const property = fc.asyncProperty(
    part,
    mutated(part, ["<", "</", "<select>", "<xmp>", "<svg>", "<a href=", "&#"]),
    async (html, damaged) => {
      expect((await textOfHtml(html, "https://a.example")).replace(/\s/g, "")).toBe(
        html.match(/\d+;/g)?.join("") ?? "",
      );
      expect(await textOfHtml(damaged, "https://a.example")).toBeTypeOf("string");
    },
  );
  await fc.assert(property, seeded());
});
