import { decideFor, type KeyAccess, type KnownServer, type ToolSource } from "../access/index.ts";
import { type Asked, CallRecord } from "../calls/index.ts";
import { type Entry, splitName } from "../catalog/index.ts";
import { readRequestText } from "../platform/body.ts";
import type { Runtime } from "../platform/env.ts";
import { parseJson } from "../platform/json.ts";
import { countRequest } from "../platform/request-rate.ts";
import { type ListKind, readMessage } from "../upstream/index.ts";

/** From the caller's words alone. `only` is the server of a single-server endpoint. */
export function askedFor(name: string, only: string | undefined): Asked {
  const parts = splitName(name);
  if (only === undefined) return { serverName: parts?.serverName, toolName: parts?.rest ?? name };
  return { serverName: only, toolName: parts?.serverName === only ? parts.rest : name };
}

/** The caller hears that there is no such thing, and the log has the true reason for admins. */
export function noteDenial(
  record: CallRecord,
  access: KeyAccess,
  asked: Asked,
  { server, kind, entry }: { server?: ToolSource; kind?: ListKind; entry?: Entry },
): void {
  const decision = server && decideFor(access, server, kind, entry);
  record.deny({ reason: decision?.verdict === "deny" ? decision.reason : "unknown", server, asked, isConcealed: true });
}

/** A closed endpoint answers 404 whatever the body is, so the body is read here, only to see whether it is a call. */
export async function logCallToClosedEndpoint(
  runtime: Runtime,
  access: KeyAccess,
  request: Request,
  closed: { name: string; server: KnownServer | undefined },
): Promise<void> {
  if (request.method !== "POST" || request.bodyUsed) return;
  try {
    countRequest(runtime.env, access.keyId);
    const text = await readRequestText(request);
    const message = readMessage(parseJson(text));
    if (message?.kind !== "request") return;
    const { name } = message.params;
    const record = new CallRecord(runtime, access, message, Buffer.byteLength(text));
    const asked = typeof name === "string" ? askedFor(name, closed.name) : { serverName: closed.name };
    noteDenial(record, access, asked, closed);
    record.close(0);
  } catch {
    // Too fast, too large or not JSON: the answer is the same, and there is no call to log.
  }
}
