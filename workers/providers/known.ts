// The dashboard reads this too, so it imports nothing.

export const PROVIDER_KINDS = ["anthropic", "openai", "openai-compatible"] as const;
export type ProviderKind = (typeof PROVIDER_KINDS)[number];

/** What a provider of each kind has unless its record says otherwise. */
export const KIND_DEFAULTS: Record<ProviderKind, { baseUrl: string | null; model: string | null }> = {
  anthropic: { baseUrl: "https://api.anthropic.com/v1", model: "claude-sonnet-4-6" },
  openai: { baseUrl: "https://api.openai.com/v1", model: "gpt-5-codex" },
  "openai-compatible": { baseUrl: null, model: null },
};

type Provider = { kind: "anthropic" | "openai"; defaultModel: string };

/** These need no record, so that agents can be saved before any key is. */
const KNOWN = new Map<string, Provider>([
  ["claude", { kind: "anthropic", defaultModel: "claude-sonnet-4-6" }],
  ["codex", { kind: "openai", defaultModel: "gpt-5-codex" }],
]);

export const DEFAULT_PROVIDER = "claude";
export const PROVIDER_NAMES = [...KNOWN.keys()];

export function findProvider(name: string): Provider | undefined {
  return KNOWN.get(name);
}
