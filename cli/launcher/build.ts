import { execFile } from "node:child_process";
import { cpSync, existsSync, mkdirSync, readFileSync, rmSync, writeFileSync } from "node:fs";
import { dirname, join } from "node:path";
import { LaunchError } from "./errors.ts";
import { fingerprint } from "./fingerprint.ts";
import { waitForLock } from "./lock.ts";
import { isPackaged, root } from "./paths.ts";

/** Where an instance's own copy of the build is. */
export type Build = { script: string; assets: string };

type Target = { label: string; output: string; sources: string[]; command: string[] };

const SHARED_SOURCES = ["workers/**", "package.json", "package-lock.json", "tsconfig.base.json"];

const dashboard: Target = {
  label: "the dashboard",
  output: "dist/web",
  sources: ["web/**", ...SHARED_SOURCES],
  command: ["node_modules/vite/bin/vite.js", "build", "-c", "web/vite.config.ts"],
};

const worker: Target = {
  label: "the Worker",
  output: "dist/worker",
  sources: ["cli/bundle-worker.ts", "cli/launcher/modules.ts", ...SHARED_SOURCES],
  command: ["cli/bundle-worker.ts"],
};

const command: Target = {
  label: "the command",
  output: "dist/command",
  sources: ["cli/**", "runner/**", ...SHARED_SOURCES],
  command: ["cli/bundle.ts"],
};

function compile({ label, command }: Target, signal?: AbortSignal): Promise<void> {
  // Vite writes NODE_ENV into the bundle, and a test runner sets it to "test".
  const env = { ...process.env, NODE_ENV: "production" };
  return new Promise((resolve, reject) => {
    execFile(process.execPath, command, { cwd: root, env, signal }, (error, stdout, stderr) => {
      if (error) reject(new LaunchError(`Could not build ${label}.\n${stderr || stdout}`));
      else resolve();
    });
  });
}

async function refresh(target: Target, signal?: AbortSignal): Promise<void> {
  const stampFile = join(root, `${target.output}.stamp`);
  const sources = fingerprint(root, target.sources);
  // The output counts too, so that one that was deleted, cut short or built by hand is not trusted.
  const stamp = (): string => `${sources} ${fingerprint(root, [`${target.output}/**`])}`;
  if (existsSync(stampFile) && readFileSync(stampFile, "utf8") === stamp()) return;

  console.log(`Building ${target.label}…`);
  await compile(target, signal);
  writeFileSync(stampFile, stamp());
}

function lockDist(signal?: AbortSignal): Promise<Disposable> {
  mkdirSync(join(root, "dist"), { recursive: true });
  return waitForLock(join(root, "dist/build.lock"), signal);
}

async function refreshAll(signal?: AbortSignal): Promise<void> {
  await refresh(dashboard, signal);
  await refresh(worker, signal);
}

/** Brings dist/ up to date with the sources. */
export async function build(): Promise<void> {
  using _lock = await lockDist();
  await refreshAll();
}

/** Adds what only the package needs. */
export async function buildPackage(): Promise<void> {
  using _lock = await lockDist();
  await refreshAll();
  await refresh(command);
}

/** Builds, and copies the result into the data folder, where no later build or upgrade can change it while it runs. */
export async function stageBuild(dataDir: string, signal?: AbortSignal): Promise<Build> {
  using _lock = isPackaged ? undefined : await lockDist(signal);
  if (!isPackaged) await refreshAll(signal);

  const folder = join(dataDir, "patchbay-build");
  const staged: Build = { script: join(folder, "worker/index.js"), assets: join(folder, "web") };
  rmSync(folder, { recursive: true, force: true });
  cpSync(join(root, dashboard.output), staged.assets, { recursive: true });
  cpSync(join(root, worker.output), dirname(staged.script), { recursive: true });
  return staged;
}
