import { setTimeout as sleep } from "node:timers/promises";
import type { Miniflare } from "miniflare";

const STOPPING_MS = 1000;

/** Stands in for the cron trigger, which never fires locally. The first tick catches up on the time that it was off. */
export function startTicker(miniflare: Miniflare, everySeconds: number): Disposable {
  let isStopped = false;
  async function tick(): Promise<void> {
    try {
      await (await miniflare.getWorker()).scheduled({ cron: "* * * * *" });
    } catch (error) {
      // Ctrl-C reaches workerd too, which may end before the launcher has begun to stop.
      await sleep(STOPPING_MS);
      if (!isStopped) console.error("The scheduled work could not be started:", error);
    }
  }
  const timer = setInterval(tick, everySeconds * 1000);
  void tick();
  return {
    [Symbol.dispose]() {
      isStopped = true;
      clearInterval(timer);
    },
  };
}
