import { type Access, isKnownServer, type KnownServer, type ToolSource } from "../access/index.ts";
import { logCall, METHODS, type NewEntry, type Outcome, type Series } from "../activity/index.ts";
import type { Runtime } from "../platform/env.ts";
import { logFault } from "../platform/errors.ts";
import { limits } from "../platform/limits.ts";
import { currentRequestId } from "../platform/log.ts";
import type { Invocation, Reply, UpstreamFailure } from "../upstream/index.ts";
import { keepPayloads, maskOwnSecrets } from "./payloads.ts";

/** A server and a tool or prompt, as the caller wrote them. */
export type Asked = { serverName?: string; toolName?: string };

type Denial = { reason: string; server?: ToolSource; asked: Asked; isConcealed: boolean };

const TURNED_AWAY = ["key_refused", "needs_key", "login_refused", "missing_credential", "outdated"];
const UNDECIDED = "undecided";

/** One call's entry in the log. Whoever takes the call opens and closes it, and the steps between fill it in. */
export class CallRecord {
  readonly #runtime: Runtime;
  readonly #organizationId: string;
  readonly #request: Invocation;
  readonly #requestBytes: number;
  readonly #requestId = currentRequestId() ?? null;
  readonly #executionId: string | null;
  #startedAt = Date.now();
  readonly #series: Series;
  #server: KnownServer | undefined;
  #reply: Reply | undefined;
  /** It failed at a point from which the tool may still have run. */
  mayHaveRun = false;
  /** A completion takes the same path, and is not logged. */
  #isOpen: boolean;

  constructor(runtime: Runtime, access: Access & { keyId?: string }, request: Invocation, requestBytes: number) {
    const { member, snapshot, keyId = member.keyId } = access;
    const way = keyId === undefined ? undefined : snapshot.waysIn.get(keyId);
    const method = METHODS.find((each) => each === request.method);
    this.#runtime = runtime;
    this.#organizationId = member.organizationId;
    this.#request = request;
    this.#requestBytes = requestBytes;
    this.#executionId = access.run?.id ?? null;
    this.#isOpen = method !== undefined;
    this.#series = {
      memberId: member.id,
      memberName: snapshot.memberNames.get(member.id) ?? "",
      via: access.run ? "execution" : (way?.via ?? (keyId === undefined ? "dashboard" : "key")),
      viaId: keyId ?? null,
      viaName: way?.name ?? null,
      agentName: access.agent?.name ?? null,
      method: method ?? "tools/call",
      serverId: null,
      serverName: null,
      toolName: null,
      decision: "deny",
      reason: UNDECIDED,
      isConcealed: 0,
      outcome: "denied",
      errorCode: null,
    };
  }

  get outcome(): Outcome {
    return this.#series.outcome;
  }

  /** It did not run, and newer credentials or settings might have let it. */
  get wasTurnedAway(): boolean {
    const { outcome, errorCode } = this.#series;
    return !this.mayHaveRun && (outcome === "needs_login" || TURNED_AWAY.includes(errorCode ?? ""));
  }

  allow(server: ToolSource, toolName: string | undefined, reason = "permitted"): void {
    this.#update(server, server.name, toolName, "allow", reason);
  }

  /** Until `approved` or `refuse` says otherwise, this is how the call ends. */
  awaitApproval(rule: string): void {
    Object.assign(this.#series, { decision: "ask", reason: rule, outcome: "needs_approval" });
  }

  /** The time that a person took is not the tool's. */
  approved(): void {
    this.#startedAt = Date.now();
    Object.assign(this.#series, { decision: "allow", reason: "approved" });
  }

  refuse(reason: string): void {
    Object.assign(this.#series, { decision: "deny", reason, outcome: "denied" });
  }

  /** The names are the caller's own, so that their log tells them no more than the answer did. */
  deny({ reason, server, asked, isConcealed }: Denial): void {
    this.#update(server, asked.serverName && fitName(asked.serverName), asked.toolName, "deny", reason);
    this.#series.isConcealed = isConcealed ? 1 : 0;
  }

  replied(reply: Reply): Reply {
    const { result, error } = reply;
    this.#reply = reply;
    if (error) this.#end("failed", `rpc:${Number(error.code)}`);
    else if (result.resultType === "input_required") this.#end("needs_input");
    else this.#end(result.isError === true ? "tool_error" : "ok");
    return reply;
  }

  /** Only the code is logged: a failure's message may quote the server, and the server the arguments. */
  failed({ code, mayHaveRun }: UpstreamFailure): void {
    this.mayHaveRun = mayHaveRun;
    if (code === "cancelled" || code === "needs_login") this.#end(code);
    else this.#end("failed", code);
  }

  /** Patchbay itself ended the call, whether before the decision or after it. */
  broke(code: "invalid_request" | "internal"): void {
    if (this.#series.decision !== "deny") this.#end("failed", code);
    else if (this.#series.reason === UNDECIDED) this.#series.reason = code;
  }

  /** The caller has gone, and the platform is about to end the request. */
  abandon(): void {
    this.#end("cancelled", "caller_left");
    this.close(0);
  }

  close(responseBytes: number): void {
    if (!this.#isOpen) return;
    this.#isOpen = false;
    const at = Date.now();
    const entry: NewEntry = {
      at,
      series: this.#series,
      durationMs: at - this.#startedAt,
      requestBytes: this.#requestBytes,
      responseBytes: this.#series.outcome === "cancelled" ? 0 : responseBytes,
      requestId: this.#requestId,
      executionId: this.#executionId,
      payloads: undefined,
    };
    if (this.#series.decision === "allow" && this.#server?.row.logPayloads) {
      this.#runtime.waitUntil(this.#logWithPayloads(entry));
    } else logCall(this.#runtime, this.#organizationId, entry);
  }

  async #logWithPayloads(entry: NewEntry): Promise<void> {
    // Masking a large result takes a while, so the reply goes first.
    await scheduler.wait(0);
    const { method, params } = this.#request;
    const sent = method === "resources/read" ? { uri: params.uri } : (params.arguments ?? {});
    const connection = this.#server?.connection;
    try {
      entry.payloads = connection && (await keepPayloads(this.#runtime.env, connection, sent, this.#reply));
    } catch (error) {
      logFault("keeping a call's payloads", error);
    }
    logCall(this.#runtime, this.#organizationId, entry);
  }

  #update(
    server: ToolSource | undefined,
    serverName: string | undefined,
    toolName: string | undefined,
    decision: Series["decision"],
    reason: string,
  ): void {
    const series = this.#series;
    this.#server = server && isKnownServer(server) ? server : undefined;
    series.serverId = this.#server?.id ?? null;
    series.serverName = serverName ?? null;
    series.toolName = toolName === undefined ? null : fitName(toolName);
    series.outcome = "denied";
    series.errorCode = null;
    series.decision = decision;
    series.reason = reason;
  }

  #end(outcome: Outcome, errorCode: string | null = null): void {
    if (!this.#isOpen) return;
    this.#series.outcome = outcome;
    this.#series.errorCode = errorCode;
  }
}

/** A name may be any text that a caller sent. A long one is copied, since a slice would keep all of it in memory. */
function fitName(name: string): string {
  const masked = maskOwnSecrets(name);
  return masked.length > limits.nameLength
    ? Buffer.from(masked.slice(0, limits.nameLength)).toString()
    : masked.toWellFormed();
}
