// Builds the Worker as several modules, since workerd compiles one only when it is first imported.
// Wrangler's bundler makes a single file, and takes in all of a feature's index.ts for any one name of it.
import { join } from "node:path";
import { build } from "rolldown";
import { esmExternalRequirePlugin } from "rolldown/plugins";
import { CHUNKS } from "./launcher/modules.ts";
import { root } from "./launcher/paths.ts";

const sources = join(root, "workers/");
const builtIn = new RegExp(`^(node:.*|cloudflare:.*|${process.getBuiltinModule("module").builtinModules.join("|")})$`);

await build({
  cwd: root,
  input: "workers/index.ts",
  platform: "browser",
  resolve: { conditionNames: ["workerd", "worker", "browser"] },
  plugins: [esmExternalRequirePlugin({ external: [builtIn] })],
  transform: { define: { "process.env.NODE_ENV": '"production"' } },
  // A file of ours is loaded for the names that it exports, never for an effect.
  treeshake: { moduleSideEffects: (id) => (id.startsWith(sources) ? false : undefined) },
  // workerd takes every export of the entry for a handler or a class.
  preserveEntrySignatures: "strict",
  // Such as an import that does not resolve, or a lazy one of a file that the entry loads anyway.
  onLog: (level, log, handle) => handle(level === "warn" ? "error" : level, log),
  output: {
    dir: "dist/worker",
    cleanDir: true,
    chunkFileNames: CHUNKS.replace("*", "[name]-[hash]"),
    codeSplitting: { groups: [{ name: "entry", tags: ["$initial"] }] },
    // Not minified, so that a logged stack names functions and lines.
    comments: false,
  },
});
