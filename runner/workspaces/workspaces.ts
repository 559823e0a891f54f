import { createReadStream } from "node:fs";
import { mkdir, stat } from "node:fs/promises";
import type { ServerResponse } from "node:http";
import { join } from "node:path";
import type { Readable } from "node:stream";
import { pipeline } from "node:stream/promises";
import pLimit, { type LimitFunction } from "p-limit";
import { limits, MEBIBYTE } from "../../workers/platform/limits.ts";
import type { RepositoryAccess } from "../../workers/runner/protocol.ts";
import {
  type ChangesRequest,
  type Operation,
  type OperationAnswer,
  type OperationName,
  type OperationRequest,
  PACK_HEADER,
  type Reading,
  type RestoreRequest,
} from "../../workers/runner/workspace-protocol.ts";
import { type Git, openGit, textOf } from "../git/git.ts";
import type { Mirrors } from "../git/mirrors.ts";
import { namesIn, remove, removeWritten } from "../host/files.ts";
import type { Host } from "../host/host.ts";
import { Refused } from "../refusal.ts";
import { newSnapshot, TOO_MANY_BYTES } from "./capture.ts";
import { Copy } from "./copy.ts";
import { OPERATIONS, type Surroundings } from "./operations.ts";
import { look, type View } from "./reading.ts";
import { tooMuch } from "./walk.ts";

/** A pack is sent in its owner's turn, which a reader that has stalled must not keep. */
const TRANSFER_MS = 100_000;

type Queue = { turn: LimitFunction; removal: AbortController; waiting: number; beforeCommand?: View };
type Pack = { git: Git; revisions: string[]; facts: object; mostBytes: number; tooLarge: Refused };

/** The runner's copies of workspaces, each of which does one thing at a time. R2 has what lasts, as packs of git's. */
export class Workspaces {
  readonly #host: Host;
  readonly #mirrors: Mirrors;
  readonly #queues = new Map<string, Queue>();

  constructor(host: Host, mirrors: Mirrors) {
    this.#host = host;
    this.#mirrors = mirrors;
  }

  ids(): Promise<string[]> {
    return namesIn(this.#host.path("workspaces"));
  }

  /** Ends the command that is running there, and whatever waits for it. */
  remove(id: string): Promise<void> {
    this.#queues.get(id)?.removal.abort(new Refused("outdated", "The workspace has been deleted."));
    return this.#inTurn(id, removeWritten);
  }

  operate(id: string, { saved, operation }: OperationRequest, left: AbortSignal): Promise<OperationAnswer> {
    // A person who reviews must not have to wait for a long command, and these two never look at the files.
    const view = this.#queues.get(id)?.beforeCommand;
    if (view && (operation.name === "diff" || operation.name === "log")) {
      return look(view, operation as Operation<Reading>).then((output) => ({ output, snapshot: saved.snapshot }));
    }
    return this.#inTurn(id, async (folder, queue) => {
      const removed = queue.removal.signal;
      const signal = AbortSignal.any([left, removed]);
      const copy = await Copy.open(folder, saved);
      signal.throwIfAborted();
      if (operation.name === "run")
        queue.beforeCommand = { git: copy.git, head: copy.head, workspace: { ...copy.workspace } };
      const output = await perform(copy, operation, { host: this.#host, mirrors: this.#mirrors, signal }).finally(
        () => {
          queue.beforeCommand = undefined;
        },
      );
      removed.throwIfAborted();
      return { output, snapshot: copy.workspace.snapshot, problem: copy.problem };
    });
  }

  takePack(id: string, input: Readable, signal: AbortSignal): Promise<void> {
    return this.#inTurn(id, async (folder) => {
      const git = await openGit(join(folder, "git"), signal);
      await git(["index-pack", "--stdin"], { input, failure: "The workspace cannot be restored" });
    });
  }

  restore(id: string, request: RestoreRequest): Promise<void> {
    return this.#inTurn(id, (folder) => Copy.restore(folder, request));
  }

  /** What a new workspace starts from: the branch's latest commits, and a first snapshot. */
  sendBase(repository: RepositoryAccess, response: ServerResponse, signal: AbortSignal): Promise<void> {
    const mostBytes = limits.workspaceBaseBytes;
    const tooLarge = new Refused(
      "too_large",
      `The repository's latest commits are larger than ${mostBytes / MEBIBYTE} MiB.`,
    );
    const send = async (git: Git, baseCommit: string): Promise<void> => {
      const snapshot = await newSnapshot(git, `${baseCommit}^{tree}`, baseCommit);
      const roots = (await textOf(git(["rev-list", "--max-parents=0", baseCommit]))).split("\n");
      const pack = { git, revisions: [snapshot], facts: { snapshot, baseCommit, roots }, mostBytes, tooLarge };
      await sendPack(this.#host.path("repositories", repository.id), pack, response);
    };
    return this.#mirrors.atHead(repository, signal, send, { depth: limits.historyCommits });
  }

  sendChanges(id: string, { saved, including }: ChangesRequest, response: ServerResponse): Promise<void> {
    return this.#inTurn(id, async (folder) => {
      const { git, workspace } = await Copy.open(folder, saved, including);
      const { snapshot, baseCommit } = workspace;
      const limit = { mostBytes: limits.workspaceChangesBytes, tooLarge: tooMuch(TOO_MANY_BYTES) };
      await sendPack(folder, { git, revisions: [snapshot, `^${baseCommit}`], facts: { snapshot }, ...limit }, response);
    });
  }

  async #inTurn<Value>(id: string, work: (folder: string, queue: Queue) => Promise<Value>): Promise<Value> {
    const folder = this.#host.path("workspaces", id);
    const queue = this.#queues.get(id) ?? { turn: pLimit(1), removal: new AbortController(), waiting: 0 };
    this.#queues.set(id, queue);
    queue.waiting++;
    try {
      return await queue.turn(() => work(folder, queue));
    } finally {
      if (--queue.waiting === 0) this.#queues.delete(id);
    }
  }
}

function perform<Name extends OperationName>(
  copy: Copy,
  { name, input }: Operation<Name>,
  around: Surroundings,
): Promise<OperationAnswer["output"]> {
  return OPERATIONS[name](copy, input, around);
}

/** By way of a file in `folder`, since R2 must know the length beforehand. */
async function sendPack(folder: string, pack: Pack, response: ServerResponse): Promise<void> {
  const outgoing = join(folder, "outgoing");
  await mkdir(outgoing, { recursive: true });
  try {
    const input = pack.revisions.map((revision) => `${revision}\n`).join("");
    const name = await textOf(pack.git(["pack-objects", "--quiet", "--revs", join(outgoing, "pack")], { input }));
    const file = join(outgoing, `pack-${name}.pack`);
    const { size: bytes } = await stat(file);
    if (bytes > pack.mostBytes) throw pack.tooLarge;
    response.writeHead(200, { "content-length": bytes, [PACK_HEADER]: JSON.stringify({ ...pack.facts, bytes }) });
    await pipeline(createReadStream(file), response, { signal: AbortSignal.timeout(TRANSFER_MS) });
  } finally {
    await remove(outgoing);
  }
}
