import type { Server } from "node:http";
import { NO_WAKE_HEADER } from "../workers/runner/protocol.ts";

const LOOK_EVERY_MS = 1000;

/** Calls `sleep` once nobody has needed the runner for `seconds`. Health checks and other looks are no need. */
export function sleepWhenUnused(server: Server, seconds: number, sleep: () => void): void {
  let open = 0;
  let usedAt = Date.now();
  server.on("request", (request, response) => {
    if (NO_WAKE_HEADER in request.headers) return;
    open++;
    response.on("close", () => {
      open--;
      usedAt = Date.now();
    });
  });
  const timer = setInterval(() => {
    if (open > 0 || Date.now() - usedAt < seconds * 1000) return;
    clearInterval(timer);
    sleep();
  }, LOOK_EVERY_MS);
}
