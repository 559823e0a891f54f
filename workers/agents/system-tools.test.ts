import { expect, test } from "vitest";
import { systemToolsOf, unsupportedAmong, withoutTool } from "./system-tools.ts";

test.each([
  ["fs", "read_file list_files search_files write_file edit_file"],
  ["shell", "run_command"],
  ["git", "git_status git_diff git_log git_commit git_push"],
  ["web", "fetch_page"],
  ["Read", "read_file"],
  ["Glob", "list_files"],
  ["Grep", "search_files"],
  ["MultiEdit", "edit_file"],
  ["Bash(*)", "run_command"],
  ["git_push", "git_status git_push"],
])("%s gives %s", (name, tools) => {
  expect(systemToolsOf([name]).join(" ")).toBe(tools);
});

test("a restricted pattern, and a name that maps to nothing, are unsupported", () => {
  const names = [
    "Bash(git status:*)",
    "Edit(docs/**)",
    "BashOutput",
    "NotebookEdit",
    "web-search",
    "database",
    "constructor",
  ];
  expect(systemToolsOf(names)).toEqual([]);
  expect(unsupportedAmong([...names, "Read"])).toEqual(names);
});

test("switching one tool off keeps the rest of its group, but not those that need it", () => {
  expect(withoutTool(["Edit", "fs", "database"], "edit_file")).toEqual([
    "read_file",
    "list_files",
    "search_files",
    "write_file",
    "database",
  ]);
  expect(withoutTool(["git"], "git_status")).toEqual(["git_diff", "git_log"]);
});
