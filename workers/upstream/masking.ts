import { tokensSent } from "../credentials/index.ts";
import { mask, quoteWithout } from "../platform/quoting.ts";
import type { Connection } from "./connection.ts";
import type { Reply, RpcError } from "./protocol.ts";

type WithSecrets = Pick<Connection, "headers" | "secrets" | "login">;

/** A server's own words, fit to stand in one of Patchbay's messages. */
export function quote(connection: WithSecrets, text: string): string {
  return quoteWithout(secretsOf(connection), text);
}

/** Results pass unchanged; only a protocol error is searched for secrets. */
export function maskReply(connection: WithSecrets, reply: Reply): Reply {
  return reply.error ? { error: maskStrings(secretsOf(connection), reply.error) as RpcError } : reply;
}

export function secretsOf({ headers, secrets, login }: WithSecrets): string[] {
  return [...Object.values(headers), ...secrets, ...(login ? tokensSent(login) : [])];
}

function maskStrings(secrets: string[], value: unknown): unknown {
  if (typeof value === "string") return mask(secrets, value);
  if (Array.isArray(value)) return value.map((item) => maskStrings(secrets, item));
  if (typeof value !== "object" || value === null || JSON.isRawJSON(value)) return value;
  return Object.fromEntries(Object.entries(value).map(([key, item]) => [key, maskStrings(secrets, item)]));
}
