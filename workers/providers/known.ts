// The dashboard reads this too, so it imports nothing.

export const PROVIDER_KINDS = ["anthropic", "openai", "openai-compatible"] as const;
export type ProviderKind = (typeof PROVIDER_KINDS)[number];

/** What an agent has unless it is given another. */
export const DEFAULT_MODEL = { provider: "claude", model: "claude-sonnet-4-6" };

type Defaults = { baseUrl: string | null; model: string | null; contextTokens: number };

/** What a provider has unless its record, or the price list, says otherwise. The windows are on the small side. */
export const KIND_DEFAULTS: Record<ProviderKind, Defaults> = {
  anthropic: { baseUrl: "https://api.anthropic.com/v1", model: DEFAULT_MODEL.model, contextTokens: 200_000 },
  openai: { baseUrl: "https://api.openai.com/v1", model: "gpt-6.2-sol", contextTokens: 128_000 },
  "openai-compatible": { baseUrl: null, model: null, contextTokens: 32_000 },
};
