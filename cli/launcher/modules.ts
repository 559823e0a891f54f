import { globSync } from "node:fs";
import { dirname, join } from "node:path";

/** The modules that the Worker's entry imports, from the entry's folder. */
export const CHUNKS = "chunks/*.js";

export type Module = { type: "ESModule"; path: string; contents?: string };

/** The Worker whose entry is `script`, as miniflare takes it. */
export function modulesOf(script: string): Module[] {
  const folder = dirname(script);
  const chunks = globSync(CHUNKS, { cwd: folder }).map((chunk) => join(folder, chunk));
  return [script, ...chunks].map((path) => ({ type: "ESModule", path }));
}
