// `npm run deploy` with the real wrangler, against a stand-in for Cloudflare's API and one for Docker.
import {
  chmodSync,
  existsSync,
  globSync,
  mkdtempSync,
  readdirSync,
  readFileSync,
  rmSync,
  statSync,
  writeFileSync,
} from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { afterAll, describe, expect, test } from "vitest";
import { root } from "../cli/launcher/paths.ts";
import { MEBIBYTE } from "../workers/platform/limits.ts";
import { settingFaults } from "../workers/platform/required-settings.ts";
import { ACCOUNT_ID, startCloudflare } from "./fixtures/cloudflare-api.ts";
import { startProcess } from "./support/processes.ts";
import { forThisFile } from "./support/setup.ts";

const MIGRATIONS = readdirSync(join(root, "migrations")).filter((file) => file.endsWith(".sql"));

const cloudflare = await forThisFile(startCloudflare());
const home = mkdtempSync(join(tmpdir(), "patchbay-home-"));
afterAll(() => rmSync(home, { recursive: true }));
const secretsFile = join(home, "kept.json");
const docker = join(home, "docker");
const DIGEST = `sha256:${"0".repeat(64)}`;
writeFileSync(
  docker,
  `#!/bin/sh
  echo "$@" >> $0.log
  case "$*" in
    build*) cat > $0.input;;
    login*) cat > /dev/null;;
    manifest*) echo '{"Descriptor": {"digest": "${DIGEST}"}}';;
    *RepoDigests*) echo '[]';;
    *.Size*) echo 500000000 5;;
    *.Os*) echo linux/amd64;;
  esac`,
);
chmodSync(docker, 0o755);

async function deploy(args: string[], settings = {}) {
  const env = {
    PATH: process.env.PATH,
    NODE_COMPILE_CACHE: process.env.NODE_COMPILE_CACHE,
    HOME: home,
    TMPDIR: home,
    NO_COLOR: "1",
    CLOUDFLARE_API_BASE_URL: cloudflare.url,
    CLOUDFLARE_API_TOKEN: "a-token-for-the-stand-in",
    CLOUDFLARE_ACCOUNT_ID: ACCOUNT_ID,
    WRANGLER_CACHE_DIR: join(home, "cache"),
    WRANGLER_DOCKER_BIN: join(home, "no-docker"),
    ...settings,
  };
  const command = ["--env-file=tools.env", "cli/deploy/main.ts", "--secrets-file", secretsFile, ...args];
  const started = startProcess(process.execPath, command, env);
  const code = await started.exited;
  cloudflare.refuses = undefined;
  expect(cloudflare.unknownRequests.splice(0), started.output()).toEqual([]);
  expect(globSync("patchbay-deploy-*", { cwd: home })).toEqual([]);
  return { code, output: started.output(), changes: cloudflare.changes.splice(0) };
}

const failed = (text: string, changes: string[] = []) => ({ code: 1, output: expect.stringContaining(text), changes });
const kept = () => JSON.parse(readFileSync(secretsFile, "utf8"));
const valuesIn = ({ bindings }, type = /_text$/) =>
  Object.fromEntries(bindings.filter((each) => type.test(each.type)).map(({ name, text }) => [name, text]));

test("the bundle and the dashboard's files are well within the platform's limits", () => {
  const sizes = globSync(join(root, "dist/web/**")).map((file) => statSync(file).size);
  const moduleSizes = globSync(join(root, "dist/worker/**/*.js")).map((file) => statSync(file).size);
  expect(moduleSizes.reduce((sum, size) => sum + size)).toBeLessThan((64 * MEBIBYTE) / 4);
  expect(sizes.length).toBeLessThan(20_000 / 4);
  expect(Math.max(...sizes)).toBeLessThan((25 * MEBIBYTE) / 4);
});

test("a dry run has the image built, and needs no account", async () => {
  cloudflare.refuses = /./;
  expect(await deploy(["--dry-run"], { WRANGLER_DOCKER_BIN: docker })).toMatchObject({ code: 0, changes: [] });
  expect(readFileSync(`${docker}.log`, "utf8")).toMatch(new RegExp(`^build .*linux/amd64 .* ${root}$`, "m"));
  expect(readFileSync(`${docker}.input`, "utf8")).toBe(readFileSync(join(root, "runner/Dockerfile"), "utf8"));
  expect(existsSync(secretsFile)).toBe(false);
});

