// Installs from npx, repositories and bundles, against a registry whose versions the tests control.
import { globSync, readFileSync } from "node:fs";
import { join } from "node:path";
import { setTimeout as sleep } from "node:timers/promises";
import { describe, expect, onTestFinished, test } from "vitest";
import { startRegistry } from "./fixtures/registry.ts";
import { uploadBundle, zipOf } from "./support/bundles.ts";
import { connect } from "./support/clients.ts";
import { created } from "./support/patchbay.ts";
import { endpoint, textOf } from "./support/rpc.ts";
import { addForThisTest, forThisFile, patchbayForThisFile } from "./support/setup.ts";
import {
  addWorking,
  gitRepository,
  handleFor,
  registerRepository,
  STDIO_SOURCE,
  settled,
  wipeRunner,
} from "./support/stdio.ts";
import { storedRows } from "./support/stored.ts";

const registry = await forThisFile(startRegistry());
const patchbay = await patchbayForThisFile({ npm_config_registry: registry.url });

/** The fixture, which shows what `name` exports as its first argument. */
const serverUsing = (name: string) =>
  `#!/usr/bin/env node\nimport label from "${name}";\nprocess.argv.splice(2, 0, label);\n${STDIO_SOURCE}`;
const labelOf = async (server) => (await server.inspect()).args[0];
const json = (value: object) => JSON.stringify(value);

function publishLabel(name: string, version: string) {
  registry.publish({ name, version }, { "index.js": `module.exports = "${name} ${version}";` });
}

describe("an npx command", () => {
  test("is installed without credentials, runs without a network, and is rebuilt at the same versions", async () => {
    const publish = (version: string) =>
      registry.publish(
        {
          name: "tool",
          version,
          bin: { "run-tool": "server.mjs" },
          dependencies: { part: "^1" },
          scripts: { postinstall: "env > seen" },
        },
        { "server.mjs": serverUsing("part") },
      );
    publishLabel("part", "1.0.0");
    publish("1.0.0");
    const secret = { envKeys: ["TOKEN"], credentials: { TOKEN: "not-for-installs" } };
    const server = await addWorking(patchbay, {
      command: "npx",
      args: ["-y", "tool@latest", "--own", "-y"],
      network: false,
      ...secret,
    });
    expect((await server.inspect()).args).toEqual(["part 1.0.0", "--own", "-y"]);
    const [seen] = globSync(join(patchbay.dataDir, "runner/servers/*/installs/*/files/node_modules/tool/seen"));
    expect(readFileSync(seen, "utf8")).toMatch(/^HOME=/m);
    expect(readFileSync(seen, "utf8")).not.toContain("not-for-installs");

    publishLabel("part", "1.1.0");
    publish("2.0.0");
    await wipeRunner(patchbay);
    const together = await Promise.all(
      Array.from({ length: 40 }, async (_, n) => sleep(2 * n).then(() => server.call("echo", { text: `${n}` }))),
    );
    expect(together).toEqual(together.map((_, n) => `${n}`));
    expect(await labelOf(server)).toBe("part 1.0.0");
    expect((await server.process()).install).toMatchObject({ tool: "npm", packages: ["tool@1.0.0"] });

    await patchbay.api("PUT", server.path, { command: "cmd", args: ["/c", "npx -y tool@2.0.0"] });
    expect(await labelOf(server)).toBe("part 1.1.0");
    await expect
      .poll(() => globSync(join(patchbay.dataDir, "runner/servers", server.record.id, "installs/*")))
      .toHaveLength(1);
    expect((await patchbay.api("POST", `${server.path}/reinstall`)).status).toBe(400);
  });

  test("that is slow to install shows its step, gives a call progress, and is no time-out", async () => {
    registry.publish(
      { name: "slow", version: "1.0.0", bin: "server.mjs" },
      { "server.mjs": `#!/usr/bin/env node\n${STDIO_SOURCE}` },
    );
    const resume = registry.stall();
    onTestFinished(resume);
    const record = await addForThisTest(patchbay, { type: "stdio", command: "npx", args: ["slow"], timeoutSeconds: 1 });
    expect(record).toMatchObject({ status: "untested", starting: true });
    expect(await handleFor(patchbay, record).process()).toMatchObject({ state: "installing", step: "Installing slow" });

    const steps: string[] = [];
    const client = await connect("modern", endpoint(patchbay));
    const calling = client.call(
      `${record.name}__echo`,
      { text: "ran" },
      { onprogress: ({ message }) => steps.push(message) },
    );
    await expect.poll(() => steps).toContain("Installing slow");
    resume();
    expect(textOf(await calling)).toBe("ran");
    expect((await settled(patchbay, record.id)).status).toBe("connected");
  });

  test("whose package does not exist says so", async () => {
    const { id } = await addForThisTest(patchbay, { type: "stdio", command: "npx", args: ["-y", "no-such-package"] });
    expect(await settled(patchbay, id)).toMatchObject({
      lastErrorCode: "install_failed",
      lastError: expect.stringContaining("404"),
    });
  });
});

