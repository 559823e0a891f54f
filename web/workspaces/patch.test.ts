import { createPatch } from "diff";
import fc from "fast-check";
import { expect, test } from "vitest";
import { seeded } from "../../tests/support/fuzz.ts";
import { splitPatch } from "./patch.ts";

const shown = (...lines: string[]) =>
  splitPatch(lines.join("\n")).map((file) => file.map(({ kind, number = "", text }) => `${number}|${kind}|${text}`));

test("numbers the lines, and takes none of a file's own for a header", () => {
  const start = ["diff --git a/a b/a", "index 1..2 100644", "--- a/a", "+++ b/a", "@@ -4,2 +7,2 @@"];
  expect(shown(...start, " same", "--- a/b", "+x\rdiff --git a/b b/b", "\\ No newline at end of file")).toEqual([
    ["|note|@@ -4,2 +7,2 @@", "7| |same", "5|-|-- a/b", "8|+|x\rdiff --git a/b b/b", "|note|No newline at end of file"],
  ]);
});

test("keeps a file that became a link together, and names changes of mode", () => {
  const link = ["diff --git a/a b/a", "deleted file mode 100644", "diff --git a/a b/a", "new file mode 120000"];
  expect(shown(...link, "diff --git a/b b/b", "old mode 100755", "new mode 100644")).toEqual([
    ["|note|A symbolic link"],
    ["|note|No longer executable"],
  ]);
});

test("every line of a patch that a library wrote has the number at which it stands in its file", () => {
  const files = fc.array(
    fc.constantFrom("a", "b", "", "-- a", "++ b", "@@ -1 +1 @@", "diff --git a b", "\\", "c\u2028"),
    { maxLength: 30 },
  );
  const property = fc.property(files, files, (before, after) => {
    const [old, next] = [before, after].map((lines) => lines.map((line) => `${line}\n`).join(""));
    const [lines = []] = splitPatch(`diff --git a/f b/f\n${createPatch("f", old, next, "", "", { context: 1 })}`);
    const count = (sign: string) => lines.filter(({ kind }) => kind === sign).length;
    expect(count("+") - count("-")).toBe(after.length - before.length);
    for (const { kind, text, number } of lines)
      if (number) expect((kind === "-" ? before : after)[number - 1]).toBe(text);
  });
  fc.assert(property, seeded(200));
});
