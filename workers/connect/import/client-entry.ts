import { ApiError, invalidField } from "../../platform/errors.ts";
import { limits } from "../../platform/limits.ts";
import { describeIssue } from "../../platform/routing.ts";
import { splitWords } from "../../platform/words.ts";
import { type OAuthSpellings, Spellings } from "./spellings.ts";

type Common = {
  description?: string;
  enabled: boolean;
  env: Map<string, string>;
  disabledTools: string[];
  timeoutSeconds?: number;
  notes: string[];
};
export type LocalEntry = Common & { command: string; args: string[]; cwd?: string };
export type RemoteEntry = Common & {
  url: string;
  /** Undefined where the client tries both. */
  type?: "http" | "sse";
  headers: Map<string, string>;
  oauth?: OAuthSpellings;
};
/** One client's entry, in words that no longer depend on the client. Its placeholders are still in it. */
export type Entry = LocalEntry | RemoteEntry;

/** By a type's letters, so that `streamable-http` and `streamableHttp` are one. */
const TYPES = new Map<string, "stdio" | "http" | "sse" | "remote">([
  ["stdio", "stdio"],
  ["local", "stdio"],
  ["http", "http"],
  ["streamablehttp", "http"],
  ["streamable", "http"],
  ["sse", "sse"],
  ["remote", "remote"],
  ["url", "remote"],
]);

/** Throws an `ApiError` that says why the entry is of no use. */
export function readEntry(settings: unknown): Entry {
  if (typeof settings !== "object" || settings === null || Array.isArray(settings)) {
    throw unusable("It must be an object with a command or a url.");
  }
  const given = Object.entries(settings).filter(([, value]) => value !== null && value !== "");
  const parsed = Spellings.safeParse(Object.fromEntries(given));
  if (!parsed.success) throw describeIssue(parsed.error.issues[0]);
  const fields = parsed.data;

  const typeName = fields.type ?? fields.transport ?? fields.transportType;
  const type = TYPES.get(typeName?.toLowerCase().replace(/[-_ ]/g, "") ?? "");
  const command = fields.command ?? fields.cmd;
  const url = (fields.httpUrl ?? fields.url ?? fields.serverUrl ?? fields.uri)?.trim();
  if (command === undefined && url === undefined) throw unusable("It has neither a command nor a url.");
  if (typeName !== undefined && type === undefined) throw invalidField("type", "must be stdio, http or sse.");

  const unknown = given.map(([key]) => key).filter((key) => !Object.hasOwn(Spellings.shape, key));
  const common = readCommon(fields, unknown);
  if (type === "stdio" || (type === undefined && command !== undefined)) {
    if (command === undefined) throw invalidField("command", "is needed for a stdio server.");
    if (url !== undefined) common.notes.push("It has a command and a URL. The URL was left out.");
    return readLocal(command, fields, common);
  }
  if (url === undefined) throw invalidField("url", "is needed for a remote server.");
  if (command !== undefined) common.notes.push("It has a command and a URL. The command was left out.");
  const statedType = type === "remote" ? undefined : type;
  const oauth = fields.oauth ?? fields.auth;
  return { ...common, url, type: fields.httpUrl ? "http" : statedType, headers: readHeaders(fields), oauth };
}

export function unusable(reason: string): ApiError {
  return new ApiError(400, "invalid_entry", reason);
}

/** For an entry whose address or bridge would make a loop. */
export function isPatchbay(): ApiError {
  return new ApiError(400, "is_patchbay", "It leads to Patchbay itself.");
}

function readCommon(fields: Spellings, unknown: string[]): Common {
  const notes: string[] = [];
  if (unknown.length > 0) {
    const names = unknown.slice(0, 10).map((key) => key.slice(0, 40));
    notes.push(`These settings were left out: ${names.join(", ")}${unknown.length > 10 ? " and more" : ""}.`);
  }
  if (unknown.includes("envFile")) notes.push("Patchbay reads no envFile. Add its variables as credentials.");
  const allowed = fields.enabled_tools ?? fields.includeTools ?? fields.available_tools ?? fields.tools;
  if (Array.isArray(allowed) && allowed.length > 0 && !allowed.includes("*")) {
    notes.push("The config allows only some of its tools. Here all are on, until you switch the others off.");
  }

  const passedOn = [...(fields.env_vars ?? []), ...(fields.env_keys ?? [])];
  return {
    description: fields.description,
    enabled: fields.enabled !== false && fields.disabled !== true,
    env: new Map([
      ...passedOn.map((key) => [key, reference(key)] as const),
      ...pairs(fields.env, fields.environment, fields.envs),
    ]),
    disabledTools: fields.disabledTools ?? fields.disabled_tools ?? fields.excludeTools ?? [],
    timeoutSeconds: readTimeout(fields, notes),
    notes,
  };
}

function readTimeout({ timeout, tool_timeout_sec, type, command }: Spellings, notes: string[]): number | undefined {
  let seconds = tool_timeout_sec;
  if (seconds === undefined && timeout !== undefined) {
    if (type === "remote" || (type === "local" && Array.isArray(command))) {
      notes.push("Its timeout was left out, since OpenCode means the listing of tools by it.");
      return undefined;
    }
    // Cline and Roo Code count in seconds, up to an hour. Gemini CLI and others count in milliseconds.
    seconds = timeout > limits.maxTimeoutSeconds ? timeout / 1000 : timeout;
    if (timeout >= 1000) notes.push(`Its timeout of ${timeout} was read as ${seconds} seconds.`);
  }
  if (seconds === undefined || seconds <= 0) return undefined;
  if (seconds > limits.maxTimeoutSeconds) notes.push(`Its timeout was cut to ${limits.maxTimeoutSeconds} seconds.`);
  return Math.min(Math.ceil(seconds), limits.maxTimeoutSeconds);
}

function readLocal(
  written: NonNullable<Spellings["command"]>,
  { args = [], cwd }: Spellings,
  common: Common,
): LocalEntry {
  if (typeof written === "object" && !Array.isArray(written)) {
    const env = new Map([...common.env, ...pairs(written.env)]);
    return { ...common, env, command: written.path, args: written.args ?? args, cwd };
  }
  // Cursor takes a whole command line. A path is left alone, since it may hold spaces of its own.
  const isLine = typeof written === "string" && args.length === 0 && /^[\w.-]+\s+\S/.test(written);
  if (isLine) common.notes.push("Its command line was split into a command and arguments.");
  const [command = "", ...rest] = isLine ? splitWords(written) : [written].flat();
  return { ...common, command, args: [...rest, ...args], cwd };
}

function readHeaders(fields: Spellings): Map<string, string> {
  const { headers, http_headers, requestOptions, requestInit, bearer_token_env_var: variable } = fields;
  const found = new Map(pairs(headers, http_headers, requestOptions?.headers, requestInit?.headers));
  for (const [name, key] of pairs(fields.env_http_headers)) found.set(name, reference(key));
  const token = variable === undefined ? fields.bearer_token : reference(variable);
  return token === undefined ? found : found.set("Authorization", `Bearer ${token}`);
}

/** Null unsets a name, in the clients that allow it. */
function pairs(...maps: (Record<string, string | null> | null | undefined)[]): [string, string][] {
  return maps.flatMap((map) => Object.entries(map ?? {})).filter((pair): pair is [string, string] => pair[1] !== null);
}

export function reference(key: string): string {
  return `\${${key}}`;
}
