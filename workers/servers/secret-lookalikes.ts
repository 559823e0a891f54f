/** A part of a field that is stored in the clear, and seems to be a secret. */
export type Lookalike = { field: string; value: string; suggestedKey: string };

type OpenFields = {
  name?: string | null;
  title?: string | null;
  description?: string | null;
  command?: string | null;
  args?: string[];
};

const KNOWN_TOKENS: [pattern: RegExp, key: string][] = [
  [/\b(?:gh[pousr]_[A-Za-z0-9]{16,}|github_pat_\w{20,})/g, "GITHUB_TOKEN"],
  [/\bglpat-[\w-]{16,}/g, "GITLAB_TOKEN"],
  [/\bxox[a-z]-[\w-]{10,}/g, "SLACK_TOKEN"],
  [/\bA[KS]IA[A-Z0-9]{16}\b/g, "AWS_ACCESS_KEY_ID"],
  [/\b(?:sk|rk|pb|phx|ntn|sbp|figd|lin_api|npm|hf)[-_](?=[\w-]{0,200}\d)[\w-]{20,}|\bAIza[\w-]{30,}/g, "API_KEY"],
  [/(?<![\w-])eyJ[\w-]{8,}\.[\w-]{8,}\.[\w-]{8,}/g, "TOKEN"],
];

const SECRET_NAME = String.raw`[\w-]{0,40}(?:key|token|secret|password|passwd|pwd)`;
/** `--api-key=…`, `TOKEN=…`, `?key=…`, and `"apiKey": "…"` however often its quotes are escaped. */
const ASSIGNMENT = new RegExp(String.raw`(?<![\w-])(${SECRET_NAME})(?:=|\\*"?: ?)\\*["']?([^\s"'\\&,;}]{8,})`, "gi");
const FLAG = new RegExp(`^--?(${SECRET_NAME})$`, "i");
const URL_PASSWORD = /:\/\/[^\s/:@]{0,200}:([^\s/@]{1,500})@/g;
const BEARER = /\bBearer ([\w.~+/=-]{16,})/g;
/** Also within another parameter's value, which may be a URL itself. */
const SECRET_PARAMETER = /([?&](?=[^=&#?]*(?:key|token|secret|passw|auth|sig|credential))[^=&#?]*=)[^&#]+/gi;
/** Each takes a pass over every field. Further ones are taken out only of the field that they were found in. */
const SOUGHT_IN_ALL_FIELDS = 100;
/** A reference to a credential, or a file's path. */
const NO_SECRET = /^(?:\$|\{|-|\.{0,2}\/|~\/)/;

/** Goes by well-known prefixes, and by what a value is called. It cannot know a secret that has neither. */
export function findLookalikes({ args = [], name, title, description, command }: OpenFields): Lookalike[] {
  const inTexts = Object.entries({ name, title, description, command }).flatMap(([field, text]) =>
    search(field, text ?? ""),
  );
  const inArgs = args.flatMap((text, index) => {
    const field = `args.${index}`;
    const flag = FLAG.exec(args[index - 1] ?? "")?.[1];
    if (flag === undefined || text.length < 8 || NO_SECRET.test(text)) return search(field, text);
    return [{ field, value: text, suggestedKey: keyFor(flag) }];
  });
  return [...inTexts, ...inArgs];
}

/** The name stays, since it is what clients know the server by. */
export function withoutLookalikes<Fields extends OpenFields & { url?: string | null }>(
  fields: Fields,
  standIn = "REDACTED",
): Fields {
  const url = fields.url && urlWithoutLookalikes(fields.url, standIn);
  const found = findLookalikes(fields);
  if (found.length === 0) return { ...fields, url };
  const byField = Map.groupBy(found, ({ field }) => field);
  const clean = (field: string, text: string): string =>
    [...found.slice(0, SOUGHT_IN_ALL_FIELDS), ...(byField.get(field) ?? [])]
      .sort((a, b) => b.value.length - a.value.length)
      .reduce((rest, { value }) => rest.replaceAll(value, standIn), text);
  const { title, description, command, args } = fields;
  return {
    ...fields,
    url,
    title: title && clean("title", title),
    description: description && clean("description", description),
    command: command && clean("command", command),
    args: args?.map((text, index) => clean(`args.${index}`, text)),
  };
}

/** Some servers take their key in the query or the path. */
function urlWithoutLookalikes(url: string, standIn: string): string {
  const [, origin = "", rest = ""] = /^([^/]*\/\/[^/?#]*)?(.*)$/s.exec(url) ?? [];
  const unnamed = rest.replace(SECRET_PARAMETER, (_whole, name) => name + standIn);
  return origin + KNOWN_TOKENS.reduce((text, [pattern]) => text.replace(pattern, standIn), unnamed);
}

function search(field: string, text: string): Lookalike[] {
  const keys = new Map<string, string>();
  for (const [, name = "", value = ""] of text.matchAll(ASSIGNMENT)) {
    // In prose, "token: required" is no secret.
    if (field !== "description" || /\d/.test(value)) keys.set(value, keyFor(name));
  }
  for (const [, value = ""] of text.matchAll(URL_PASSWORD)) keys.set(value, "PASSWORD");
  for (const [, value = ""] of text.matchAll(BEARER)) keys.set(value, "TOKEN");
  for (const [pattern, key] of KNOWN_TOKENS) {
    for (const [value] of text.matchAll(pattern)) keys.set(value, keys.get(value) ?? key);
  }
  return [...keys]
    .filter(([value]) => !NO_SECRET.test(value))
    .map(([value, suggestedKey]) => ({ field, value, suggestedKey }));
}

/** `--api-key` and `apiKey` both give `API_KEY`. */
export function keyFor(name: string): string {
  const words = name.replace(/([a-z0-9])([A-Z])/g, "$1_$2").match(/[A-Za-z0-9]+/g) ?? ["KEY"];
  return words.join("_").toUpperCase().replace(/^\d/, "_$&");
}
