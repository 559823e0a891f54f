import { globSync } from "node:fs";
import { basename, join } from "node:path";

/** D1's file, once there is one. */
export function findD1(dataDir: string): string | undefined {
  const file = globSync("v3/d1/*/*.sqlite", { cwd: dataDir }).find((path) => basename(path) !== "metadata.sqlite");
  return file && join(dataDir, file);
}
