import { usableServers } from "../../calls/index.ts";
import { obtainLease } from "../../credentials/index.ts";
import { limits } from "../../platform/limits.ts";
import { inPool } from "../../platform/pool.ts";
import { HOUR_MS } from "../../platform/time.ts";
import { askModel, ModelFailure, type ModelRequest, modelFacts, type Turn } from "../../providers/index.ts";
import type { Journal } from "../journal.ts";
import { valuesOf } from "../profiles.ts";
import { PROGRESS } from "../progress.ts";
import { failure, type Next } from "../work.ts";
import { brief } from "./briefing.ts";
import { planCompaction } from "./compaction.ts";
import { CONVERSATION, textOf } from "./conversation.ts";
import type { AgentWork } from "./run-access.ts";

/** Each batch of deltas is a write. */
const DELTA_MS = 100;
const BACK_OFF = { firstMs: 1000, longestMs: 60_000, longestAskedMs: HOUR_MS };

/** One request to the model: for its next turn or, if the conversation has grown too long, for a summary. */
export async function takeTurn(work: AgentWork): Promise<Next> {
  const { runtime, access, setup, journal, signal } = work;
  const conversation = journal.fold(CONVERSATION);
  if (Date.now() < conversation.retryAt) return { sleepUntil: conversation.retryAt };
  if (conversation.attempts >= limits.modelAttempts) return failure("Its turn was interrupted too often.");

  const settings = valuesOf(setup.task.runtime);
  const [briefing, { contextTokens, costOf }] = await Promise.all([
    brief(work),
    modelFacts(runtime.env, setup.organizationId, settings),
    renewLogins(work),
  ]);
  const compaction = planCompaction(conversation, briefing, contextTokens, setup.task.prompt);
  const turn = journal.fold(PROGRESS).steps + 1;
  journal.append({ type: "turn.started", turn });
  const deltas = batchDeltas(journal);
  const asked = compaction?.request ?? { ...briefing, messages: conversation.messages, onDelta: deltas.add };
  const startedAt = Date.now();
  let answer: Turn;
  try {
    answer = await askModel(runtime.env, access.member, { ...settings, ...asked, signal });
  } catch (error) {
    if (!(error instanceof ModelFailure)) throw error;
    return afterFailure(journal, turn, error);
  } finally {
    deltas.drop();
  }

  const { parts, usage, stopReason } = answer;
  const spent = { usage, cost: costOf(usage), durationMs: Date.now() - startedAt };
  if (compaction) {
    journal.append({ type: "compacted", ...compaction.resultOf(textOf(parts)), ...spent });
    return "step";
  }
  if (stopReason === "length") {
    journal.append({ type: "log", level: "warn", message: "The model's answer was cut off at its limit of output." });
  }
  const finished = { type: "turn.finished", turn, parts, contextWindow: contextTokens, ...spent } as const;
  if (stopReason !== "refused") journal.append(finished);
  else journal.append(finished, { type: "ended", status: "failed", errorMessage: "The provider refused to answer." });
  return "step";
}

function afterFailure(journal: Journal, turn: number, { kind, message, retryAfterMs }: ModelFailure): Next {
  const { attempts, hasCompacted, hasOverflowed } = journal.fold(CONVERSATION);
  const overflowed = kind === "context_overflow";
  if (kind === "lasting" || (overflowed && (hasCompacted || hasOverflowed))) return failure(message);
  if (attempts >= limits.modelAttempts) return failure(`${message} It was tried ${attempts} times.`);
  if ((retryAfterMs ?? 0) > BACK_OFF.longestAskedMs) return failure(`${message} It asks for a wait of over an hour.`);
  const backOff = Math.min(BACK_OFF.firstMs * 2 ** (attempts - 1), BACK_OFF.longestMs) * (1 + Math.random() / 4);
  const sleepUntil = Date.now() + (overflowed ? 0 : Math.ceil(retryAfterMs ?? backOff));
  journal.append({ type: "turn.failed", turn, message, overflowed, retryAt: new Date(sleepUntil).toISOString() });
  return { sleepUntil };
}

/** A token that is about to run out is renewed now, and not in the middle of the calls that follow. */
function renewLogins({ runtime, access, setup: { organizationId } }: AgentWork): Promise<void> {
  const logins = usableServers(access).flatMap(({ login }) =>
    login?.state === "signed_in" && !login.sealedKey ? login : [],
  );
  return inPool(
    logins,
    "renewing a login",
    async ({ id }) => void (await obtainLease(runtime.env, { id, organizationId })),
  );
}

function batchDeltas(journal: Journal): { add: NonNullable<ModelRequest["onDelta"]>; drop(): void } {
  let pending: { type: "delta"; kind: "text" | "reasoning"; text: string }[] = [];
  let timer: ReturnType<typeof setTimeout> | undefined;
  const flush = (): void => {
    journal.append(...pending);
    [pending, timer] = [[], undefined];
  };
  return {
    add(kind, text) {
      const last = pending.at(-1);
      if (last?.kind === kind) last.text += text;
      else pending.push({ type: "delta", kind, text });
      timer ??= setTimeout(flush, DELTA_MS);
    },
    drop: () => clearTimeout(timer),
  };
}
