import { z } from "@hono/zod-openapi";
import { Timestamp } from "../platform/routing.ts";
import type { ExecutionEvent } from "./schemas.ts";

export const LogLine = z.object({
  seq: z.int(),
  at: Timestamp,
  level: z.enum(["info", "warn", "error"]),
  message: z.string(),
});
type LogLine = z.infer<typeof LogLine>;

export function logOf(events: ExecutionEvent[]): LogLine[] {
  return events.flatMap((event) => {
    const message = sentenceOf(event);
    return message === undefined ? [] : { seq: event.seq, at: event.at, level: levelOf(event), message };
  });
}

function levelOf(event: ExecutionEvent): LogLine["level"] {
  if (event.type === "log") return event.level;
  if ("status" in event && event.status === "failed") return "error";
  return event.type === "turn.failed" || ("outcome" in event && event.outcome !== "ok") ? "warn" : "info";
}

function sentenceOf(event: ExecutionEvent): string | undefined {
  switch (event.type) {
    case "status": {
      const waits = event.waitingFor.map((wait) =>
        "serverName" in wait ? `${wait.kind} (${wait.serverName})` : wait.kind,
      );
      return waits.length > 0 ? `Waiting for: ${waits.join(", ")}.` : "Running.";
    }
    case "turn.finished": {
      const calls = event.parts
        .filter((part) => part.type === "call")
        .map(({ name }, at) => `${name} (${event.turn}.${at})`);
      const tokens = `${event.usage.inputTokens} tokens in, ${event.usage.outputTokens} out`;
      return `Turn ${event.turn}: ${tokens}.${calls.length > 0 ? ` It calls ${calls.join(", ")}.` : ""}`;
    }
    case "turn.failed":
      return `${event.message} The next try is at ${event.retryAt}.`;
    case "compacted":
      return "The conversation was replaced by a summary.";
    case "call.finished":
      return `Call ${event.callId}: ${event.outcome}, after ${event.durationMs} ms.`;
    case "tools.loaded":
      return `Loaded ${event.names.join(", ")}.`;
    case "plan.accepted":
      return "The plan was accepted.";
    case "input":
      return `Got the answer for ${event.node}.`;
    case "child.started":
      return `Started ${event.name}.`;
    case "artifact":
      return `Saved ${event.artifact.name}.`;
    case "node.started":
      return `Node ${event.node} started, attempt ${event.attempt}.`;
    case "node.finished":
      return `Node ${event.node} ${event.status}. ${event.errorMessage ?? ""}`.trim();
    case "log":
      return event.message;
    case "ended":
      return `Ended as ${event.status}. ${event.errorMessage ?? ""}`.trim();
    default:
      return undefined;
  }
}
