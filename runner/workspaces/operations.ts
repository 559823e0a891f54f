import type { InputOf, OperationName, OutputOf } from "../../workers/runner/workspace-protocol.ts";
import { signedBy, textOf } from "../git/git.ts";
import type { Mirrors } from "../git/mirrors.ts";
import type { Host } from "../host/host.ts";
import { badInput, Refused } from "../refusal.ts";
import { runCommand } from "./command.ts";
import type { Copy } from "./copy.ts";
import { edit, write } from "./files.ts";
import { changedFiles } from "./history.ts";
import { READINGS } from "./reading.ts";

export type Surroundings = { host: Host; mirrors: Mirrors; signal: AbortSignal };

const LISTED_FILES = 100;

export const OPERATIONS: {
  [Name in OperationName]: (copy: Copy, input: InputOf<Name>, around: Surroundings) => Promise<OutputOf<Name>>;
} = {
  ...READINGS,
  write: (copy, input) => copy.change((files) => write(files, input)),
  edit: (copy, input) => copy.change((files) => edit(files, input)),
  run: (copy, input, { host, signal }) => copy.change((files) => runCommand(host, files, input, signal)),

  async status({ git, head, workspace: { baseCommit, snapshot } }) {
    const files = await changedFiles(git, [head, snapshot]);
    const commitsAhead = Number(await textOf(git(["rev-list", "--count", `${baseCommit}..${head}`])));
    return { snapshot, head, commitsAhead, uncommitted: files.slice(0, LISTED_FILES), totalFiles: files.length };
  },

  async commit(copy, { snapshot, message, author }) {
    if (snapshot !== copy.workspace.snapshot) throw outdated("snapshot");
    if (copy.problem) throw badInput(`Nothing was committed. ${copy.problem}`);
    const tree = await copy.treeOf(snapshot);
    if (tree === (await copy.treeOf(copy.head))) throw badInput("There is nothing to commit.");
    const options = { input: `${message}\n`, env: signedBy(author.name, author.email), failure: "The commit failed" };
    const commit = await textOf(copy.git(["commit-tree", "-p", copy.head, tree], options));
    await copy.moveTo(tree, commit);
    return { commit };
  },

  async push({ git, head, workspace }, { commit, branch, repository }, { mirrors }) {
    if (commit !== head) throw outdated("commit");
    if (head === workspace.baseCommit) throw badInput("There is no commit to push.");
    const remote = await mirrors.remoteOf(repository);
    if ("plainFolder" in remote) throw badInput("The repository is a folder without git, which takes no push.");
    const options = { ...remote.options, failure: "The push failed" };
    await git(["push", "--quiet", "--", remote.url, `${commit}:refs/heads/${branch}`], options);
    return { commit, branch };
  },
};

function outdated(field: string): Refused {
  return new Refused(
    "outdated",
    `${field} is not the workspace's latest, so nothing was done. Look at git_status again.`,
  );
}
