import { limits } from "../../platform/limits.ts";

const SUGGESTIONS = 5;
const LEAST_LIKENESS = 0.3;

/** The names most like a wrong one, by the pairs of letters that they share. The server's part may have been left out. */
export function nearestNames(tools: { name: string; ownName: string }[], wrong: string): string[] {
  const wanted = pairsOf(wrong.slice(0, limits.nameLength).replace(/^mcp__/, ""));
  return tools
    .map(({ name, ownName }) => ({ name, likeness: Math.max(likeness(wanted, name), likeness(wanted, ownName)) }))
    .filter((tool) => tool.likeness >= LEAST_LIKENESS)
    .sort((a, b) => b.likeness - a.likeness)
    .slice(0, SUGGESTIONS)
    .map(({ name }) => name);
}

/** Dice's coefficient. */
function likeness(wanted: Set<string>, name: string): number {
  const pairs = pairsOf(name);
  return (2 * wanted.intersection(pairs).size) / (wanted.size + pairs.size);
}

function pairsOf(name: string): Set<string> {
  const letters = ` ${name.toLowerCase().replace(/[\s_.-]+/g, "")} `;
  const pairs = new Set<string>();
  for (let end = 2; end <= letters.length; end++) pairs.add(letters.slice(end - 2, end));
  return pairs;
}
