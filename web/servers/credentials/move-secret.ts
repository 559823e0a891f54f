import type { Lookalike } from "../../../workers/servers/secret-lookalikes.ts";
import type { ServerChange } from "../mutations.ts";
import type { Server } from "../queries.ts";

type OpenFields = Partial<Pick<Server, "title" | "description" | "command" | "args">>;

export function reference(key: string): string {
  return `\${${key}}`;
}

export function freeKey(wanted: string, taken: string[]): string {
  let key = wanted;
  for (let attempt = 2; taken.includes(key); attempt++) key = `${wanted}_${attempt}`;
  return key;
}

/** The fields that change when the secret gives way to a reference to `key`. */
export function withoutSecret(fields: OpenFields, { field, value }: Lookalike, key: string): OpenFields {
  const replace = (text: string): string => text.split(value).join(reference(key));
  const { args = [], command } = fields;
  if (field === "title" || field === "description") return { [field]: replace(fields[field] ?? "") };
  if (field.startsWith("args."))
    return { args: args.with(Number(field.slice(5)), replace(args[Number(field.slice(5))] ?? "")) };
  if (field !== "command") return {};
  // A command takes no references. A secret gets there as a shell's `KEY=value program`, or with its arguments.
  const [program = null, ...rest] = [...(command ?? "").split(/\s+/).filter((word) => !word.includes(value)), ...args];
  return { command: program, args: rest };
}

/** The request that moves a secret out of a stored record's open field. A preset takes no further keys. */
export function moveStored(server: Server, found: Lookalike): ServerChange {
  const key = freeKey(found.suggestedKey, [...server.envKeys, ...server.argKeys, ...server.envNames]);
  const cleaned = withoutSecret(server, found, key);
  if (server.source?.kind === "preset") return cleaned;
  const list = found.field.startsWith("args.") ? "argKeys" : "envKeys";
  return { ...cleaned, [list]: [...server[list], key], credentials: { [key]: found.value } };
}
