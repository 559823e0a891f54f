import { mkdtempSync, rmSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { build } from "esbuild";
import { startPatchbay } from "./patchbay.ts";

export type StoragePlan = {
  target: "d1" | "objects";
  /** `after` lets the operation take effect first. `reset` really resets the object, in the middle of the call. */
  how: "before" | "after" | "overloaded" | "reset";
  /** Of all operations. */
  share: number;
  seed: string;
  /** A piece of SQL, or the name of a method, that an operation must have. */
  only?: string;
};

/** A Patchbay under fixtures/storage-faults.mjs, and the limit meter too. */
export async function startUnreliablePatchbay(env: Record<string, string> = {}) {
  const folder = mkdtempSync(join(tmpdir(), "patchbay-instrument-"));
  const outfile = join(folder, "instrument.js");
  const entryPoints = [join(import.meta.dirname, "../fixtures/storage-faults.mjs")];
  await build({ entryPoints, outfile, bundle: true, format: "esm", external: ["node:*"] });
  const patchbay = await startPatchbay({ env: { ...env, WORKER_INSTRUMENT: outfile } });
  const { stop } = patchbay;
  const tell = async (plan: unknown): Promise<number> => (await patchbay.api("POST", "/api/storage-faults", plan)).body;
  return Object.assign(patchbay, {
    failStorage: (plan: StoragePlan) => tell(plan),
    mendStorage: () => tell(null),
    /** How many operations the plan has made fail. */
    storageStrikes: () => tell({}),
    stop: () => stop().finally(() => rmSync(folder, { recursive: true })),
  });
}
