// A backup has to see every file as it was at one instant, so the launcher lets it stop workerd for a moment.
import type { ChildProcess } from "node:child_process";
import { randomBytes, timingSafeEqual } from "node:crypto";
import { once } from "node:events";
import { readFileSync, rmSync, writeFileSync } from "node:fs";
import { type ClientRequest, createServer, request as httpRequest, type IncomingMessage } from "node:http";
import type { AddressInfo } from "node:net";
import { join } from "node:path";
import { finished } from "node:stream/promises";
import { LaunchError } from "./errors.ts";
import { watchForWorkerd } from "./workerd.ts";

const ADDRESS_FILE = "pause.url";
const LONGEST_PAUSE_SECONDS = 30;

/** A pause lasts as long as its request does, so it ends however the backup does. Only the data folder has the address. */
export async function offerPauses(dataDir: string): Promise<Disposable> {
  const secretPath = Buffer.from(`/${randomBytes(32).toString("base64url")}`);
  let workerd: ChildProcess | undefined;
  let endPause: (() => void) | undefined;

  const server = createServer((request, response) => {
    const path = Buffer.from(request.url ?? "");
    const isMeant = path.length === secretPath.length && timingSafeEqual(path, secretPath);
    if (!isMeant) return void response.writeHead(404).end();
    const paused = workerd;
    if (endPause || !paused?.kill("SIGSTOP")) return void response.writeHead(409).end();

    const timer = setTimeout(() => response.destroy(), LONGEST_PAUSE_SECONDS * 1000);
    endPause = () => response.destroy();
    response.on("close", () => {
      clearTimeout(timer);
      endPause = undefined;
      paused.kill("SIGCONT");
    });
    // Reaching its end tells the backup that the pause was unbroken.
    request.on("end", () => response.end()).resume();
    response.flushHeaders();
  });
  await once(server.listen(0, "127.0.0.1"), "listening");

  const cleanUp = new DisposableStack();
  cleanUp.defer(() => server.close().closeAllConnections());
  cleanUp.use(
    watchForWorkerd((started) => {
      endPause?.();
      workerd = started;
    }),
  );
  const file = join(dataDir, ADDRESS_FILE);
  writeFileSync(file, `http://127.0.0.1:${(server.address() as AddressInfo).port}${secretPath}`, { mode: 0o600 });
  cleanUp.defer(() => rmSync(file, { force: true }));
  return cleanUp;
}

async function askForPause(dataDir: string): Promise<{ pause: ClientRequest; response: IncomingMessage }> {
  const url = readFileSync(join(dataDir, ADDRESS_FILE), "utf8");
  const signal = AbortSignal.timeout(2 * LONGEST_PAUSE_SECONDS * 1000);
  // A later error shows in the response too.
  const pause = httpRequest(url, { method: "POST", agent: false, signal }).on("error", () => undefined);
  pause.flushHeaders();
  const [response] = await once(pause, "response");
  return { pause, response };
}

/** Does `work` while the Patchbay that uses the folder writes nothing. Requests to it wait, and none is lost. */
export async function whilePaused(dataDir: string, work: () => Promise<void>): Promise<void> {
  const granted = await askForPause(dataDir).catch(() => undefined);
  if (granted?.response.statusCode !== 200) {
    granted?.pause.destroy();
    throw new LaunchError(`The Patchbay that uses ${dataDir} is starting, stopping or being backed up. Try again.`);
  }

  const { pause, response } = granted;
  const held = finished(response.resume()).then(
    () => true,
    () => false,
  );
  await work().finally(() => pause.end());
  if (await held) return;
  throw new LaunchError(
    `Patchbay stopped, or its latest changes took over ${LONGEST_PAUSE_SECONDS} s to copy. Try again, or stop it first.`,
  );
}
