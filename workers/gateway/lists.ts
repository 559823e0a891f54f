import { LRUCache } from "lru-cache";
import { offersTo, viewKey } from "../calls/index.ts";
import { type Entry, qualifyUri } from "../catalog/index.ts";
import type { JsonObject } from "../platform/json.ts";
import { MEBIBYTE } from "../platform/limits.ts";
import { type Era, LISTS, type ListKind } from "../upstream/index.ts";
import { deferredList, defers } from "./deferred-list.ts";
import type { Endpoint } from "./endpoint.ts";
import { toolForLegacyClient } from "./eras.ts";

const serialized = new LRUCache<string, string>({
  maxSize: 16 * MEBIBYTE,
  sizeCalculation: (text, key) => text.length + key.length,
});

/** A whole list as a JSON array. It comes from the stored catalogs, so no server can delay it. */
export async function serializedList(endpoint: Endpoint, kind: ListKind, era: Era): Promise<string> {
  const { runtime, access, only, toolMode } = endpoint;
  const key = `${viewKey(access, only)} ${kind} ${era} ${toolMode}`;
  const known = serialized.get(key);
  if (known !== undefined) return known;

  const offers = await offersTo(runtime.env, access, kind, only);
  const definitions =
    kind === "tools" && defers(endpoint, offers)
      ? deferredList(endpoint, offers)
      : offers.flatMap(({ source, entries }) =>
          entries.map((entry) => (only ? entry.definition : qualified(source.name, kind, entry))),
        );
  const text = JSON.stringify(
    kind === "tools" && era === "legacy" ? definitions.map(toolForLegacyClient) : definitions,
  );
  serialized.set(key, text);
  return text;
}

function qualified(serverName: string, kind: ListKind, { definition, name, wireName }: Entry): JsonObject {
  const { key } = LISTS[kind];
  return { ...definition, [key]: key === "name" ? wireName : qualifyUri(serverName, name) };
}
