import { expect, test } from "vitest";
import { unstable_getMiniflareWorkerOptions } from "wrangler";
import { declaredOptions } from "./declared.ts";
import { root } from "./paths.ts";

/** As JSON, without what declares nothing. */
function inUse(options: object) {
  const isEmpty = (value: unknown) => typeof value === "object" && Object.keys(value ?? {}).length === 0;
  return JSON.parse(JSON.stringify(options), (_key, value) => (isEmpty(value) ? undefined : value));
}

test("reads wrangler.toml as wrangler does", () => {
  const assets = `${root}/dist/web`;
  const overrides = { assets: { directory: assets } };
  const { workerOptions } = unstable_getMiniflareWorkerOptions(`${root}/wrangler.toml`, undefined, { overrides });
  // The launcher is given its modules, and has a timer for cron.
  const { rootPath: _, modulesRules: __, cronTriggers: ___, ...expected } = inUse(workerOptions);
  // Miniflare takes the assets' compatibility settings from the Worker's.
  const { compatibility_date: _date, compatibility_flags: _flags, ...assetConfig } = expected.assets.assetConfig;
  expected.assets.assetConfig = assetConfig;
  expect(inUse(declaredOptions({ script: "", assets }))).toEqual({ ...expected, name: "patchbay" });
});
