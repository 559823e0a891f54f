import { z } from "@hono/zod-openapi";
import { limits } from "../platform/limits.ts";
import { Timestamp } from "../platform/routing.ts";
import { InnerPath } from "../repositories/schemas.ts";

/** A process cannot be given a NUL, in an argument or in its environment. */
const Word = z.string().regex(/^[^\0]*$/, "must not hold a NUL character.");
const Value = Word.max(limits.credentialLength, `must have at most ${limits.credentialLength} characters.`);
const AbsolutePath = Word.trim().max(1024).startsWith("/", "must be an absolute path, such as /srv/files.");

export const KeyName = z
  .string()
  .regex(/^(?!__proto__$)[A-Za-z_][\w.-]{0,127}$/, "must be a variable's name, such as GITHUB_TOKEN.");
const KeyNames = z.array(KeyName).max(limits.keysPerServer);

/** Trimmed, since a pasted secret often ends in a line break. */
export const CredentialValue = Value.trim();

const PresetSource = z.strictObject({
  kind: z.literal("preset"),
  presetName: z.string().max(64),
  method: z.string().max(64).optional().describe("One of the preset's ways to authenticate"),
  allowWrites: z.boolean().optional().describe("For a preset that is read-only by default"),
});

const RepoSource = z.strictObject({
  kind: z.literal("repo"),
  repoId: z.string().max(64),
  entryPath: InnerPath,
  installPath: InnerPath.nullish().describe("Where it is installed and runs. By default the nearest manifest's folder"),
});

const KIND_NEEDED = { error: 'must have the kind "preset" or "repo".' };

export const SourceAsRead = z.discriminatedUnion(
  "kind",
  [PresetSource, RepoSource.extend({ commit: z.string().optional().describe("Read-only. Reinstall moves it") })],
  KIND_NEEDED,
);

const Mount = z.strictObject({ path: AbsolutePath, readOnly: z.boolean().optional() });

const Python = z.strictObject({
  interpreter: Word.trim().min(1).max(1024).nullish().describe("`python3` by default"),
  requirementsPath: InnerPath.nullish().describe("By default the nearest requirements.txt or pyproject.toml"),
});

/** The fields of a request that only a stdio server has. */
export const programFields = {
  command: Word.trim().min(1, "must not be empty.").max(1024).nullish(),
  args: z.array(Word.max(8192)).max(200).optional().describe("A declared key can be placed in one, as in a header"),
  cwd: AbsolutePath.nullish().describe("The working directory of a command. By default the server's own folder"),
  env: z
    .record(KeyName, Value.nullable())
    .optional()
    .describe("Write-only. A variable that is left out keeps its value; null deletes it"),
  mounts: z.array(Mount).max(50).optional().describe("Folders of the runner's host that a confined process may see"),
  network: z.boolean().optional().describe("False cuts the process off from every network. Its install still has one"),
  python: Python.nullish(),
  bundleId: z.string().max(64).nullish(),
};

export const credentialFields = {
  source: z.discriminatedUnion("kind", [PresetSource, RepoSource], KIND_NEEDED).nullish(),
  envKeys: KeyNames.optional().describe("Credentials that go into the environment, or that headers refer to"),
  argKeys: KeyNames.optional().describe("Credentials that are appended to the arguments, unless one refers to them"),
  personalKeys: KeyNames.optional().describe("With `personalKey`: the declared keys that each member enters"),
  credentials: z
    .record(KeyName, CredentialValue.nullable())
    .optional()
    .describe("Write-only, by bare or prefixed key. One that is left out or blank keeps its value; null deletes it"),
};

const CREDENTIAL_ORIGINS = ["server", "organization", "deployment", "member", "missing"] as const;

/** What a record shows of its program and its credentials. */
export const programView = {
  source: z.discriminatedUnion("kind", [PresetSource, RepoSource.extend({ commit: z.string() })]).nullable(),
  bundleId: z.string().nullable(),
  bundleEntry: z.string().nullable(),
  command: z.string().nullable(),
  args: z.array(z.string()),
  cwd: z.string().nullable(),
  envNames: z.array(z.string()),
  mounts: z.array(Mount),
  network: z.boolean(),
  python: Python.nullable(),
  envKeys: z.array(z.string()),
  argKeys: z.array(z.string()),
  personalKeys: z.array(z.string()),
  credentialOrigins: z
    .array(z.object({ key: z.string(), fullName: z.string(), origin: z.enum(CREDENTIAL_ORIGINS) }))
    .describe("Where the value of each declared key comes from"),
  missing: z.array(z.string()).describe("The full names of the declared keys that have no value"),
  warnings: z
    .array(z.object({ field: z.string(), message: z.string(), suggestedKey: z.string() }))
    .describe("Fields that are not kept secret, and seem to hold a secret"),
  starting: z.boolean().describe("Whether a stdio server is being installed or started for a test"),
  reinstall: z
    .object({
      state: z.enum(["running", "done", "failed"]),
      commit: z.string(),
      error: z.string().nullable(),
      startedAt: Timestamp,
    })
    .nullable()
    .describe("The latest reinstall"),
};
export type ProgramView = z.infer<z.ZodObject<typeof programView>>;
