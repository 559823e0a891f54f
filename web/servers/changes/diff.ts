import { diffArrays, diffWordsWithSpace } from "diff";
import { parseExact, pretty } from "../../lib/json.ts";

type Piece = { text: string; isMarked: boolean };
export type Line = { sign: "+" | "-" | " "; pieces: Piece[] };
/** A line, or unchanged lines that are folded away. */
export type DiffRow = Line | { folded: Line[] };

const CONTEXT_LINES = 3;
/** A server chooses both texts, and could make them slow to compare. Past these bounds the diff is only coarser. */
const MAX_EDITS = 1000;
const TIME_MS = 200;
/** Indenting deeply nested JSON can make it hundreds of times as long. */
const MAX_INDENTED_LENGTH = 100_000;

type Bounds = () => { maxEditLength: number; timeout: number };

function linesOf(json: string | null, isHuge: boolean): string[] {
  if (json === null) return [];
  return isHuge ? json.split(/(?<=,)(?=")/) : pretty(parseExact(json)).split("\n");
}

function plain(sign: Line["sign"], text: string): Line {
  return { sign, pieces: [{ text, isMarked: false }] };
}

/** Joins neighbours of one kind, and marks the lone space between two marked words, so that a phrase is one mark. */
function joinPhrases(pieces: Piece[]): Piece[] {
  const joined: Piece[] = [];
  for (const [index, { text, isMarked: isOwnMark }] of pieces.entries()) {
    const previous = joined.at(-1);
    const isMarked = isOwnMark || Boolean(text === " " && previous?.isMarked && pieces[index + 1]?.isMarked);
    if (previous?.isMarked === isMarked) previous.text += text;
    else joined.push({ text, isMarked });
  }
  return joined;
}

function keyOf(line: string): string | undefined {
  const end = line.indexOf('": ');
  return end < 0 ? undefined : line.slice(0, end);
}

/** Where a line takes the place of one with the same key, the words that differ are marked in both. */
function replace(removed: string[], added: string[], bounds: Bounds): Line[] {
  const olds = removed.map((text) => plain("-", text));
  const news = added.map((text) => plain("+", text));
  const places = new Map(added.map((text, index) => [keyOf(text), index] as const).reverse());
  for (const [index, old] of removed.entries()) {
    const key = keyOf(old);
    const place = places.get(key);
    if (key === undefined || place === undefined || bounds().timeout <= 0) continue;
    places.delete(key);
    const words = diffWordsWithSpace(old, added[place] ?? "", bounds());
    if (!words) continue;
    const side = (other: "added" | "removed"): Piece[] =>
      joinPhrases(
        words
          .filter((word) => !word[other])
          .map((word) => ({ text: word.value, isMarked: word.added || word.removed })),
      );
    olds[index] = { sign: "-", pieces: side("added") };
    news[place] = { sign: "+", pieces: side("removed") };
  }
  return [...olds, ...news];
}

function fold(texts: string[], isFirst: boolean, isLast: boolean): DiffRow[] {
  const lines = texts.map((text) => plain(" ", text));
  const start = isFirst ? 0 : CONTEXT_LINES;
  const end = lines.length - (isLast ? 0 : CONTEXT_LINES);
  if (end - start < 3) return lines;
  return [...lines.slice(0, start), { folded: lines.slice(start, end) }, ...lines.slice(end)];
}

/** Compares two JSON texts, of which one is null for a new or removed tool. No changed line is ever left out. */
export function diffJson(before: string | null, after: string | null): DiffRow[] {
  const isHuge = Math.max(before?.length ?? 0, after?.length ?? 0) > MAX_INDENTED_LENGTH;
  return diffLines(linesOf(before, isHuge), linesOf(after, isHuge));
}

export function diffLines(olds: string[], news: string[]): DiffRow[] {
  const deadline = Date.now() + TIME_MS;
  const bounds: Bounds = () => ({ maxEditLength: MAX_EDITS, timeout: deadline - Date.now() });
  const runs = diffArrays(olds, news, bounds());
  if (!runs) return replace(olds, news, bounds);

  return runs.flatMap((run, index) => {
    const [previous, next] = [runs[index - 1], runs[index + 1]];
    if (run.removed) return replace(run.value, next?.added ? next.value : [], bounds);
    if (run.added) return previous?.removed ? [] : replace([], run.value, bounds);
    return fold(run.value, !previous, !next);
  });
}
