import { type ChildProcess, fork } from "node:child_process";
import { once } from "node:events";
import { join } from "node:path";
import { INHERITED, ownVariables } from "../../runner/host/environment.ts";
import { runnerPublicKey } from "../../workers/runner/signing-key.ts";
import { LaunchError, report } from "./errors.ts";
import type { Instance } from "./instance.ts";
import { runnerScript } from "./paths.ts";

type Runner = AsyncDisposable & { url: string };

const TUNING = ["RUNNER_CONFINE", "RUNNER_UNCONFINED_COMMANDS", "RUNNER_IDLE_SECONDS", "RUNNER_MAX_PROCESSES"];
const RESTART_AFTER_MS = 500;

/** The runner that `RUNNER_URL` names, or else one beside the Worker, which is started again whenever it dies. */
export async function startRunner({ settings, secrets }: Pick<Instance, "settings" | "secrets">): Promise<Runner> {
  if (settings.runnerUrl) return { url: settings.runnerUrl, [Symbol.asyncDispose]: async () => undefined };
  const env = {
    ...ownVariables([...INHERITED, ...TUNING, "NODE_COMPILE_CACHE"]),
    RUNNER_PUBLIC_KEY: runnerPublicKey(secrets.AUTH_SECRET),
    RUNNER_DATA_DIR: join(settings.dataDir, "runner"),
    RUNNER_BESIDE_DATA_DIR: settings.dataDir,
    RUNNER_KEEPS_FILES: "true",
  };
  let child: ChildProcess;
  let exited: Promise<unknown>;
  let restart: NodeJS.Timeout | undefined;
  let isWanted = false;
  let port = 0;

  function spawn(): void {
    // In a group of its own, so that it outlasts the Worker. It ends by itself when its channel to this process closes.
    child = fork(runnerScript, {
      env: { ...env, RUNNER_PORT: String(port) },
      execArgv: [],
      detached: true,
    });
    exited = once(child, "exit").then(() => {
      if (!isWanted) return;
      console.error("The runner ended, and is started again.");
      restart = setTimeout(spawn, RESTART_AFTER_MS);
    }, report);
  }

  async function listening(): Promise<number> {
    const [greeting] = (await Promise.race([once(child, "message"), exited.then(() => [])])) as [{ port: number }?];
    if (greeting === undefined) throw new LaunchError("The runner did not start.");
    return greeting.port;
  }

  spawn();
  port = await listening();
  isWanted = true;
  return {
    url: `http://127.0.0.1:${port}`,
    async [Symbol.asyncDispose]() {
      isWanted = false;
      clearTimeout(restart);
      child.kill();
      await exited;
    },
  };
}
