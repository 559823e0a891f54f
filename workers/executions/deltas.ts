const CLOSE_A_TURN = new Set(["turn.started", "turn.finished", "turn.failed", "ended"]);

/** Whether an event takes the place of the deltas before it. A cancellation does not: nothing else has their text. */
export function dropsDeltas({ type, status }: { type: string; status?: string }): boolean {
  return CLOSE_A_TURN.has(type) && status !== "cancelled";
}
