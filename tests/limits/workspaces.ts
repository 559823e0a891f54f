// The limits that the runner keeps in a workspace.
import { randomBytes } from "node:crypto";
import { readFileSync, rmSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { expect, onTestFinished } from "vitest";
import { limits, MEBIBYTE } from "../../workers/platform/limits.ts";
import { gitRepository, registerRepository } from "../support/stdio.ts";
import { addWorkspace } from "../support/workspaces.ts";
import { type Call, refusalAmong } from "./executions.ts";
import { refusalOf, type Trial, type Trials } from "./trial.ts";

function inWorkspace(callsFor: (size: number) => Call[]): Trial["attempt"] {
  return async (patchbay, size) => {
    const { record } = await addWorkspace(patchbay, { a: "" });
    onTestFinished(async () => void (await patchbay.api("DELETE", `/api/workspaces/${record.id}`)));
    return refusalAmong(patchbay, [callsFor(size)], { workspace_id: record.id });
  };
}

const shell = (command: string, more = {}): Call => ["run_command", { command, ...more }];

export const WORKSPACES: Trials = {
  commandLength: inWorkspace((size) => [shell("true #".padEnd(size, "a"))]),
  maxCommandSeconds: inWorkspace((size) => [shell("true", { timeout_seconds: size })]),
  readFileBytes: {
    above: 5 * limits.readFileBytes,
    attempt: inWorkspace((size) => [
      shell(`yes 'A line.' | head -c ${size} > b`),
      ["read_file", { path: "b", lines: 1 }],
    ]),
  },
  // The call is part of a model's turn, whose own limit comes first.
  writeFileBytes: inWorkspace((size) => [["write_file", { path: "b", content: "a".repeat(size - 1000) }]]),
  workspaceDepth: inWorkspace((size) => [shell(`mkdir -p ${"d/".repeat(size)} && touch ${"d/".repeat(size)}b`)]),
  workspaceChangesBytes: inWorkspace((size) => [shell(`truncate -s ${size - MEBIBYTE} b`)]),
  workspaceFiles: {
    above: 2 * limits.workspaceFiles,
    // The workspace starts with a file and .git.
    attempt: inWorkspace((size) => [shell(`seq ${size - 2} | xargs touch`)]),
  },
  workspaceBaseBytes: {
    above: 1.5 * limits.workspaceBaseBytes,
    async attempt(patchbay, size) {
      const { folder, git, commit } = gitRepository({});
      onTestFinished(() => rmSync(folder, { recursive: true }));
      const noise = randomBytes(size - MEBIBYTE);
      writeFileSync(join(folder, "noise"), noise);
      git("config", "core.compression", "0");
      commit({});
      const repositoryId = await registerRepository(patchbay, folder);
      onTestFinished(async () => void (await patchbay.api("DELETE", `/api/repos/${repositoryId}`)));
      return refusalOf(
        patchbay,
        () => patchbay.api("POST", "/api/workspaces", { repositoryId, name: "large" }),
        async ({ id }) => {
          expect(await refusalAmong(patchbay, [[shell("true")]], { workspace_id: id })).toBeUndefined();
          const copy = readFileSync(join(patchbay.dataDir, "runner/workspaces", id, "files/noise"));
          expect(copy.equals(noise)).toBe(true);
        },
      );
    },
  },
};
