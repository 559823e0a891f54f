// Made-up servers, whose tools are the size of real ones: 1.1 kB each, and one in eight with a character beyond Latin-1.
import { text } from "node:stream/consumers";
import { type Listening, listen, sendJson } from "../../tests/fixtures/http.ts";
import { MODERN_VERSION } from "../../workers/upstream/protocol.ts";

export const TOOLS_PER_SERVER = 20;
const VOCABULARY = 5000;
const SYLLABLES = [..."bdfgklmnprtvz"].flatMap((consonant) => [..."aeiou"].map((vowel) => consonant + vowel));

type Tool = { name: string; description: string; inputSchema: object };

export type Servers = Listening & { /** How often any of them has been listed. */ listings(): number };

function wordOf(rank: number): string {
  const rest = Math.floor(rank / SYLLABLES.length);
  return (rest > 0 ? wordOf(rest) : "") + SYLLABLES[rank % SYLLABLES.length];
}

/** Words that occur by Zipf's law, and are the same for the same seed. */
function writerOf(seed: number): (count: number) => string[] {
  let state = seed + 1;
  function next(): string {
    state = (Math.imul(state, 1_664_525) + 1_013_904_223) >>> 0;
    return wordOf(SYLLABLES.length + Math.floor(VOCABULARY ** (state / 2 ** 32)));
  }
  return (count) => Array.from({ length: count }, next);
}

export function serverName(server: number): string {
  return `server-${server}`;
}

/** The tools are numbered across all servers. A description begins with a word that no other has. */
export function toolOf(number: number): Tool {
  const write = writerOf(number);
  const ownWord = wordOf(2 * VOCABULARY + number);
  const parameter = (_: unknown, at: number): [string, object] => [
    `${write(2).join("_")}_${at}`,
    { type: "string", description: write(17).join(" ") },
  ];
  return {
    name: [...write(2), number % TOOLS_PER_SERVER].join("_"),
    description: `${ownWord}${number % 8 === 0 ? " —" : ""} ${write(48).join(" ")}.`,
    inputSchema: { type: "object", properties: Object.fromEntries(Array.from({ length: 5 }, parameter)) },
  };
}

export function wireNameOf(number: number): string {
  return `${serverName(Math.floor(number / TOOLS_PER_SERVER))}__${toolOf(number).name}`;
}

/** Each has its number for a path. */
export async function startServers(): Promise<Servers> {
  let listings = 0;
  const listening = await listen(async (request, response) => {
    const { id, method } = JSON.parse(await text(request));
    const first = Number(request.url?.split("/").at(-1)) * TOOLS_PER_SERVER;
    if (method === "tools/list") listings++;
    const content =
      method === "tools/list"
        ? { tools: Array.from({ length: TOOLS_PER_SERVER }, (_, at) => toolOf(first + at)) }
        : { supportedVersions: [MODERN_VERSION], capabilities: { tools: {} } };
    const result = { resultType: "complete", ttlMs: 0, cacheScope: "private", ...content };
    sendJson(response, 200, { jsonrpc: "2.0", id, result });
  });
  return { ...listening, listings: () => listings };
}
