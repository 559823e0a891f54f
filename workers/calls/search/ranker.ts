import { wordsOf } from "./words.ts";

// BM25 over weighted fields (Robertson, Zaragoza and Taylor, 2004). It knows nothing of callers, catalogs or caches.

export type Document = { name: string; server: string; description: string; parameters: string };

/**
 * From a term's start, `postings` has the number of documents with that term, and then for each its position and what
 * the term adds to its score. One array takes a third of the memory that one for each term would.
 */
export type Index = { documentCount: number; starts: Map<string, number>; postings: Float32Array };

const FIELD_WEIGHTS: [keyof Document, number][] = [
  ["name", 2],
  ["server", 1],
  ["description", 1],
  ["parameters", 0.5],
];
const K1 = 1.2;
const B = 0.75;

/** A word is also a term in its singular, so that "issues" finds "issue", though less well than it finds itself. */
const SINGULAR = "~";
/** The beginning of a word of a name counts for a little, so that "repo" finds "list_repositories". */
const BEGINNING = "^";
const BEGINNING_WEIGHT = 0.5;
const BEGINNING_LENGTHS = { least: 3, most: 12 };

export function buildIndex(documents: Document[]): Index {
  // Positions and frequencies, in turns.
  const occurrences = new Map<string, number[]>();
  let size = 0;
  const lengths = documents.map((document, at) => {
    const { frequencies, length } = countTerms(document);
    frequencies.forEach((frequency, term) => {
      const found = occurrences.get(term);
      if (found === undefined) occurrences.set(term, [at, frequency]);
      else found.push(at, frequency);
    });
    size += 2 * frequencies.size;
    return length;
  });

  const meanLength = lengths.reduce((sum, length) => sum + length, 0) / documents.length;
  const starts = new Map<string, number>();
  const postings = new Float32Array(size + occurrences.size);
  let end = 0;
  for (const [term, found] of occurrences) {
    const holders = found.length / 2;
    const rarity = Math.log(1 + (documents.length - holders + 0.5) / (holders + 0.5));
    const weight = rarity * (term.startsWith(BEGINNING) ? BEGINNING_WEIGHT : 1);
    starts.set(term, end);
    postings[end++] = holders;
    for (let at = 0; at < found.length; at += 2) {
      const position = found[at] ?? 0;
      const frequency = found[at + 1] ?? 0;
      const relativeLength = (lengths[position] ?? 0) / meanLength;
      postings[end++] = position;
      postings[end++] = (weight * frequency * (K1 + 1)) / (frequency + K1 * (1 - B + B * relativeLength));
    }
  }
  return { documentCount: documents.length, starts, postings };
}

/** A score for every document, by position, so that another ranker's can be blended in. Zero is no match. */
export function score({ documentCount, starts, postings }: Index, query: string): Float64Array {
  const scores = new Float64Array(documentCount);
  const terms = wordsOf(query).flatMap((word) => [word, SINGULAR + singularOf(word), BEGINNING + word]);
  for (const term of new Set(terms)) {
    const start = starts.get(term);
    if (start === undefined) continue;
    const posting = postings.subarray(start + 1, start + 1 + 2 * (postings[start] ?? 0));
    for (let at = 0; at < posting.length; at += 2) {
      const position = posting[at] ?? 0;
      scores[position] = (scores[position] ?? 0) + (posting[at + 1] ?? 0);
    }
  }
  return scores;
}

function countTerms(document: Document): { frequencies: Map<string, number>; length: number } {
  const frequencies = new Map<string, number>();
  let length = 0;
  for (const [field, weight] of FIELD_WEIGHTS) {
    for (const word of wordsOf(document[field])) {
      const terms = [word, SINGULAR + singularOf(word), ...(field === "name" ? beginningsOf(word) : [])];
      for (const term of terms) frequencies.set(term, (frequencies.get(term) ?? 0) + weight);
      length += weight;
    }
  }
  return { frequencies, length };
}

function beginningsOf(word: string): string[] {
  const { least, most } = BEGINNING_LENGTHS;
  const count = Math.min(word.length - 1, most) - least + 1;
  return Array.from({ length: count }, (_, more) => BEGINNING + word.slice(0, least + more));
}

function singularOf(word: string): string {
  if (word.length < 4 || !word.endsWith("s")) return word;
  if (/[^aeiou]ies$/.test(word)) return `${word.slice(0, -3)}y`;
  if (/(ss|x|ch|sh)es$/.test(word)) return word.slice(0, -2);
  return /[su]s$/.test(word) ? word : word.slice(0, -1);
}
