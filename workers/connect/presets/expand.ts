import type { Definition, Method } from "./definition.ts";
import type { PresetField } from "./schemas.ts";

export type Choice = { preset: Definition; method: Method; allowWrites?: boolean; mounts?: { path: string }[] };

/** The fields of a record that its preset decides. */
export type Expansion = {
  type: "http" | "stdio";
  url?: string;
  headers?: Record<string, string>;
  command?: string;
  args?: string[];
  env?: Record<string, string>;
  files?: Record<string, string>;
  envKeys: string[];
  argKeys: string[];
  personalKeys: string[];
};

export function expand({ preset, method, allowWrites, mounts = [] }: Choice): Expansion {
  const { connection: usual = preset.connection, writable = preset.writable } = method;
  const connection = allowWrites && writable ? writable : usual;
  // No preset puts a credential among the arguments, where every user of the runner's host could read it.
  const keys = { envKeys: keysIn(method, "credentials", "login"), argKeys: [], personalKeys: keysIn(method, "login") };
  if (connection.type === "http") return { ...connection, headers: method.headers ?? {}, ...keys };

  const folders = preset.needsMounts ? mounts.map(({ path }) => path) : [];
  return { env: {}, files: {}, ...connection, args: [...connection.args, ...folders], ...keys };
}

function keysIn({ fields }: Method, ...places: PresetField["place"][]): string[] {
  return fields.filter(({ place }) => places.includes(place)).map(({ key }) => key);
}
