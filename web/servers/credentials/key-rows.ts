import { changedFields } from "../../lib/changed-fields.ts";
import type { ServerChange } from "../mutations.ts";
import type { Server } from "../queries.ts";

export type Origin = Server["credentialOrigins"][number]["origin"];
export type StoredKeys = Pick<Server, "envKeys" | "argKeys" | "personalKeys" | "credentialOrigins">;

/** Where a key's value is to come from. `shared` is the organization's secret, or else the deployment's variable. */
export type KeyValue = { source: "server" | "shared" | "member"; value: string };
export type KeyRow = KeyValue & { id: number; key: string; place: "env" | "args" | "both" };

export function originOf(stored: StoredKeys | undefined, key: string): Origin | undefined {
  return stored?.credentialOrigins.find((each) => each.key === key)?.origin;
}

/** A stored value cannot be read, so it starts empty, and empty means "keep it". */
export function storedValue(origin: Origin | undefined): KeyValue {
  if (origin === "organization" || origin === "deployment") return { source: "shared", value: "" };
  return { source: origin === "member" ? "member" : "server", value: "" };
}

export function keyRowsOf({ envKeys, argKeys, credentialOrigins }: StoredKeys): KeyRow[] {
  return credentialOrigins.map(({ key, origin }, id) => {
    const place = !argKeys.includes(key) ? "env" : envKeys.includes(key) ? "both" : "args";
    return { id, key, place, ...storedValue(origin) };
  });
}

export function addKey(rows: KeyRow[], row: Partial<KeyRow> = {}): KeyRow[] {
  return [...rows, { id: (rows.at(-1)?.id ?? 0) + 1, key: "", place: "env", source: "server", value: "", ...row }];
}

export function withoutPersonal(rows: KeyRow[]): KeyRow[] {
  return rows.map((row) => (row.source === "member" ? { ...row, source: "server" } : row));
}

/** The values that were entered, and null for each key that is newly pointed at the shared value. */
export function credentialsChange(
  stored: StoredKeys | undefined,
  values: [key: string, KeyValue][],
): Pick<ServerChange, "credentials"> {
  const changed = values.flatMap(([key, { source, value }]): [string, string | null][] => {
    if (source === "server") return value.trim() ? [[key, value]] : [];
    return source === "shared" && storedValue(originOf(stored, key)).source !== "shared" ? [[key, null]] : [];
  });
  return changed.length > 0 ? { credentials: Object.fromEntries(changed) } : {};
}

function declared(rows: KeyRow[]): Pick<ServerChange, "envKeys" | "argKeys" | "personalKeys"> {
  const keysOf = (isMeant: (row: KeyRow) => boolean): string[] => rows.filter(isMeant).map(({ key }) => key);
  return {
    envKeys: keysOf(({ place }) => place !== "args"),
    argKeys: keysOf(({ place }) => place !== "env"),
    personalKeys: keysOf(({ source }) => source === "member"),
  };
}

export function keysChange(stored: StoredKeys | undefined, rows: KeyRow[]): ServerChange {
  const lists = changedFields(declared(stored ? keyRowsOf(stored) : []), declared(rows));
  // Their order is that of the appended arguments, so those that stay keep theirs.
  const kept = stored?.argKeys.filter((key) => lists.argKeys?.includes(key)) ?? [];
  return {
    ...lists,
    ...(lists.argKeys && { argKeys: [...new Set([...kept, ...lists.argKeys])] }),
    ...credentialsChange(
      stored,
      rows.map((row) => [row.key, row]),
    ),
  };
}