describe("one account, from nothing, with a failure at each step", () => {
  test("without Docker nothing is changed", async () => {
    expect(await deploy([])).toEqual(failed("use --no-container or --runner-url"));
  });

  test("a failed migration keeps the Worker back", async () => {
    cloudflare.refuses = new RegExp(MIGRATIONS[2]);
    const changes = ["database", ...MIGRATIONS.slice(0, 2)];
    expect(await deploy(["--no-container"])).toEqual(failed("wrangler d1 migrations failed", changes));
  });

  test("the operator has the secrets before they are uploaded", async () => {
    cloudflare.refuses = /^PUT script /;
    const changes = [...MIGRATIONS.slice(2), "bucket"];
    expect(await deploy(["--no-container"])).toEqual(failed(`New secrets are in ${secretsFile}`, changes));
    expect(statSync(secretsFile).mode & 0o777).toBe(0o600);
  });

  test("the next run uploads those, finds the address, and prints the setup link", async () => {
    const secrets = kept();
    const { output, ...result } = await deploy(["--runner-url", "https://runner.example", "--var", "SIGNUP=open"]);
    expect(result, output).toEqual({ code: 0, changes: ["worker", "worker"] });
    const PUBLIC_URL = "https://patchbay.acme.workers.dev";
    const settings = valuesIn(cloudflare.worker);
    expect(settings).toEqual({ ...secrets, PUBLIC_URL, RUNNER_URL: "https://runner.example", SIGNUP: "open" });
    expect(settingFaults(settings)).toEqual([]);
    expect(output).toContain(`${PUBLIC_URL}/setup?token=${secrets.SETUP_TOKEN}`);
    for (const secret of [secrets.AUTH_SECRET, secrets.SEALING_KEYS]) expect(output).not.toContain(secret);

    const [{ bindings, migrations, assets, containers, modules }] = cloudflare.uploads;
    expect(modules.sort()).toEqual(globSync("**/*.js", { cwd: join(root, "dist/worker") }).sort());
    const classes = bindings.flatMap(({ class_name }) => class_name ?? []);
    expect(migrations.steps.flatMap((step) => step.new_sqlite_classes).sort()).toEqual(classes.sort());
    expect(bindings.map(({ type }) => type)).toEqual(expect.arrayContaining(["d1", "r2_bucket", "assets"]));
    expect(assets.config.run_worker_first).toContain("/mcp");
    expect([containers, cloudflare.crons]).toEqual([undefined, [{ cron: "* * * * *" }]]);
  });

  test("a failure to list the secrets is not taken for their absence", async () => {
    rmSync(secretsFile);
    cloudflare.refuses = /^GET script\/secrets/;
    expect(await deploy([])).toEqual(failed("wrangler secret list failed"));
    expect(existsSync(secretsFile)).toBe(false);
  });

  test("an upgrade needs no file, sends no secret, and changes only what it is told to", async () => {
    cloudflare.database.exec(
      "insert into organizations (id, name, is_operator, created_at, updated_at) values ('o', 'Acme', 1, 0, 0)",
    );
    const before = valuesIn(cloudflare.worker);
    const { output, ...result } = await deploy(["--url", "https://patchbay.example"]);
    expect(result, output).toEqual({ code: 0, changes: ["worker"] });
    expect(valuesIn(cloudflare.uploads.at(-1), /secret/)).toEqual({});
    expect(valuesIn(cloudflare.worker)).toEqual({ ...before, PUBLIC_URL: "https://patchbay.example" });
    expect(cloudflare.domains).toMatchObject([{ hostname: "patchbay.example" }]);
    expect([existsSync(secretsFile), output.includes("/setup")]).toEqual([false, false]);
  });

  test("the Container can take the place of the runner elsewhere", async () => {
    const { output, ...result } = await deploy(["--container"], { WRANGLER_DOCKER_BIN: docker });
    expect(result, output).toEqual({ code: 0, changes: ["image", "worker", "container"] });
    expect(cloudflare.worker.containers).toMatchObject([
      { class_name: "Runner", images: { runner: expect.stringContaining(DIGEST) } },
    ]);
    expect(valuesIn(cloudflare.worker)).toMatchObject({ PUBLIC_URL: "https://patchbay.example", RUNNER_URL: "" });
  });

  test("a database in use gets no new secrets after its Worker was deleted", async () => {
    cloudflare.worker = undefined;
    expect(await deploy(["--no-container"])).toEqual(failed("the Worker lacks AUTH_SECRET and SEALING_KEYS"));
    expect(existsSync(secretsFile)).toBe(false);
  });

  test("an older version is not deployed over a newer database", async () => {
    cloudflare.database.exec("insert into d1_migrations (name) values ('9999_later.sql')");
    expect(await deploy(["--no-container"])).toEqual(failed("9999_later.sql, from a newer Patchbay"));
  });
});
