import { existsSync, readFileSync, writeFileSync } from "node:fs";
import { join } from "node:path";

const NOTE = "restored-at";

export function noteRestore(dataDir: string): void {
  writeFileSync(join(dataDir, NOTE), new Date().toISOString(), { mode: 0o600, flush: true });
}

/** The Worker's `RESTORED_AT`. Empty if the folder did not come from a backup. */
export function lastRestore(dataDir: string): string {
  const file = join(dataDir, NOTE);
  return existsSync(file) ? readFileSync(file, "utf8") : "";
}
