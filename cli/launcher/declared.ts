// wrangler.toml, read without wrangler, which takes a second to load and then holds 100 MB for as long as Patchbay runs.
import { existsSync, readFileSync } from "node:fs";
import { join } from "node:path";
import { parseEnv } from "node:util";
import type { V4WorkerOptions } from "miniflare";
import { parse, type TomlTable } from "smol-toml";
import type { Build } from "./build.ts";
import { root } from "./paths.ts";

type Declared = TomlTable & {
  compatibility_date: string;
  compatibility_flags: string[];
  vars?: Record<string, string>;
  assets: { binding: string; not_found_handling: "single-page-application"; run_worker_first: string[] };
  d1_databases: [{ binding: string }];
  r2_buckets: [{ binding: string; bucket_name: string }];
  durable_objects: { bindings: { name: string; class_name: string }[] };
  containers: [{ images: { runner: { dockerfile: string; build_context: string } } }];
};

export function readDeclared(): Declared {
  return parse(readFileSync(join(root, "wrangler.toml"), "utf8")) as Declared;
}

/** The variables that `wrangler dev` would take from beside wrangler.toml. */
function localVariables(): Record<string, string> {
  const files = existsSync(join(root, ".dev.vars")) ? [".dev.vars"] : [".env", ".env.local"];
  const paths = files.map((name) => join(root, name)).filter(existsSync);
  return Object.assign({}, ...paths.map((path) => parseEnv(readFileSync(path, "utf8"))));
}

/** In miniflare's terms. The name and the ids are wrangler's, and the stored files are named after them. */
export function declaredOptions(build: Build): Partial<V4WorkerOptions> {
  const { compatibility_date, compatibility_flags, vars, assets, ...storage } = readDeclared();
  const { binding, not_found_handling, run_worker_first } = assets;
  return {
    name: "patchbay",
    compatibilityDate: compatibility_date,
    compatibilityFlags: compatibility_flags,
    bindings: { ...vars, ...localVariables() },
    d1Databases: Object.fromEntries(storage.d1_databases.map(({ binding }) => [binding, { id: binding }])),
    r2Buckets: Object.fromEntries(storage.r2_buckets.map(({ binding, bucket_name }) => [binding, { id: bucket_name }])),
    durableObjects: Object.fromEntries(
      storage.durable_objects.bindings.map(({ name, class_name }) => [
        name,
        { className: class_name, useSQLite: true },
      ]),
    ),
    assets: {
      directory: build.assets,
      binding,
      run_worker_first,
      routerConfig: { has_user_worker: true, static_routing: { asset_worker: [], user_worker: run_worker_first } },
      assetConfig: { not_found_handling },
    },
  };
}
