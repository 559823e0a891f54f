// What every Patchbay of a run would otherwise do for itself.
import { mkdtempDisposableSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { build } from "../../cli/launcher/build.ts";
import { declaredOptions } from "../../cli/launcher/declared.ts";
import { migrate } from "../../cli/launcher/migrate.ts";
import { root } from "../../cli/launcher/paths.ts";

export async function setup(): Promise<() => void> {
  await build();
  const folder = mkdtempDisposableSync(join(tmpdir(), "patchbay-tests-"));
  process.env.NODE_COMPILE_CACHE = join(folder.path, "compiled");
  process.env.MIGRATED_DATA = join(folder.path, "data");
  await migrate(process.env.MIGRATED_DATA, join(root, "migrations"), declaredOptions({ script: "", assets: "" }));
  return folder.remove;
}
