import { findLookalikes } from "../../workers/servers/secret-lookalikes.ts";
import { usageError } from "./errors.ts";

// Arguments show in the shell's history and in every user's process list. A refusal never repeats one.

const API_KEY = /(?<![\w-])pb_[\w-]{43}(?![\w-])/;
const SECRET_OPTION = /^--(?:(?:api-?)?key|token|password|(?:client-)?secret)(?:=|$)/i;

export function secretRefusal(what: string, instead: string): Error {
  return usageError(`${what} seems to hold a secret. Others on this machine can read a command's arguments.`, instead);
}

/** For every command. What follows `--` belongs to another program, whose options these may be. */
export function refuseSecrets(words: string[]): void {
  if (words.some((word) => API_KEY.test(word))) {
    const instead = "Replace that key. Pipe the new one to `patchbay login --with-key`, or set PATCHBAY_API_KEY.";
    throw secretRefusal("An argument", instead);
  }
  const own = words.includes("--") ? words.slice(0, words.indexOf("--")) : words;
  const option = own.map((word) => SECRET_OPTION.exec(word)?.[0]).find(Boolean);
  if (option === undefined) return;
  throw usageError(
    `There is no option ${option.replace("=", "")}: a secret comes from a prompt or standard input, never from an argument.`,
    "See `patchbay login --help` for your own key, and `patchbay servers add --help` for a server's.",
  );
}

/** For free text, in which a name such as `issueKey` says nothing: only well-known kinds of token count. */
export function refuseTokens(words: string[], instead: string): void {
  const isToken = (word: string): boolean => findLookalikes({ title: word.replace(/[=:]/g, " ") }).length > 0;
  if (words.some(isToken)) throw secretRefusal("An argument", instead);
}
