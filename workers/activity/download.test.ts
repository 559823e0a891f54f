import fc from "fast-check";
import { expect, test, vi } from "vitest";
import { madeOf, seeded } from "../../tests/support/fuzz.ts";
import { download } from "./download.ts";

type Row = { cell: unknown };

function downloadOf(format: "csv" | "jsonl", pages: (Row[] | Error)[]) {
  return download<Row>({
    format,
    name: "things",
    columns: ["cell"],
    async readPage(cursor = "0") {
      const page = pages[Number(cursor)];
      if (page instanceof Error) throw page;
      return { page, nextCursor: Number(cursor) + 1 < pages.length ? String(Number(cursor) + 1) : undefined };
    },
  });
}

test.each([
  ["=1+1", `"'=1+1"`],
  ["+1", `"'+1"`],
  ["-1", `"'-1"`],
  ["@SUM(A1)", `"'@SUM(A1)"`],
  ["＝1", `"'＝1"`],
  ["  =1", `"'  =1"`],
  ["\u200b\u00a0\0=1", `"'\u200b\u00a0\0=1"`],
  ['"=1', `"'""=1"`],
  ["\t=1", `"'\t'=1"`],
  ["\n=1", `"'\n'=1"`],
  ["a\r\n =1", `"a\r\n' =1"`],
  ["a;=1", `"a;'=1"`],
  ['a",=1', `"a"",=1"`],
  ["get-sum", '"get-sum"'],
  [["a;=1"], `"[""a;'=1""]"`],
  [-1, "-1"],
  [false, "false"],
])("the cell %j is no formula", async (cell, written) => {
  expect(await (await downloadOf("csv", [[{ cell }]])).text()).toBe(`"cell"\r\n${written}\r\n`);
});

test("goes on past empty pages, and has one header", async () => {
  const pages = [[], [{ cell: 1 }], [], [], [{ cell: "=2" }], []];
  expect(await (await downloadOf("csv", pages)).text()).toBe(`"cell"\r\n1\r\n"'=2"\r\n`);
  expect(await (await downloadOf("jsonl", pages)).text()).toBe('{"cell":1}\n{"cell":"=2"}\n');
  expect(await (await downloadOf("jsonl", [[]])).text()).toBe("");
});

test("a failure is thrown at the first page, and breaks the file off at a later one", async () => {
  using _quiet = vi.spyOn(console, "error").mockImplementation(() => undefined);
  await expect(downloadOf("csv", [new Error("Down")])).rejects.toThrow("Down");
  await expect((await downloadOf("csv", [[{ cell: 1 }], new Error("Down")])).text()).rejects.toThrow("Down");
});

test("no text starts a formula, wherever a spreadsheet splits it, and none loses a character", async () => {
  const cells = madeOf([...'=+-@＝;,"\t\r\n a\u200B\0']);
  const property = fc.asyncProperty(cells, async (cell) => {
    const written = (await (await downloadOf("csv", [[{ cell }]])).text()).slice('"cell"\r\n'.length, -2);
    const read = written.slice(1, -1).replaceAll('""', '"');
    expect(read.replaceAll("'", "")).toBe(cell);
    for (const part of read.split(/[;\t\r\n]/)) expect(part.replace(/[ "\u200B\0]/g, "")).not.toMatch(/^[=+\-@＝]/);
  });
  await fc.assert(property, seeded(200));
});
