// Turns the command and the runner into JavaScript, for the package.
import { readFileSync, rmSync } from "node:fs";
import { join } from "node:path";
import { build } from "esbuild";
import { root } from "./launcher/paths.ts";

const outdir = join(root, "dist/command");
const { dependencies }: { dependencies: object } = JSON.parse(readFileSync(join(root, "package.json"), "utf8"));

rmSync(outdir, { recursive: true, force: true });
await build({
  absWorkingDir: root,
  entryPoints: { patchbay: "cli/patchbay.ts", runner: "runner/main.ts" },
  outdir,
  bundle: true,
  // Each command stays a file of its own, loaded when it is used.
  splitting: true,
  format: "esm",
  platform: "node",
  target: "node24",
  // Anything else that they import is taken in, so the package needs no development dependency.
  external: Object.keys(dependencies),
  banner: { js: 'const require = process.getBuiltinModule("node:module").createRequire(import.meta.url);' },
});
