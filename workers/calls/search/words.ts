/** Words that a request is phrased with, and that say nothing of its subject. */
export const STOP_WORDS = new Set(
  `a about all an and any are as at be by can could do does for from give has have help how i in into is it its me my
  of on or our please show some that the their them then there these this to us want was we what when where which who
  will with would you your`.split(/\s+/),
);

const UNSPACED = String.raw`\p{Script=Han}\p{Script=Hiragana}\p{Script=Katakana}\p{Script=Hangul}\p{Script=Thai}`;
const RUN = new RegExp(String.raw`([${UNSPACED}]+)|[[\p{L}\p{M}\p{N}]--[${UNSPACED}]]+`, "gv");
const CAPITAL = /\p{Lu}/u;
const CAMEL_JOINT = /(?<=[\p{Ll}\p{N}])(?=\p{Lu})|(?<=\p{Lu})(?=\p{Lu}\p{Ll}{2})/u;

/** Splits at punctuation and camel case. A script without spaces gives overlapping pairs of characters. */
export function wordsOf(text: string): string[] {
  const words: string[] = [];
  for (const [run, unspaced] of text.normalize("NFKC").matchAll(RUN)) {
    if (unspaced) for (const pair of pairsOf([...run])) words.push(pair);
    else if (!CAPITAL.test(run)) words.push(run.toLowerCase());
    else for (const part of run.split(CAMEL_JOINT)) words.push(part.toLowerCase());
  }
  return words.filter((word) => !STOP_WORDS.has(word));
}

function pairsOf(characters: string[]): string[] {
  return characters.length === 1 ? characters : characters.slice(1).map((second, at) => characters[at] + second);
}
