import { expect, test } from "vitest";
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
