export type PatchLine = {
  /** `note` is a hunk's header, or what git says of the file. */
  kind: "+" | "-" | " " | "note";
  text: string;
  /** In the new file, or for a removed line in the old. */
  number?: number;
};

const MODES: Record<string, string> = { "100755": "An executable file", "120000": "A symbolic link" };

/** The lines of each file of a patch from git, in its order. Only a line feed ends a line. */
export function splitPatch(patch: string): PatchLine[][] {
  const files: PatchLine[][] = [];
  let header: string | undefined;
  let next: { "-": number; "+": number } | undefined;
  for (const line of patch.split("\n")) {
    const lines = files.at(-1) ?? [];
    const [sign, text] = [line[0], line.slice(1)];
    const hunk = /^@@ -(\d+)\S* \+(\d+)/.exec(line);
    if (line.startsWith("diff --git ")) {
      // A file that has become a link comes twice.
      if (line !== header) files.push([]);
      [header, next] = [line, undefined];
    } else if (hunk) {
      next = { "-": Number(hunk[1]), "+": Number(hunk[2]) };
      lines.push({ kind: "note", text: line });
    } else if (next === undefined) {
      const [, isNew, mode = ""] = /^new (file )?mode (\d+)$/.exec(line) ?? [];
      if (mode in MODES || (mode && !isNew)) lines.push({ kind: "note", text: MODES[mode] ?? "No longer executable" });
    } else if (sign === "+" || sign === "-") {
      lines.push({ kind: sign, text, number: next[sign]++ });
    } else if (sign === " ") {
      next["-"]++;
      lines.push({ kind: sign, text, number: next["+"]++ });
    } else if (sign === "\\") {
      lines.push({ kind: "note", text: text.trim() });
    }
  }
  return files;
}
