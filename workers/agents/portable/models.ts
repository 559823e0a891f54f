/** Claude Code's aliases, each with the model that it stands for here. */
const ALIASES = new Map([
  ["sonnet", "claude-sonnet-4-6"],
  ["opus", "claude-opus-4-6"],
  ["opusplan", "claude-opus-4-6"],
  ["haiku", "claude-haiku-4-5"],
]);

/** The Claude model that a name stands for. Undefined for `inherit`, and for whatever is not Claude's. */
export function claudeModel(written: string): string | undefined {
  // A suffix such as `[1m]` asks for a longer context, and is no part of the name.
  const name = written.toLowerCase().replace(/\[\w+\]$/, "");
  return ALIASES.get(name) ?? (/^claude-[\w.@:-]+$/.test(name) ? name : undefined);
}
