import { lookup } from "node:dns/promises";
import ipaddr from "ipaddr.js";
import { quoteWithout } from "../../workers/platform/quoting.ts";
import type { RepositoryAccess } from "../../workers/runner/protocol.ts";
import { Child } from "../host/child.ts";
import { fetchEnvironment, ownVariables } from "../host/environment.ts";
import { finish } from "../host/finish.ts";
import { Refused } from "../refusal.ts";

type Options = { config?: Record<string, string>; env?: Record<string, string>; input?: string; secrets?: string[] };

/** Runs git on one bare repository, and returns its output. */
export type Git = (args: string[], options?: Options) => Promise<Buffer>;

const REMEDIES: [symptom: RegExp, remedy: string][] = [
  [/could not read Username|Authentication failed|error: 40[13]/i, "Check the URL, and the token if it is private."],
  [/couldn't find remote ref/, "Check the branch, and that it has a commit."],
  [/error: 30\d/, "It redirects: enter its final address, which often ends in .git."],
];

/** Its configuration comes through the environment, so a token is neither on the disk nor in a command line. */
export function gitIn(folder: string, signal: AbortSignal): Git {
  return async (args, { config = {}, env = {}, input, secrets = [] } = {}) => {
    const settings = Object.entries({ "gc.auto": "0", "maintenance.auto": "false", ...config });
    const child = new Child({
      command: "git",
      args,
      cwd: env.GIT_WORK_TREE ?? folder,
      env: {
        ...ownVariables(["PATH"]),
        ...fetchEnvironment(),
        ...{ HOME: folder, GIT_DIR: folder, GIT_CONFIG_NOSYSTEM: "1", GIT_TERMINAL_PROMPT: "0" },
        GIT_CONFIG_COUNT: String(settings.length),
        ...Object.fromEntries(
          settings.flatMap(([key, value], at) => [
            [`GIT_CONFIG_KEY_${at}`, key],
            [`GIT_CONFIG_VALUE_${at}`, value],
          ]),
        ),
        ...env,
      },
    });
    const { exit, output, errors } = await finish(child, signal, input);
    if (signal.reason?.name === "TimeoutError")
      throw new Refused("git_failed", "The repository took too long to fetch.");
    signal.throwIfAborted();
    // That is how `git grep` says that it found nothing.
    if (exit.isClean || (args[0] === "grep" && exit.code === 1)) return output;
    const remedy = REMEDIES.find(([symptom]) => symptom.test(errors))?.[1] ?? "";
    const words = errors.trim() ? `says ${quoteWithout(secrets, errors)}` : exit.words;
    throw new Refused("git_failed", `The repository cannot be read: git ${words}. ${remedy}`.trim());
  };
}

/** How to fetch from a URL that the Worker's guard has passed as text. */
export async function remoteOptions({ url, token, allowPrivate }: RepositoryAccess): Promise<Options> {
  // A redirect would take the request past the guard, and the token along.
  const config: Record<string, string> = { "http.followRedirects": "false" };
  if (!allowPrivate) {
    const { hostname, port } = new URL(url);
    const found = await lookup(hostname, { all: true }).catch(() => []);
    config["http.curloptResolve"] = `${hostname}:${port || 443}:${publicAddresses(
      hostname,
      found.map(({ address }) => address),
    )}`;
  }
  const basic = token && Buffer.from(token.includes(":") ? token : `x-access-token:${token}`).toString("base64");
  if (basic) config["http.extraHeader"] = `Authorization: Basic ${basic}`;
  return {
    config,
    env: { GIT_ALLOW_PROTOCOL: allowPrivate ? "https:http" : "https" },
    secrets: token && basic ? [token, basic] : [],
  };
}

/** Git is held to the addresses that were checked, so a second look-up cannot lead somewhere else. */
export function publicAddresses(hostname: string, addresses: string[]): string {
  if (addresses.length === 0) throw new Refused("git_failed", `There is no such host as ${hostname}. Check the URL.`);
  const permitted = addresses.filter((address) => ipaddr.process(address).range() === "unicast");
  if (permitted.length === 0) throw new Refused("git_failed", `${hostname} leads to a private address.`);
  return permitted.map((address) => (address.includes(":") ? `[${address}]` : address)).join(",");
}
