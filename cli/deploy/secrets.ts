import { existsSync, linkSync, mkdirSync, readFileSync, rmSync, writeFileSync } from "node:fs";
import { dirname, join } from "node:path";
import { createInterface } from "node:readline/promises";
import { z } from "zod";
import { secretFaults } from "../../workers/platform/required-settings.ts";
import { LaunchError } from "../launcher/errors.ts";
import { root } from "../launcher/paths.ts";
import { randomSecret } from "../launcher/secrets.ts";
import type { Options } from "./options.ts";

type Values = Record<string, string>;

/** `missing` are those to upload. `setupToken` is unknown where the file is not at hand. */
export type Secrets = { missing: Values; setupToken: string | undefined };

const LASTING = ["AUTH_SECRET", "SEALING_KEYS"];

/** Finds a value for each secret that the Worker lacks. The operator has it before Cloudflare, which never tells. */
export async function settleSecrets(options: Options, present: string[], isSetUp: boolean): Promise<Secrets> {
  const file = options.secretsFile ?? join(root, ".deploy", `${options.name}.secrets.json`);
  const lacking = (isSetUp ? LASTING : [...LASTING, "SETUP_TOKEN"]).filter((name) => !present.includes(name));
  if (lacking.length === 0 && (isSetUp || !existsSync(file))) return { missing: {}, setupToken: undefined };

  if (!existsSync(file)) {
    if (isSetUp) {
      const remedy = "Name the file that you kept with --secrets-file: new ones could not open what is stored.";
      throw new LaunchError(`The database is in use, but the Worker lacks ${lacking.join(" and ")}. ${remedy}`);
    }
    writeOnce(file, Object.fromEntries(lacking.map((name) => [name, randomSecret()])));
    await handOver(file, options.secretsFile !== undefined);
  }
  const kept = read(file);
  const missing = Object.fromEntries(lacking.map((name) => [name, kept[name] ?? ""]));
  const faults = secretFaults(missing).filter((fault) => lacking.some((name) => fault.startsWith(name)));
  if (missing.SETUP_TOKEN === "") faults.push("SETUP_TOKEN is not set.");
  if (faults.length > 0) throw new LaunchError(`In ${file}: ${faults.join(" ")}`);
  return { missing, setupToken: kept.SETUP_TOKEN };
}

/** Whole or not at all, and never over a file that another run has just made. */
function writeOnce(file: string, values: Values): void {
  const draft = `${file}.${process.pid}`;
  try {
    mkdirSync(dirname(file), { recursive: true, mode: 0o700 });
    writeFileSync(draft, `${JSON.stringify(values, null, 2)}\n`, { mode: 0o600, flag: "wx", flush: true });
    linkSync(draft, file);
    rmSync(draft);
  } catch (error) {
    throw new LaunchError(`The secrets could not be written to ${file}: ${(error as Error).message}`);
  }
}

function read(file: string): Values {
  try {
    return z.record(z.string(), z.string()).parse(JSON.parse(readFileSync(file, "utf8")));
  } catch {
    throw new LaunchError(`${file} is damaged or unreadable. Restore it from your copy.`);
  }
}

async function handOver(file: string, isChosen: boolean): Promise<void> {
  console.log(`New secrets are in ${file}.
Keep a copy somewhere safe. Cloudflare never shows them again, and without them a backup's logins and keys are lost.`);
  if (isChosen) return;
  // A build machine would take the only copy with it.
  if (!process.stdin.isTTY) {
    throw new LaunchError("Copy that file and run this again, or name a place that lasts with --secrets-file.");
  }
  using terminal = createInterface({ input: process.stdin, output: process.stdout, terminal: false });
  await terminal.question("Press Enter once you have. ");
}
