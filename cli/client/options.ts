import { InvalidArgumentError, Option } from "commander";
import { isObject, JsonError, type JsonObject, parseJson } from "../../workers/platform/json.ts";
import { usageError } from "./errors.ts";

export type JsonFlag = { json?: boolean };

export function jsonOption(): Option {
  return new Option("--json", "print the result as JSON");
}

export function limitOption(byDefault: number, most: number = Number.POSITIVE_INFINITY): Option {
  return new Option("-L, --limit <count>", "show at most this many").default(byDefault).argParser((text) => {
    if (!/^[1-9]\d{0,8}$/.test(text)) throw new InvalidArgumentError("It must be a whole number, from 1 up.");
    if (Number(text) > most) throw new InvalidArgumentError(`It can be at most ${most}.`);
    return Number(text);
  });
}

/** The parser of an option that may be given several times. */
export function repeated(value: string, earlier: string[] = []): string[] {
  return [...earlier, value];
}

/** Splits at the first separator. The value is undefined if there is none. */
export function splitPair(text: string, separator: string): [name: string, value: string | undefined] {
  const at = text.indexOf(separator);
  return at === -1 ? [text, undefined] : [text.slice(0, at), text.slice(at + 1)];
}

/** Numbers keep their digits. An error never quotes the text, which may hold a secret. */
export function parseObject(text: string, what: string): JsonObject {
  try {
    const value = parseJson(text.replace(/^\uFEFF/, ""));
    if (isObject(value)) return value;
    throw usageError(`${what} must be a JSON object, between { and }.`);
  } catch (error) {
    throw error instanceof JsonError ? usageError(`${what} must be a JSON object, but is ${error.message}.`) : error;
  }
}

/** Words such as `count=3`. A value is JSON unless `isText` says otherwise of its name, or it does not parse. */
export function parsePairs(words: string[], isText: (name: string) => boolean): JsonObject {
  const pairs = words.map((word, at) => {
    const [name, value] = splitPair(word, "=");
    if (name === "" || value === undefined) throw usageError(`Value ${at + 1} must have the form name=value.`);
    return [name, isText(name) ? value : jsonOrText(value)];
  });
  return Object.fromEntries(pairs);
}

function jsonOrText(text: string): unknown {
  try {
    JSON.parse(text);
  } catch {
    return text;
  }
  return parseObject(`{"value":${text}}`, "A value").value;
}

/** For a name or an id that goes into a request's path, where a slash or two dots would lead to another route. */
export function pathPart(text: string): string {
  if (/^[\w-]+$/.test(text)) return text;
  throw new InvalidArgumentError("It can hold only letters, digits, - and _.");
}
