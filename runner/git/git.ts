import { lookup } from "node:dns/promises";
import { mkdir, writeFile } from "node:fs/promises";
import { join } from "node:path";
import ipaddr from "ipaddr.js";
import { quoteWithout } from "../../workers/platform/quoting.ts";
import type { RepositoryAccess } from "../../workers/runner/protocol.ts";
import { Child } from "../host/child.ts";
import { fetchEnvironment, ownVariables } from "../host/environment.ts";
import { remove } from "../host/files.ts";
import { finish, type Input } from "../host/finish.ts";
import { Refused } from "../refusal.ts";

export type Options = {
  config?: Record<string, string>;
  env?: Record<string, string>;
  input?: Input;
  secrets?: string[];
  /** Git is stopped after this much output, which is no failure. */
  mostBytes?: number;
  seconds?: number;
  /** How the message of a failure begins. */
  failure?: string;
};

/** Runs git on one bare repository, and returns its output. */
export type Git = (args: string[], options?: Options) => Promise<Buffer>;

const REMEDIES: [symptom: RegExp, remedy: string][] = [
  [/could not read Username|Authentication failed|error: 40[13]/i, "Check the URL, and the token if it is private."],
  [/couldn't find remote ref/, "Check the branch, and that it has a commit."],
  [/fetch first|non-fast-forward/, "Someone else has pushed to the branch, and Patchbay never forces."],
  [/error: 30\d/, "It redirects: enter its final address, which often ends in .git."],
];

/** Its configuration comes through the environment, so a token is neither on the disk nor in a command line. */
export function gitIn(folder: string, whole: AbortSignal): Git {
  return async (args, { config = {}, env = {}, input, secrets = [], mostBytes, seconds, failure } = {}) => {
    const signal = seconds ? AbortSignal.any([whole, AbortSignal.timeout(seconds * 1000)]) : whole;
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
    const { exit, output, errors, isCut } = await finish(child, signal, input, mostBytes);
    if (signal.reason?.name === "TimeoutError")
      throw new Refused(
        "git_failed",
        failure ? `${failure}: it took too long.` : "The repository took too long to fetch.",
      );
    signal.throwIfAborted();
    if (exit.isClean || (isCut && mostBytes !== undefined)) return output;
    // That is how these say that they found nothing.
    if (["grep", "check-ignore"].includes(args[0] ?? "") && exit.code === 1) return output;
    const remedy = REMEDIES.find(([symptom]) => symptom.test(errors))?.[1] ?? "";
    const words = errors.trim() ? `says ${quoteWithout(secrets, errors)}` : exit.words;
    throw new Refused("git_failed", `${failure ?? "The repository cannot be read"}: git ${words}. ${remedy}`.trim());
  };
}

export async function textOf(output: Promise<Buffer>): Promise<string> {
  return (await output).toString().trim();
}

/** The variables that make someone a commit's author and committer. */
export function signedBy(name: string, email: string, date?: string): Record<string, string> {
  return Object.fromEntries(
    ["AUTHOR", "COMMITTER"].flatMap((role) => [
      [`GIT_${role}_NAME`, name],
      [`GIT_${role}_EMAIL`, email],
      ...(date ? [[`GIT_${role}_DATE`, date]] : []),
    ]),
  );
}

/** So that the same files always make the same commit. */
export const OWN_SIGNATURE = signedBy("Patchbay", "patchbay@localhost", "2000-01-01T00:00:00Z");

/** Makes a bare repository if there is none. Only one git may run in it at a time. */
export async function openGit(folder: string, signal: AbortSignal): Promise<Git> {
  await mkdir(folder, { recursive: true, mode: 0o700 });
  // A git that was killed leaves its locks.
  for (const name of ["index", "index.lock", "shallow.lock", "config.lock"]) await remove(join(folder, name));
  // The folder of a local repository may be another user's.
  await writeFile(join(folder, ".gitconfig"), "[safe]\n\tdirectory = *\n");
  const git = gitIn(folder, signal);
  await git(["init", "--quiet", "--bare", "--template="]);
  return git;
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
