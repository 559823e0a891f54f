import { type Access, isReadOnly, type KnownServer } from "../../access/index.ts";
import { type Entry, fullName } from "../../catalog/index.ts";
import { digest } from "../../platform/digest.ts";
import type { Env } from "../../platform/env.ts";
import { asObject, type JsonObject } from "../../platform/json.ts";
import { ViewCache } from "../../platform/view-cache.ts";
import { hashOfOffers, type Offer, offersTo, viewKey } from "../offers.ts";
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
  entry: Entry;
};

/** The tools that a caller may use, and no others: what is hidden cannot take a place or move a score. */
export type Toolbox = { tools: Tool[]; index: Index; byLowerCaseName: Map<string, Tool[]> };

const INDEXED_CHARACTERS = 4096;
/** Estimates of what V8 spends. */
const BYTES = { perTool: 800, perTerm: 80 };

const toolboxes = new ViewCache(bytesOf);

export async function loadToolbox(env: Env, access: Access, only?: KnownServer): Promise<Toolbox> {
  const view = viewKey(access, only);
  const known = toolboxes.get(view);
  if (known !== undefined) return known;

  const offers = await offersTo(env, access, "tools", only);
  const hasOwnNames = only !== undefined;
  const readOnly = offers.flatMap(({ source, entries }) => entries.map((entry) => Number(isReadOnly(source, entry))));
  const hash = digest(`${hashOfOffers(offers)} ${hasOwnNames} ${readOnly.join("")}`);
  return toolboxes.share(view, hash, () => buildToolbox(offers.flatMap((offer) => toolsOf(offer, hasOwnNames))));
}

/** The whole definition, as a search returns it. */
export function definitionOf({ name, fullName, entry }: Tool): JsonObject {
  const names = { name, fullName };
  return { ...names, description: "", ...entry.definition, ...names };
}

function toolsOf({ source, entries }: Offer, hasOwnNames: boolean): Tool[] {
  return entries.map((entry) => {
    const { title, description = "", annotations, inputSchema } = entry.definition;
    return {
      name: hasOwnNames ? entry.name : entry.wireName,
      fullName: fullName(source.name, entry.name),
      ownName: entry.name,
      wireName: entry.wireName,
      serverName: source.name,
      isReadOnly: isReadOnly(source, entry),
      about: `${title ?? asObject(annotations).title ?? ""} ${description}`.slice(0, INDEXED_CHARACTERS),
      parameters: Object.keys(asObject(asObject(inputSchema).properties))
        .join(" ")
        .slice(0, INDEXED_CHARACTERS),
      entry,
    };
  });
}

export function buildToolbox(tools: Tool[]): Toolbox {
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

/** The definitions count too, since this may outlive their catalogs. */
function bytesOf({ tools, index }: Toolbox): number {
  let bytes = BYTES.perTool + index.starts.size * BYTES.perTerm + index.postings.byteLength;
  for (const { entry, about, parameters } of tools)
    bytes += BYTES.perTool + entry.length + about.length + parameters.length;
  return bytes;
}
