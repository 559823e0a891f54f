import { LRUCache } from "lru-cache";
import { type Access, isReadOnly, type KnownServer } from "../../access/index.ts";
import { fullName } from "../../catalog/index.ts";
import { digest } from "../../platform/digest.ts";
import type { Env } from "../../platform/env.ts";
import { asObject } from "../../platform/json.ts";
import { MEBIBYTE } from "../../platform/limits.ts";
import { type Offer, offersTo, viewKey } from "../offers.ts";
import { buildIndex, type Document, type Index } from "./ranker.ts";

export type Tool = {
  /** As the endpoint lists it. */
  name: string;
  ownName: string;
  wireName: string;
  fullName: string;
  serverName: string;
  isReadOnly: boolean;
  /** Its title and the start of its description. */
  about: string;
  parameters: string;
  /** The whole definition, as a search returns it. */
  json: string;
};

/** The tools that a caller may use, and no others: what is hidden cannot take a place or move a score. */
export type Toolbox = { tools: Tool[]; index: Index; byLowerCaseName: Map<string, Tool[]> };

const INDEXED_CHARACTERS = 4096;
/** Estimates of what V8 spends. */
const BYTES = { perTool: 800, perTerm: 160, perNumber: 10 };

/** By a hash of all that is in them, so callers share one only if they are offered the very same tools. */
const toolboxes = new LRUCache<string, Toolbox>({ maxSize: 16 * MEBIBYTE, sizeCalculation: bytesOf });
const hashByView = new LRUCache<string, string>({ max: 2000 });

export async function loadToolbox(env: Env, access: Access, only?: KnownServer): Promise<Toolbox> {
  const view = viewKey(access, only);
  const known = toolboxes.get(hashByView.get(view) ?? "");
  if (known !== undefined) return known;

  const offers = await offersTo(env, access, "tools", only);
  const tools = offers.flatMap((offer) => toolsOf(offer, only !== undefined));
  const hash = digest(tools.map((tool) => digest(`${tool.wireName} ${tool.isReadOnly} ${tool.json}`)).join());
  const toolbox = toolboxes.get(hash) ?? buildToolbox(tools);
  toolboxes.set(hash, toolbox);
  hashByView.set(view, hash);
  return toolbox;
}

function toolsOf({ source, entries }: Offer, hasOwnNames: boolean): Tool[] {
  return entries.map((entry) => {
    const { title, description = "", annotations, inputSchema } = entry.definition;
    const names = { name: hasOwnNames ? entry.name : entry.wireName, fullName: fullName(source.name, entry.name) };
    return {
      ...names,
      ownName: entry.name,
      wireName: entry.wireName,
      serverName: source.name,
      isReadOnly: isReadOnly(source, entry),
      about: `${title ?? asObject(annotations).title ?? ""} ${description}`.slice(0, INDEXED_CHARACTERS),
      parameters: Object.keys(asObject(asObject(inputSchema).properties))
        .join(" ")
        .slice(0, INDEXED_CHARACTERS),
      json: JSON.stringify({ ...names, description, ...entry.definition, ...names }),
    };
  });
}

function buildToolbox(tools: Tool[]): Toolbox {
  const byLowerCaseName = new Map<string, Tool[]>();
  for (const tool of tools) {
    const spellings = [tool.wireName, tool.fullName, `${tool.serverName}__${tool.ownName}`, tool.ownName];
    for (const name of new Set(spellings.map((spelling) => spelling.toLowerCase()))) {
      const namesakes = byLowerCaseName.get(name);
      if (namesakes === undefined) byLowerCaseName.set(name, [tool]);
      else namesakes.push(tool);
    }
  }
  return { tools, index: buildIndex(tools.map(documentOf)), byLowerCaseName };
}

function documentOf({ ownName, serverName, about, parameters }: Tool): Document {
  return { name: ownName, server: serverName, description: about, parameters };
}

function bytesOf({ tools, index }: Toolbox): number {
  let bytes = BYTES.perTool;
  for (const { json, about, parameters } of tools) {
    bytes += BYTES.perTool + Buffer.byteLength(json) + about.length + parameters.length;
  }
  for (const posting of index.postings.values()) bytes += BYTES.perTerm + posting.length * BYTES.perNumber;
  return bytes;
}
