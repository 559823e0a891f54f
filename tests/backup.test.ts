import { execFileSync } from "node:child_process";
import {
  chmodSync,
  existsSync,
  readdirSync,
  readFileSync,
  readlinkSync,
  statSync,
  symlinkSync,
  writeFileSync,
} from "node:fs";
import { join } from "node:path";
import { describe, expect, test } from "vitest";
import { whilePaused } from "../cli/launcher/pause.ts";
import { addAgent } from "./support/agents.ts";
import { addGuardedServer, approvalIdIn } from "./support/approvals.ts";
import { uploadBundle, zipOf } from "./support/bundles.ts";
import { calling, NEVER, run, until } from "./support/executions.ts";
import { addOAuthServer } from "./support/logins.ts";
import { maintain } from "./support/maintenance.ts";
import { addMember, type TestMember } from "./support/members.ts";
import { scriptedModel } from "./support/models.ts";
import { created, type Json, type Patchbay, startPatchbay } from "./support/patchbay.ts";
import { runUnprivileged, startProcess } from "./support/processes.ts";
import { bareClient, endpoint } from "./support/rpc.ts";
import { addRawServer, forThisTest, patchbayForThisFile } from "./support/setup.ts";
import { addWorking, STDIO_SOURCE, settled, temporaryFolder } from "./support/stdio.ts";
import { storedRows, writeStored } from "./support/stored.ts";

const original = await patchbayForThisFile();

async function backUp(dataDir: string): Promise<string> {
  const file = join(temporaryFolder(), "backup.tar.gz");
  expect(await maintain({ DATA_DIR: dataDir }, "backup", file)).toMatchObject({ code: 0 });
  return file;
}

/** Into a new folder, which is removed with the first when Patchbay has stopped. */
async function restoreAnew(file: string, { dataDir }: Patchbay): Promise<string> {
  const DATA_DIR = join(dataDir, "restored");
  expect(await maintain({ DATA_DIR }, "restore", file)).toMatchObject({ code: 0 });
  return DATA_DIR;
}

test("a backup taken under load restores with every record, login and file working", { timeout: 120_000 }, async () => {
  const patchbay = await forThisTest(startPatchbay());
  const notes = await addOAuthServer(patchbay);
  const upload = async () => created(await uploadBundle(patchbay, zipOf({ "index.mjs": STDIO_SOURCE }))).bundleId;
  const local = await addWorking(patchbay, { bundleId: await upload() });
  const { env, cwd } = await local.inspect();
  await local.call("write", { path: `${env.HOME}/diary`, text: "in its home" });
  await local.call("write", { path: `${cwd}/memory`, text: "beside its code" });
  symlinkSync("/etc/hosts", join(env.HOME, "link"));

  // Each of these writes to D1 and to another file: a vault, the call log, or R2.
  const members: TestMember[] = [];
  const writers = [
    async () => {
      const member = await addMember(patchbay);
      members.push(member);
      await notes.logIn(member);
    },
    async () => patchbay.addServer({ name: `s-${crypto.randomUUID().slice(0, 8)}`, url: notes.server.url }),
    async () => expect(await local.call("echo", { text: "busy" })).toBe("busy"),
    async () => {
      const bundleId = await upload();
      await patchbay.api("DELETE", `/api/mcp/servers/upload/${bundleId}`);
    },
  ];
  let isLoaded = true;
  const load = writers.map(async (write) => {
    while (isLoaded) await write();
  });
  await expect.poll(() => members.length).toBeGreaterThan(2);
  const logged = async () => (await patchbay.api("GET", `/api/activity?server=${local.name}`)).body.length;
  await expect.poll(logged).toBeGreaterThan(3);
  const before = storedRows(patchbay);
  const file = await backUp(patchbay.dataDir).finally(() => (isLoaded = false));
  await Promise.all(load);
  expect(statSync(file).mode & 0o777).toBe(0o600);
  expect(readdirSync(join(file, ".."))).toEqual(["backup.tar.gz"]);

  const dataDir = await restoreAnew(file, patchbay);
  expect([dataDir, join(dataDir, "secrets.json")].map((path) => statSync(path).mode & 0o777)).toEqual([0o700, 0o600]);
  await patchbay.restart({ DATA_DIR: dataDir });
  const after = storedRows({ ...patchbay, dataDir });
  for (const table of ["servers", "members", "logins", "api_keys", "audit_events"]) {
    const ids = (rows: Json[]) => rows.map(({ id }) => id);
    expect(ids(after[table]), table).toEqual(expect.arrayContaining(ids(before[table])));
  }
  expect(after.servers.length).toBeGreaterThan(before.servers.length);

  const loggedIn = members.filter(({ id }) => after.logins.some(({ member_id }) => member_id === id));
  expect(loggedIn).toHaveLength(after.logins.length);
  for (const member of loggedIn) await expect.poll(() => notes.whoami(member)).toBe(member.name);
  notes.server.refuseLastToken();
  expect(await notes.whoami(loggedIn[loggedIn.length - 1])).toBe(loggedIn.at(-1)?.name);
  expect(notes.provider.granted).toContain("refresh_token");

  const moved = await local.inspect();
  expect(moved.cwd).toContain(dataDir);
  expect(await local.call("read", { path: `${moved.env.HOME}/diary` })).toBe("in its home");
  expect(await local.call("read", { path: `${moved.cwd}/memory` })).toBe("beside its code");
  expect(readlinkSync(join(moved.env.HOME, "link"))).toBe("/etc/hosts");
  expect(await logged()).toBeGreaterThan(3);

  const next = execFileSync("tar", ["-tzf", await backUp(dataDir)], { encoding: "utf8" });
  expect(next).toMatch(/\/restored\/.*\/memory\n/);
  // Where workerd keeps the alarms.
  expect(next).toMatch(/TokenVault\/metadata\.sqlite\n/);
});

