import { resolve } from "node:path";
import { z } from "zod";

const whole = (least: number, most: number): z.ZodType<number> => {
  const expected = `a whole number from ${least} to ${most}`;
  return z.coerce.number(expected).int(expected).min(least, expected).max(most, expected);
};
const Switch = z.stringbool("true or false");
const KEY = "the `publicKey` that GET /api/runner shows";

const Environment = z.object({
  RUNNER_PUBLIC_KEY: z.string(KEY).regex(/^[\w-]{43}$/, KEY),
  RUNNER_ORGANIZATION: z.string().optional(),
  RUNNER_HOST: z.string().default("127.0.0.1"),
  RUNNER_PORT: whole(0, 65_535).default(8790),
  RUNNER_DATA_DIR: z.string().default(".runner"),
  RUNNER_KEEPS_FILES: Switch.default(false),
  RUNNER_CONFINE: Switch.default(true),
  RUNNER_UNCONFINED_COMMANDS: Switch.default(false),
  RUNNER_IDLE_SECONDS: whole(1, 86_400).default(600),
  RUNNER_MAX_PROCESSES: whole(1, 10_000).default(50),
  /** Set for a container, which sleeps by ending. */
  RUNNER_SLEEP_SECONDS: whole(1, 86_400).optional(),
  /** Set by the launcher, on whose machine repositories may be folders. */
  RUNNER_BESIDE_DATA_DIR: z.string().optional(),
});

export type Settings = {
  publicKey: string;
  organizationId: string | undefined;
  host: string;
  port: number;
  dataDir: string;
  patchbayDataDir: string | undefined;
  keepsFiles: boolean;
  confine: boolean;
  unconfinedCommands: boolean;
  idleSeconds: number;
  maxProcesses: number;
  sleepSeconds: number | undefined;
};

/** An empty variable counts as unset. */
export function readSettings(environment: NodeJS.ProcessEnv): Settings {
  const { data, error } = Environment.safeParse(
    Object.fromEntries(Object.entries(environment).filter(([, text]) => text)),
  );
  if (error)
    throw new Error(error.issues.map(({ path, message }) => `${String(path[0])} must be ${message}.`).join(" "));
  return {
    publicKey: data.RUNNER_PUBLIC_KEY,
    organizationId: data.RUNNER_ORGANIZATION,
    host: data.RUNNER_HOST,
    port: data.RUNNER_PORT,
    dataDir: resolve(data.RUNNER_DATA_DIR),
    patchbayDataDir: data.RUNNER_BESIDE_DATA_DIR,
    keepsFiles: data.RUNNER_KEEPS_FILES,
    confine: data.RUNNER_CONFINE,
    unconfinedCommands: data.RUNNER_UNCONFINED_COMMANDS,
    idleSeconds: data.RUNNER_IDLE_SECONDS,
    maxProcesses: data.RUNNER_MAX_PROCESSES,
    sleepSeconds: data.RUNNER_SLEEP_SECONDS,
  };
}
