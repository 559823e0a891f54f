import { expect, test } from "vitest";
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
