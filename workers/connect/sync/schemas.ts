import { z } from "zod";

// Plain zod, since the launcher and the command use these too.

export const SyncClientId = z.enum(["codex", "claude", "cursor", "vscode"]);
export type SyncClientId = z.infer<typeof SyncClientId>;

const Entries = z.array(z.string());

export const SyncOutcome = z.object({
  added: Entries,
  updated: Entries,
  removed: Entries,
  unchanged: Entries,
  clashes: Entries.describe("Names that an entry of somebody else's has. Those servers were left out"),
});
export type SyncOutcome = z.infer<typeof SyncOutcome>;

export const SyncResult = z.object({
  at: z.iso.datetime(),
  status: z.enum(["synchronized", "skipped", "failed"]),
  reason: z.string().optional(),
  entries: SyncOutcome.optional(),
});
export type SyncResult = z.infer<typeof SyncResult>;

export const SyncedClient = z.object({
  id: SyncClientId,
  label: z.string(),
  file: z.string(),
  found: z.boolean().describe("Whether the client is installed on the launcher's machine"),
  enabled: z.boolean(),
  all: z.boolean(),
  lastResult: SyncResult.nullable(),
});
export type SyncedClient = z.infer<typeof SyncedClient>;

export const SyncChange = z.strictObject({
  enabled: z.boolean(),
  all: z.boolean().optional().describe("Remote servers too, and not only stdio ones"),
});
export type SyncChange = z.infer<typeof SyncChange>;

/** What the Worker asks of the launcher. Without a key, the client is switched off. */
export const SyncOrder = z.object({
  id: SyncClientId,
  all: z.boolean().optional(),
  key: z.object({ id: z.string(), key: z.string() }).optional(),
});
export type SyncOrder = z.infer<typeof SyncOrder>;
export type SyncReceipt = { client: SyncedClient; formerKeyId?: string };

/** What the launcher asks of the Worker. The revision rises with every save. */
export type SyncSource = { revision: number; servers: { name: string; type: string }[] };
