import { existsSync } from "node:fs";
import { mkdir, writeFile } from "node:fs/promises";
import { join, relative } from "node:path";
import { fileURLToPath, pathToFileURL } from "node:url";
import pLimit, { type LimitFunction } from "p-limit";
import type { RepositoryAccess } from "../../workers/runner/protocol.ts";
import { isWithin, namesIn, realOrNothing, remove } from "../host/files.ts";
import type { Host } from "../host/host.ts";
import { Refused } from "../refusal.ts";
import { type Git, gitIn, remoteOptions } from "./git.ts";

/** So that the same files always make the same commit. */
const SNAPSHOT_AUTHOR = Object.fromEntries(
  ["AUTHOR", "COMMITTER"].flatMap((role) => [
    [`GIT_${role}_NAME`, "Patchbay"],
    [`GIT_${role}_EMAIL`, "patchbay@localhost"],
    [`GIT_${role}_DATE`, "2000-01-01T00:00:00Z"],
  ]),
);
const NOT_IN_SNAPSHOT = ["node_modules", ".venv", "venv", "__pycache__"];

/** A bare copy of each repository, which no child can see. A server gets the files of one commit, and no `.git`. */
export class Mirrors {
  readonly #host: Host;
  readonly #turns = new Map<string, LimitFunction>();

  constructor(host: Host) {
    this.#host = host;
  }

  ids(): Promise<string[]> {
    return namesIn(this.#host.path("repositories"));
  }

  remove(id: string): Promise<void> {
    return this.#inTurn(id, () => remove(this.#host.path("repositories", id)));
  }

  /** Fetches the branch, and lets `read` look at its head. */
  atHead<Value>(
    access: RepositoryAccess,
    signal: AbortSignal,
    read: (git: Git, commit: string) => Promise<Value>,
  ): Promise<Value> {
    return this.#inTurn(access.id, async () => {
      const git = await this.#open(access, signal);
      return read(git, await this.#fetch(git, access));
    });
  }

  checkOut(access: RepositoryAccess, commit: string, target: string, signal: AbortSignal): Promise<void> {
    return this.#inTurn(access.id, async () => {
      const git = await this.#open(access, signal);
      const isThere = (): Promise<boolean> =>
        git(["cat-file", "-e", `${commit}^{tree}`]).then(
          () => true,
          () => false,
        );
      if (!(await isThere())) await this.#fetch(git, access, commit);
      if (!(await isThere())) {
        const message = `The repository no longer has commit ${commit.slice(0, 7)}. Reinstall to move to its branch's head.`;
        throw new Refused("git_failed", message);
      }
      await git(["read-tree", commit]);
      await git(["checkout-index", "--all"], { env: { GIT_WORK_TREE: target } });
    });
  }

  #inTurn<Value>(id: string, work: () => Promise<Value>): Promise<Value> {
    const turn = this.#turns.get(id) ?? pLimit(1);
    this.#turns.set(id, turn);
    return turn(work);
  }

  async #open({ id }: RepositoryAccess, signal: AbortSignal): Promise<Git> {
    const folder = this.#host.path("repositories", id);
    await mkdir(folder, { recursive: true, mode: 0o700 });
    // A git that was killed leaves its locks, and only one runs here at a time.
    for (const name of ["index", "index.lock", "shallow.lock"]) await remove(join(folder, name));
    // The folder of a local repository may be another user's.
    await writeFile(join(folder, ".gitconfig"), "[safe]\n\tdirectory = *\n");
    const git = gitIn(folder, signal);
    await git(["init", "--quiet", "--bare", "--template="]);
    return git;
  }

  /** Returns the commit that was fetched: the one that is wanted, or else the branch's head. */
  async #fetch(git: Git, access: RepositoryAccess, wanted?: string): Promise<string> {
    const folder = /^(?:\/|file:)/.test(access.url) ? await this.#localFolder(access.url) : undefined;
    if (folder && ![".git", "objects"].some((name) => existsSync(join(folder, name))))
      return this.#snapshot(git, folder);

    const options = folder ? { env: { GIT_ALLOW_PROTOCOL: "file" } } : await remoteOptions(access);
    const url = folder ? pathToFileURL(folder).href : access.url;
    const branch = access.branch ?? "HEAD";
    const fetch = (ref: string, ...flags: string[]): Promise<Buffer> =>
      git(["fetch", "--quiet", "--no-tags", ...flags, "--", url, ref], options);
    // Not every host serves a single commit, or one that is not a branch's head.
    await fetch(wanted ?? branch, "--depth=1").catch(async (error: Error) => {
      if (wanted === undefined && !error.message.includes("shallow")) throw error;
      const isShallow = (await git(["rev-parse", "--is-shallow-repository"])).includes("true");
      await fetch(branch, ...(isShallow ? ["--unshallow"] : []));
    });
    return (await git(["rev-parse", "FETCH_HEAD^{commit}"])).toString().trim();
  }

  /** A folder that git does not manage becomes a commit as it is now. */
  async #snapshot(git: Git, folder: string): Promise<string> {
    const hidden = this.#host.hiddenFolders
      .filter((each) => isWithin(folder, each))
      .map((each) => `/${relative(folder, each)}`);
    const excluded = [...NOT_IN_SNAPSHOT, ...hidden].map(
      (pattern) => `--exclude=${pattern.replace(/[*?[\\]/g, "\\$&")}`,
    );
    const env = { GIT_WORK_TREE: folder };
    const files = await git(["ls-files", "-z", "--others", "--exclude-standard", ...excluded], { env });
    await git(["update-index", "--add", "-z", "--stdin"], { env, input: files.toString() });
    const tree = (await git(["write-tree"])).toString().trim();
    return (await git(["commit-tree", "-m", "Snapshot", tree], { env: SNAPSHOT_AUTHOR })).toString().trim();
  }

  async #localFolder(url: string): Promise<string> {
    if (this.#host.settings.patchbayDataDir === undefined) {
      throw new Refused("git_failed", "A folder can be a repository only under `npm start`. Use a git URL.");
    }
    const path = url.startsWith("/") ? url : fileURLToPath(url);
    const folder = await realOrNothing(`${path}/`);
    if (folder === undefined) throw new Refused("git_failed", `There is no folder ${path} on the runner's machine.`);
    if (this.#host.isHidden(folder)) throw new Refused("git_failed", `${path} holds Patchbay's own data.`);
    return folder;
  }
}
