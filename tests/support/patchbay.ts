import { cpSync, mkdtempSync, rmSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { setTimeout as sleep } from "node:timers/promises";
import { freePort } from "../../cli/launcher/ports.ts";
import { type Started, startProcess } from "./processes.ts";

// biome-ignore lint/suspicious/noExplicitAny: tests look into replies whose shape is the very thing under test
export type Json = any;

export type Reply = { status: number; headers: Headers; text: string; body: Json };

export type Patchbay = {
  url: string;
  dataDir: string;
  /** As printed at the first start. */
  setupLink: string;
  /** Has both scopes. Empty with `setUp: false`. */
  apiKey: string;
  owner: { email: string; password: string; name: string };
  /** Calls the API with `apiKey`. A string body is sent as it is, and anything else as JSON. */
  api(method: string, path: string, body?: unknown): Promise<Reply>;
  /** Creates a server, of type `http` and with no approvals unless told otherwise, and returns its record. */
  addServer(fields: Record<string, unknown>): Promise<Json>;
  /** The launcher's process. */
  pid(): number;
  /** All that the launcher has printed, over every start. */
  output(): string;
  /** Stops it and keeps its data, for `restart`. */
  halt(): Promise<unknown>;
  /** Starts again on the same port and data, with any settings that are given changed. */
  restart(env?: Record<string, string>): Promise<void>;
  /** Fails if the Worker has breached a limit that only Cloudflare enforces. */
  stop(): Promise<void>;
};

export const LIMIT_METER = join(import.meta.dirname, "../fixtures/limit-meter.mjs");

/** The value of `WORKER_LAYOUT` for two copies of the Worker. `TWO_COPIES=1` sets it for every test. */
export const TWO_COPIES = join(import.meta.dirname, "two-copies.ts");

/** What one isolate takes away is gone there at once, and from a second one 2 s later. */
export function goneEverywhere(): Promise<void> {
  return sleep(process.env.TWO_COPIES ? 2000 : 0);
}

/** What the meter has reported in a launcher's output. */
export function breachesIn(output: string): string[] {
  return [...new Set(output.match(/(?<=Production limit breached: ).*/g))];
}

export const READY = /Patchbay is running at .*\n/;

/** The launcher's settings never come from the shell that runs the tests. */
export function launcherEnv(settings: Record<string, string>): NodeJS.ProcessEnv {
  const unset = { HOST: "", PORT: "", PUBLIC_URL: "", DATA_DIR: "", SETUP_TOKEN: "", ALLOW_PRIVATE_URLS: "" };
  return {
    ...process.env,
    ...unset,
    SIGNUP: "",
    RATE_LIMIT_PER_MINUTE: "",
    HEALTH_INTERVAL_SECONDS: "",
    APPROVAL_WAIT_SECONDS: "",
    RUNNER_URL: "",
    CREDENTIAL_PREFIX: "",
    // The benchmarks start Patchbay this way too, and must not pay for the meter.
    WORKER_INSTRUMENT: process.env.VITEST ? LIMIT_METER : "",
    WORKER_LAYOUT: process.env.TWO_COPIES ? TWO_COPIES : "",
    ...settings,
  };
}

/** Runs what `npm start` runs, without waiting for it. */
export function launch(settings: Record<string, string>): Started {
  return startProcess(process.execPath, ["--env-file=tools.env", "cli/start.ts"], launcherEnv(settings));
}

export async function readReply(response: Response): Promise<Reply> {
  const text = await response.text();
  const isJson = text !== "" && response.headers.get("content-type")?.includes("application/json");
  return { status: response.status, headers: response.headers, text, body: isJson ? JSON.parse(text) : undefined };
}

export function created(reply: Reply): Json {
  if (reply.status !== 201) throw new Error(`Expected 201, got ${reply.status}: ${reply.text}`);
  return reply.body;
}

/** Starts the real launcher on a free port, with a data folder of its own. `launch` starts it another way. */
export async function startPatchbay(
  options: { env?: Record<string, string>; setUp?: boolean; launch?: typeof launch } = {},
): Promise<Patchbay> {
  const dataDir = mkdtempSync(join(tmpdir(), "patchbay-"));
  if (process.env.MIGRATED_DATA) cpSync(process.env.MIGRATED_DATA, dataDir, { recursive: true });
  const settings = { PORT: String(await freePort()), DATA_DIR: dataDir, ...options.env };
  const start = options.launch ?? launch;
  let launcher = start(settings);
  let earlierOutput = "";

  const patchbay: Patchbay = {
    url: `http://127.0.0.1:${settings.PORT}`,
    dataDir,
    setupLink: "",
    apiKey: "",
    owner: { email: "owner@example.com", password: "correct horse battery staple", name: "Olive Owner" },
    async api(method, path, body) {
      const headers = new Headers();
      if (patchbay.apiKey) headers.set("authorization", `Bearer ${patchbay.apiKey}`);
      if (body !== undefined) headers.set("content-type", "application/json");
      const text = typeof body === "string" ? body : JSON.stringify(body);
      return readReply(await fetch(patchbay.url + path, { method, headers, body: text }));
    },
    async addServer(fields) {
      const defaults = { type: "http", ...(!("protection" in fields) && { approval: "auto" }) };
      return created(await patchbay.api("POST", "/api/mcp/servers", { ...defaults, ...fields }));
    },
    pid: () => launcher.pid,
    output: () => earlierOutput + launcher.output(),
    halt: () => launcher.stop(),
    async restart(env) {
      await launcher.stop();
      earlierOutput += launcher.output();
      launcher = start(Object.assign(settings, env));
      await launcher.printed(READY);
    },
    async stop() {
      await launcher.stop();
      rmSync(dataDir, { recursive: true, force: true });
      const breaches = breachesIn(patchbay.output());
      if (breaches.length > 0) throw new Error(`This would breach Cloudflare's limits:\n${breaches.join("\n")}`);
    },
  };

  try {
    await launcher.printed(/\/setup\?token=\S+\n/);
    patchbay.setupLink = launcher.output().match(/\S+\/setup\?token=\S+/)?.[0] ?? "";
    if (options.setUp ?? true) {
      const token = new URL(patchbay.setupLink).searchParams.get("token");
      const reply = await patchbay.api("POST", "/api/setup", { token, ...patchbay.owner, createApiKey: true });
      patchbay.apiKey = created(reply).apiKey;
    }
    return patchbay;
  } catch (error) {
    await patchbay.stop();
    throw error;
  }
}
