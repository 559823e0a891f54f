import { readFileSync } from "node:fs";

/** The `mcp` key that a client's entries start the bridge with. It is kept out of the client's own file. */
export function readKeyFile(path: string): string | undefined {
  try {
    return /^pb_[\w-]+$/.exec(readFileSync(path, "utf8").trim())?.[0];
  } catch {
    return undefined;
  }
}
