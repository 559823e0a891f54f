import { hostname } from "node:os";
import { join } from "node:path";
import { digest } from "../../workers/platform/digest.ts";
import { apiClient, unwrap } from "../client/api.ts";
import { writePrivate } from "../client/private-file.ts";
import type { Service } from "../client/service.ts";
import { configDir } from "../client/stored-login.ts";
import { readKeyFile } from "./key-file.ts";

/** One for each Patchbay and member, so that a key goes to no other address, and serves no later login of another. */
export function keyFileOf(url: string, memberId: string): string {
  const host = new URL(url).hostname.replace(/[^\w.-]/g, "");
  return join(configDir(), "keys", `${host}-${digest(`${url} ${memberId}`).slice(0, 8)}.key`);
}

/** The stored `mcp` key. It is made anew unless it is still among the keys of the member who is logged in. */
export async function ensureStoredKey(service: Service, file: string): Promise<string> {
  const { keys } = apiClient(service);
  const stored = readKeyFile(file);
  const held = await unwrap(keys.$get());
  if (stored && held.some(({ prefix, scopes }) => stored.startsWith(prefix) && scopes.join() === "mcp")) return stored;

  const name = `Bridge on ${hostname()}`.slice(0, 100);
  const { id, key } = await unwrap(keys.$post({ json: { name, scopes: ["mcp"] } }));
  try {
    writePrivate(file, `${key}\n`);
  } catch (error) {
    await keys[":id"].$delete({ param: { id } });
    throw error;
  }
  return key;
}
