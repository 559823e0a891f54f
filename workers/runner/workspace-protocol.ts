// What the Worker and the runner say of workspaces. Like the rest of the protocol, change it only by adding.
//
// A snapshot is a commit that no branch holds. Its tree is the working copy, and its parent is the branch's head.
import type { RepositoryAccess } from "./protocol.ts";

/** Says, in JSON, what the pack in an answer's body holds. */
export const PACK_HEADER = "x-patchbay-pack";

export type PackFacts = { bytes: number; snapshot: string };
export type BaseFacts = PackFacts & { baseCommit: string; roots: string[] };

/** The most text that an answer may have, in bytes. */
type Room = { room: number };

type Commit = { id: string; author: string; date: string; message: string };

export type ChangedFile = {
  path: string;
  change: "added" | "changed" | "deleted";
  /** Both null for a file that is not text. */
  added: number | null;
  removed: number | null;
};

/** `all` is from the base to the working copy, and `committed` from the base to the head. Or else one commit's id. */
export type DiffOf = "all" | "uncommitted" | "committed" | (string & {});

type Position = { snapshot: string; head: string };

/** Each operation's input and output. */
type Operations = {
  read: [
    Room & { path: string; line: number; lines?: number },
    { text: string; totalLines: number; nextLine?: number; isCut?: true } | { entries: string[]; isCut?: true },
  ];
  list: [Room & { globs: string[] }, { paths: string[]; isCut?: true }];
  search: [
    Room & { pattern: string; globs: string[]; ignoreCase: boolean; context: number },
    { matches: string; isCut?: true },
  ];
  log: [{ count: number; path?: string; isOwnOnly?: boolean }, { commits: Commit[] }];
  diff: [
    Room & { of: DiffOf; path?: string },
    Partial<Position> & { files: ChangedFile[]; totalFiles: number; patch: string; isCut?: true },
  ];
  status: [object, Position & { uncommitted: ChangedFile[]; totalFiles: number; commitsAhead: number }];
  write: [{ path: string; content: string }, { bytes: number }];
  edit: [{ path: string; oldText: string; newText: string; replaceAll: boolean }, { replaced: number }];
  run: [
    Room & { command: string; seconds: number },
    { exitCode: number | null; output: string; problem?: string; isCut?: true },
  ];
  commit: [{ snapshot: string; message: string; author: { name: string; email: string } }, { commit: string }];
  push: [{ commit: string; branch: string; repository: RepositoryAccess }, { commit: string; branch: string }];
};

export type OperationName = keyof Operations;
/** Those that need no workspace. */
export type Reading = "read" | "list" | "search" | "log" | "diff";
export type InputOf<Name extends OperationName> = Operations[Name][0];
export type OutputOf<Name extends OperationName> = Operations[Name][1];
export type Operation<Name extends OperationName = OperationName> = { name: Name; input: InputOf<Name> };

/** One reader sees one commit, for as long as the runner remembers it. */
export type ReadingRequest = { repository: RepositoryAccess; readerId: string; operation: Operation<Reading> };

/** What R2 holds. A copy that has never been at this snapshot is refused with `not_restored`. */
export type Saved = { baseCommit: string; snapshot: string };

export type OperationRequest = { saved: Saved; operation: Operation };

export type OperationAnswer<Name extends OperationName = OperationName> = {
  output: OutputOf<Name>;
  snapshot: string;
  /** Why the snapshot is behind the working copy, if it is. */
  problem?: string;
};

/** Asks for a pack that holds all of `saved`, and of `including`. */
export type ChangesRequest = { saved: Saved; including: string };

export type RestoreRequest = { saved: Saved; roots: string[] };