test("after a restore, tools that were being listed are there, and no call is made again", {
  timeout: 120_000,
}, async () => {
  const patchbay = await forThisTest(startPatchbay({ env: { APPROVAL_WAIT_SECONDS: "0" } }));
  const [server, guarded] = [await addRawServer(patchbay), await addGuardedServer(patchbay)];
  const agent = await addAgent(patchbay, { externalMcpServers: [server.name] });
  const model = await scriptedModel(patchbay);
  await forThisTest({ stop: model.close });
  model.reply = () => NEVER;
  const id = await run(patchbay.api, agent.name);
  await until(patchbay.api, id, "running");
  const approvalId = approvalIdIn((await bareClient("modern", endpoint(patchbay)).call(guarded.echo)).result);
  const [notes, member] = [await addOAuthServer(patchbay), await addMember(patchbay)];
  await notes.logIn(member);

  await patchbay.halt();
  writeStored(patchbay, "delete from catalogs");
  writeStored(patchbay, "update servers set test_status = 'untested'");
  const DATA_DIR = await restoreAnew(await backUp(patchbay.dataDir), patchbay);
  model.reply = calling([`${server.name}__echo`]);
  await patchbay.restart({ DATA_DIR });
  expect((await until(patchbay.api, id, "failed")).errorMessage).toContain("restored from a backup");
  expect(server.handled("tools/call")).toEqual([]);
  expect((await patchbay.api("GET", `/api/approvals/${approvalId}`)).body.status).toBe("expired");

  await expect.poll(() => notes.whoami(member)).toBe(member.name);
  expect((await settled(patchbay, server.record.id)).status).toBe("connected");
  await until(patchbay.api, await run(patchbay.api, agent.name), "completed");
  expect(server.handled("tools/call")).toHaveLength(1);
});

