import { splitWords } from "../../platform/words.ts";
import { SyntaxFault } from "../../platform/yaml.ts";
import { type LocalEntry, type RemoteEntry, unusable } from "./client-entry.ts";
import { OAuthSpellings } from "./spellings.ts";
import { parseJsonc } from "./syntaxes.ts";

const WRAPPER = /^mcp-remote(?:@[^\s/]+)?$/;
/** The words that may come before it. After any other, it is an argument of some other program. */
const LAUNCHER = /^(?:npx|bunx|pnpx|npm|pnpm|yarn|bun|deno|run|exec|dlx|x|cmd|wsl|sh|bash|zsh)$/;
const SHELL = /^(?:cmd|sh|bash|zsh)$/;
const ADDRESS = /^(?:https?:\/\/|\$\{|\{env:)/i;

const FLAGS_WITH_VALUE = new Set([
  "--header",
  "--transport",
  "--ignore-tool",
  "--resource",
  "--static-oauth-client-info",
  "--static-oauth-client-metadata",
  "--host",
  "--auth-timeout",
]);
/** They concern the wrapper's own process, so nothing is lost with them. */
const IDLE_FLAGS = new Set(["--allow-http", "--debug", "--silent", "--host", "--auth-timeout"]);

/** The remote server behind an `mcp-remote` wrapper, or undefined if the entry is no such wrapper. */
export function unwrap(entry: LocalEntry): RemoteEntry | undefined {
  const { command, args, cwd: _cwd, ...common } = entry;
  const words = wrappersArguments([command, ...args]);
  if (words === undefined) return undefined;
  const { flags, others } = readFlags(words);
  const url = others.find((word) => ADDRESS.test(word));
  if (url === undefined) throw unusable("It runs mcp-remote, but gives it no URL.");

  const remote: RemoteEntry = { ...common, url, headers: new Map(), disabledTools: [...common.disabledTools] };
  const notes = new Set(["It ran through mcp-remote. Patchbay connects to the server itself."]);
  for (const [flag, value] of flags) {
    if (flag === "--header") {
      const [, name, content = ""] = /^\s*([\w-]+)\s*:(.*)$/s.exec(value) ?? [];
      if (name === undefined) throw unusable('Each --header of mcp-remote must have the form "Name: value".');
      remote.headers.set(name, content.trim());
    } else if (flag === "--transport") {
      // With `http-first` and `sse-first`, it falls back to the other.
      if (value.endsWith("-only")) remote.type = value === "sse-only" ? "sse" : "http";
    } else if (flag === "--ignore-tool") {
      if (value.includes("*")) notes.add("An --ignore-tool with a * was left out. Switch those tools off here.");
      else remote.disabledTools.push(value);
    } else if (flag.startsWith("--static-oauth-client-")) {
      if (value.startsWith("@")) notes.add(`The file of ${flag} cannot be read here. Enter it under OAuth.`);
      else remote.oauth = { ...remote.oauth, ...readOAuth(flag, value) };
    } else if (!IDLE_FLAGS.has(flag)) {
      notes.add(`The option ${flag} of mcp-remote was left out.`);
    }
  }
  return { ...remote, notes: [...notes, ...common.notes] };
}

function wrappersArguments(words: string[]): string[] | undefined {
  const last = words.at(-1) ?? "";
  // A shell may get the whole line as one argument. One that does more than start the wrapper is left as it is.
  const isLine = SHELL.test(programName(words[0] ?? "")) && /^(?:\/c|-l?c)$/i.test(words.at(-2) ?? "");
  if (isLine && /[;&|<>`]|\$\(/.test(last.replace(/"[^"$`]*"|'[^']*'/g, ""))) return undefined;
  const all = isLine ? [...words.slice(0, -1), ...splitWords(last)] : words;

  for (const [index, word] of all.entries()) {
    const name = index === 0 ? programName(word) : word.replace(/^npm:/, "");
    // In `npx -p mcp-remote@latest mcp-remote …`, the first only names the package.
    if (/^(?:-p|--package)$/.test(all[index - 1] ?? "")) continue;
    if (WRAPPER.test(name)) return all.slice(index + 1);
    if (!/^(?:-|\/[a-z]$)/i.test(word) && !LAUNCHER.test(programName(word))) return undefined;
  }
  return undefined;
}

function programName(path: string): string {
  const file = path.split(/[\\/]/).at(-1) ?? "";
  return file
    .trim()
    .toLowerCase()
    .replace(/\.(?:exe|cmd|bat)$/, "");
}

function readFlags(words: string[]): { flags: [string, string][]; others: string[] } {
  const flags: [string, string][] = [];
  const others: string[] = [];
  const rest = words.values();
  for (const word of rest) {
    const [, flag, attached] = /^(--[a-z][a-z-]{0,60})(?:=(.*))?$/s.exec(word) ?? [];
    if (flag === undefined) others.push(word);
    else flags.push([flag, attached ?? (FLAGS_WITH_VALUE.has(flag) ? rest.next().value : undefined) ?? ""]);
  }
  return { flags, others };
}

function readOAuth(flag: string, json: string): OAuthSpellings {
  try {
    const parsed = OAuthSpellings.safeParse(parseJsonc(json));
    if (parsed.success) return parsed.data;
  } catch (error) {
    if (!(error instanceof SyntaxFault)) throw error;
  }
  throw unusable(`The ${flag} of mcp-remote must be a JSON object.`);
}
