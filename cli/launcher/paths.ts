import { join } from "node:path";

/** The checkout, or the installed package: there this code is in dist/command, which is just as deep. */
export const root: string = join(import.meta.dirname, "../..");

/** The package holds finished builds and no sources, since Node strips no types under node_modules. */
export const isPackaged: boolean = import.meta.filename.endsWith(".js");

export const migrationsFolder: string = join(root, "migrations");

export const runnerScript: string = join(root, isPackaged ? "dist/command/runner.js" : "runner/main.ts");

/** How another program starts `patchbay`, whatever its own folder, search path and Node are. */
export const ownCommand: { command: string; args: string[] } = {
  command: process.execPath,
  args: [join(root, isPackaged ? "dist/command/patchbay.js" : "cli/patchbay.ts")],
};

/** Keeps wrangler and miniflare from calling home, and sizes the heap of workerd. */
export function loadToolSettings(): void {
  process.loadEnvFile(join(root, "tools.env"));
}
