import { keyFor } from "../../servers/index.ts";
import { type AuthInput, MANAGED_HEADER, type NewServer } from "../../servers/schemas.ts";
import { type Entry, isPatchbay, type LocalEntry, type RemoteEntry, reference } from "./client-entry.ts";
import { unwrap } from "./mcp-remote.ts";
import { BLANK, defaultsIn, keysIn, resolve, respell, respellValue } from "./references.ts";
import type { OAuthSpellings } from "./spellings.ts";

type Given = ReadonlyMap<string, string>;

export type Draft = {
  fields: Omit<NewServer, "name">;
  notes: string[];
  /** Placeholders in the URL or the command that have no value. The record cannot be stored with them. */
  required: string[];
  /** For a variable that has no value, the placeholder that it was made of. */
  madeOf: Map<string, string>;
  /** What the client would have found out by trying, and the first test may correct. */
  guesses: { type: boolean; auth: boolean; wrappersLogin: boolean };
};

/** A file on the machine that the config was written for. */
const LOCAL_PATH = /^(?:[A-Za-z]:[\\/]|\.{1,2}[\\/]|~\/|\/[^/]{2})/;

/** Turns an entry into a record's fields. Values come from the config and from `given`, and from nowhere else. */
export function toRecord(written: Entry, given: Given): Draft {
  const entry = "command" in written ? (unwrap(written) ?? written) : written;
  const { description, enabled, disabledTools, timeoutSeconds } = entry;
  const draft: Draft = {
    fields: { description: description?.slice(0, 2000), enabled, disabledTools, timeoutSeconds },
    notes: [...entry.notes],
    required: [],
    madeOf: new Map(),
    guesses: { type: false, auth: false, wrappersLogin: false },
  };
  if ("command" in entry) addProgram(draft, entry, given);
  else addRemote(draft, entry, given);
  draft.guesses.wrappersLogin = draft.guesses.auth && entry !== written;
  return draft;
}

/** As a synchronization writes it, or by the command's own name. */
function runsBridge(words: string[]): boolean {
  return words.some((word, at) => /(?:^|[/\\])patchbay(?:\.[jt]s)?$/.test(word) && words[at + 1] === "connect");
}

function addProgram(draft: Draft, entry: LocalEntry, given: Given): void {
  if (runsBridge([entry.command, ...entry.args])) throw isPatchbay();
  const command = fillOpenly(draft, "command", entry.command, given);
  const args = entry.args.map(respell);
  const argKeys = keysIn(...args);
  if (args.some((arg, index) => arg !== entry.args[index])) {
    draft.notes.push(`Placeholders in its arguments were rewritten in the form ${reference("KEY")}.`);
  }
  // A credential cannot be blank, and to many programs an empty variable is not the same as none.
  const empty = new Set([...entry.env.keys()].filter((key) => !entry.env.get(key)?.trim() && !given.has(key)));
  if (empty.size > 0) draft.notes.push(`These variables are empty, and are passed on so: ${[...empty].join(", ")}.`);
  const envKeys = [...entry.env.keys()].filter((key) => !empty.has(key));

  const cwd = entry.cwd === undefined ? undefined : resolve(respell(entry.cwd), given).value;
  const hasCwd = cwd?.startsWith("/") ?? false;
  if (entry.cwd !== undefined && !hasCwd) {
    draft.notes.push("Its cwd was left out, as it is no absolute path on the runner. It runs in a folder of its own.");
  }
  if (hasCwd || [command, ...args].some((word) => LOCAL_PATH.test(word))) {
    draft.notes.push("It names files or folders. They must exist on the runner, and be among its granted folders.");
  }
  const blank = args.find((arg) => BLANK.test(arg.replace(/^--[\w-]+=/, "")));
  if (blank) draft.notes.push(`The argument ${blank} seems to be left for you to fill in. Edit it after the import.`);
  if (/^(?:docker|podman)$/.test(command)) {
    draft.notes.push(`It needs ${command} on the runner's machine, and a runner that does not confine processes.`);
  }
  Object.assign(draft.fields, {
    type: "stdio",
    command,
    args,
    envKeys,
    argKeys,
    credentials: credentialsFor(draft, [...envKeys, ...argKeys], entry, defaultsIn(...args), given),
    ...(hasCwd && { cwd }),
    ...(empty.size > 0 && { env: Object.fromEntries([...empty].map((key) => [key, ""])) }),
  } satisfies Draft["fields"]);
}

