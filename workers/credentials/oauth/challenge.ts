/** What a server's `WWW-Authenticate` header says (RFC 6750 section 3, RFC 9728 section 5.1). */
export type Challenge = { error: string | undefined; scopes: string[]; metadataUrl: string | undefined };

/** A word with a value is a parameter. One without, at the start or after a comma, is a scheme. */
const WORD = /(, *)?([\w-]+)(?: *= *(?:"((?:[^"\\]|\\.)*)"|([^\s,]*)))?/g;
const HEADER_LENGTH = 8192;

/** Those of the Bearer scheme, or all of them in a header that has no such scheme. */
function parametersOf(header: string): Map<string, string> {
  const all = new Map<string, string>();
  let bearer: Map<string, string> | undefined;
  let current = all;
  for (const [, boundary, word = "", quoted, bare] of `,${header}`.matchAll(WORD)) {
    const [name, value] = [word.toLowerCase(), quoted?.replace(/\\(.)/g, "$1") ?? bare];
    if (value !== undefined) current.set(name, value);
    else if (boundary !== undefined) {
      if (name === "bearer") bearer ??= new Map();
      current = (name === "bearer" && bearer) || all;
    }
  }
  return bearer ?? all;
}

export function readChallenge(headers: Headers): Challenge {
  const parameters = parametersOf(headers.get("www-authenticate")?.slice(0, HEADER_LENGTH) ?? "");
  return {
    error: parameters.get("error"),
    scopes: parameters.get("scope")?.split(" ").filter(Boolean) ?? [],
    metadataUrl: parameters.get("resource_metadata"),
  };
}
