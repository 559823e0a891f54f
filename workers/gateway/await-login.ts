import { serverNamed } from "../access/index.ts";
import { type Endpoint, reopen } from "./endpoint.ts";

const LOOKS = 25;
const LOOK_EVERY_MS = 1000;

type Awaited = { serverName: string; earlierLoginId: string };

/**
 * A modern client repeats its request as soon as its user has agreed to open the link, well before they are through.
 * This waits a while for a new login and its catalog, and returns the endpoint as it is then.
 */
export async function awaitLogin(
  first: Endpoint,
  request: Request,
  { serverName, earlierLoginId }: Awaited,
): Promise<Endpoint> {
  let endpoint = first;
  for (let look = 0; look < LOOKS && !request.signal.aborted; look++) {
    const server = serverNamed(endpoint.access, serverName);
    if (server?.login?.state === "signed_in" && server.login.id !== earlierLoginId && server.catalogHash !== null)
      break;
    await scheduler.wait(LOOK_EVERY_MS);
    endpoint = await reopen(first, request);
  }
  return endpoint;
}
