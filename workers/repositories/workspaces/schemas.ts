import { z } from "@hono/zod-openapi";
import { Timestamp } from "../../platform/routing.ts";

export const NewWorkspace = z
  .strictObject({
    repositoryId: z.string().max(64).describe("One of your own"),
    name: z
      .string()
      .trim()
      .max(60, "must have at most 60 characters.")
      .regex(/^[a-z0-9]+(?:[-_][a-z0-9]+)*$/, "must be lower-case letters and digits, joined by single - or _.")
      .describe("Its branch is named after it"),
  })
  .openapi("NewWorkspace");
export type NewWorkspace = z.infer<typeof NewWorkspace>;

export const Workspace = z
  .object({
    id: z.string(),
    name: z.string(),
    repositoryId: z.string(),
    repositoryName: z.string(),
    branch: z.string().describe("The only one that it pushes to"),
    baseCommit: z.string(),
    pushedCommit: z.string().nullable().describe("The last that was pushed"),
    ownerId: z.string(),
    ownerName: z.string(),
    isOwn: z.boolean().describe("Only its owner may use it, or see its changes"),
    createdAt: Timestamp,
    updatedAt: Timestamp.describe("When a change was last saved"),
  })
  .openapi("Workspace");
export type Workspace = z.infer<typeof Workspace>;

export const Diff = z
  .object({
    snapshot: z.string().describe("Names the working copy as it is now. A commit must give it"),
    head: z.string().describe("The branch's last commit. A push must give it"),
    files: z.array(
      z.object({
        path: z.string(),
        change: z.enum(["added", "changed", "deleted"]),
        added: z.int().nullable().describe("Lines. Null, like `removed`, for a file that is not text"),
        removed: z.int().nullable(),
      }),
    ),
    totalFiles: z.int(),
    patch: z.string().describe("In git's format, with the files in the same order"),
    isCut: z.boolean().describe("If so, ask for the rest by `path`"),
    problem: z.string().nullable().describe("Why the latest changes are not saved, and perhaps not shown"),
  })
  .openapi("WorkspaceDiff");

export const Commit = z
  .object({ id: z.string(), author: z.string(), date: z.string(), message: z.string() })
  .openapi("WorkspaceCommit");
