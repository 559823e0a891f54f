import type { Member } from "../../accounts/index.ts";
import type { Env } from "../../platform/env.ts";
import { invalidField } from "../../platform/errors.ts";
import { scanOwnRepository, unusedBundle } from "../../repositories/index.ts";
import type { ServerChanges } from "../../servers/schemas.ts";
import type { Program, ServerRow, Source } from "../../servers/tables.ts";

export type Input = ServerChanges & { files?: Program["files"] };

/** The columns that say what a record runs. */
export type Origin = Pick<ServerRow, "program" | "source" | "repositoryId" | "bundleId">;

const BLANK: Program = {
  command: null,
  args: [],
  cwd: null,
  mounts: [],
  network: true,
  python: null,
  bundleEntry: null,
  files: {},
};

export async function planProgram(env: Env, member: Member, input: Input, stored?: ServerRow): Promise<Origin> {
  const before = stored?.program ?? BLANK;
  const { command = before.command, args = before.args, cwd = before.cwd, mounts = before.mounts } = input;
  const { network = before.network, python = before.python, files = before.files } = input;
  const { bundleId = stored?.bundleId ?? null } = input;
  if (bundleId !== null && input.source) throw invalidField("bundleId", "cannot be combined with a source.");
  if (stored && (bundleId === null) !== (stored.bundleId === null)) throw neverChanges("bundleId");

  const source = await planSource(env, member, input, stored);
  const isNewBundle = bundleId !== null && bundleId !== stored?.bundleId;
  const bundleEntry = isNewBundle ? (await unusedBundle(env, member, bundleId)).entry : before.bundleEntry;
  const entry = source?.kind === "repo" ? source.entryPath : bundleEntry;
  if (entry === null && command === null) throw invalidField("command", "is required for a stdio server.");
  if (entry !== null && cwd !== null)
    throw invalidField("cwd", "is for a plain command. This one runs in its install.");

  const hasEnvironment = command === null && entry?.endsWith(".py");
  return {
    program: { command, args, cwd, mounts, network, python: hasEnvironment ? python : null, bundleEntry, files },
    source,
    repositoryId: source?.kind === "repo" ? source.repoId : null,
    bundleId,
  };
}

/** A repository's entry is looked up at once, and the record is tied to the commit that it was found in. */
export async function planSource(env: Env, member: Member, input: Input, stored?: ServerRow): Promise<Source | null> {
  const { source } = input;
  const before = stored?.source ?? null;
  if (source === undefined) return before;
  if (stored && source?.kind !== before?.kind) throw neverChanges("source");
  if (source?.kind !== "repo") return source;

  const installPath = source.installPath ?? null;
  if (before?.kind !== "repo") {
    const { commit } = await scanOwnRepository(env, member, source.repoId, source.entryPath);
    return { ...source, installPath, commit, installId: crypto.randomUUID() };
  }
  if (source.repoId !== before.repoId || source.entryPath !== before.entryPath) throw neverChanges("source");
  return { ...before, installPath };
}

function neverChanges(field: string): Error {
  return invalidField(field, "cannot change where this server comes from. Add another server instead.");
}
