/** The Worker's bindings. A feature that owns a Durable Object narrows its namespace where it makes a stub. */
export type Env = {
  DB: D1Database;
  UPSTREAM_SESSION: DurableObjectNamespace;
  CALL_RELAY: DurableObjectNamespace;
  TOKEN_VAULT: DurableObjectNamespace;
  SERVER_STARTUP: DurableObjectNamespace;
  RUNNER: DurableObjectNamespace;
  HEALTH_MONITOR: DurableObjectNamespace;
  ACTIVITY_LOG: DurableObjectNamespace;
  LIVE_UPDATES: DurableObjectNamespace;
  WEBHOOK_SENDER: DurableObjectNamespace;
  EXECUTION: DurableObjectNamespace;
  FILES: R2Bucket;

  /** The origin that people and clients use, with no trailing slash. */
  PUBLIC_URL: string;
  /** Signs cookies and session notes. */
  AUTH_SECRET: string;
  /** Comma-separated master keys, 32 random bytes in base64url each. The first seals; all of them open. */
  SEALING_KEYS: string;
  SETUP_TOKEN?: string;
  /** `true`, `false`, or comma-separated hosts. */
  ALLOW_PRIVATE_URLS?: string;
  /** `invite`, the default, or `open`. */
  SIGNUP?: string;
  /** Requests per API key or client grant; `0` lifts the limit. */
  RATE_LIMIT_PER_MINUTE?: string;
  /** A runner that serves the operator's organization, in place of a container for each. No trailing slash. */
  RUNNER_URL?: string;
  /** Passed on to Containers. */
  RUNNER_UNCONFINED_COMMANDS?: string;
  /** What precedes a key in the name of an organization's secret, or of a variable that holds a credential. */
  CREDENTIAL_PREFIX?: string;
  /** Between the checks of a server that has no interval of its own. */
  HEALTH_INTERVAL_SECONDS?: string;
  /** How long a call waits for a decision before it returns the link. */
  APPROVAL_WAIT_SECONDS?: string;
  /** When the data was last restored from a backup. Executions that began under another value do not go on. */
  RESTORED_AT?: string;

  /** Local only: a network that refuses to connect to private addresses, as Cloudflare's own does. */
  PUBLIC_NETWORK?: Fetcher;
  /** Local only: one that connects anywhere. The global `fetch` would too, through a further Worker of miniflare's. */
  ANY_NETWORK?: Fetcher;
  /** Local only: finds out why a connection failed, which workerd's own error does not say. */
  NETWORK_PROBE?: Fetcher;
  /** Local only: the launcher, which keeps the configurations of this machine's clients current. */
  CLIENT_SYNC?: Fetcher;
};

/** What a piece of work runs in: a request's `ExecutionContext`, or a Durable Object's state. */
export type Runtime = { env: Env; waitUntil(work: Promise<unknown>): void };

export function runtimeOf({ env, executionCtx }: { env: Env; executionCtx: Pick<Runtime, "waitUntil"> }): Runtime {
  return { env, waitUntil: (work) => executionCtx.waitUntil(work) };
}
