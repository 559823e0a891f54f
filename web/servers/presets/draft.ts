import { credentialsChange, type KeyValue } from "../credentials/key-rows.ts";
import type { ServerChange } from "../mutations.ts";
import type { Server } from "../queries.ts";
import type { Method, Preset } from "./queries.ts";

/** What was edited in a preset's form. `values` is by the key of a field. */
export type PresetEdits = { method?: string; allowWrites?: boolean; values?: Record<string, KeyValue> };

function choiceOf(stored: Server | undefined): { method?: string; allowWrites: boolean } {
  const source = stored?.source?.kind === "preset" ? stored.source : undefined;
  return { method: source?.method, allowWrites: source?.allowWrites ?? false };
}

export function chosen(
  preset: Preset,
  stored: Server | undefined,
  edits: PresetEdits,
): { method: Method; allowWrites: boolean } {
  const { method: id = preset.defaultMethod, allowWrites } = { ...choiceOf(stored), ...edits };
  // Every preset has a method.
  const method = preset.methods.find((each) => each.id === id) ?? (preset.methods[0] as Method);
  return { method: allowWrites ? { ...method, ...method.writable } : method, allowWrites };
}

/** Stored values count only while the record keeps its address. */
export function keptRecord(stored: Server | undefined, method: Method, allowWrites: boolean): Server | undefined {
  const moves = stored?.type !== "stdio" && allowWrites !== choiceOf(stored).allowWrites;
  const isElsewhere = method.id !== choiceOf(stored).method && (method.url ?? null) !== stored?.url;
  return moves || isElsewhere ? undefined : stored;
}

export function presetChange(preset: Preset, stored: Server | undefined, edits: PresetEdits): ServerChange {
  const { method, allowWrites } = chosen(preset, stored, edits);
  const before = choiceOf(stored);
  const editedIn = (place: string): [string, KeyValue][] =>
    Object.entries(edits.values ?? {}).filter(([key]) =>
      method.fields.some((field) => field.key === key && field.place === place),
    );
  const app = editedIn("auth").flatMap(([key, { value }]) => (value.trim() ? [[key, value.trim()]] : []));
  const isAnother = method.id !== before.method || allowWrites !== before.allowWrites;
  return {
    ...(isAnother && {
      source: {
        kind: "preset",
        presetName: preset.name,
        method: method.id,
        ...(preset.canAllowWrites && { allowWrites }),
      },
    }),
    ...credentialsChange(keptRecord(stored, method, allowWrites), editedIn("credentials")),
    ...(app.length > 0 && { auth: { type: "oauth2", ...Object.fromEntries(app) } }),
  };
}
