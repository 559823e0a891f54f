import { and, eq } from "drizzle-orm";
import type { Member } from "../accounts/index.ts";
import { readText } from "../platform/body.ts";
import { database } from "../platform/database.ts";
import type { Env } from "../platform/env.ts";
import { diagnose, type NetworkFault, outboundFetch } from "../platform/outbound.ts";
import { type SealContext, unseal } from "../platform/sealing.ts";
import { guardUrl } from "../platform/url-guard.ts";
import { ModelFailure } from "./failure.ts";
import { KIND_DEFAULTS, type ProviderKind } from "./known.ts";
import { failureOf, type Speaker } from "./refusals.ts";
import { isSetUp, notSetUp } from "./roster.ts";
import { type ProviderRow, providers } from "./tables.ts";

export type Connection = Speaker & {
  kind: ProviderKind;
  baseUrl: string;
  /** Adds the key. Throws a `ModelFailure` for anything but success, or the signal's reason. */
  send(url: string, init: RequestInit): Promise<Response>;
};

const ERROR_BYTES = 64 * 1024;
const FAULTS: Record<NonNullable<NetworkFault["fault"]>, string> = {
  no_such_host: "its host name is not known",
  private_address: "its host name leads to a private address",
  refused: "nothing listens at its address",
  tls: "its TLS certificate was not accepted",
  unreachable: "its host does not answer",
};

export function findRecord(env: Env, organizationId: string, name: string): Promise<ProviderRow | undefined> {
  const isMeant = and(eq(providers.organizationId, organizationId), eq(providers.name, name));
  return database(env).select().from(providers).where(isMeant).get();
}

export function keyContext({ id, organizationId }: Pick<ProviderRow, "id" | "organizationId">): SealContext {
  return { purpose: "provider-key", organizationId, recordId: id, field: "apiKey" };
}

/** Reads the record afresh, so a key that was replaced or removed is not used again. Throws a `ModelFailure`. */
export async function connectTo(env: Env, member: Member, name: string): Promise<Connection> {
  const row = await findRecord(env, member.organizationId, name);
  if (row === undefined || !isSetUp(row)) throw new ModelFailure("lasting", notSetUp(name).message);
  const { kind } = row;
  const baseUrl = row.baseUrl ?? KIND_DEFAULTS[kind].baseUrl ?? "";
  const refuse = (problem: string): Error =>
    new ModelFailure("lasting", `The URL of the provider "${name}" ${problem}`);
  const { allowPrivate } = guardUrl(env, member.inOperatorOrganization, baseUrl, refuse);
  const key = await openKey(env, row);
  const speaker = { name, secrets: key === undefined ? [] : [key] };

  async function send(url: string, init: RequestInit): Promise<Response> {
    const headers = withKey(new Headers(init.headers), kind, key);
    const response = await outboundFetch(env, { url, allowPrivate }, { ...init, headers }).catch(async () => {
      init.signal?.throwIfAborted();
      const { fault } = await diagnose(env, { url, allowPrivate });
      const message = `The provider "${name}" could not be reached${fault ? `: ${FAULTS[fault]}` : ""}.`;
      throw new ModelFailure(fault === "private_address" || fault === "tls" ? "lasting" : "passing", message);
    });
    if (response.ok) return response;
    const body = await readText(response, ERROR_BYTES).catch(() => undefined);
    throw failureOf(speaker, { status: response.status, headers: response.headers, body: body ?? "" });
  }
  return { ...speaker, kind, baseUrl, send };
}

async function openKey(env: Env, row: ProviderRow): Promise<string | undefined> {
  if (row.sealedKey === null) return undefined;
  return unseal(env, keyContext(row), row.sealedKey).catch(() => {
    const message = `The key of the provider "${row.name}" cannot be opened with SEALING_KEYS. An admin must enter it again.`;
    throw new ModelFailure("lasting", message);
  });
}

function withKey(headers: Headers, kind: ProviderKind, key: string | undefined): Headers {
  const [header, value] = kind === "anthropic" ? ["x-api-key", key] : ["authorization", key && `Bearer ${key}`];
  if (value) headers.set(header, value);
  else headers.delete(header);
  return headers;
}
