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
