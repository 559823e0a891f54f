import type { Payload, Payloads } from "../activity/index.ts";
import { obtainLease } from "../credentials/index.ts";
import type { Env } from "../platform/env.ts";
import { limits } from "../platform/limits.ts";
import { mask } from "../platform/quoting.ts";
import { type Connection, type Reply, secretsOf } from "../upstream/index.ts";

/** Patchbay's API keys, access tokens and refresh tokens. */
const OWN_SECRET = /pb(?:at|rt)?_[\w-]{43,}/g;

export function maskOwnSecrets(text: string): string {
  return text.replace(OWN_SECRET, "[secret]");
}

/** What the log keeps of a call. Nothing, if the secrets to look for cannot be had. */
export async function keepPayloads(
  env: Env,
  connection: Connection,
  sent: unknown,
  reply: Reply | undefined,
): Promise<Payloads | undefined> {
  // A call that went through a Durable Object got its token there, and this isolate may not have it yet.
  if (connection.login?.isOAuth && !("lease" in (await obtainLease(env, connection.login)))) return undefined;
  // Results often hold JSON as text, in which a secret is escaped twice.
  const secrets = secretsOf(connection).flatMap((secret) => [secret, JSON.stringify(secret).slice(1, -1)]);
  const keep = (value: unknown): Payload => cut(maskOwnSecrets(mask([...new Set(secrets)], JSON.stringify(value))));
  return { arguments: keep(sent), result: reply ? keep(reply.result ?? { error: reply.error }) : null };
}

/** Between two characters, and into a copy: a slice would keep the whole text in memory. */
function cut(text: string): Payload {
  const bytes = new Uint8Array(Math.min(limits.loggedPayloadBytes, 3 * text.length));
  const { read, written } = new TextEncoder().encodeInto(text, bytes);
  return { text: new TextDecoder().decode(bytes.subarray(0, written)), isCut: read < text.length };
}
