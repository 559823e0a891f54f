import { importJWK, SignJWT } from "jose";
import { LRUCache } from "lru-cache";
import type { Member } from "../accounts/index.ts";
import type { Env } from "../platform/env.ts";
import { ApiError } from "../platform/errors.ts";
import { outboundFetch } from "../platform/outbound.ts";
import { NEEDS_RUNNER, NOT_GRANTED } from "./permit.ts";
import { API_ROOT, NO_WAKE_HEADER, type Refusal, TOKEN_AUDIENCE, TOKEN_SECONDS } from "./protocol.ts";
import { signingKey } from "./signing-key.ts";

/** Whose runner is meant. */
export type Tenant = {
  organizationId: string;
  inOperatorOrganization: boolean;
  /** For a health check, none of whose requests wakes a container or counts as use. */
  isCheck?: boolean;
};

type RunnerRequest = {
  method?: "GET" | "POST" | "PUT" | "DELETE";
  body?: BodyInit;
  signal?: AbortSignal;
  /** False leaves a sleeping container asleep, and is refused with `runner_asleep`. */
  wake?: boolean;
};

const ANSWER_WITHIN_MS = 100_000;

const tokens = new LRUCache<string, { header: string; renewAt: number }>({ max: 1000 });

/** The runner's refusal, or the lack of a runner. */
export class RunnerError extends ApiError {
  readonly refusal: Refusal;

  constructor(refusal: Refusal) {
    super(["runner_unavailable", "starting"].includes(refusal.code) ? 503 : 400, refusal.code, refusal.message);
    this.refusal = refusal;
  }
}

/** Why the runner at `RUNNER_URL` is not an organization's. A container's door checks the grant itself. */
function lackOfRunner(env: Env, { inOperatorOrganization }: Tenant): string | undefined {
  if (!env.RUNNER_URL || inOperatorOrganization) return undefined;
  return `${NEEDS_RUNNER}, and this Patchbay's serves only the operator's organization.`;
}

/** Before something is stored that would need one. */
export function requireRunner(env: Env, member: Member): void {
  const lack = lackOfRunner(env, member) ?? (member.hasRunner ? undefined : NOT_GRANTED);
  if (lack !== undefined) throw new ApiError(403, "no_runner", lack);
}

/** Returns a 2xx answer, and throws `RunnerError` for any other. */
export async function runnerFetch(
  env: Env,
  tenant: Tenant,
  path: string,
  { wake = !tenant.isCheck, ...request }: RunnerRequest = {},
): Promise<Response> {
  const lack = lackOfRunner(env, tenant);
  if (lack !== undefined) throw unavailable(lack);
  const { organizationId } = tenant;
  const held = tokens.get(organizationId);
  const authorization = held && held.renewAt > Date.now() ? held.header : await newToken(env, organizationId);
  const init = { ...request, headers: wake ? { authorization } : { authorization, [NO_WAKE_HEADER]: "1" } };

  const sending = env.RUNNER_URL
    ? outboundFetch(env, { url: env.RUNNER_URL + API_ROOT + path, allowPrivate: true }, init as RequestInit)
    : env.RUNNER.getByName(organizationId).fetch(`http://runner${API_ROOT}${path}`, init as RequestInit);
  const response = await sending.catch(() => {
    throw unavailable("The runner, which starts local servers, cannot be reached. Check that it is running.", true);
  });
  if (response.ok) return response;

  const refusal = await response.json<Partial<Refusal> | null>().catch(() => null);
  if (typeof refusal?.code === "string" && typeof refusal.message === "string")
    throw new RunnerError(refusal as Refusal);
  throw unavailable(`The runner's address answered HTTP ${response.status}. Check RUNNER_URL and the runner.`, true);
}

/** An exchange of JSON that is over within a bounded time. */
export async function askRunner<Answer>(
  env: Env,
  tenant: Tenant,
  path: string,
  { json, ...request }: RunnerRequest & { json?: object } = {},
): Promise<Answer> {
  const sent = json && { method: "POST" as const, body: JSON.stringify(json) };
  const signal = AbortSignal.timeout(ANSWER_WITHIN_MS);
  return (await runnerFetch(env, tenant, path, { signal, ...sent, ...request })).json();
}

async function newToken(env: Env, organizationId: string): Promise<string> {
  const key = await importJWK(signingKey(env.AUTH_SECRET).export({ format: "jwk" }), "EdDSA");
  const token = await new SignJWT()
    .setProtectedHeader({ alg: "EdDSA" })
    .setSubject(organizationId)
    .setAudience(TOKEN_AUDIENCE)
    .setIssuedAt()
    .setExpirationTime(`${TOKEN_SECONDS}s`)
    .sign(key);
  const header = `Bearer ${token}`;
  tokens.set(organizationId, { header, renewAt: Date.now() + (TOKEN_SECONDS * 1000) / 2 });
  return header;
}

function unavailable(message: string, mayHaveRun = false): RunnerError {
  return new RunnerError({ code: "runner_unavailable", message, mayHaveRun });
}
