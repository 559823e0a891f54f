import { posix } from "node:path";
import { limits } from "../../workers/platform/limits.ts";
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

/** The variables that a file reads, and whether each needs a value. */
export type Reads = Map<string, boolean>;

export function readsIn(source: string): Reads {
  const reads: Reads = new Map();
  const note = (name: string, hasDefault: boolean): void => {
    if (PROVIDED.test(name) || reads.size >= limits.keysPerServer) return;
    reads.set(name, reads.get(name) || !hasDefault || CREDENTIAL.test(name));
  };
  for (const read of READS)
    for (const [, name = "", fallback] of source.matchAll(read)) note(name, fallback !== undefined);
  for (const [, list = ""] of source.matchAll(DESTRUCTURING)) {
    for (const [, name = "", rest = ""] of list.matchAll(/(?:^|,)\s*([A-Za-z_]\w*)([^,]*)/g))
      note(name, rest.includes("="));
  }
  return reads;
}

export function keysFrom(files: Reads[]): Pick<Candidate, "envKeys" | "optionalEnvKeys"> {
  const all: Reads = new Map();
  for (const reads of files) for (const [name, isNeeded] of reads) all.set(name, all.get(name) || isNeeded);
  const names = [...all.keys()].slice(0, limits.keysPerServer).sort();
  return { envKeys: names.filter((name) => all.get(name)), optionalEnvKeys: names.filter((name) => !all.get(name)) };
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