function addRemote(draft: Draft, entry: RemoteEntry, given: Given): void {
  const url = fillOpenly(draft, "URL", entry.url, given);
  const headers = new Map<string, string>();
  for (const [name, value] of entry.headers) {
    if (MANAGED_HEADER.test(name)) draft.notes.push(`The header ${name} was left out: Patchbay sets it itself.`);
    else if (value.trim() === "") draft.notes.push(`The header ${name} was left out: it is empty.`);
    else headers.set(name, respellValue(value, keyFor(name)));
  }
  const envKeys = keysIn(...headers.values());
  const used = new Set([...envKeys, ...keysIn(JSON.stringify(entry.oauth ?? {}))]);
  const unused = [...entry.env.keys()].filter((key) => !used.has(key));
  if (unused.length > 0)
    draft.notes.push(`These variables were left out, as no header uses them: ${unused.join(", ")}.`);

  const auth = entry.oauth && entry.oauth.enabled !== false ? toOAuth(draft, entry.oauth, entry, given) : undefined;
  const hasKey = [...headers.keys()].some((name) => /auth|key|token|secret/i.test(name));
  draft.guesses = { type: entry.type === undefined, auth: entry.oauth === undefined && !hasKey, wrappersLogin: false };
  Object.assign(draft.fields, {
    type: entry.type ?? (/\/sse\/?$/.test(url.split(/[?#]/)[0] ?? "") ? "sse" : "http"),
    url,
    headers: Object.fromEntries(headers),
    envKeys,
    credentials: credentialsFor(draft, envKeys, entry, defaultsIn(...headers.values()), given),
    ...(auth && { auth }),
  } satisfies Draft["fields"]);
}

/** For the fields that are stored in the clear. They take nothing from `env`, whose values are secrets. */
function fillOpenly(draft: Draft, field: string, text: string, given: Given): string {
  const { value, open } = resolve(respell(text), given);
  if (value !== undefined) return value;
  draft.required = open;
  draft.notes.push(`Its ${field} needs a value for ${open.join(", ")}, which will not be kept secret.`);
  return text;
}

/** A key's value is the one given, else that of the variable of its name, else its placeholder's default. */
function credentialsFor(
  draft: Draft,
  keys: string[],
  { env }: Entry,
  defaults: Given,
  given: Given,
): Record<string, string> {
  const credentials = new Map<string, string>();
  for (const key of new Set(keys)) {
    const variable = env.get(key);
    const template = variable === undefined ? undefined : respellValue(variable, key);
    const resolved = template === undefined ? { value: defaults.get(key), open: [] } : resolve(template, given);
    const value = given.get(key) ?? resolved.value;
    const [first] = resolved.open;
    if (value?.trim()) credentials.set(key, value);
    else if (first !== undefined && template !== undefined) {
      draft.madeOf.set(key, first);
      // The text around the placeholders is not quoted, since it may be a secret.
      const isWhole = /^\$?\{[^{}]*\}$/.test(template);
      const parts = `${resolved.open.map(reference).join(", ")}${isWhole ? "" : " and other text"}`;
      if (!isWhole || first !== key) draft.notes.push(`${key} was made of ${parts}. It needs its whole value.`);
    }
  }
  return Object.fromEntries(credentials);
}

function toOAuth(draft: Draft, oauth: OAuthSpellings, { env }: Entry, given: Given): AuthInput {
  const literals = [...env].filter(([key, value]) => keysIn(respellValue(value, key)).length === 0);
  const values = new Map([...literals, ...given]);
  const fill = (label: string, text = ""): string | undefined => {
    const { value, open } = resolve(respellValue(text, keyFor(label)), values);
    if (open.length > 0) draft.notes.push(`Its OAuth ${label} is a placeholder. Enter it on the server's page.`);
    return value || undefined;
  };
  const clientId = fill("client ID", oauth.clientId ?? oauth.client_id ?? oauth.CLIENT_ID);
  const clientSecret = fill("client secret", oauth.clientSecret ?? oauth.client_secret ?? oauth.CLIENT_SECRET);
  if (clientId) draft.notes.push("Its OAuth app must allow Patchbay's redirect URL, which the server's page shows.");
  const { authorizationUrl, tokenUrl, scopes = oauth.scope } = oauth;
  return { type: "oauth2", clientId, clientSecret: clientId && clientSecret, authorizationUrl, tokenUrl, scopes };
}
