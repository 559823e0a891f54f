import querystring from "node:querystring";

/** Shorter values, such as a version header's "2", would match by chance all over a message. */
const SHORTEST_MASKED = 6;
const QUOTE_LENGTH = 300;

/** Servers like to repeat a secret in the error that refuses it. */
export function mask(secrets: string[], text: string): string {
  return secrets
    .flatMap(partsOf)
    .flatMap((secret) => [secret, JSON.stringify(secret).slice(1, -1), encodeURIComponent(secret.toWellFormed())])
    .filter((secret) => secret.length >= SHORTEST_MASKED)
    .sort((a, b) => b.length - a.length)
    .reduce((masked, secret) => masked.replaceAll(secret, "[secret]"), text);
}

/** A secret also shows in parts: without its scheme, line by line, or as the password of a connection string. */
function partsOf(value: string): string[] {
  const password = /^[\w+]+:\/\/[^/:@]*:([^@]+)@/.exec(value)?.[1] ?? "";
  return [value, value.replace(/^\w+ +/, ""), ...value.split(/\r?\n/), password, querystring.unescape(password)];
}

/** Another party's words, fit to stand in one of Patchbay's messages. Masked first, so no half of a secret is left. */
export function quoteWithout(secrets: string[], text: string): string {
  const line = mask(secrets, text)
    .replace(/[\s\p{Cc}]+/gu, " ")
    .trim();
  return `"${line.length > QUOTE_LENGTH ? `${line.slice(0, QUOTE_LENGTH)}…` : line}"`;
}

/** Ends a sentence with a full stop, unless it has one, perhaps inside a closing quotation. */
export function fullStop(clause: string): string {
  return /[.!?]"?$/.test(clause) ? clause : `${clause}.`;
}
