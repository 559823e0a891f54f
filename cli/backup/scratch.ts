import { mkdtempSync, rmSync } from "node:fs";
import { join } from "node:path";
import { STOP_SIGNALS } from "../launcher/lifetime.ts";

type Scratch = Disposable & { path: string };

/** A private folder for unfinished work, on the same disk as its result. It holds secrets, so a signal removes it too. */
export function scratchIn(parent: string): Scratch {
  const path = mkdtempSync(join(parent, ".patchbay-partial-"));
  function remove(): void {
    rmSync(path, { recursive: true, force: true, maxRetries: 5 });
    for (const signal of STOP_SIGNALS) process.off(signal, interrupt);
  }
  function interrupt(signal: NodeJS.Signals): void {
    remove();
    process.kill(process.pid, signal);
  }
  for (const signal of STOP_SIGNALS) process.on(signal, interrupt);
  return { path, [Symbol.dispose]: remove };
}
