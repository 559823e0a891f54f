import { z } from "@hono/zod-openapi";
import { innerPath } from "../platform/inner-path.ts";
import { DisplayName, Timestamp, tolerating } from "../platform/routing.ts";

export const InnerPath = z
  .string()
  .trim()
  .max(1024)
  .refine((path) => innerPath(path) !== undefined, "must be a relative path that stays inside its folder.")
  .overwrite((path) => innerPath(path) ?? path);

export const DiffQuery = z.object({
  of: z
    .string()
    .regex(/^(?:all|uncommitted|committed|[0-9a-f]{7,40})$/, "must be all, uncommitted, committed, or a commit's id.")
    .default("all")
    .describe("`all` since the base, `uncommitted`, `committed`, or the id of one commit"),
  path: InnerPath.optional().describe("Only this file or folder"),
});

const fields = z.strictObject({
  name: DisplayName,
  url: z.string().trim().max(2048).describe("A git URL or, under `npm start`, a folder. Changing it drops the token"),
  branch: z
    .string()
    .trim()
    .max(255)
    .regex(/^(?![-/.+])(?!.*(?:\.\.|@\{|[/.]$))[^\s\p{Cc}~^:?*[\\]*$/u, "is not a valid branch name.")
    .nullish()
    .describe("By default the repository's own default branch"),
  token: z
    .string()
    .trim()
    .max(8192)
    .regex(/^[!-~]*$/, "must be one word of ASCII characters.")
    .nullish()
    .describe("Write-only. An access token, or `user:token`. Null deletes it"),
});

export const NewRepository = fields.openapi("NewRepository");
export type NewRepository = z.infer<typeof NewRepository>;

export const Repository = z
  .object({
    id: z.string(),
    name: z.string(),
    url: z.string(),
    branch: z.string().nullable(),
    hasToken: z.boolean(),
    ownerId: z.string(),
    ownerName: z.string(),
    isOwn: z.boolean().describe("Only its owner may scan it, or create servers from it"),
    createdAt: Timestamp,
    updatedAt: Timestamp,
  })
  .openapi("Repository");
export type Repository = z.infer<typeof Repository>;

export const RepositoryChanges = tolerating(fields.partial(), Object.keys(Repository.shape), "Ignored").openapi(
  "RepositoryChanges",
);
export type RepositoryChanges = z.infer<typeof RepositoryChanges>;

const Candidate = z
  .object({
    repoRelative: z.string(),
    detectedLanguage: z.enum(["node", "python"]),
    command: z.string().describe("How it will be started, for people"),
    installPath: z.string().describe("The working directory, and the folder of its manifest"),
    manifestPath: z.string().nullable().describe("The package.json, requirements file or pyproject.toml"),
    envKeys: z.array(z.string()).describe("The variables that it reads with no default"),
    optionalEnvKeys: z.array(z.string()).describe("Those that it reads with one"),
  })
  .openapi("Candidate");

export const Discovery = z
  .object({
    repoId: z.string(),
    commit: z.string(),
    candidates: z.array(Candidate),
    isComplete: z.boolean().describe("False if there were more candidates than the limit"),
  })
  .openapi("Discovery");
export type Discovery = z.infer<typeof Discovery>;

export const Bundle = z
  .object({
    bundleId: z.string(),
    originalName: z.string(),
    uploadedAt: Timestamp,
    entry: z.string(),
    candidateEntries: z.array(z.string()),
    status: z.literal("ready").describe("Its dependencies are installed when its server first starts"),
  })
  .openapi("Bundle");
export type Bundle = z.infer<typeof Bundle>;
