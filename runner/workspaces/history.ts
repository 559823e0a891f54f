import type { ChangedFile, DiffOf, InputOf, OutputOf } from "../../workers/runner/workspace-protocol.ts";
import { type Git, textOf } from "../git/git.ts";
import { badInput } from "../refusal.ts";
import type { View } from "./reading.ts";

export const EMPTY_TREE = "4b825dc642cb6eb9a060e54bf8d69288fbee4904";

const MESSAGE_LENGTH = 4000;
const CHANGES: Record<string, ChangedFile["change"]> = { A: "added", D: "deleted" };
const LITERALLY = { env: { GIT_LITERAL_PATHSPECS: "1" }, config: { "core.quotePath": "false" } };

export async function log({ git, head, workspace }: View, input: InputOf<"log">): Promise<OutputOf<"log">> {
  const range = input.isOwnOnly && workspace ? `${workspace.baseCommit}..${head}` : head;
  const args = ["log", "-z", `--max-count=${input.count}`, "--format=%H%n%an%n%aI%n%B", range];
  const output = await git([...args, "--", ...(input.path ? [input.path] : [])], LITERALLY);
  const commits = output
    .toString()
    .split("\0")
    .slice(0, -1)
    .map((entry) => {
      const [id = "", author = "", date = "", ...lines] = entry.split("\n");
      return { id, author, date, message: lines.join("\n").trim().slice(0, MESSAGE_LENGTH).toWellFormed() };
    });
  return { commits };
}

export async function diff(view: View, { of, path, room }: InputOf<"diff">): Promise<OutputOf<"diff">> {
  const { git, head, workspace } = view;
  const range = [...(await endsOf(view, of)), "--", ...(path ? [path] : [])];
  const files = await changedFiles(git, range);
  const patch = await git(["diff-tree", "-r", "--patch", ...range], { ...LITERALLY, mostBytes: room + 1 });
  return {
    ...(workspace && { snapshot: workspace.snapshot, head }),
    // A name with its numbers takes about a hundred characters.
    files: files.slice(0, Math.ceil(room / 400)),
    totalFiles: files.length,
    patch: patch.subarray(0, room).toString(),
    ...(patch.length > room && { isCut: true }),
  };
}

export async function changedFiles(git: Git, range: string[]): Promise<ChangedFile[]> {
  const fieldsOf = async (format: string): Promise<string[]> =>
    (await git(["diff-tree", "-r", "-z", format, ...range], LITERALLY)).toString().split("\0").slice(0, -1);
  const [counts, kinds] = await Promise.all([fieldsOf("--numstat"), fieldsOf("--name-status")]);
  return counts.map((line, index) => {
    const [added = null, removed = null] = line.split("\t", 2).map((count) => (count === "-" ? null : Number(count)));
    return { path: kinds[2 * index + 1] ?? "", change: CHANGES[kinds[2 * index] ?? ""] ?? "changed", added, removed };
  });
}

async function endsOf({ git, head, workspace }: View, of: DiffOf): Promise<[from: string, to: string]> {
  const { baseCommit = head, snapshot = head } = workspace ?? {};
  if (of === "all") return [baseCommit, snapshot];
  if (of === "uncommitted") return [head, snapshot];
  if (of === "committed") return [baseCommit, head];
  // Only the branch's own: the repository's copy may also hold commits from an earlier address.
  const history = (await textOf(git(["rev-list", "--parents", head]))).split("\n");
  const [commit, parent] = history.find((line) => line.startsWith(of))?.split(" ") ?? [];
  if (commit === undefined) throw badInput(`There is no commit ${of} in the history that was fetched.`);
  if (parent !== undefined) return [parent, commit];
  if (/^tree \w+\nparent /.test(await textOf(git(["cat-file", "commit", commit])))) {
    throw badInput(`What came before ${of} was not fetched.`);
  }
  return [EMPTY_TREE, commit];
}
