// Arguments are read as text and never parsed whole, since parsing would round numbers, reorder keys and drop repeats.

const TOKEN = /"[^"\\]*(?:\\.[^"\\]*)*"|\{\s*\}|\[\s*\]|[{}[\],:]|[^\s"{}[\],:]+/gs;
/** Deeper levels are indented no further, so that nesting cannot multiply the size. */
const MAX_INDENT = 12;

export type ArgumentField = { name: string; isText: boolean; value: string };

function depthChange(token: string): number {
  return Number(token === "{" || token === "[") - Number(token === "}" || token === "]");
}

function indentTokens(tokens: string[]): string {
  let depth = 0;
  const newLine = (): string => `\n${"  ".repeat(Math.min(depth, MAX_INDENT))}`;
  const written = tokens.map((token) => {
    const change = depthChange(token);
    depth += change;
    if (change < 0) return newLine() + token;
    if (change > 0 || token === ",") return token + newLine();
    return token === ":" ? ": " : token;
  });
  return written.join("");
}

/** Changes nothing but the white space between tokens. */
export function indentJson(text: string): string {
  return indentTokens(text.match(TOKEN) ?? []);
}

/** The members of a JSON object, in its order. A string is unescaped, and any other value stays JSON. */
export function fieldsOf(text: string): ArgumentField[] {
  const members: string[][] = [[]];
  let depth = 0;
  for (const token of (text.match(TOKEN) ?? []).slice(1, -1)) {
    depth += depthChange(token);
    if (depth === 0 && token === ",") members.push([]);
    else members.at(-1)?.push(token);
  }
  return members.flatMap(([name, _colon, ...value]) => {
    if (name === undefined) return [];
    const written = indentTokens(value);
    const isText = written.startsWith('"');
    return { name: JSON.parse(name), isText, value: isText ? JSON.parse(written) : written };
  });
}
