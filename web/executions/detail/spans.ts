import type { ExecutionEvent, ExecutionSummary, Wait } from "../../../workers/executions/schemas.ts";
import { callsOf } from "../story.ts";

/** Times are in milliseconds. A span without an end is under way. */
export type Span = {
  key: string;
  kind: "turn" | "call" | "wait" | "child";
  label: string;
  start: number;
  end?: number;
  /** What went wrong, if anything did. */
  problem?: string;
  executionId?: string;
};

/** A wait can last days, and would leave nothing of the other bars. It gets at most this share of their time. */
const WAIT_SHARE = 0.25;

function describe(wait: Wait): string {
  if (wait.kind === "approval") return `Approval of ${wait.toolName}`;
  if (wait.kind === "login") return `Login to ${wait.serverName}`;
  return wait.title ?? (wait.kind === "plan" ? "Review of the plan" : "Answer to a question");
}

export function spansOf(events: ExecutionEvent[], children: ExecutionSummary[]): Span[] {
  const calls = callsOf(events);
  const spans: Span[] = [];
  const open = new Map<string, Span>();
  for (const event of events) {
    const at = Date.parse(event.at);
    const close = (slot: string, change: Partial<Span> = {}): void => {
      Object.assign(open.get(slot) ?? {}, { end: at }, change);
      open.delete(slot);
    };
    const begin = (slot: string, kind: Span["kind"], label: string, start = at): void => {
      close(slot);
      const span = { key: String(event.seq), kind, label, start };
      open.set(slot, span);
      spans.push(span);
    };
    if (event.type === "turn.started") begin("turn", "turn", `Turn ${event.turn}`);
    if (event.type === "turn.finished") close("turn");
    if (event.type === "turn.failed") close("turn", { problem: "failed" });
    if (event.type === "compacted") close("turn", { label: "Summary of the conversation" });
    // A call that is safe to repeat is not announced, and shows only once it has finished.
    if (event.type === "call.sent" || (event.type === "call.finished" && !open.has(event.callId))) {
      const start = event.type === "call.sent" ? at : at - event.durationMs;
      begin(event.callId, "call", calls.get(event.callId)?.name ?? event.callId, start);
    }
    if (event.type === "call.paused") close(event.callId);
    if (event.type === "call.finished") close(event.callId, event.outcome === "ok" ? {} : { problem: event.outcome });
    if (event.type === "status") {
      close("wait");
      if (event.waitingFor.length > 0) begin("wait", "wait", [...new Set(event.waitingFor.map(describe))].join(", "));
    }
    if (event.type === "ended") {
      for (const slot of open.keys()) close(slot, event.status === "completed" ? {} : { problem: event.status });
    }
  }
  const ofChildren = children.map(({ id, agentName, workflowName, status, startedAt, completedAt }): Span => {
    const times = { start: Date.parse(startedAt), end: completedAt ? Date.parse(completedAt) : undefined };
    const problem = status === "failed" || status === "cancelled" ? status : undefined;
    return { key: id, kind: "child", label: agentName ?? workflowName ?? "", ...times, problem, executionId: id };
  });
  return [...spans, ...ofChildren].sort((a, b) => a.start - b.start);
}

/** Places each start and end of a span between 0 and 1. */
export function scaleOf(spans: Required<Pick<Span, "kind" | "start" | "end">>[]): {
  places: Map<number, number>;
  isShortened: boolean;
} {
  const moments = [...new Set(spans.flatMap(({ start, end }) => [start, end]))].sort((a, b) => a - b);
  const waits = spans.filter(({ kind }) => kind === "wait");
  const gaps = moments.map((moment, index) => ({
    moment,
    length: moment - (moments[index - 1] ?? moment),
    isWait: waits.some(({ start, end }) => start < moment && moment <= end),
  }));
  const longest = WAIT_SHARE * gaps.reduce((sum, { length, isWait }) => sum + (isWait ? 0 : length), 0) || Infinity;
  let total = 0;
  const drawn = gaps.map(({ moment, length, isWait }) => {
    total += isWait ? Math.min(length, longest) : length;
    return [moment, total] as const;
  });
  return {
    places: new Map(drawn.map(([moment, place]) => [moment, place / (total || 1)])),
    isShortened: gaps.some(({ length, isWait }) => isWait && length > longest),
  };
}
