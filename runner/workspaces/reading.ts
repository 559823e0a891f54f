import { limits } from "../../workers/platform/limits.ts";
import type { InputOf, Operation, OutputOf, Reading } from "../../workers/runner/workspace-protocol.ts";
import type { Git } from "../git/git.ts";
import { badInput } from "../refusal.ts";
import { type Content, checkReadable, contentIn, decode, linkRefusal } from "./files.ts";
import { diff, EMPTY_TREE, log } from "./history.ts";

/** What is read: a repository's head, or a workspace. */
export type View = {
  git: Git;
  head: string;
  workspace?: { baseCommit: string; snapshot: string; files: string };
};

const MATCH_LENGTH = 400;
/** Before long lines are shortened. */
const MOST_MATCH_BYTES = 4 * 1024 * 1024;
const SEARCH = { seconds: limits.fileSearchSeconds, failure: "The search failed" };

export const READINGS: { [Name in Reading]: (view: View, input: InputOf<Name>) => Promise<OutputOf<Name>> } = {
  async read(view, { path, line, lines: count = Number.POSITIVE_INFINITY, room }) {
    // From the disk where there is one, which also has the files that are ignored.
    const content = await (view.workspace ? contentIn(view.workspace.files, path) : contentAt(view, path));
    if (Array.isArray(content)) {
      const { kept, ...cut } = firstOf(content.slice(line - 1), room);
      return { entries: kept, ...cut };
    }
    const all = decode(path, content).match(/[^\n]*\n|[^\n]+/g) ?? [];
    const wanted = all.slice(line - 1, line - 1 + count);
    const { kept } = firstOf(wanted, room);
    const [tooLong] = kept.length === 0 ? wanted : [];
    const nextLine = line + Math.max(kept.length, 1);
    return {
      ...(tooLong ? { text: tooLong.slice(0, room).toWellFormed(), isCut: true } : { text: kept.join("") }),
      totalLines: all.length,
      ...(nextLine <= all.length && { nextLine }),
    };
  },

  async list({ git, head, workspace }, { globs, room }) {
    const args = ["diff-tree", "-r", "-z", "--name-only", EMPTY_TREE, workspace?.snapshot ?? head];
    const output = await git([...args, "--", ...globs.map(pathspecOf)], SEARCH);
    const { kept, ...cut } = firstOf(output.toString().split("\0").slice(0, -1), room);
    return { paths: kept, ...cut };
  },

  // Git does the matching, since a process can be stopped where a regular expression in this one could not.
  async search({ git, head, workspace }, { pattern, globs, ignoreCase, context, room }) {
    const commit = workspace?.snapshot ?? head;
    const flags = ["-I", "--line-number", "--perl-regexp", `--context=${context}`, ...(ignoreCase ? ["-i"] : [])];
    const output = await git(["grep", ...flags, "-e", pattern, commit, "--", ...globs.map(pathspecOf)], {
      ...SEARCH,
      mostBytes: MOST_MATCH_BYTES,
      config: { "core.quotePath": "false" },
      env: { LC_ALL: "C.UTF-8" },
    });
    const lines = output.toString().split("\n").filter(Boolean);
    const shortened = lines.map((line) => line.replace(`${commit}:`, "").slice(0, MATCH_LENGTH).toWellFormed());
    const { kept, isCut } = firstOf(shortened, room);
    return { matches: kept.join("\n"), ...((isCut || output.length === MOST_MATCH_BYTES) && { isCut: true }) };
  },

  log,
  diff,
};

export function look<Name extends Reading>(view: View, { name, input }: Operation<Name>): Promise<OutputOf<Name>> {
  return READINGS[name](view, input);
}

async function contentAt({ git, head }: View, path: string): Promise<Content> {
  const list = async (at: string): Promise<string[][]> => {
    const output = await git(["ls-tree", "-z", "--long", head, "--", at], { env: { GIT_LITERAL_PATHSPECS: "1" } });
    return [...output.toString().matchAll(/(\d+) (\w+) (\w+) +(\S+)\t(?:[^\0]*\/)?([^\0]+)\0/g)];
  };
  const [, mode, type, object = "", size] = path === "." ? ["", "", "tree"] : ((await list(path))[0] ?? []);
  if (type === undefined) throw badInput(`There is no ${path}.`);
  if (type === "commit") throw badInput(`${path} is a submodule, whose files are not fetched.`);
  if (type === "tree") return (await list(`${path}/`)).map((entry) => entry[5] + (entry[2] === "blob" ? "" : "/"));
  checkReadable(path, Number(size));
  const bytes = await git(["cat-file", "blob", object]);
  if (mode === "120000") throw linkRefusal(path, bytes.toString());
  return bytes;
}

/** As in .gitignore, a pattern without a slash matches at any depth. */
function pathspecOf(glob: string): string {
  return `:(glob)${glob.includes("/") ? glob : `**/${glob}`}`;
}

/** As many of the first items as there is room for. */
function firstOf(items: string[], room: number): { kept: string[]; isCut?: true } {
  let used = 0;
  const end = items.findIndex((item) => {
    used += item.length + '"",'.length;
    return used > room;
  });
  return end === -1 ? { kept: items } : { kept: items.slice(0, end), isCut: true };
}
