import { readFileSync, symlinkSync, writeFileSync } from "node:fs";
import { dirname, join } from "node:path";
import { expect, test } from "vitest";
import { root } from "../cli/launcher/paths.ts";
import { startRawServer } from "./fixtures/raw-server.ts";
import { startPatchbay } from "./support/patchbay.ts";
import { addForThisTest, forThisTest, patchbayForThisFile } from "./support/setup.ts";
import {
  addStdioServer,
  addWorking,
  handleFor,
  STDIO_FIXTURE,
  STDIO_SOURCE,
  stdioFields,
  temporaryFolder,
} from "./support/stdio.ts";

const patchbay = await patchbayForThisFile();
const secretsFile = join(patchbay.dataDir, "secrets.json");

test("the runner has found bubblewrap, which these tests need", async () => {
  expect((await patchbay.api("GET", "/api/runner")).body).toMatchObject({
    available: true,
    confined: true,
    confinementProblem: null,
    keepsFiles: true,
  });
});

test("a process sees neither Patchbay's data nor another server's files or environment", async () => {
  const other = await addStdioServer(patchbay, { env: { THEIRS: "the-other-secret" } });
  await other.call("write", { path: "theirs.txt", text: "theirs" });
  const theirFile = join((await other.inspect()).cwd, "theirs.txt");
  expect(readFileSync(theirFile, "utf8")).toBe("theirs");

  const server = await addStdioServer(patchbay, { env: { MINE: "my-own-secret" } });
  for (const path of [secretsFile, theirFile, join(root, "package.json"), "/etc/shadow"]) {
    expect(await server.call("read", { path })).toBe("ENOENT");
  }
  const pids = JSON.parse(await server.call("list", { path: "/proc" })).filter((name) => /^\d+$/.test(name));
  const environments = await Promise.all(pids.map((pid) => server.call("read", { path: `/proc/${pid}/environ` })));
  expect(environments.join()).toContain("my-own-secret");
  expect(environments.join()).not.toContain("the-other-secret");
  expect(await server.call("write", { path: "/usr/planted", text: "" })).toBe("EROFS");
});

test("it sees the folders that its record grants, and writes where it may", async () => {
  const [open, shown, closed] = [0, 1, 2].map(() => temporaryFolder({ "file.txt": "text" }));
  const server = await addStdioServer(patchbay, { mounts: [{ path: open }, { path: `${shown}/`, readOnly: true }] });
  const each = (tool: string) =>
    Promise.all(
      [open, shown, closed].map((folder) => server.call(tool, { path: join(folder, "file.txt"), text: "new" })),
    );
  expect(await each("read")).toEqual(["text", "text", "ENOENT"]);
  expect(await each("write")).toEqual(["written", "EROFS", "ENOENT"]);
  expect(readFileSync(join(open, "file.txt"), "utf8")).toBe("new");
});

test.each([
  ["the folder above it", dirname(patchbay.dataDir)],
  ["the whole machine", "/"],
])("Patchbay's data stays hidden from a process that is granted %s", async (_, path) => {
  const server = await addStdioServer(patchbay, { mounts: [{ path, readOnly: true }] });
  expect(await server.call("read", { path: secretsFile })).toBe("ENOENT");
  expect(await server.call("write", { path: "own.txt", text: "" })).toBe("written");
});

test("a process cannot bring Patchbay's data into view by renaming a folder above it", async () => {
  const granted = temporaryFolder({ "apps/note.txt": "" });
  const nested = await forThisTest(startPatchbay({ env: { DATA_DIR: join(granted, "apps/data") } }));
  const server = handleFor(nested, await nested.addServer(stdioFields({ name: "wide", mounts: [{ path: granted }] })));
  const rename = (path: string) =>
    server.call("rename", { from: join(granted, path), to: join(granted, `${path}-moved`) });
  expect([await rename("apps"), await rename("apps/data"), await rename("apps/note.txt")]).toEqual([
    "EBUSY",
    "EBUSY",
    "renamed",
  ]);
});

test("a folder that cannot be granted is refused with the reason", async () => {
  const link = join(temporaryFolder(), "link");
  symlinkSync(dirname(patchbay.dataDir), link);
  const errorFor = async (path: string) =>
    (await addForThisTest(patchbay, stdioFields({ mounts: [{ path }] }))).lastError;
  expect(await errorFor(join(patchbay.dataDir, "v3"))).toContain("holds Patchbay's own data");
  expect(await errorFor(link)).toContain("is a link");
  expect(await errorFor("/no/such/folder")).toContain("does not exist");
});

test("a script that the process cannot see is named, with the remedy", async () => {
  const { lastError } = await addForThisTest(patchbay, { type: "stdio", command: "node", args: [STDIO_FIXTURE] });
  expect(lastError).toContain(`cannot see ${STDIO_FIXTURE}`);
});

test("a command is found wherever it is installed, and runs in its working directory", async () => {
  const [command, cwd] = [join(temporaryFolder(), "server.mjs"), temporaryFolder()];
  writeFileSync(command, `#!/usr/bin/env node\n${STDIO_SOURCE}`, { mode: 0o755 });
  const server = await addWorking(patchbay, { command, cwd, mounts: [{ path: cwd }] });
  expect((await server.inspect()).cwd).toBe(cwd);
});

test("a record can switch its network off", async () => {
  const port = Number(new URL((await forThisTest(startRawServer({}))).url).port);
  const server = await addStdioServer(patchbay);
  expect(await server.call("reach", { port })).toBe("reached");
  await patchbay.api("PUT", server.path, { network: false });
  expect(await server.call("reach", { port })).toBe("ECONNREFUSED");
});

test("where bubblewrap fails, the runner says so, and starts no process whose network must be off", async () => {
  const folder = temporaryFolder();
  writeFileSync(join(folder, "bwrap"), "#!/bin/sh\necho 'No permissions to create a namespace' >&2; exit 1", {
    mode: 0o755,
  });
  const without = await forThisTest(startPatchbay({ env: { PATH: `${folder}:${process.env.PATH}` } }));
  const { body } = await without.api("GET", "/api/runner");
  expect(body).toMatchObject({ available: true, confined: false });
  expect(body.confinementProblem).toContain("No permissions to create a namespace");
  expect((await without.addServer(stdioFields({ name: "open" }))).status).toBe("connected");
  expect((await without.addServer(stdioFields({ name: "cut-off", network: false }))).lastError).toContain(
    "cannot enforce",
  );
});
