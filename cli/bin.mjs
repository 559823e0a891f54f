#!/usr/bin/env node
// The package's `patchbay`. It runs on whatever Node the machine has, and hands over to one that is new enough.
import { spawn } from "node:child_process";
import { existsSync, readFileSync } from "node:fs";
import { createRequire } from "node:module";
import { dirname, join } from "node:path";
import { fileURLToPath, pathToFileURL } from "node:url";

const root = join(dirname(fileURLToPath(import.meta.url)), "..");
const wanted = JSON.parse(readFileSync(join(root, "package.json"), "utf8")).dependencies.node;
// The sources are there if a checkout was linked.
const entry = [join(root, "cli/patchbay.ts"), join(root, "dist/command/patchbay.js")].find(existsSync);
// This package fetches its binary in an install script, which npm may have been told not to run.
const nodePackage = dirname(createRequire(import.meta.url).resolve("node/package.json"));
const installedNode = join(nodePackage, "bin/node");

function runOn(node) {
  const child = spawn(node, [entry, ...process.argv.slice(2)], { stdio: "inherit" });
  for (const signal of ["SIGINT", "SIGTERM", "SIGHUP"]) process.on(signal, () => child.kill(signal));
  child.on("exit", (code, signal) => {
    if (signal === null) process.exit(code);
    process.removeAllListeners(signal).kill(process.pid, signal);
  });
}

if (process.versions.node.localeCompare(wanted, "en", { numeric: true }) >= 0) {
  await import(pathToFileURL(entry).href);
} else if (existsSync(installedNode)) {
  runOn(installedNode);
} else {
  console.error(`patchbay: This is Node ${process.versions.node}, and Patchbay needs ${wanted} or later.`);
  console.error("It brings its own, but npm did not run the install script that fetches it. Update Node, or run:");
  console.error(`  cd ${JSON.stringify(nodePackage)} && npm run preinstall`);
  process.exitCode = 1;
}