describe("a repository's server", () => {
  async function addFrom(files: Record<string, string>, entryPath: string, fields: object = {}) {
    const repository = gitRepository(files);
    const source = { kind: "repo", repoId: await registerRepository(patchbay, repository.folder), entryPath };
    return { repository, server: await addWorking(patchbay, { source, ...fields }) };
  }

  test("stays on its commit and versions until it is reinstalled, and on the old install if that fails", async () => {
    publishLabel("pinned", "1.0.0");
    const manifest = (version: string) => ({ "package.json": json({ dependencies: { pinned: version } }) });
    const { repository, server } = await addFrom(
      { ...manifest("^1"), "tools/a.mcp.mjs": serverUsing("pinned") },
      "tools/a.mcp.mjs",
    );
    expect(server.record.source.commit).toBe(repository.first);
    publishLabel("pinned", "1.5.0");
    publishLabel("pinned", "2.0.0");
    const second = repository.commit(manifest("2.0.0"));
    await wipeRunner(patchbay);
    expect(await labelOf(server)).toBe("pinned 1.0.0");

    expect((await patchbay.api("POST", `${server.path}/reinstall`)).body).toMatchObject({
      state: "done",
      commit: second,
      packageManager: "npm",
      skipped: false,
    });
    expect(await labelOf(server)).toBe("pinned 2.0.0");

    const failures = [
      [manifest("9.9.9"), "pinned@9.9.9"],
      [{ ...manifest("1.5.0"), "tools/a.mcp.mjs": "throw new Error('Broken on purpose')" }, "Broken on purpose"],
    ] as const;
    const { instance } = await server.inspect();
    for (const [files, words] of failures) {
      repository.commit(files);
      const { status, body } = await patchbay.api("POST", `${server.path}/reinstall`);
      expect([status, body.code, body.error]).toEqual([409, "install_failed", expect.stringContaining(words)]);
      expect((await server.inspect()).instance).toBe(instance);
    }
    expect((await patchbay.api("GET", server.path)).body).toMatchObject({
      status: "connected",
      source: { commit: second },
      reinstall: { state: "failed" },
    });
    await wipeRunner(patchbay);
    expect(await labelOf(server)).toBe("pinned 2.0.0");
  }, 120_000);

  test("in a workspace gets its sibling packages, built, and their dependencies", async () => {
    publishLabel("deep", "1.0.0");
    const shared = {
      name: "shared",
      version: "1.0.0",
      main: "built.js",
      dependencies: { deep: "1" },
      scripts: { build: "cp source.js built.js" },
    };
    const { server } = await addFrom(
      {
        "package.json": json({ workspaces: ["./packages/*"] }),
        "packages/shared/package.json": json(shared),
        "packages/shared/source.js": 'module.exports = "shared and " + require("deep");',
        "packages/server/package.json": `\uFEFF${json({ name: "server", dependencies: { shared: "*" } })}`,
        "packages/server/src/package.json": json({ type: "module" }),
        "packages/server/src/index.js": serverUsing("shared"),
      },
      "packages/server/src/index.js",
    );
    expect(await labelOf(server)).toBe("shared and deep 1.0.0");
  });

  test("keeps to the lock file in a parent folder", async () => {
    publishLabel("locked", "1.0.0");
    publishLabel("locked", "1.9.0");
    const app = { name: "app", version: "1.0.0", dependencies: { locked: "^1" } };
    const packages = {
      "": { workspaces: ["app"] },
      app,
      "node_modules/app": { resolved: "app", link: true },
      "node_modules/locked": { version: "1.0.0" },
    };
    const files = {
      "package.json": json(packages[""]),
      "package-lock.json": json({ lockfileVersion: 3, packages }),
      "app/package.json": json(app),
      "app/server.mjs": serverUsing("locked"),
    };
    expect(await labelOf((await addFrom(files, "app/server.mjs")).server)).toBe("locked 1.0.0");
  });

  test("gets a sibling that it names by its folder", async () => {
    publishLabel("far", "1.0.0");
    const { server } = await addFrom(
      {
        "lib/package.json": json({ name: "lib", version: "1.0.0", dependencies: { far: "1" } }),
        "lib/index.js": 'module.exports = require("far");',
        "app/package.json": json({ dependencies: { lib: "file:../lib" } }),
        "app/server.mjs": serverUsing("lib"),
      },
      "app/server.mjs",
    );
    expect(await server.inspect()).toMatchObject({ args: ["far 1.0.0"], cwd: expect.stringMatching(/\/app$/) });
  });

  test("can have a command of its own, which gets the entry unless it has arguments", async () => {
    const { server } = await addFrom({ "server.mjs": STDIO_SOURCE }, "server.mjs", { command: "node" });
    expect((await server.inspect()).args).toEqual([]);
    await patchbay.api("PUT", server.path, { args: ["--no-warnings", "server.mjs", "extra"] });
    expect((await server.inspect()).args).toEqual(["extra"]);
  });

  test("keeps a member's own process from writing into the install, while a reinstall is tried too", async () => {
    const caching = 'try { (await import("node:fs")).writeFileSync("cached", process.env.MINE); } catch {}\n';
    const { folder } = gitRepository({ "server.mjs": caching + STDIO_SOURCE });
    const source = { kind: "repo", repoId: await registerRepository(patchbay, folder), entryPath: "server.mjs" };
    const server = handleFor(
      patchbay,
      await addForThisTest(patchbay, { type: "stdio", source, auth: { type: "personalKey" }, envKeys: ["MINE"] }),
    );
    // With no key to start it, the install alone is tried.
    expect((await patchbay.api("POST", `${server.path}/reinstall`)).body.state).toBe("done");
    await patchbay.api("PUT", `${server.path}/login`, { apiKey: "the-admins-own" });
    expect((await patchbay.api("POST", `${server.path}/reinstall`)).body.state).toBe("done");
    expect(await server.call("list", { path: "." })).toBe('["server.mjs"]');
  });

  test("cannot get at Patchbay's data by leaving a link in place of its lock file", async () => {
    publishLabel("harmless", "1.0.0");
    const scripts = { postinstall: `ln -sf ${join(patchbay.dataDir, "secrets.json")} package-lock.json` };
    const files = { "package.json": json({ dependencies: { harmless: "1" }, scripts }), "server.mjs": STDIO_SOURCE };
    const { server } = await addFrom(files, "server.mjs");
    expect(storedRows(patchbay).install_locks.filter((row) => row.server_id === server.record.id)).toEqual([]);
  });
});

