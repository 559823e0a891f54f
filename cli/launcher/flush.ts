import { closeSync, fsyncSync, openSync } from "node:fs";

/** Makes a file's content, or the names in a folder, outlast a power cut. */
export function flushToDisk(path: string): void {
  const descriptor = openSync(path, "r");
  try {
    fsyncSync(descriptor);
  } finally {
    closeSync(descriptor);
  }
}
