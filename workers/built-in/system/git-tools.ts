import { z } from "@hono/zod-openapi";
import { eq } from "drizzle-orm";
import { users } from "../../accounts/tables.ts";
import { database } from "../../platform/database.ts";
import { notFound } from "../../platform/errors.ts";
import { notePush, ownAccessTo } from "../../repositories/index.ts";
import { DiffQuery, InnerPath } from "../../repositories/schemas.ts";
import { defineSystemTool, inPlace, inWorkspace, placeOf } from "./define.ts";

const WholeId = z.string().regex(/^[0-9a-f]{40}$/, "must be all 40 characters, as git_status gives them.");

const status = defineSystemTool({
  name: "git_status",
  description: "List the uncommitted changes, with the snapshot and the head that a commit or a push must name.",
  input: z.strictObject({}),
  run: (call) => inWorkspace(call, "status", {}),
});

const diff = defineSystemTool({
  name: "git_diff",
  description: "Read the workspace's changes, new files included, or those of one commit. If isCut, ask by path.",
  input: z.strictObject(DiffQuery.shape),
  run: (call, input) => inPlace(call, "diff", { ...input, room: Math.floor(call.room * 0.75) }),
});

const log = defineSystemTool({
  name: "git_log",
  description: "List the latest commits, newest first. Older history is not fetched.",
  input: z.strictObject({
    count: z.int().min(1).max(100).default(20),
    path: InnerPath.optional().describe("Only those that touch this file or folder"),
  }),
  run: (call, input) => inPlace(call, "log", input),
});

// An approval covers a call's arguments. These name the very content, so it covers nothing that was written later.

const commit = defineSystemTool({
  name: "git_commit",
  description: "Commit all uncommitted changes. A person reviews and confirms them first.",
  input: z.strictObject({
    message: z
      .string()
      .trim()
      .min(1)
      .max(4000)
      .refine((text) => !text.includes("\0"), "must not hold a NUL character."),
    snapshot: WholeId.describe("From git_status, after your last change"),
  }),
  async run(call, input) {
    const { name, email } = users;
    const author = await database(call.env)
      .select({ name, email })
      .from(users)
      .where(eq(users.id, call.access.member.userId))
      .get();
    if (author === undefined) throw notFound("member");
    return inWorkspace(call, "commit", { ...input, author });
  },
});

const push = defineSystemTool({
  name: "git_push",
  description: "Push the commits to the workspace's own branch. A person reviews and confirms them first.",
  input: z.strictObject({ commit: WholeId.describe("The head, from git_commit or git_status") }),
  async run(call, input) {
    const { repositoryId, workspaceId, branch } = placeOf(call);
    const repository = await ownAccessTo(call.env, call.access.member, repositoryId);
    const pushed = await inWorkspace(call, "push", { ...input, branch, repository });
    await notePush(call.env, workspaceId, pushed.commit);
    return pushed;
  },
});

export const gitTools = [status, diff, log, commit, push];