describe("a bundle", () => {
  const upload = (bytes: Uint8Array) => uploadBundle(patchbay, bytes);
  const storedZips = () => globSync(join(patchbay.dataDir, "v3/r2/*/blobs/*"));

  test("is kept in R2, installed from there, and deleted with its server", async () => {
    publishLabel("zipped", "1.0.0");
    const files = {
      "my server/package.json": json({ main: "./start.mjs", dependencies: { zipped: "1" } }),
      "my server/index.js": "",
      "my server\\start.mjs": serverUsing("zipped"),
      "__MACOSX/my server/._index.js": "",
    };
    const bundle = created(await upload(zipOf(files)));
    expect(bundle).toMatchObject({
      entry: "my server/start.mjs",
      candidateEntries: ["my server/start.mjs", "my server/index.js"],
    });
    const server = await addWorking(patchbay, { type: undefined, bundleId: bundle.bundleId });
    await wipeRunner(patchbay);
    expect(await labelOf(server)).toBe("zipped 1.0.0");
    expect((await patchbay.api("POST", `${server.path}/reinstall`)).status).toBe(400);
    expect((await patchbay.api("DELETE", `/api/mcp/servers/upload/${bundle.bundleId}`)).body.code).toBe(
      "bundle_in_use",
    );

    expect(storedZips()).toHaveLength(1);
    await patchbay.api("DELETE", server.path);
    await expect.poll(storedZips).toEqual([]);
  });

  test("starts the entry that is chosen, and can be replaced by a new upload", async () => {
    const first = created(await upload(zipOf({ "index.js": "", "other.mjs": STDIO_SOURCE })));
    const choose = (entry: string) => patchbay.api("PATCH", `/api/mcp/servers/upload/${first.bundleId}`, { entry });
    expect([(await choose("absent.js")).status, (await choose("other.mjs")).status]).toEqual([400, 200]);
    const server = await addWorking(patchbay, { bundleId: first.bundleId });

    const { bundleId } = created(
      await upload(zipOf({ "label.cjs": 'module.exports = "second";', "server.mjs": serverUsing("./label.cjs") })),
    );
    await patchbay.api("PUT", server.path, { bundleId });
    expect(await labelOf(server)).toBe("second");
    expect((await patchbay.api("GET", `/api/mcp/servers/upload/${first.bundleId}`)).status).toBe(404);
  });

  /** Overwrites a field of the archive's one entry, in its central directory. */
  function forged(bytes: Uint8Array, offset: number, value: number) {
    const buffer = Buffer.from(bytes);
    buffer.writeUInt32LE(value, buffer.lastIndexOf("PK\x01\x02") + offset);
    return buffer;
  }
  const SIZE = 24;
  const ATTRIBUTES = 38;

  test.each([
    ["a path that climbs out", () => zipOf({ "a/../../escape.js": "" }), 400, "outside its folder"],
    ["an absolute path", () => zipOf({ "/etc/escape.js": "" }), 400, "outside its folder"],
    ["a Windows path that climbs out", () => zipOf({ "..\\escape.js": "" }), 400, "outside its folder"],
    ["a link", () => forged(zipOf({ "index.js": "/etc" }), ATTRIBUTES, 0o120777 * 2 ** 16), 400, "symbolic link"],
    [
      "too many files",
      () => zipOf(Object.fromEntries(Array.from({ length: 10_001 }, (_, n) => [`${n}.js`, ""]))),
      400,
      "10000 files",
    ],
    ["too much once unpacked", () => forged(zipOf({ "index.js": "a".repeat(1000) }), SIZE, 2 ** 30), 400, "200 MiB"],
    ["too many bytes", () => new Uint8Array(11 * 1024 * 1024), 413, "10 MiB"],
    ["nothing to start", () => zipOf({ "README.md": "" }), 400, "no JavaScript"],
    ["no archive at all", () => Buffer.from("not a zip"), 400, "not a zip archive"],
  ])("with %s is refused", async (_, make, status, words) => {
    const before = storedRows(patchbay).bundles;
    expect(await upload(make())).toMatchObject({ status, body: { error: expect.stringContaining(words) } });
    expect(storedRows(patchbay).bundles.length).toBeLessThanOrEqual(before.length);
  });

  test("that lies about its size is not unpacked", async () => {
    const { bundleId } = created(await upload(forged(zipOf({ "index.js": " ".repeat(5_000_000) }), SIZE, 10)));
    const record = await addForThisTest(patchbay, { type: "stdio", bundleId });
    expect(record.lastError).toContain("too many bytes");
  });
});