describe("the pause", () => {
  const health = (ms: number) =>
    fetch(`${original.url}/healthz`, { signal: AbortSignal.timeout(ms) }).then(
      ({ status }) => status,
      () => "waits",
    );

  test("holds requests, lets one backup in at a time, and is closed to whoever lacks its address", async () => {
    await whilePaused(original.dataDir, async () => {
      expect(await health(300)).toBe("waits");
      await expect(whilePaused(original.dataDir, async () => {})).rejects.toThrow("being backed up");
    });
    const { origin } = new URL(readFileSync(join(original.dataDir, "pause.url"), "utf8"));
    expect((await fetch(origin, { method: "POST" })).status).toBe(404);
    expect(await health(10_000)).toBe(200);
  });

  test("ends when its backup is killed", async () => {
    const script = `const { whilePaused } = await import("./cli/launcher/pause.ts");
      await whilePaused(process.argv[1], () => new Promise(() => console.log("paused")));`;
    const holder = startProcess(process.execPath, ["--input-type=module", "-e", script, original.dataDir], {});
    await holder.printed(/paused/);
    await holder.stop("SIGKILL");
    expect(await health(10_000)).toBe(200);
  });
});

test("a backup replaces no file, and makes no installation", async () => {
  const folder = temporaryFolder({ taken: "mine" });
  const refusals = [
    await maintain({ DATA_DIR: original.dataDir }, "backup", join(folder, "taken")),
    await maintain({ DATA_DIR: join(folder, "none") }, "backup", join(folder, "new")),
  ];
  expect(refusals).toMatchObject([
    { code: 1, output: expect.stringContaining("exists already") },
    { code: 1, output: expect.stringContaining("no secrets.json") },
  ]);
  expect([readdirSync(folder), readFileSync(join(folder, "taken"), "utf8")]).toEqual([["taken"], "mine"]);
});

test.each(["runner/servers/a/homes/shared/notes", "runner/servers/a/homes", "runner/servers"])(
  "a backup names %s if it may not read it, and leaves no archive",
  (path) => {
    const DATA_DIR = temporaryFolder({ "secrets.json": "{}", "runner/servers/a/homes/shared/notes": "" });
    const [locked, folder] = [join(DATA_DIR, path), temporaryFolder()];
    chmodSync(locked, 0);
    const { status, stderr } = runUnprivileged(["cli/patchbay.ts", "backup", join(folder, "new")], { DATA_DIR });
    chmodSync(locked, 0o700);
    expect([status, readdirSync(folder)]).toEqual([1, []]);
    expect(stderr).toContain(
      `patchbay: Cannot use ${locked}: permission denied.\nRun the command as the user who owns`,
    );
  },
);

test("a restore refuses a folder that is taken and an archive that is not whole, and leaves nothing", async () => {
  const file = await backUp(original.dataDir);
  const refusal = (text: string) => ({ code: 1, output: expect.stringContaining(text) });
  const full = temporaryFolder({ mine: "" });
  expect(await maintain({ DATA_DIR: original.dataDir }, "restore", file)).toEqual(refusal("running Patchbay"));
  expect(await maintain({ DATA_DIR: full }, "restore", file)).toEqual(refusal("not empty"));
  expect(readdirSync(full)).toEqual(["mine"]);

  function altered(path: string, change: (text: string) => string): Buffer {
    const folder = temporaryFolder();
    execFileSync("tar", ["-xzf", file], { cwd: folder });
    writeFileSync(join(folder, path), change(readFileSync(join(folder, path), "utf8")));
    return execFileSync("tar", ["-cz", "."], { cwd: folder });
  }
  const whole = readFileSync(file);
  const archives: [Buffer, string][] = [
    [whole.subarray(0, whole.length / 2), "damaged"],
    [Buffer.from("no archive"), "not a backup"],
    // It is read to its end, however much it has shrunk: a server's database may be mostly zeros.
    [
      execFileSync("tar", ["-cz", "."], { cwd: temporaryFolder({ zeros: "\0".repeat(2 ** 25) }) }),
      "It is not a backup",
    ],
    [altered("data/secrets.json", (text) => `${text} `), '"secrets.json" is not as it was'],
    [altered("patchbay-backup.json", (text) => text.replace('"format": 1', '"format": 2')), "newer Patchbay"],
  ];
  for (const [bytes, reason] of archives) {
    const folder = temporaryFolder();
    writeFileSync(join(folder, "archive"), bytes);
    const DATA_DIR = join(folder, "data");
    expect(await maintain({ DATA_DIR }, "restore", join(folder, "archive"))).toEqual(refusal(reason));
    expect(existsSync(DATA_DIR)).toBe(false);
  }
});
