import { type ChildProcess, spawn } from "node:child_process";
import { subscribe } from "node:diagnostics_channel";
import type { Socket } from "node:net";
import { basename } from "node:path";

/**
 * Keeps workerd from outliving a launcher that is killed outright, and from holding its port and data for good.
 * Miniflare does not show its process, and starts another after a crash, so this looks at every child.
 */
export function watchOverWorkerd(): void {
  subscribe("child_process", (message) => {
    const child = (message as { process: ChildProcess }).process;
    child.once("spawn", () => {
      if (basename(child.spawnfile) === "workerd") endWithThisProcess(child);
    });
  });
}

/** A shell reads from a pipe, which closes however this process ends. */
function endWithThisProcess(child: ChildProcess): void {
  const script = `read _; kill -s KILL ${child.pid}`;
  const watchdog = spawn("/bin/sh", ["-c", script], { detached: true, stdio: ["pipe", "ignore", "ignore"], env: {} });
  watchdog.on("error", () => undefined).unref();
  (watchdog.stdin as Socket).unref();
  child.once("exit", () => watchdog.kill("SIGKILL"));
}
