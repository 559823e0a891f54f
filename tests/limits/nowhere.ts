import { listen } from "../fixtures/http.ts";
import { forThisFile } from "../support/setup.ts";

/** For the address of what need not work. */
export const nowhere = await forThisFile(listen((_request, response) => response.writeHead(404).end()));

export function idleServer(fields: object = {}): object {
  return {
    name: `s${crypto.randomUUID().slice(0, 8)}`,
    type: "http",
    url: nowhere.url,
    enabled: false,
    ...fields,
  };
}
