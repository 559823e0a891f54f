import { limits } from "../../platform/limits.ts";
import type { CallResult, Message, Part } from "../../providers/index.ts";
import type { Entry, Fold } from "../journal.ts";

/** A call of the model's last turn. */
export type OpenCall = Extract<Part, { type: "call" }> & {
  callId: string;
  state: "new" | "paused" | "sent";
  approvalId?: string;
  refusedLoginId?: string;
  result?: CallResult;
};

export type Conversation = {
  messages: Message[];
  /** Until each has its result, and they become a message. */
  calls: OpenCall[];
  /** Deferred tools that have been searched for, the latest last. */
  loadedTools: string[];
  hasPrompt: boolean;
  isPlanAccepted: boolean;
  reportedChildren: Set<string>;
  /** The provider's count for the first `messages` of them, with the instructions and the tools. */
  counted: { tokens: number; messages: number } | undefined;
  /** These concern the turn that is due. */
  attempts: number;
  retryAt: number;
  hasOverflowed: boolean;
  hasCompacted: boolean;
};

export type History = Pick<Conversation, "messages" | "loadedTools">;

export const UNKNOWN_OUTCOME =
  "The outcome of this call is unknown: it was interrupted after it was sent, so the tool may or may not have run. It was not repeated. Check its effect before you make it again.";

const NEW_TURN = { attempts: 0, retryAt: 0, hasOverflowed: false, hasCompacted: false };

export const CONVERSATION: Fold<Conversation> = {
  start: () => ({
    ...NEW_TURN,
    messages: [],
    calls: [],
    loadedTools: [],
    hasPrompt: false,
    isPlanAccepted: false,
    reportedChildren: new Set(),
    counted: undefined,
  }),
  apply,
};

/** For the next execution of a session, which may have another provider: it gets nothing that is tied to this one. */
export function historyOf({ messages, calls, loadedTools }: Conversation): History {
  const portable = messages.flatMap((message): Message[] => {
    if (message.role === "user") return [message];
    if (message.role === "tool") return oneByOne(message.results);
    const parts = message.parts.filter(({ type }) => type !== "reasoning").map(({ providerData: _, ...part }) => part);
    return parts.length > 0 ? [{ ...message, parts }] : [];
  });
  const results = calls.map(({ id, name, state, result }) => {
    const text = state === "sent" ? UNKNOWN_OUTCOME : "The run was stopped before this call had a result.";
    return result ?? { id, name, text, isError: true };
  });
  return { messages: [...portable, ...oneByOne(results)], loadedTools };
}

/** Each message becomes a row, which all the results of a turn would not fit in. */
function oneByOne(results: CallResult[]): Message[] {
  return results.map((result) => ({ role: "tool", results: [result] }));
}

export function textOf(parts: Part[]): string {
  return parts.flatMap((part) => (part.type === "text" ? part.text : [])).join("\n\n");
}

function apply(state: Conversation, entry: Entry): void {
  if ("callId" in entry) applyToCall(state, entry);
  switch (entry.type) {
    case "history":
      state.messages.push(entry.message);
      break;
    case "message":
      state.messages.push({ role: "user", text: entry.text });
      state.hasPrompt = true;
      break;
    case "turn.started":
      state.attempts++;
      break;
    case "turn.failed":
      state.retryAt = Date.parse(entry.retryAt);
      state.hasOverflowed = entry.overflowed;
      break;
    case "turn.finished": {
      const { parts, usage, turn } = entry;
      state.messages.push({ role: "assistant", parts });
      const calls = parts.filter((part) => part.type === "call");
      state.calls = calls.map((call, index) => ({ ...call, callId: `${turn}.${index}`, state: "new" }));
      const tokens = usage.inputTokens + usage.outputTokens;
      Object.assign(state, NEW_TURN, { counted: tokens > 0 ? { tokens, messages: state.messages.length } : undefined });
      break;
    }
    case "compacted": {
      const kept = state.messages.slice(state.messages.length - entry.keptMessages);
      state.messages = [{ role: "user", text: entry.summary }, ...kept];
      Object.assign(state, NEW_TURN, { counted: undefined, hasCompacted: true });
      break;
    }
    case "tools.loaded": {
      const earlier = state.loadedTools.filter((name) => !entry.names.includes(name));
      state.loadedTools = [...earlier, ...entry.names].slice(-limits.loadedTools);
      break;
    }
    case "plan.accepted":
      state.isPlanAccepted = true;
      break;
    case "child.reported":
      state.reportedChildren.add(entry.executionId);
  }
}

function applyToCall(state: Conversation, entry: Extract<Entry, { callId: string }>): void {
  const call = state.calls.find(({ callId }) => callId === entry.callId);
  if (call === undefined) return;
  if (entry.type === "call.sent") call.state = "sent";
  else if (entry.type === "call.paused") {
    Object.assign(call, { state: "paused", approvalId: entry.approvalId, refusedLoginId: entry.refusedLoginId });
  } else call.result = { id: call.id, name: call.name, text: entry.text, isError: entry.outcome !== "ok" };

  const results = state.calls.flatMap(({ result }) => result ?? []);
  if (results.length < state.calls.length) return;
  state.messages.push({ role: "tool", results });
  state.calls = [];
}
