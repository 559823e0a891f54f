import { globSync, mkdirSync, readFileSync } from "node:fs";
import { availableParallelism } from "node:os";
import { cloudflareTest, readD1Migrations } from "@cloudflare/vitest-plugin";
import { defaultExclude, defineConfig } from "vitest/config";
import { parseCLI } from "vitest/node";

// wrangler.toml names this folder, and cannot be read without it.
mkdirSync("dist/web", { recursive: true });

// V8 ends a workerd whose heap outgrows a production isolate's. Cloudflare counts array buffers too, and this does not.
process.env.MINIFLARE_WORKERD_V8_FLAGS =
  `${process.env.MINIFLARE_WORKERD_V8_FLAGS ?? ""} --max-old-space-size=128`.trim();

const inWorkerd = (): ReturnType<typeof cloudflareTest> =>
  cloudflareTest(async () => ({
    wrangler: { configPath: "./wrangler.toml" },
    miniflare: {
      bindings: {
        MIGRATIONS: await readD1Migrations("migrations"),
        PUBLIC_URL: "http://127.0.0.1:8787",
        AUTH_SECRET: "an-auth-secret-that-only-tests-ever-use",
        SEALING_KEYS: Buffer.from("a sealing key that only tests use").toString("base64url", 0, 32),
        SETUP_TOKEN: "test-setup-token",
        ALLOW_PRIVATE_URLS: "true",
      },
    },
  }));

/** A file that uses the Worker's bindings gets storage of its own. The others can share a workerd. */
const withStorage = globSync("workers/**/*.test.ts").filter((file) =>
  readFileSync(file, "utf8").includes('"cloudflare:'),
);

const fuzz = { seed: Number(process.env.FUZZ_SEED || 1), depth: Number(process.env.FUZZ_DEPTH || 1) };
if (!Number.isInteger(fuzz.seed) || !(fuzz.depth >= 1)) {
  throw new Error("FUZZ_SEED must be a whole number, and FUZZ_DEPTH a number from 1.");
}

/** Together these take longer than all the others, so `npm test` runs them only when they are named. */
const LONG_SUITES = [
  "tests/browser/**",
  // Programs from elsewhere, most of which are fetched from a registry.
  "tests/conformance/**",
  "tests/{api-schema,third-party-clients,real-servers,python-installs,package,deploy}.test.ts",
  // Load.
  "tests/chaos/chaos.test.ts",
  "tests/limits/work.test.ts",
];
const isQuickRun =
  process.env.npm_lifecycle_event === "test" && parseCLI(["vitest", ...process.argv.slice(2)]).filter.length === 0;

export default defineConfig({
  test: {
    // An end-to-end file spends about half of its time waiting, for timers and for other processes.
    maxWorkers: 2 * availableParallelism() + 1,
    // A test process keeps its modules from file to file, since importing the SDKs and Playwright takes seconds.
    isolate: false,
    provide: { fuzz },
    projects: [
      {
        plugins: [inWorkerd()],
        test: {
          name: "workerd",
          include: ["workers/**/*.test.ts"],
          exclude: withStorage,
          testTimeout: 30_000 * fuzz.depth,
        },
      },
      {
        plugins: [inWorkerd()],
        test: {
          name: "workerd with storage",
          include: withStorage,
          isolate: true,
          setupFiles: ["tests/support/apply-migrations.ts"],
          testTimeout: 30_000 * fuzz.depth,
          hookTimeout: 30_000,
        },
      },
      {
        test: { name: "node", include: ["{cli,runner,web,bench,.ci}/**/*.test.ts"], testTimeout: 30_000 * fuzz.depth },
      },
      {
        test: {
          name: "end-to-end",
          include: ["tests/**/*.test.ts"],
          exclude: [...defaultExclude, ...(isQuickRun ? LONG_SUITES : [])],
          globalSetup: ["tests/support/build-once.ts"],
          testTimeout: 60_000 * fuzz.depth,
          hookTimeout: 120_000,
          expect: { poll: { timeout: 15_000 } },
        },
      },
    ],
  },
});
