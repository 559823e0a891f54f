import { randomInt } from "node:crypto";
import { once } from "node:events";
import { createServer } from "node:net";
import type { Address } from "./addresses.ts";
import { codeOf, LaunchError } from "./errors.ts";

const PORT_ATTEMPTS = 20;

async function bindBriefly({ host, port }: Address): Promise<void> {
  const server = createServer((socket) => socket.destroy()).listen(port, host);
  await once(server, "listening");
  await once(server.close(), "close");
}

/** From below the range that the system hands out, where any new socket could take it before its user has started. */
export async function freePort(): Promise<number> {
  for (let attempt = 1; ; attempt++) {
    const port = randomInt(11_000, 32_768);
    try {
      await bindBriefly({ host: "127.0.0.1", port });
      return port;
    } catch (error) {
      if (attempt === PORT_ATTEMPTS) throw error;
    }
  }
}

/** Fails before the build, and in plainer words than workerd would. */
export async function checkAvailable({ host, port }: Address): Promise<void> {
  try {
    await bindBriefly({ host, port });
  } catch (error) {
    const code = codeOf(error);
    if (code === "EADDRINUSE") throw new LaunchError(`Port ${port} is in use on ${host}. Set PORT to a free one.`);
    if (code === "EACCES") throw new LaunchError(`This user may not listen on port ${port}. Set PORT to a higher one.`);
    throw new LaunchError(`Cannot listen on ${host} (${code}). Set HOST to an address of this machine.`);
  }
}
