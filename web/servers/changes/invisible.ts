import { INVISIBLE } from "../../../workers/platform/invisible.ts";

/** Text of several lines shows its line breaks and tabs as they are. */
const INVISIBLE_IN_LINES = new RegExp(INVISIBLE.source.replace("(?! )", "(?![ \\n\\t])"), "u");

const TAG_OFFSET = 0xe0000;
const TAGS_OR_ONE = /([\u{E0020}-\u{E007E}]+)|./gsu;

/** Tag characters mirror ASCII, so they can spell whole sentences. Those are read out. */
function spell(run: string): string {
  const codeOf = (character: string): number => character.codePointAt(0) ?? 0;
  return run.replace(TAGS_OR_ONE, (match, tags?: string) =>
    tags
      ? `⟨hidden: ${Array.from(tags, (tag) => String.fromCodePoint(codeOf(tag) - TAG_OFFSET)).join("")}⟩`
      : `⟨U+${codeOf(match).toString(16).toUpperCase().padStart(4, "0")}⟩`,
  );
}

/** Splits a text so that every second part is a run of invisible characters, spelled out. */
export function reveal(text: string, multiline = false): string[] {
  return text
    .split(multiline ? INVISIBLE_IN_LINES : INVISIBLE)
    .map((part, index) => (index % 2 === 0 ? part : spell(part)));
}
