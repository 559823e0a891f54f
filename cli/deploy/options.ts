import { resolve } from "node:path";
import { parseArgs } from "node:util";
import { LaunchError } from "../launcher/errors.ts";
import { readSettings } from "../launcher/settings.ts";

export const USAGE = `Deploys Patchbay to a Cloudflare account, or upgrades it there. What is not given stays as deployed.

  npm run deploy -- [options]

  --url <origin>         Its address, on a domain of the account. At first: its workers.dev address
  --container            A runner Container for each organization. Needs Docker. The default at first
  --no-container         No runner, and so no local servers, repositories or System Tools
  --runner-url <origin>  A runner elsewhere, in place of Containers
  --var <NAME=value>     A setting, such as SIGNUP=open. Can be repeated
  --secrets-file <path>  Where the secrets are written, or read if it exists. Default: .deploy/<name>.secrets.json
  --name <name>          Of the Worker, the database and the bucket. Default: patchbay
  --dry-run              Builds and checks everything, and neither reads nor changes the account`;

/** Where local servers run. */
export type RunnerChoice = { kind: "container" | "none" } | { kind: "elsewhere"; url: string };

export type Options = {
  name: string;
  url: string | undefined;
  runner: RunnerChoice | undefined;
  vars: Record<string, string>;
  secretsFile: string | undefined;
  dryRun: boolean;
  help: boolean;
};

const VARIABLES = [
  "SIGNUP",
  "RATE_LIMIT_PER_MINUTE",
  "HEALTH_INTERVAL_SECONDS",
  "APPROVAL_WAIT_SECONDS",
  "CREDENTIAL_PREFIX",
  "RUNNER_UNCONFINED_COMMANDS",
];

const FLAGS = {
  url: { type: "string" },
  container: { type: "boolean" },
  "runner-url": { type: "string" },
  var: { type: "string", multiple: true },
  "secrets-file": { type: "string" },
  name: { type: "string", default: "patchbay" },
  "dry-run": { type: "boolean", default: false },
  help: { type: "boolean", short: "h", default: false },
} as const;

export function readOptions(args: string[]): Options {
  const flags = parseFlags(args);
  const { name, url, "secrets-file": secretsFile } = flags;
  if (!/^[a-z0-9][a-z0-9-]{1,52}[a-z0-9]$/.test(name)) {
    throw new LaunchError("--name must be 3 to 54 lower-case letters, digits and inner dashes.");
  }
  return {
    name,
    url: url === undefined ? undefined : publicUrl(url, name),
    runner: runnerChoice(flags.container, flags["runner-url"]),
    vars: readVariables(flags.var ?? []),
    // npm runs a script in the checkout, wherever it was called.
    secretsFile: secretsFile && resolve(process.env.INIT_CWD ?? "", secretsFile),
    dryRun: flags["dry-run"],
    help: flags.help,
  };
}

export function isOnWorkersDev(url: string): boolean {
  return url.endsWith(".workers.dev");
}

function parseFlags(args: string[]): ReturnType<typeof parseArgs<{ options: typeof FLAGS }>>["values"] {
  try {
    return parseArgs({ args, options: FLAGS, allowNegative: true }).values;
  } catch (error) {
    throw new LaunchError(`${(error as Error).message}\n\n${USAGE}`);
  }
}

function publicUrl(text: string, name: string): string {
  const url = httpsOrigin("--url", text);
  if (new URL(url).port) throw new LaunchError("--url cannot have a port.");
  if (isOnWorkersDev(url) && !url.startsWith(`https://${name}.`)) {
    throw new LaunchError(`On workers.dev, --url must start with the Worker's name: https://${name}.`);
  }
  return url;
}

function runnerChoice(container: boolean | undefined, url: string | undefined): RunnerChoice | undefined {
  if (url === undefined) return container === undefined ? undefined : { kind: container ? "container" : "none" };
  if (container) throw new LaunchError("Choose --container or --runner-url, not both.");
  return { kind: "elsewhere", url: httpsOrigin("--runner-url", url) };
}

/** A Worker reaches neither an IP address nor a name without a domain. */
function httpsOrigin(flag: string, text: string): string {
  const url = URL.parse(text);
  if (url?.protocol === "https:" && url.href === `${url.origin}/` && /\.[a-z][\w-]*$/.test(url.hostname)) {
    return url.origin;
  }
  throw new LaunchError(
    `${flag} must be an https address with a domain name and no path, such as https://example.com.`,
  );
}

function readVariables(assignments: string[]): Record<string, string> {
  const vars: Record<string, string> = {};
  for (const assignment of assignments) {
    const [, name = "", value = ""] = /^(\w+)=(.*)$/s.exec(assignment) ?? [];
    if (!VARIABLES.includes(name)) {
      throw new LaunchError(`--var takes NAME=value, where NAME is one of ${VARIABLES.join(", ")}.`);
    }
    vars[name] = value;
  }
  readSettings(vars);
  if (!/^(true|false|)$/.test(vars.RUNNER_UNCONFINED_COMMANDS ?? "")) {
    throw new LaunchError("RUNNER_UNCONFINED_COMMANDS must be true or false.");
  }
  return vars;
}
