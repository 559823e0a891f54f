import { limits } from "../../platform/limits.ts";
import { nearestNames } from "./nearest.ts";
import { score } from "./ranker.ts";
import type { Tool, Toolbox } from "./toolbox.ts";

/** `notes` are for the model: what was not found, and what to try. `names` answers a query for a server's names. */
export type Findings = { tools: Tool[]; notes: string[]; names?: string[] };

const SELECT = /^select:(.*)$/is;
const SERVER = /^server:\s*(\S+)(.*)$/is;
const REQUIRED = /(?<=^\+|\s\+)\p{L}[\p{L}\p{N}_-]*/gu;
const QUOTED_LENGTH = 300;
/** Each suggestion takes a pass over every name. */
const MISSES_WITH_SUGGESTIONS = 3;

/** The first form that fits the query answers it. */
export function search(toolbox: Toolbox, query: string, most: number): Findings {
  const [, selection] = SELECT.exec(query) ?? [];
  if (selection !== undefined) return select(toolbox, selection);
  const [, serverName, keywords = ""] = SERVER.exec(query) ?? [];
  if (serverName !== undefined) return searchServer(toolbox, serverName.toLowerCase(), keywords.trim(), most);

  const named = toolsNamed(toolbox, query);
  if (query.includes("__")) {
    const meant = named.length > 0 ? named : toolsBeginning(toolbox, query.toLowerCase());
    if (meant.length > 0) return { tools: meant.slice(0, most), notes: [] };
  }
  // A tool's own name may be an ordinary word, so others follow it.
  return found([...new Set([...named, ...rank(toolbox, query, most)])].slice(0, most));
}

/** It tells only of tools that the caller may use, so a hidden name reads as one that does not exist. */
export function describeUnknown(tools: Tool[], name: string): string {
  const nearest = nearestNames(tools, name);
  const advice = nearest.length > 0 ? `The nearest names: ${nearest.join(", ")}` : "Try ToolSearch with keywords.";
  return `Unknown tool: ${name.slice(0, QUOTED_LENGTH)}. ${advice}`;
}

function select(toolbox: Toolbox, selection: string): Findings {
  const split = (text: string, separator: RegExp): string[] =>
    toolsNamed(toolbox, text.trim()).length > 0 ? [text.trim()] : text.split(separator).filter(Boolean);
  const names = [...new Set(split(selection, /,/).flatMap((part) => split(part, /\s+/)))];
  const tools = new Set<Tool>();
  const notes = names.length === 0 ? ['Give one or more names after "select:", with commas between them.'] : [];
  for (const name of names.slice(0, limits.searchResults)) {
    const [tool, ...others] = toolsNamed(toolbox, name);
    if (tool === undefined) {
      notes.push(describeUnknown(notes.length < MISSES_WITH_SUGGESTIONS ? toolbox.tools : [], name));
    } else if (others.length > 0) {
      const choices = [tool, ...others].slice(0, limits.searchResults).map((each) => each.name);
      notes.push(`Several tools are called ${name}. Select one of these: ${choices.join(", ")}`);
    } else tools.add(tool);
  }
  if (names.length > limits.searchResults) {
    notes.push(`One search takes ${limits.searchResults} names. Select the rest in another.`);
  }
  return { tools: [...tools], notes };
}

/** Case counts only where it tells two tools apart. */
function toolsNamed({ byLowerCaseName }: Toolbox, name: string): Tool[] {
  const candidates = byLowerCaseName.get(name.toLowerCase()) ?? [];
  for (const spelling of ["name", "wireName", "fullName", "ownName"] as const) {
    const exact = candidates.filter((tool) => tool[spelling] === name);
    if (exact.length > 0) return exact;
  }
  return candidates;
}

function toolsBeginning({ tools }: Toolbox, start: string): Tool[] {
  return tools.filter((tool) => [tool.wireName, tool.fullName].some((name) => name.toLowerCase().startsWith(start)));
}

function searchServer(toolbox: Toolbox, serverName: string, keywords: string, most: number): Findings {
  const names = toolbox.tools.filter((tool) => tool.serverName === serverName).map((tool) => tool.name);
  if (names.length === 0) {
    const servers = [...new Set(toolbox.tools.map((tool) => tool.serverName))];
    const unknown = `Unknown server: ${serverName.slice(0, QUOTED_LENGTH)}.`;
    return { tools: [], notes: [`${unknown} The servers: ${servers.join(", ") || "none"}`] };
  }
  if (keywords !== "") return found(rank(toolbox, keywords, most, serverName));
  return { tools: [], names, notes: ['These are names only. "select:" followed by names returns their definitions.'] };
}

function rank({ tools, index }: Toolbox, query: string, most: number, serverName?: string): Tool[] {
  const scores = score(index, query);
  const demands = [...new Set(query.toLowerCase().match(REQUIRED))].map(demandFor);
  const best: { tool: Tool; points: number }[] = [];
  tools.forEach((tool, at) => {
    const points = scores[at] ?? 0;
    if (points <= (best[most - 1]?.points ?? (demands.length > 0 ? -1 : 0))) return;
    if ((serverName ?? tool.serverName) !== tool.serverName || !demands.every((isMet) => isMet(tool))) return;
    // After its equals, so that ties keep the order of the list.
    best.splice(best.findLastIndex((other) => other.points >= points) + 1, 0, { tool, points });
    best.splice(most);
  });
  return best.map(({ tool }) => tool);
}

/** A `+word` has to be somewhere in the name, or a whole word of the description. */
function demandFor(word: string): (tool: Tool) => boolean {
  const whole = new RegExp(`(?<![a-z0-9])${word}(?![a-z0-9])`, "i");
  return (tool) => `${tool.serverName}__${tool.ownName}`.toLowerCase().includes(word) || whole.test(tool.about);
}

function found(tools: Tool[]): Findings {
  const advice = 'No tool matches. Try other words, or "server:" and a server\'s name for the names of its tools.';
  return { tools, notes: tools.length > 0 ? [] : [advice] };
}
