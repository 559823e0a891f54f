import { inMebibytes } from "../platform/body.ts";
import { limits } from "../platform/limits.ts";
import { fullStop } from "../platform/quoting.ts";

export const FAILURE_CODES = [
  "no_such_host",
  "private_address",
  "refused",
  "tls",
  "unreachable",
  "timed_out",
  "connection_lost",
  "key_refused",
  "needs_key",
  "needs_oauth",
  "needs_login",
  "login_refused",
  "login_unavailable",
  "unreadable_secret",
  "not_mcp",
  "speaks_sse",
  "speaks_http",
  "redirected",
  "too_large",
  "server_error",
  "session_lost",
  "cancelled",
  "missing_credential",
  "runner_unavailable",
  "starting",
  "outdated",
  "git_failed",
  "install_failed",
  "cannot_start",
  "exited",
  "runner_asleep",
  "runner_full",
] as const;
export type FailureCode = (typeof FAILURE_CODES)[number];

/** These say something of one member's login, and nothing of the server. */
export const LOGIN_FAILURES = ["needs_login", "login_refused", "login_unavailable"] as const;

/** An exchange with a server that ended without its reply. The message names the cause and what to do. */
export class UpstreamFailure extends Error {
  readonly code: FailureCode;
  /** Whether the server may have acted on the request. If so, it is never sent again. */
  readonly mayHaveRun: boolean;

  constructor(code: FailureCode, message: string, mayHaveRun = false) {
    super(message);
    this.code = code;
    this.mayHaveRun = mayHaveRun;
  }
}

export function connectionLost(): UpstreamFailure {
  return new UpstreamFailure("connection_lost", "The connection closed before the server's reply was complete.", true);
}

export function replyTooLarge(): UpstreamFailure {
  const message = `The server's reply is larger than the limit of ${inMebibytes(limits.resultBytes)}.`;
  return new UpstreamFailure("too_large", message, true);
}

/** Where the request was taken and only its reply is wrong, a working server may just have stumbled. */
export function notMcp(evidence: string, mayHaveRun = false): UpstreamFailure {
  const message = mayHaveRun
    ? `The server's reply is not MCP: ${fullStop(evidence)} If it has never worked, check the URL's path, which often ends in /mcp.`
    : `The URL is not an MCP endpoint: ${fullStop(evidence)} Check its path, which often ends in /mcp.`;
  return new UpstreamFailure("not_mcp", message, mayHaveRun);
}

/** For a fault that a server of any transport can have. */
export function breaksProtocol({ transport }: { transport: string }, evidence: string): UpstreamFailure {
  if (transport !== "stdio") return notMcp(evidence);
  return new UpstreamFailure("not_mcp", `The program is not an MCP server: ${evidence}. Check its command.`);
}

export const LOGIN_EXPIRED = "Your login to it has expired.";

/** Something that a new login would mend, so the caller is given the link. */
export function needsLogin(why: string): UpstreamFailure {
  return new UpstreamFailure("needs_login", why);
}

export function speaksSse(): UpstreamFailure {
  return new UpstreamFailure("speaks_sse", 'The server speaks the older SSE transport. Change its type to "sse".');
}

export function cancelled(): UpstreamFailure {
  return new UpstreamFailure("cancelled", "The caller cancelled the request.", true);
}

export function hasCode(error: unknown, ...codes: FailureCode[]): error is UpstreamFailure {
  return error instanceof UpstreamFailure && codes.includes(error.code);
}

/** A value or a failure, as plain data: an error's class does not survive a call to a Durable Object. */
export type Outcome<Value> = { value: Value } | { failure: Pick<UpstreamFailure, "code" | "message" | "mayHaveRun"> };

export async function capture<Value>(work: Promise<Value>): Promise<Outcome<Value>> {
  try {
    return { value: await work };
  } catch (error) {
    if (!(error instanceof UpstreamFailure)) throw error;
    return { failure: { code: error.code, message: error.message, mayHaveRun: error.mayHaveRun } };
  }
}

export function unwrap<Value>(outcome: Outcome<Value>): Value {
  if ("value" in outcome) return outcome.value;
  throw new UpstreamFailure(outcome.failure.code, outcome.failure.message, outcome.failure.mayHaveRun);
}
