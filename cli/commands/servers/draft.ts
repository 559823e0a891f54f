import type { InferRequestType } from "hono/client";
import { asObject } from "../../../workers/platform/json.ts";
import { findLookalikes } from "../../../workers/servers/secret-lookalikes.ts";
import type { Client } from "../../client/api.ts";
import { usageError } from "../../client/errors.ts";
import { canPrompt, readInput, readSecrets } from "../../client/input.ts";
import { parseObject, splitPair } from "../../client/options.ts";
import { secretRefusal } from "../../client/secret-arguments.ts";
import type { Server } from "./records.ts";

export type NewServer = InferRequestType<Client["mcp"]["servers"]["$post"]>["json"];
export const AUTH_TYPES = {
  none: "none",
  "api-key": "apiKey",
  "personal-key": "personalKey",
  oauth: "oauth2",
} as const;

export type AddOptions = {
  preset?: string;
  method?: string;
  sse?: boolean;
  auth?: keyof typeof AUTH_TYPES;
  header?: string[];
  env?: string[];
  mount?: string[];
  approval?: NewServer["approval"];
  secure?: boolean;
  private?: boolean;
  input?: string;
};
type Pair = ReturnType<typeof splitPair>;

const REFERENCE = /\$\{([A-Za-z_][\w.-]*)\}/g;
const SECRET_NAME = /(?:^authorization|^cookie|key|token|secret|passw(?:or)?d|pwd)$/i;

/** The request that the words describe, with the secrets that they only name. */
export async function draftServer(
  name: string,
  target: string[],
  options: AddOptions,
  stored?: Server,
): Promise<NewServer> {
  const env = (options.env ?? []).map((text) => splitPair(text, "="));
  const headers = (options.header ?? []).map((text) => splitPair(text, ":"));
  refuseInTarget(target);
  refuseInPairs("--env", env);
  refuseInPairs("--header", headers);
  const connection = stored && target.length === 0 ? {} : connectionOf(target, options);
  const further: Partial<NewServer> = options.input ? parseObject(await readInput(options.input), "--input") : {};

  const envKeys = namesWithoutValue(env);
  const needsKey = options.auth === "api-key" && !("apiKey" in asObject(further.auth));
  const secrets = await secretsFor(
    [...(needsKey ? ["apiKey"] : []), ...envKeys, ...namesWithoutValue(headers)],
    options,
  );
  const mounts = options.mount?.map((text) => ({ path: text.replace(/:ro$/, ""), readOnly: text.endsWith(":ro") }));
  const fields = {
    ...connection,
    auth: options.auth && { type: AUTH_TYPES[options.auth], ...(needsKey && { apiKey: secrets.apiKey }) },
    headers: Object.fromEntries(headers.map(([header, value]) => [header, value ?? secrets[header]])),
    env: Object.fromEntries(env.filter(([, value]) => value !== undefined)),
    credentials: Object.fromEntries(envKeys.map((key) => [key, secrets[key]])),
    // A preset declares its own keys.
    envKeys:
      options.preset || stored?.source?.kind === "preset"
        ? []
        : [...new Set([...envKeys, ...referencesIn(options.header)])],
    argKeys: referencesIn(connection.args).filter((key) => !envKeys.includes(key)),
    mounts,
    approval: options.approval,
    protection: options.secure && "secure",
    sharing: options.private && "private",
  };
  const given = Object.entries(fields).filter(([, value]) => value && Object.keys(value).length > 0);
  const joined = given.map(([field, value]) => [
    field,
    field === "args" ? value : join(asObject(further)[field], value),
  ]);
  return { ...further, ...Object.fromEntries(joined), name };
}

/** Standard input cannot be both the record and a secret, or the record's text would be sent to the server as its key. */
export async function secretsFor(names: string[], { input }: AddOptions): Promise<Record<string, string>> {
  if (input !== "-" || names.length === 0 || canPrompt()) return readSecrets(names);
  const hint = "Give --input a file, or put the value in the record.";
  throw usageError(`Standard input holds the record, so it cannot also hold ${names.join(", ")}.`, hint);
}

/** An option adds to what --input says of the same field, as `--auth oauth` does to an OAuth app's id. */
function join(fromInput: unknown, fromOption: unknown): unknown {
  if (Array.isArray(fromInput) && Array.isArray(fromOption)) return [...new Set([...fromInput, ...fromOption])];
  const isObject = typeof fromOption === "object" && !Array.isArray(fromOption);
  return isObject ? { ...asObject(fromInput), ...fromOption } : fromOption;
}

function connectionOf([first, ...args]: string[], { preset, method, sse, input }: AddOptions): Partial<NewServer> {
  if (method && !preset) throw usageError("--method needs --preset.");
  if (preset && first !== undefined) throw usageError("A preset has its own URL or command. Leave yours out.");
  if (preset) return { source: { kind: "preset", presetName: preset, method } };
  if (first === undefined && input) return {};
  if (first === undefined)
    throw usageError("Say where the server is.", "Give its URL, a command after --, or --preset.");
  if (/^[a-z]+:\/\//i.test(first)) {
    if (args.length > 0) throw usageError("A URL takes no further arguments.");
    return { type: sse ? "sse" : "http", url: first };
  }
  if (sse) throw usageError("--sse needs a URL, which starts with https://.");
  return { type: "stdio", command: first, args };
}

function namesWithoutValue(pairs: Pair[]): string[] {
  return pairs.filter(([, value]) => value === undefined).map(([name]) => name);
}

function referencesIn(texts: string[] = []): string[] {
  return [...new Set(texts.flatMap((text) => [...text.matchAll(REFERENCE)].map(([, key = ""]) => key)))];
}

function refuseInTarget(target: string[]): void {
  const [found] = findLookalikes({ args: target });
  if (found === undefined) return;
  if (found.field === "args.0" && URL.canParse(target[0] ?? "")) {
    throw secretRefusal("The URL", "Leave the secret out, and use --auth api-key or --header <name>.");
  }
  throw secretRefusal("The command", `Write '\${${found.suggestedKey}}' in its place, and you will be asked for it.`);
}

function refuseInPairs(option: string, pairs: Pair[]): void {
  for (const [name, value = ""] of pairs) {
    const isNamedSo = SECRET_NAME.test(name) && /^\s*[^\s/]/.test(value) && referencesIn([value]).length === 0;
    if (isNamedSo || findLookalikes({ args: [name, value] }).length > 0) {
      throw secretRefusal(`A value of ${option}`, `Give ${option} only the name, and you will be asked for the value.`);
    }
  }
}
