import { hashOfOffers, offersTo, viewKey } from "../calls/index.ts";
import { type Entry, qualifyUri } from "../catalog/index.ts";
import { digest } from "../platform/digest.ts";
import type { JsonObject } from "../platform/json.ts";
import { ViewCache } from "../platform/view-cache.ts";
import { type Era, LISTS, type ListKind } from "../upstream/index.ts";
import { deferredList, defers } from "./deferred/list.ts";
import type { Endpoint } from "./endpoint.ts";
import { toolForLegacyClient } from "./eras.ts";

/** The items of a JSON array, in UTF-8. As text, one character beyond Latin-1 would double its size. */
type SerializedList = { hash: string; chunks: Uint8Array[] };

const DEFINITIONS_PER_CHUNK = 1000;
/** Up to here a copy is quicker than a stream. */
const CHUNKS_COPIED = 2;
const OVERHEAD_BYTES = 500;
const encoder = new TextEncoder();
const lists = new ViewCache<SerializedList>(({ chunks }) =>
  chunks.reduce((sum, { length }) => sum + length, OVERHEAD_BYTES),
);

/** A whole list. It comes from the stored catalogs, so no server can delay it. */
export async function serializedList(endpoint: Endpoint, kind: ListKind, era: Era): Promise<SerializedList> {
  const { runtime, access, only, toolMode } = endpoint;
  const view = `${viewKey(access, only)} ${kind} ${era} ${toolMode}`;
  const known = lists.get(view);
  if (known !== undefined) return known;

  const offers = await offersTo(runtime.env, access, kind, only);
  const deferred = kind === "tools" && defers(endpoint, offers) ? deferredList(endpoint, offers) : undefined;
  const hash = digest(
    `${kind} ${era} ${only !== undefined} ${deferred ? JSON.stringify(deferred) : hashOfOffers(offers)}`,
  );
  return lists.share(view, hash, () => {
    const definitions =
      deferred ??
      offers.flatMap(({ source, entries }) =>
        entries.map((entry) => (only ? entry.definition : qualified(source.name, kind, entry))),
      );
    return {
      hash,
      chunks: encode(kind === "tools" && era === "legacy" ? definitions.map(toolForLegacyClient) : definitions),
    };
  });
}

/** The list between two texts. A long one is streamed, so that callers at the same moment do not each hold a copy. */
export function bodyAround(before: string, { chunks }: SerializedList, after: string): BodyInit {
  const parts = [encoder.encode(`${before}[`), ...chunks, encoder.encode(`]${after}`)];
  if (chunks.length <= CHUNKS_COPIED) return Buffer.concat(parts);
  return new ReadableStream({
    pull(controller): void {
      const part = parts.shift();
      if (part) controller.enqueue(part);
      else controller.close();
    },
  });
}

function encode(definitions: JsonObject[]): Uint8Array[] {
  const chunks: Uint8Array[] = [];
  for (let at = 0; at < definitions.length; at += DEFINITIONS_PER_CHUNK) {
    const items = JSON.stringify(definitions.slice(at, at + DEFINITIONS_PER_CHUNK)).slice(1, -1);
    chunks.push(encoder.encode(at === 0 ? items : `,${items}`));
  }
  return chunks;
}

function qualified(serverName: string, kind: ListKind, { definition, name, wireName }: Entry): JsonObject {
  const { key } = LISTS[kind];
  return { ...definition, [key]: key === "name" ? wireName : qualifyUri(serverName, name) };
}
