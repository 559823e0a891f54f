import { type ChildProcess, spawn } from "node:child_process";
import { subscribe, unsubscribe } from "node:diagnostics_channel";
import type { Socket } from "node:net";
import { basename } from "node:path";

/** Calls back with each workerd that miniflare starts, also after a crash. It does not otherwise tell. */
export function watchForWorkerd(onStart: (workerd: ChildProcess) => void): Disposable {
  function onChild(message: unknown): void {
    const child = (message as { process: ChildProcess }).process;
    child.once("spawn", () => basename(child.spawnfile).startsWith("workerd") && onStart(child));
  }
  subscribe("child_process", onChild);
  return { [Symbol.dispose]: () => void unsubscribe("child_process", onChild) };
}

/**
 * Keeps workerd from outliving a launcher that is killed outright, and from holding its port and data for good.
 * A shell reads from a pipe, which closes however this process ends.
 */
export function endWithThisProcess(child: ChildProcess): void {
  const script = `read _; kill -s KILL ${child.pid}`;
  const watchdog = spawn("/bin/sh", ["-c", script], { detached: true, stdio: ["pipe", "ignore", "ignore"], env: {} });
  watchdog.on("error", () => undefined).unref();
  (watchdog.stdin as Socket).unref();
  child.once("exit", () => watchdog.kill("SIGKILL"));
}
