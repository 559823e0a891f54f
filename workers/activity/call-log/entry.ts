export const METHODS = ["tools/call", "prompts/get", "resources/read"] as const;
export const VIAS = ["key", "client", "dashboard", "execution"] as const;
export const OUTCOMES = [
  "ok",
  "tool_error",
  "failed",
  "denied",
  "cancelled",
  "needs_login",
  "needs_input",
  "needs_approval",
] as const;

type Method = (typeof METHODS)[number];
export type Outcome = (typeof OUTCOMES)[number];

/** What calls have in common when the same caller uses the same tool with the same outcome. It is stored once for them all. */
export type Series = {
  memberId: string;
  memberName: string;
  via: (typeof VIAS)[number];
  viaId: string | null;
  viaName: string | null;
  agentName: string | null;
  method: Method;
  serverId: string | null;
  serverName: string | null;
  toolName: string | null;
  decision: "allow" | "ask" | "deny";
  reason: string;
  /** The caller was told only that there is no such thing, so `serverId` and `reason` are for admins. */
  isConcealed: 0 | 1;
  outcome: Outcome;
  errorCode: string | null;
};

export type Payload = { text: string; isCut: boolean };
export type Payloads = { arguments: Payload; result: Payload | null };

type Measures = {
  durationMs: number;
  requestBytes: number;
  responseBytes: number;
  requestId: string | null;
  executionId: string | null;
};

export type NewEntry = Measures & { at: number; series: Series; payloads: Payloads | undefined };

/** What an isolate sends at once. One that is sent again has the same id, which starts with its time. */
export type Batch = { id: string; organizationId: string; entries: NewEntry[] };

export type StoredEntry = Series & Measures & { id: number; seriesId: number; hasPayloads: 0 | 1 };

/** An id is its entry's time with three more digits, so the primary key serves order, paging, dates and retention. */
export const IDS_PER_MS = 1000;
