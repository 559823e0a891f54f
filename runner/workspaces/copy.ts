import { existsSync } from "node:fs";
import { appendFile, chmod, mkdir, readFile, writeFile } from "node:fs/promises";
import { join } from "node:path";
import { LRUCache } from "lru-cache";
import type { RestoreRequest, Saved } from "../../workers/runner/workspace-protocol.ts";
import { type Git, gitIn, openGit, textOf } from "../git/git.ts";
import { remove, removeWritten } from "../host/files.ts";
import { Refused, refusalOf } from "../refusal.ts";
import { capture, newSnapshot, type Stamps } from "./capture.ts";
import type { View } from "./reading.ts";

/** These outrank every .gitattributes, which could otherwise rewrite a file, or keep its diff from the reviewer. */
const ATTRIBUTES = "* -text -filter -ident !eol !working-tree-encoding !diff\n";
const GIT_SECONDS = 90;

/** By folder, for the copies whose snapshot is known to match their files. Any other is captured before its use. */
const captured = new LRUCache<string, Stamps>({ max: 20 });

/**
 * A workspace on the runner's disk. Commands see `files` and `home`. They never see `git`, nor `snapshots`, which lists
 * those that the copy has been at.
 */
export class Copy implements View {
  readonly git: Git;
  readonly workspace: NonNullable<View["workspace"]>;
  head = "";
  /** Why the snapshot is behind the files, if it is. */
  problem: string | undefined;
  readonly #folder: string;

  /** Throws unless the copy has been at the saved snapshot, and at any that are `also` named. It may be further on. */
  static async open(folder: string, saved: Saved, ...also: string[]): Promise<Copy> {
    const past = await pastOf(folder);
    if (![saved.snapshot, ...also].every((snapshot) => past.includes(snapshot))) {
      throw new Refused("not_restored", "The runner has lost its copy of the workspace. Try again.");
    }
    const copy = new Copy(folder, { ...saved, snapshot: past.at(-1) ?? "" });
    copy.head = await textOf(copy.git(["rev-parse", `${copy.workspace.snapshot}^`]));
    if (!captured.has(folder)) await copy.#capture(undefined);
    return copy;
  }

  /** From packs that have been taken in. Two calls may both ask for it, and the second must not undo the first's work. */
  static async restore(folder: string, { saved, roots }: RestoreRequest): Promise<void> {
    if ((await pastOf(folder)).includes(saved.snapshot)) return;
    const files = join(folder, "files");
    await remove(join(folder, "snapshots"));
    await removeWritten(files);
    await mkdir(files);
    const git = await openGit(join(folder, "git"), AbortSignal.timeout(GIT_SECONDS * 1000));
    await mkdir(join(folder, "git/info"), { recursive: true });
    await writeFile(join(folder, "git/info/attributes"), ATTRIBUTES);
    await writeFile(join(folder, "git/shallow"), roots.map((root) => `${root}\n`).join(""));
    const failure = "The workspace cannot be restored";
    await git(["read-tree", saved.snapshot], { failure });
    await git(["checkout-index", "--all"], { failure, env: { GIT_WORK_TREE: files } });
    await writeFile(join(folder, "snapshots"), `${saved.snapshot}\n`);
    captured.set(folder, new Map());
  }

  private constructor(folder: string, saved: Saved) {
    // No caller's signal, since what a cancelled command has left is still to be captured.
    const git = gitIn(join(folder, "git"), new AbortController().signal);
    this.git = (args, options) =>
      git(args, { seconds: GIT_SECONDS, failure: "The workspace cannot be read", ...options });
    this.workspace = { ...saved, files: join(folder, "files") };
    this.#folder = folder;
  }

  /** Lets `work` change the files, and takes a snapshot however it ends. */
  async change<Value>(work: (files: string) => Promise<Value>): Promise<Value> {
    const stamps = captured.get(this.#folder);
    captured.delete(this.#folder);
    try {
      return await work(this.workspace.files);
    } finally {
      await this.#capture(stamps);
    }
  }

  async moveTo(tree: string, head: string): Promise<void> {
    const snapshot = await newSnapshot(this.git, tree, head);
    await appendFile(join(this.#folder, "snapshots"), `${snapshot}\n`);
    this.workspace.snapshot = snapshot;
    this.head = head;
  }

  treeOf(commit: string): Promise<string> {
    return textOf(this.git(["rev-parse", `${commit}^{tree}`]));
  }

  async #capture(earlier: Stamps | undefined): Promise<void> {
    const { git, head, workspace } = this;
    try {
      // If a command had locked it, no later one could get in to undo that.
      await chmod(workspace.files, 0o755);
      for (const name of ["index", "index.lock"]) await remove(join(this.#folder, "git", name));
      const place = { git, files: workspace.files, shadow: join(this.#folder, "shadow") };
      const { tree, stamps } = await capture(place, head, earlier);
      if (tree !== (await this.treeOf(workspace.snapshot))) await this.moveTo(tree, head);
      captured.set(this.#folder, stamps);
      this.problem = undefined;
    } catch (error) {
      const isLocked = (error as NodeJS.ErrnoException).code === "EACCES";
      this.problem = isLocked ? "A file or a folder may not be read. Change its mode." : refusalOf(error).message;
    }
  }
}

async function pastOf(folder: string): Promise<string[]> {
  if (!existsSync(join(folder, "files"))) return [];
  return (await readFile(join(folder, "snapshots"), "utf8").catch(() => "")).match(/^\w{40}$/gm) ?? [];
}
