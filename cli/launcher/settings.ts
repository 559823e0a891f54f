import { resolve } from "node:path";
import ipaddr from "ipaddr.js";
import { z } from "zod";
import { healthIntervalSeconds } from "../../workers/platform/cadence.ts";
import { limits } from "../../workers/platform/limits.ts";
import { credentialPrefix } from "../../workers/platform/prefix.ts";
import { isLoopback, withoutBrackets } from "./addresses.ts";
import { LaunchError } from "./errors.ts";

export type Settings = {
  host: string;
  port: number;
  /** An origin, with no trailing slash. */
  publicUrl: string;
  /** An absolute path. */
  dataDir: string;
  setupToken: string | undefined;
  /** `true`, `false`, or comma-separated hosts, each perhaps with a port. */
  allowPrivateUrls: string;
  signup: "invite" | "open";
  /** Unset, the Worker's default holds. */
  rateLimitPerMinute: string | undefined;
  /** The same. */
  approvalWaitSeconds: string | undefined;
  healthIntervalSeconds: number;
  /** Unset, the launcher starts a runner itself. */
  runnerUrl: string | undefined;
  credentialPrefix: string;
  /** The variables whose names have that prefix. */
  credentials: Record<string, string>;
};

const SHORTEST_INTERVAL = 2;

function isHost(text: string): boolean {
  return ipaddr.isValid(withoutBrackets(text)) || /^[\w-]+(\.[\w-]+)*\.?$/.test(text);
}

function isOrigin(text: string): boolean {
  const url = URL.parse(text);
  return url !== null && /^https?:$/.test(url.protocol) && url.href === `${url.origin}/`;
}

function isPort(text: string): boolean {
  return /^\d+$/.test(text) && +text >= 1 && +text <= 65535;
}

function isInterval(text: string): boolean {
  return /^\d+$/.test(text) && +text >= SHORTEST_INTERVAL && +text <= limits.maxCheckSeconds;
}

function isHostAndPort(text: string): boolean {
  const [, host = "", port = ""] = /^(\[.+\]|[^:]+):(\d+)$/.exec(text) ?? [];
  return isHost(host) && isPort(port);
}

/** `1` and `no` are valid host names, but whoever writes them means a switch. */
function isHostList(text: string): boolean {
  return !/^(\d+|yes|no|on|off)$/.test(text) && text.split(",").every((entry) => isHost(entry) || isHostAndPort(entry));
}

const Environment = z.object({
  PORT: z.string().refine(isPort, "a whole number from 1 to 65535").transform(Number).default(8787),
  HOST: z.string().refine(isHost, "an IP address or a host name").transform(withoutBrackets).default("127.0.0.1"),
  PUBLIC_URL: z
    .string()
    .refine(isOrigin, "an http or https address with no path, such as https://patchbay.example.com")
    .transform((text) => new URL(text).origin)
    .optional(),
  DATA_DIR: z.string().default(".data"),
  SETUP_TOKEN: z.string().optional(),
  ALLOW_PRIVATE_URLS: z
    .string()
    .transform((text) => text.toLowerCase().replace(/\s*,\s*/g, ","))
    .refine(isHostList, "true, false or a comma-separated list of hosts, such as mcp.internal,127.0.0.1:3000")
    .optional(),
  SIGNUP: z.enum(["invite", "open"], "invite or open").default("invite"),
  RATE_LIMIT_PER_MINUTE: z
    .string()
    .regex(/^\d{1,15}$/, "a whole number, or 0 for no limit")
    .optional(),
  HEALTH_INTERVAL_SECONDS: z
    .string()
    .refine(isInterval, `a whole number from ${SHORTEST_INTERVAL} to ${limits.maxCheckSeconds}`)
    .optional(),
  APPROVAL_WAIT_SECONDS: z
    .string()
    .refine(
      (text) => /^\d+$/.test(text) && Number(text) <= limits.maxApprovalWaitSeconds,
      `a whole number from 0 to ${limits.maxApprovalWaitSeconds}`,
    )
    .optional(),
  RUNNER_URL: z
    .string()
    .refine(isOrigin, "an http or https address with no path, such as https://runner.example.com")
    .transform((text) => new URL(text).origin)
    .optional(),
  CREDENTIAL_PREFIX: z
    .string()
    .regex(/^[A-Za-z]\w{0,31}$/, "the start of a variable's name, such as ACME_")
    .optional(),
});

/** Reads the launcher's settings. An empty variable counts as unset. */
export function readSettings(environment: NodeJS.ProcessEnv): Settings {
  const given = Object.entries(environment).flatMap(([name, value]) => (value ? [[name, value] as const] : []));
  const { data, error } = Environment.safeParse(Object.fromEntries(given));
  if (error) {
    const faults = error.issues.map(({ path, message }) => {
      const name = String(path[0]);
      return `${name} must be ${message}, not ${JSON.stringify(environment[name])}.`;
    });
    throw new LaunchError(faults.join(" "));
  }

  const publicUrl = data.PUBLIC_URL ?? new URL(`http://127.0.0.1:${data.PORT}`).origin;
  const onlyThisMachine = isLoopback(data.HOST) && isLoopback(new URL(publicUrl).hostname);
  const prefix = credentialPrefix(data);
  return {
    host: data.HOST,
    port: data.PORT,
    publicUrl,
    dataDir: resolve(data.DATA_DIR),
    setupToken: data.SETUP_TOKEN,
    allowPrivateUrls: data.ALLOW_PRIVATE_URLS ?? String(onlyThisMachine),
    signup: data.SIGNUP,
    rateLimitPerMinute: data.RATE_LIMIT_PER_MINUTE,
    approvalWaitSeconds: data.APPROVAL_WAIT_SECONDS,
    healthIntervalSeconds: healthIntervalSeconds(data),
    runnerUrl: data.RUNNER_URL,
    credentialPrefix: prefix,
    credentials: Object.fromEntries(given.filter(([name]) => name.startsWith(prefix))),
  };
}
