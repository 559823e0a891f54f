import { strToU8, zipSync } from "fflate";
import { type Patchbay, type Reply, readReply } from "./patchbay.ts";

export function zipOf(files: Record<string, string>): Uint8Array {
  return zipSync(Object.fromEntries(Object.entries(files).map(([path, text]) => [path, strToU8(text)])));
}

export async function uploadBundle(patchbay: Patchbay, bytes: Uint8Array): Promise<Reply> {
  const body = new FormData();
  body.set("file", new File([bytes], "server.zip"));
  const headers = { authorization: `Bearer ${patchbay.apiKey}` };
  return readReply(await fetch(`${patchbay.url}/api/mcp/servers/upload`, { method: "POST", headers, body }));
}
