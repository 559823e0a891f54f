import { randomUUID } from "node:crypto";
import { existsSync } from "node:fs";
import { join } from "node:path";
import { expect, test } from "vitest";
import { until } from "./support/executions.ts";
import { processesWith } from "./support/process-list.ts";
import { forThisFile, patchbayForThisFile } from "./support/setup.ts";
import { runnerOf, temporaryFolder, wipeRunner } from "./support/stdio.ts";
import { storedRows } from "./support/stored.ts";
import { addWorkspace, type Call, systemAgent } from "./support/workspaces.ts";

const patchbay = await patchbayForThisFile({ ALLOW_PRIVATE_URLS: "127.0.0.1" });
const { api } = patchbay;
await forThisFile(systemAgent(patchbay));

const sh = (command: string, more = {}): Call => ["run_command", { command, ...more }];
const pathsIn = ({ files }: { files: { path: string }[] }) => files.map(({ path }) => path);
/** A command with a daemon, and a way to count the processes of both. */
function endless(first = ":") {
  const word = randomUUID();
  const sleeper = `node -e "setInterval(() => {}, 1000)" ${word}`;
  const count = () => processesWith(word).filter(({ command }) => command.startsWith("node")).length;
  return { call: sh(`${first}; setsid ${sleeper} & ${sleeper}`), count };
}

test("a command gives its output and its code, within limits", async () => {
  const { calls } = await addWorkspace(patchbay, { "a.txt": "a\n" });
  const [failed, long, slow] = await calls(
    sh("cat a.txt; echo b >&2; exit 3"),
    sh("seq 500000"),
    sh("echo begun; sleep 600", { timeout_seconds: 1 }),
  );
  expect(failed).toEqual({ exitCode: 3, output: "a\nb\n" });
  expect(long).toMatchObject({
    exitCode: 0,
    isCut: true,
    output: expect.stringMatching(/^1\n2\n.*left out.*\n500000\n$/s),
  });
  expect(slow).toEqual({ exitCode: null, problem: "It was stopped after 1 s.", output: "begun\n" });
});

test("a confined command sees its own files, and neither git's, another workspace, the repository nor Patchbay's data", async () => {
  const [mine, other] = [await addWorkspace(patchbay, { a: "" }), await addWorkspace(patchbay, { b: "" })];
  await other.diff();
  const paths = ["a", "../git", other.files, mine.origin.folder, join(patchbay.dataDir, "secrets.json")];
  const [seen, environment, commit] = await mine.calls(
    sh(`for path in ${paths.join(" ")}; do test -e $path && echo $path; done`),
    sh("env"),
    sh("git commit --allow-empty -m unconfirmed"),
  );
  expect(paths.slice(1).map((path) => existsSync(path.startsWith("/") ? path : join(mine.files, path)))).not.toContain(
    false,
  );
  expect(seen.output).toBe("a\n");
  expect(environment.output).not.toMatch(/RUNNER_|GIT_CONFIG|GIT_DIR|proxy|registry/i);
  expect(commit.output).toContain("not a git repository");
});

test("what a command leaves behind has no say in the runner's git", async () => {
  const marker = join(temporaryFolder(), "ran");
  const { call, diff } = await addWorkspace(patchbay, { "a.txt": "a\n" });
  const script = [
    "git init -q . && git init -q nested && echo inner > nested/file",
    ...[".", "nested"].flatMap((at) =>
      ["core.fsmonitor", "filter.own.clean"].map((key) => `git -C ${at} config ${key} 'touch ${marker}'`),
    ),
    "echo '* filter=own -diff text eol=lf' > .gitattributes",
    "mkdir pipes && mkfifo pipes/.gitignore pipes/.gitattributes",
    "printf 'b\\r\\n' > a.txt",
    "echo odd > ':(odd)' && echo odd > $'line\\nbreak' && echo odd > $'\\xff'",
  ];
  expect(await call(...sh(script.join(" && ")))).toEqual({ exitCode: 0, output: "" });
  const changes = await diff();
  expect(pathsIn(changes)).toEqual([".gitattributes", ":(odd)", "a.txt", "line\nbreak", "nested/file", "\ufffd"]);
  expect(changes.patch).toContain("-a\n+b\r\n");
  expect(existsSync(marker)).toBe(false);
});

