// The dashboard uses this too, so it imports nothing.

/** Splits at white space outside quotes. No shell is involved, so a backslash is ordinary, as in a Windows path. */
export function splitWords(line: string): string[] {
  const words = line.match(/(?:[^\s"']+|"[^"]*"|'[^']*'|["'])+/g) ?? [];
  return words.map((word) => word.replace(/"([^"]*)"|'([^']*)'/g, "$1$2"));
}
