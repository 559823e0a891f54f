import { randomBytes } from "node:crypto";
import { existsSync, readFileSync, renameSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { z } from "zod";
import { LaunchError } from "./errors.ts";
import { flushToDisk } from "./flush.ts";

export const SECRETS_FILE = "secrets.json";

const Secrets = z.object({
  AUTH_SECRET: z.string().min(32),
  SEALING_KEYS: z.string().regex(/^[\w-]{43}(,[\w-]{43})*$/),
  SETUP_TOKEN: z.string().min(1),
});
export type Secrets = z.infer<typeof Secrets>;

export function randomSecret(): string {
  return randomBytes(32).toString("base64url");
}

/** Replaces the file wholly or not at all. */
export function saveSecrets(dataDir: string, secrets: Secrets): void {
  const file = join(dataDir, SECRETS_FILE);
  writeFileSync(`${file}.new`, `${JSON.stringify(secrets, null, 2)}\n`, { mode: 0o600, flush: true });
  renameSync(`${file}.new`, file);
  flushToDisk(dataDir);
}

/** For commands that work on an installation, and must not make one. */
export function requireInstallation(dataDir: string): void {
  if (existsSync(join(dataDir, SECRETS_FILE))) return;
  throw new LaunchError(
    `${dataDir} holds no ${SECRETS_FILE} that this user can see. Set DATA_DIR as when you start Patchbay.`,
  );
}

/** The instance's secrets, made on first use. A damaged file is never replaced: its keys open all that is sealed. */
export function loadSecrets(dataDir: string): Secrets {
  const file = join(dataDir, SECRETS_FILE);
  if (!existsSync(file)) {
    saveSecrets(dataDir, { AUTH_SECRET: randomSecret(), SEALING_KEYS: randomSecret(), SETUP_TOKEN: randomSecret() });
  }
  try {
    return Secrets.parse(JSON.parse(readFileSync(file, "utf8")));
  } catch {
    throw new LaunchError(`${file} is damaged or unreadable. Restore it from a backup, or choose another DATA_DIR.`);
  }
}
