import { z } from "@hono/zod-openapi";
import { inMebibytes } from "../../platform/body.ts";
import { limits } from "../../platform/limits.ts";
import { InnerPath } from "../../repositories/schemas.ts";
import { defineSystemTool, inPlace, inWorkspace } from "./define.ts";

/** It becomes an argument of a process, which Linux limits to 128 KiB. */
function argument(most: number): z.ZodString {
  return z
    .string()
    .min(1)
    .max(most)
    .refine((text) => !text.includes("\0"), "must not hold a NUL character.");
}

const Globs = z
  .array(InnerPath)
  .max(20)
  .default([])
  .describe("Such as `*.ts` or `src/**`, without braces. By default, all files");

const Text = z
  .string()
  .refine(
    (text) => Buffer.byteLength(text) <= limits.writeFileBytes,
    `must be at most ${inMebibytes(limits.writeFileBytes)}.`,
  );

const read = defineSystemTool({
  name: "read_file",
  description: "Read a text file, or list a folder. If nextLine comes back, the file goes on there.",
  input: z.strictObject({
    path: InnerPath.describe("`.` is the root"),
    line: z.int().min(1).default(1).describe("The first to read"),
    lines: z.int().min(1).optional().describe("How many"),
  }),
  run: (call, input) => inPlace(call, "read", { ...input, room: call.room }),
});

const list = defineSystemTool({
  name: "list_files",
  description: "Find files by name, at any depth. Those that git ignores are left out.",
  input: z.strictObject({ globs: Globs }),
  run: (call, input) => inPlace(call, "list", { ...input, room: call.room }),
});

const search = defineSystemTool({
  name: "search_files",
  description: "Search the text files that git does not ignore. Each match is given as path:line:text.",
  input: z.strictObject({
    pattern: argument(limits.searchQueryLength).describe("A Perl-compatible regular expression"),
    globs: Globs,
    ignore_case: z.boolean().default(false),
    context: z.int().min(0).max(20).default(0).describe("Lines around each match"),
  }),
  run: (call, { ignore_case, ...input }) =>
    inPlace(call, "search", { ...input, ignoreCase: ignore_case, room: call.room }),
});

const write = defineSystemTool({
  name: "write_file",
  description: "Create a text file, with any folders above it, or replace all of one.",
  input: z.strictObject({ path: InnerPath, content: Text }),
  run: (call, input) => inWorkspace(call, "write", input),
});

const edit = defineSystemTool({
  name: "edit_file",
  description: "Replace an exact piece of a text file. It must occur once, unless you set replace_all.",
  input: z.strictObject({
    path: InnerPath,
    old_text: Text.min(1),
    new_text: Text,
    replace_all: z.boolean().default(false),
  }),
  run: (call, { path, old_text, new_text, replace_all }) =>
    inWorkspace(call, "edit", { path, oldText: old_text, newText: new_text, replaceAll: replace_all }),
});

const run = defineSystemTool({
  name: "run_command",
  description:
    "Run a bash command at the workspace's root, and get its output and exit code. Whatever it starts ends with it. " +
    "It has the network, but no input, no credentials and no .git, so git commands do not work in it.",
  input: z.strictObject({
    command: argument(limits.commandLength),
    timeout_seconds: z.int().min(1).max(limits.maxCommandSeconds).default(limits.defaultCommandSeconds),
  }),
  run: (call, { command, timeout_seconds }) =>
    inWorkspace(call, "run", { command, seconds: timeout_seconds, room: call.room }),
});

export const fileTools = [read, list, search, write, edit, run];
