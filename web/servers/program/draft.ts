import { splitWords } from "../../../workers/platform/words.ts";
import type { Lookalike } from "../../../workers/servers/secret-lookalikes.ts";
import { changedFields } from "../../lib/changed-fields.ts";
import { addKey, type KeyRow, keyRowsOf, keysChange } from "../credentials/key-rows.ts";
import { freeKey, withoutSecret } from "../credentials/move-secret.ts";
import type { ServerChange } from "../mutations.ts";
import type { Server } from "../queries.ts";
import { type SealedRow, sealedChange, storedRows } from "../sealed-pairs-field.tsx";
import { joinWords } from "./words.ts";

/** What the fields of a stdio server hold. */
export type ProgramDraft = {
  command: string;
  args: string;
  cwd: string;
  installPath: string;
  interpreter: string;
  requirementsPath: string;
  env: SealedRow[];
  keys: KeyRow[];
};
export type ProgramEdits = Partial<ProgramDraft>;

export function programDraft(stored: Server | undefined, edits: ProgramEdits): ProgramDraft {
  return {
    command: joinWords(stored?.command ? [stored.command] : []),
    args: joinWords(stored?.args ?? []),
    cwd: stored?.cwd ?? "",
    installPath: (stored?.source?.kind === "repo" && stored.source.installPath) || "",
    interpreter: stored?.python?.interpreter ?? "",
    requirementsPath: stored?.python?.requirementsPath ?? "",
    env: storedRows(stored?.envNames ?? []),
    keys: stored ? keyRowsOf(stored) : [],
    ...edits,
  };
}

/** A whole line may be pasted as the command. */
export function wordsOf(draft: ProgramDraft): { command: string | null; args: string[] } {
  const [command = null, ...leading] = splitWords(draft.command);
  return { command, args: [...leading, ...splitWords(draft.args)] };
}

function openFields(draft: ProgramDraft): ServerChange {
  const python = {
    interpreter: draft.interpreter.trim() || null,
    requirementsPath: draft.requirementsPath.trim() || null,
  };
  return { ...wordsOf(draft), cwd: draft.cwd.trim() || null, python };
}

/** Only what differs from the stored record or, for a new one, from the defaults. */
export function programChange(stored: Server | undefined, draft: ProgramDraft): ServerChange {
  const before = programDraft(stored, {});
  const env = sealedChange(stored?.envNames ?? [], draft.env);
  const isPersonal = draft.keys.some(({ source }) => source === "member");
  const installPath = draft.installPath.trim();
  const source = stored?.source?.kind === "repo" && installPath !== before.installPath ? stored.source : undefined;
  return {
    ...changedFields(openFields(before), openFields(draft)),
    ...keysChange(stored, draft.keys),
    ...(env && { env }),
    ...(isPersonal !== (stored?.auth.type === "personalKey") && {
      auth: { type: isPersonal ? "personalKey" : "none" },
    }),
    ...(source && {
      source: { kind: "repo", repoId: source.repoId, entryPath: source.entryPath, installPath: installPath || null },
    }),
  };
}

/** Takes a secret out of the command or the arguments, and declares a key that holds it. */
export function moveInDraft(draft: ProgramDraft, found: Lookalike): ProgramEdits {
  const key = freeKey(found.suggestedKey, [...draft.keys.map((row) => row.key), ...draft.env.map((row) => row.name)]);
  const words = wordsOf(draft);
  const { command, args } = { ...words, ...withoutSecret(words, found, key) };
  const place = found.field.startsWith("args.") ? "args" : "env";
  return {
    command: joinWords(command ? [command] : []),
    args: joinWords(args),
    keys: addKey(draft.keys, { key, place, value: found.value }),
  };
}
