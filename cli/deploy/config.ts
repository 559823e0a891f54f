import { writeFileSync } from "node:fs";
import { join } from "node:path";
import { stringify } from "smol-toml";
import type { Build } from "../launcher/build.ts";
import { readDeclared } from "../launcher/declared.ts";
import { CHUNKS } from "../launcher/modules.ts";
import { migrationsFolder, root } from "../launcher/paths.ts";
import { isOnWorkersDev, type RunnerChoice } from "./options.ts";

/** What is to be deployed. `url` is unknown until a first upload has told the workers.dev address. */
export type Plan = {
  name: string;
  build: Build;
  url: string | undefined;
  runner: RunnerChoice;
  vars: Record<string, string>;
};

/** Writes wrangler.toml as it is for one deployment. The copy is outside the checkout, so its paths are absolute. */
export function writeConfig(file: string, { name, build, url, runner, vars }: Plan): void {
  const { containers, ...declared } = readDeclared();
  const { dockerfile, build_context } = containers[0].images.runner;
  const images = { runner: { dockerfile: join(root, dockerfile), build_context: join(root, build_context) } };
  const domain = url === undefined || isOnWorkersDev(url) ? undefined : new URL(url).hostname;
  const config = {
    ...declared,
    name,
    // The very bundle that `npm start` and the tests run.
    main: build.script,
    no_bundle: true,
    find_additional_modules: true,
    rules: [{ type: "ESModule", globs: [CHUNKS] }],
    assets: { ...declared.assets, directory: build.assets },
    d1_databases: [{ ...declared.d1_databases[0], database_name: name, migrations_dir: migrationsFolder }],
    r2_buckets: [{ ...declared.r2_buckets[0], bucket_name: name }],
    containers: runner.kind === "container" ? [{ ...containers[0], images }] : undefined,
    workers_dev: domain === undefined,
    preview_urls: false,
    routes: domain && [{ pattern: domain, custom_domain: true }],
    // A variable that is left out keeps its value, so RUNNER_URL is cleared by an empty one.
    vars: { ...vars, PUBLIC_URL: url, RUNNER_URL: runner.kind === "elsewhere" ? runner.url : "" },
  };
  writeFileSync(file, stringify(config));
}
