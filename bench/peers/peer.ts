import { once } from "node:events";
import { mkdtempDisposableSync } from "node:fs";
import { connect } from "node:net";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { setTimeout as sleep } from "node:timers/promises";
import { root } from "../../cli/launcher/paths.ts";
import { treeOf } from "../../tests/support/process-list.ts";
import { startProcess } from "../../tests/support/processes.ts";
import type { Endpoint } from "../../tests/support/rpc.ts";
import type { Package } from "./install.ts";
import type { Session } from "./sessions.ts";

/** The legacy echo server: over HTTP at `url`, or else as a process that the peer starts. */
export type Backend = { url?: string; toolCount: number };

export type Peer = {
  label: string;
  package: Package;
  /** It cannot stand in front of an HTTP server. */
  isStdioOnly?: boolean;
  start(installedIn: string, site: Site, backend: Backend): Promise<Running>;
};

type Running = {
  endpoint: Endpoint;
  /** The echo tool's name there. */
  tool: string;
  openSession(): Promise<Session>;
  /** All connections use one session, instead of one each. */
  sharesSession?: boolean;
};

/** A temporary home, and the processes that run in it. */
export type Site = {
  home: string;
  /** Resolves once the process accepts connections on `port`. It inherits only `PATH`. */
  serve(port: number, command: string, args: string[], env?: Record<string, string>): Promise<void>;
  pids(): number[];
};

/** Neither peer from npm has a setting for its host. */
export const LOOPBACK_ONLY = `--import=${join(root, "tests/support/loopback-only.ts")}`;

const START_MS = 120_000;
const STOP_MS = 5000;

export function stdioArguments({ toolCount }: Backend): string[] {
  return [join(root, "bench/stdio-upstream.ts"), String(toolCount)];
}

/** For a peer that splits it as a shell does. */
export function stdioCommandLine(backend: Backend): string {
  return [process.execPath, ...stdioArguments(backend)].map((word) => `'${word.replaceAll("'", "'\\''")}'`).join(" ");
}

/** Tries until `attempt` succeeds, and throws its last error when a start has taken too long. */
export async function eventually<T>(attempt: () => Promise<T>, isHopeless = (): boolean => false): Promise<T> {
  for (const deadline = Date.now() + START_MS; ; await sleep(250)) {
    try {
      return await attempt();
    } catch (error) {
      if (isHopeless() || Date.now() > deadline) throw error;
    }
  }
}

export function openSite(cleanUp: AsyncDisposableStack): Site {
  const home = cleanUp.use(mkdtempDisposableSync(join(tmpdir(), "patchbay-peer-"))).path;
  const roots: number[] = [];

  async function serve(port: number, command: string, args: string[], env = {}): Promise<void> {
    const started = startProcess(command, args, { PATH: process.env.PATH, HOME: home, TMPDIR: home, ...env }, home);
    let hasEnded = false;
    const ended = started.exited.catch(() => {}).finally(() => (hasEnded = true));
    roots.push(started.pid);
    cleanUp.defer(async () => {
      if (hasEnded) return;
      const timer = setTimeout(() => process.kill(-started.pid, "SIGKILL"), STOP_MS);
      void started.stop();
      await ended;
      clearTimeout(timer);
    });
    const accepts = async (): Promise<unknown> => {
      await using socket = connect(port, "127.0.0.1");
      return await once(socket, "connect");
    };
    await eventually(accepts, () => hasEnded).catch(() => {
      throw new Error(`It did not start to listen:\n${started.output().slice(-2000)}`);
    });
  }

  return { home, serve, pids: () => roots.flatMap(treeOf) };
}
