import { limits } from "../../platform/limits.ts";
import { fillIn, keyFor, placeholdersIn } from "../../servers/index.ts";
import { reference, unusable } from "./client-entry.ts";

/** Continue's `${{ secrets.KEY }}`, and what only the client could look up, such as `{file:…}` or `${config:…}`. */
const CONTINUE = /\$\{\{ ?(?:secrets|inputs)\.([A-Za-z_][\w-]{0,127}) ?\}\}/g;
const LOOK_UP = /(?:\{file:|\$\{(?:config|command|localEnv|containerEnv):)([^{}]{1,100})\}/g;
/** Gemini CLI's `$KEY` and Windows' `%KEY%`. Only as a word of their own, so that `pa$SWORD` stays a password. */
const SHELL_VARIABLE = /(?<=^|[ :;])(?:\$([A-Z_][A-Z0-9_]{0,127})|%([A-Z_][A-Z0-9_]{2,127})%)(?=$|[/\\:;])/g;
/** What a README leaves for its reader, such as `<token>` or `Bearer YOUR_API_KEY`. */
export const BLANK = /^((?:Bearer|Basic|Token) )?(?:<[^<>]{1,100}>|your[-_ ][a-z_ -]{1,100})$/i;

/** Rewrites the placeholders that a record would not know as `${KEY}`. The others stay as they are written. */
export function respell(text: string): string {
  return text
    .replace(CONTINUE, (_, key: string) => reference(key))
    .replace(LOOK_UP, (_, name: string) => reference(keyFor(name)));
}

/** The same for the value of a variable or a header, where more spellings are safe to assume. A blank gets `ownKey`. */
export function respellValue(text: string, ownKey: string): string {
  return respell(text)
    .replace(SHELL_VARIABLE, (_, unix?: string, windows?: string) => reference(unix ?? windows ?? ownKey))
    .replace(BLANK, (_, scheme = "") => scheme + reference(ownKey));
}

export function keysIn(...texts: string[]): string[] {
  return [...new Set(texts.flatMap(placeholdersIn).map(({ key }) => key))];
}

/** The values that placeholders bring along, as in `${PORT:-3000}`. An empty one is none. */
export function defaultsIn(...texts: string[]): Map<string, string> {
  return new Map(texts.flatMap(placeholdersIn).flatMap(({ key, fallback }) => (fallback ? [[key, fallback]] : [])));
}

/** Fills a text from `given` and from its own defaults, if they cover all of its placeholders. */
export function resolve(text: string, given: ReadonlyMap<string, string>): { value?: string; open: string[] } {
  const values = defaultsIn(text);
  const keys = keysIn(text);
  for (const key of keys) {
    const value = given.get(key);
    if (value !== undefined) values.set(key, value);
  }
  const open = keys.filter((key) => !values.has(key));
  if (open.length > 0) return { open };
  const added = placeholdersIn(text).reduce((sum, { key }) => sum + (values.get(key)?.length ?? 0), 0);
  if (added > limits.credentialLength) throw unusable("One of its values is too long once it is filled in.");
  return { value: fillIn(text, values), open };
}