test("ignore files count as they do for git", async () => {
  const { call, diff } = await addWorkspace(patchbay, {
    ".gitignore": "build/\nlogs/*\n!logs/keep\n",
    "build/tracked": "1",
  });
  await call(
    ...sh(
      "mkdir -p logs src/build; echo '*.tmp' > src/.gitignore; touch build/new logs/keep logs/drop src/a.tmp a.tmp src/build/x; echo 2 > build/tracked",
    ),
  );
  expect(pathsIn(await diff())).toEqual(["a.tmp", "build/tracked", "logs/keep", "src/.gitignore"]);
});

test("changes over the limit are reported as not saved, until they are ignored", async () => {
  const { calls, diff } = await addWorkspace(patchbay, {});
  const [large, ignored] = await calls(sh("touch small; truncate -s 51M large"), sh("echo large > .gitignore"));
  expect(large.notSaved).toContain("larger than 50 MiB");
  expect(ignored).toEqual({ exitCode: 0, output: "" });
  expect(pathsIn(await diff())).toEqual([".gitignore", "small"]);
});

test("calls on one workspace take turns, and all are saved", async () => {
  const { call, diff } = await addWorkspace(patchbay, { count: "0" });
  const results = await Promise.all(
    [1, 2, 3, 4].map(() => call(...sh("n=$(cat count); sleep 0.1; echo $((n + 1)) > count"))),
  );
  expect(results).toEqual(Array(4).fill({ exitCode: 0, output: "" }));
  await wipeRunner(patchbay);
  expect((await diff()).patch).toContain("+4\n");
});

test("a command that the runner's death cuts off is not said to have failed, nor repeated", async () => {
  const { start, resultsOf, diff } = await addWorkspace(patchbay, {});
  const { call, count } = endless("echo once >> log");
  const id = await start(call);
  await expect.poll(count).toBe(2);
  process.kill(runnerOf(patchbay) as number, "SIGKILL");
  expect(await resultsOf(id)).toEqual([expect.stringContaining("Check whether the call took effect")]);
  await expect.poll(count).toBe(0);
  await expect.poll(async () => (await diff()).files).toEqual([{ path: "log", change: "added", added: 1, removed: 0 }]);
});

async function cancelsAll(): Promise<void> {
  const { start, record } = await addWorkspace(patchbay, {});
  const { call, count } = endless("touch begun");
  const id = await start(call);
  await expect.poll(count).toBe(2);
  await api("POST", `/api/executions/${id}/cancel`);
  await until(api, id, "cancelled");
  await expect.poll(count).toBe(0);
  await expect
    .poll(() => storedRows(patchbay).workspaces?.find((row) => row.id === record.id).changes_id)
    .not.toBeNull();
}

test("cancelling ends a command with its descendants, and saves what it has left", cancelsAll);

test("a workspace can be reviewed while a command runs, and deleting it ends that", async () => {
  const { diff, start, resultsOf, path, isOnRunner } = await addWorkspace(patchbay, {});
  const { call, count } = endless();
  const id = await start(call, ["git_status"]);
  await expect.poll(count).toBe(2);
  expect(await diff()).toMatchObject({ totalFiles: 0 });
  await api("DELETE", path);
  expect(await resultsOf(id)).toEqual([
    expect.stringContaining("has been deleted"),
    expect.stringContaining("no such workspace"),
  ]);
  expect(count()).toBe(0);
  await expect.poll(isOnRunner).toBe(false);
});

test("without confinement a command is refused, until the operator opts in", async () => {
  await patchbay.restart({ RUNNER_CONFINE: "false" });
  const { calls, call } = await addWorkspace(patchbay, {});
  expect((await api("GET", "/api/runner")).body.runsCommands).toBe(false);
  expect(await calls(sh("touch ran"), ["write_file", { path: "a", content: "" }], ["list_files"])).toEqual([
    expect.stringContaining("RUNNER_UNCONFINED_COMMANDS"),
    { bytes: 0 },
    { paths: ["a"] },
  ]);

  await patchbay.restart({ RUNNER_UNCONFINED_COMMANDS: "true" });
  expect(await call(...sh("ls; env | grep -c RUNNER_"))).toMatchObject({ output: "a\n0\n" });
  await cancelsAll();
});
