import type { Artifact, ExecutionEvent, Question } from "../../workers/executions/schemas.ts";

type EventOf<Type> = Extract<ExecutionEvent, { type: Type }>;

export type Call = {
  callId: string;
  name: string;
  /** The JSON text, as the model wrote it. */
  input: string;
  state: "open" | "paused" | "stopped" | EventOf<"call.finished">["outcome"];
  result?: EventOf<"call.finished">;
};

/** What a transcript shows, in its order. */
export type Scene = { key: string } & (
  | { kind: "text" | "reasoning"; text: string; isStreaming?: boolean }
  | { kind: "call"; call: Call }
  | { kind: "note"; text: string; detail?: string }
  | { kind: "answer"; question: Question | undefined; data: Record<string, unknown> }
  | { kind: "child"; executionId: string; name: string }
  | { kind: "artifact"; artifact: Artifact }
);

export function callsOf(events: ExecutionEvent[]): Map<string, Call> {
  const calls = new Map<string, Call>();
  for (const event of events) {
    if (event.type === "turn.finished") {
      for (const [index, { name, input }] of event.parts.filter((part) => part.type === "call").entries()) {
        const callId = `${event.turn}.${index}`;
        calls.set(callId, { callId, name, input, state: "open" });
      }
    }
    const call = "callId" in event && calls.get(event.callId);
    if (call && event.type === "call.finished") Object.assign(call, { state: event.outcome, result: event });
    else if (call) call.state = event.type === "call.paused" ? "paused" : "open";
  }
  if (events.at(-1)?.type === "ended") for (const call of calls.values()) if (!call.result) call.state = "stopped";
  return calls;
}

export function scenesOf(events: ExecutionEvent[]): Scene[] {
  const calls = callsOf(events);
  const statuses = events.filter((event) => event.type === "status");
  return events.flatMap((event): Scene[] => {
    const key = String(event.seq);
    switch (event.type) {
      case "turn.finished": {
        let place = 0;
        return event.parts.flatMap((part, index): Scene[] => {
          if (part.type !== "call")
            return part.text.trim() ? [{ key: `${key}.${index}`, kind: part.type, ...part }] : [];
          const call = calls.get(`${event.turn}.${place++}`);
          return call ? [{ key: `${key}.${index}`, kind: "call", call }] : [];
        });
      }
      case "delta":
        return [{ key, kind: event.kind, text: event.text, isStreaming: event === events.at(-1) }];
      case "input": {
        // A node in a loop asks anew each time.
        const question = statuses
          .flatMap(({ seq, waitingFor }) => (seq < event.seq ? waitingFor.filter((wait) => "node" in wait) : []))
          .findLast(({ node }) => node === event.node);
        return [{ key, kind: "answer", question, data: event.data }];
      }
      case "child.started":
        return [{ key, kind: "child", executionId: event.executionId, name: event.name }];
      case "artifact":
        return [{ key, kind: "artifact", artifact: event.artifact }];
      case "compacted":
        return [{ key, kind: "note", text: "The conversation was replaced by a summary", detail: event.summary }];
      case "turn.failed":
        return [{ key, kind: "note", text: `Trying again. ${event.message}` }];
      case "log":
        return event.level === "info" ? [] : [{ key, kind: "note", text: event.message }];
      default:
        return [];
    }
  });
}
