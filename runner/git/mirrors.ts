import { existsSync } from "node:fs";
import { join, relative } from "node:path";
import { fileURLToPath, pathToFileURL } from "node:url";
import pLimit, { type LimitFunction } from "p-limit";
import type { RepositoryAccess } from "../../workers/runner/protocol.ts";
import { isWithin, namesIn, realOrNothing, remove } from "../host/files.ts";
import type { Host } from "../host/host.ts";
import { Refused } from "../refusal.ts";
import { type Git, type Options, OWN_SIGNATURE, openGit, remoteOptions, textOf } from "./git.ts";

type Extent = { wanted?: string; depth?: number };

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

  /** Fetches the branch, and lets `read` look at its head. With `known`, at that commit instead, while it is here. */
  atHead<Value>(
    access: RepositoryAccess,
    signal: AbortSignal,
    read: (git: Git, commit: string) => Promise<Value>,
    { depth, known }: { depth?: number; known?: string } = {},
  ): Promise<Value> {
    return this.#inTurn(access.id, async () => {
      const git = await this.#open(access, signal);
      return read(git, known && (await has(git, known)) ? known : await this.#fetch(git, access, { depth }));
    });
  }

  checkOut(access: RepositoryAccess, commit: string, target: string, signal: AbortSignal): Promise<void> {
    return this.#inTurn(access.id, async () => {
      const git = await this.#open(access, signal);
      if (!(await has(git, commit))) await this.#fetch(git, access, { wanted: commit });
      if (!(await has(git, commit))) {
        const message = `The repository no longer has commit ${commit.slice(0, 7)}. Reinstall to move to its branch's head.`;
        throw new Refused("git_failed", message);
      }
      await git(["read-tree", commit]);
      await git(["checkout-index", "--all"], { env: { GIT_WORK_TREE: target } });
    });
  }

  async remoteOf(access: RepositoryAccess): Promise<{ url: string; options: Options } | { plainFolder: string }> {
    if (!/^(?:\/|file:)/.test(access.url)) return { url: access.url, options: await remoteOptions(access) };
    const folder = await this.#localFolder(access.url);
    if (![".git", "objects"].some((name) => existsSync(join(folder, name)))) return { plainFolder: folder };
    return { url: pathToFileURL(folder).href, options: { env: { GIT_ALLOW_PROTOCOL: "file" } } };
  }

  #inTurn<Value>(id: string, work: () => Promise<Value>): Promise<Value> {
    const turn = this.#turns.get(id) ?? pLimit(1);
    this.#turns.set(id, turn);
    return turn(work);
  }

  #open({ id }: RepositoryAccess, signal: AbortSignal): Promise<Git> {
    return openGit(this.#host.path("repositories", id), signal);
  }

  /** Returns the commit that was fetched: the one that is wanted, or else the branch's head. */
  async #fetch(git: Git, access: RepositoryAccess, { wanted, depth = 1 }: Extent): Promise<string> {
    const remote = await this.remoteOf(access);
    if ("plainFolder" in remote) return this.#snapshot(git, remote.plainFolder);

    const { url, options } = remote;
    const branch = access.branch ?? "HEAD";
    const fetch = (ref: string, ...flags: string[]): Promise<Buffer> =>
      git(["fetch", "--quiet", "--no-tags", ...flags, "--", url, ref], options);
    // Not every host serves a single commit, or one that is not a branch's head.
    await fetch(wanted ?? branch, `--depth=${depth}`).catch(async (error: Error) => {
      if (wanted === undefined && !error.message.includes("shallow")) throw error;
      const isShallow = (await git(["rev-parse", "--is-shallow-repository"])).includes("true");
      await fetch(branch, ...(isShallow ? ["--unshallow"] : []));
    });
    return textOf(git(["rev-parse", "FETCH_HEAD^{commit}"]));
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
    await git(["update-index", "--add", "-z", "--stdin"], { env, input: files });
    const tree = await textOf(git(["write-tree"]));
    return textOf(git(["commit-tree", "-m", "Snapshot", tree], { env: OWN_SIGNATURE }));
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

function has(git: Git, commit: string): Promise<boolean> {
  return git(["cat-file", "-e", `${commit}^{tree}`]).then(
    () => true,
    () => false,
  );
}
