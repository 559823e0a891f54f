// Runs the official suite, and reads what it requires and what it found.
import { globSync, readdirSync, readFileSync } from "node:fs";
import { join } from "node:path";
import { parse } from "yaml";
import { root } from "../../cli/launcher/paths.ts";
import type { Json } from "../support/patchbay.ts";
import { startProcess } from "../support/processes.ts";
import { temporaryFolder } from "../support/stdio.ts";

export const REVISIONS = { modern: "2026-07-28", legacy: "2025-11-25" };

export type Check = { id: string; status: string; errorMessage?: string; details?: Json };

const PACKAGE = join(root, "node_modules/@modelcontextprotocol/conformance");

const DOCS = readFileSync(join(root, "docs/conformance.md"), "utf8");

/** The cells of the docs' table rows whose first cell matches, without backticks. */
export function rowsInDocs(first: RegExp): string[][] {
  const rows = DOCS.split("\n").map((line) => line.split("|").slice(1, -1));
  return rows
    .map((cells) => cells.map((cell) => cell.replaceAll("`", "").trim()))
    .filter(([cell]) => first.test(cell ?? ""));
}

export function required(revision: string, leg: "server" | "client"): string[] {
  return parse(readFileSync(join(PACKAGE, `requirements/${revision}.yaml`), "utf8"))[leg];
}

function startSuite(args: string[], env: NodeJS.ProcessEnv = {}) {
  const { PATH, NODE_COMPILE_CACHE } = process.env;
  const program = ["--import", "./tests/support/loopback-only.ts", join(PACKAGE, "dist/index.js")];
  return startProcess(process.execPath, [...program, ...args], { PATH, NODE_COMPILE_CACHE, NO_COLOR: "1", ...env });
}

/** The checks of each scenario that was run. */
export async function judgeServer(url: string, options: string[]): Promise<Record<string, Check[]>> {
  const folder = temporaryFolder();
  await startSuite(["server", "--url", url, "--output-dir", folder, ...options]).exited;
  return checksIn(folder);
}

/** The checks of one client scenario, and all that the suite and the client printed. */
export async function judgeClient(options: string[], env: NodeJS.ProcessEnv) {
  const folder = temporaryFolder();
  const run = startSuite(["client", "--output-dir", folder, ...options], env);
  // Not its exit: some scenarios first wait for the side stream to close, which Patchbay keeps open for a minute.
  await run.printed(/Results saved to/).finally(() => run.stop("SIGKILL"));
  const files = globSync("**/checks.json", { cwd: folder });
  return { checks: files.flatMap((file) => readChecks(join(folder, file))), output: run.output() };
}

function readChecks(path: string): Check[] {
  return JSON.parse(readFileSync(path, "utf8"));
}

function checksIn(folder: string): Record<string, Check[]> {
  return Object.fromEntries(
    readdirSync(folder).map((name) => [
      name.replace(/^server-|-\d{4}-\d\d-\d\dT.*$/g, ""),
      readChecks(join(folder, name, "checks.json")),
    ]),
  );
}
