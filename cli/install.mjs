// Runs before `npm start` and `npm test`, on whatever Node the machine has: plain JavaScript, and no dependencies.
import { spawn } from "node:child_process";
import { once } from "node:events";
import { mkdirSync, readFileSync, rmSync, writeFileSync } from "node:fs";
import { dirname, join } from "node:path";
import { setTimeout as sleep } from "node:timers/promises";
import { fileURLToPath } from "node:url";

const root = join(dirname(fileURLToPath(import.meta.url)), "..");
const lockFile = join(root, "dist", "install.lock");

function readJson(path) {
  return JSON.parse(readFileSync(join(root, path), "utf8"));
}

/** Whether each package of the lockfile is found at its version. Optional ones are for other platforms. */
function hasAll(find) {
  try {
    return Object.entries(readJson("package-lock.json").packages).every(
      ([path, { version, optional }]) => path === "" || optional || find(path)?.version === version,
    );
  } catch {
    return false;
  }
}

/** Goes by npm's own record, which it writes last: an install that was cut off may have every file, and not have run. */
function isInstalled() {
  let record;
  return hasAll((path) => {
    record ??= readJson("node_modules/.package-lock.json");
    return record.packages[path];
  });
}

function holderHasDied() {
  try {
    process.kill(Number(readFileSync(lockFile, "utf8")), 0);
    return false;
  } catch (error) {
    return error.code === "ESRCH";
  }
}

/** Several instances may start at once from one fresh clone, and npm has no lock of its own. */
async function takeLock() {
  mkdirSync(dirname(lockFile), { recursive: true });
  for (;;) {
    try {
      writeFileSync(lockFile, String(process.pid), { flag: "wx" });
      process.on("exit", () => rmSync(lockFile, { force: true }));
      return;
    } catch (error) {
      if (error.code !== "EEXIST") throw error;
      if (holderHasDied()) rmSync(lockFile, { force: true });
      else await sleep(250);
    }
  }
}

async function install() {
  const isMissingAny = !hasAll((path) => readJson(`${path}/package.json`));
  if (isMissingAny) console.log("Installing dependencies. The first time, this takes about a minute.");
  else console.log("Checking dependencies, of which npm has no current record.");
  // Not `npm ci`, which would empty node_modules under an instance that is running.
  const flags = ["--no-save", "--include=dev", "--no-audit", "--no-fund", "--loglevel=error"];
  const npm = spawn("npm", ["install", ...flags], { cwd: root, stdio: "inherit" });
  for (const signal of ["SIGINT", "SIGTERM"]) process.on(signal, () => npm.kill(signal));
  const [code] = await once(npm, "exit");
  process.exitCode = code ?? 1;
}

if (!isInstalled()) {
  await takeLock();
  if (!isInstalled()) await install();
}
