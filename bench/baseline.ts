import { STOP_WORDS } from "../workers/calls/search/words.ts";

const K1 = 1.2;
const B = 0.75;

function wordsOf(text: string): string[] {
  const words =
    text
      .replace(/([a-z0-9])([A-Z])/g, "$1 $2")
      .toLowerCase()
      .match(/[\p{L}\p{N}]+/gu) ?? [];
  return words.filter((word) => !STOP_WORDS.has(word));
}

/** Plain BM25 over name and description as one field: what Patchbay's ranker has to match. Ties keep their order. */
export function baselineOver<Tool extends { name: string; description?: string }>(
  tools: Tool[],
): (query: string) => Tool[] {
  const documents = tools.map((tool) => wordsOf(`${tool.name} ${tool.description ?? ""}`));
  const meanLength = documents.flat().length / documents.length;

  function scoresFor(word: string): number[] {
    const counts = documents.map((words) => words.filter((each) => each === word).length);
    const holders = counts.filter(Boolean).length;
    const rarity = Math.log(1 + (documents.length - holders + 0.5) / (holders + 0.5));
    return counts.map((count, at) => {
      const relativeLength = (documents[at]?.length ?? 0) / meanLength;
      return (rarity * count * (K1 + 1)) / (count + K1 * (1 - B + B * relativeLength));
    });
  }

  return (query) => {
    const byWord = [...new Set(wordsOf(query))].map(scoresFor);
    return tools
      .map((tool, at) => ({ tool, score: byWord.reduce((sum, scores) => sum + (scores[at] ?? 0), 0) }))
      .sort((a, b) => b.score - a.score)
      .map(({ tool }) => tool);
  };
}
