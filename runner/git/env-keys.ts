import { posix } from "node:path";
import type { Candidate } from "../../workers/runner/protocol.ts";

const NAME = "([A-Za-z_]\\w{0,127})";
const QUOTED = `\\s{0,40}["'\`]${NAME}["'\`]\\s{0,40}`;
const HAS_DEFAULT = String.raw`(\s{0,40}(?:\?\?|\|\||or\b)(?! ?(?:""|'')))?`;

/** The first group is the variable, and the second is there if the code has a default for it. */
const READS = [
  String.raw`process\.env\??\.${NAME}${HAS_DEFAULT}`,
  String.raw`(?:process\.env|\benviron)\[${QUOTED}\]${HAS_DEFAULT}`,
  String.raw`(?:\benviron\.get|\bgetenv)\(${QUOTED}(,(?! ?(?:""|''|None))|\) or\b)?`,
].map((pattern) => new RegExp(pattern, "g"));
const DESTRUCTURING = /\{([^{}]{1,2000})\}\s{0,40}=\s{0,40}process\.env\b/g;

/** A default for one of these is a placeholder, not a value that works. */
const CREDENTIAL = /(?:KEY|TOKEN|SECRET|PASSWORD|PASSWD|CREDENTIALS?|DSN)(?:_|$)/i;
const PROVIDED = /^(?:PATH|HOME|USER|LANG|PWD|SHELL|TMPDIR|TZ|CI|DEBUG|NODE_ENV|NODE_OPTIONS|PYTHON\w+|npm_\w+)$/;

export function findEnvKeys(sources: string[]): Pick<Candidate, "envKeys" | "optionalEnvKeys"> {
  const isNeeded = new Map<string, boolean>();
  const note = (name: string, hasDefault: boolean): void => {
    if (!PROVIDED.test(name)) isNeeded.set(name, isNeeded.get(name) || !hasDefault || CREDENTIAL.test(name));
  };
  for (const source of sources) {
    for (const read of READS)
      for (const [, name = "", fallback] of source.matchAll(read)) note(name, fallback !== undefined);
    for (const [, list = ""] of source.matchAll(DESTRUCTURING)) {
      for (const [, name = "", rest = ""] of list.matchAll(/(?:^|,)\s*([A-Za-z_]\w*)([^,]*)/g))
        note(name, rest.includes("="));
    }
  }
  const names = [...isNeeded.keys()].sort();
  return {
    envKeys: names.filter((name) => isNeeded.get(name)),
    optionalEnvKeys: names.filter((name) => !isNeeded.get(name)),
  };
}

/** The paths that a file's imports may mean. The caller knows which of them exist. */
export function importsIn(path: string, source: string): string[] {
  const beside = (name: string): string => posix.join(posix.dirname(path), name);
  if (path.endsWith(".py")) {
    const modules = source.matchAll(/^[ \t]{0,40}(?:from|import) \.?([\w.]{1,200})/gm);
    return [...modules].map(([, module = ""]) => beside(`${module.replaceAll(".", "/")}.py`));
  }
  return [...source.matchAll(/\b(?:from|import|require)[ (]{0,3}["'](\.\.?\/[^"'\n]{1,300})["']/g)].flatMap(
    ([, name = ""]) =>
      [name, name.replace(/js$/, "ts"), ...[".ts", ".js", "/index.ts", "/index.js"].map((ending) => name + ending)].map(
        beside,
      ),
  );
}
