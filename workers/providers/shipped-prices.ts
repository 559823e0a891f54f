import type { PriceSettings } from "./schemas.ts";

type Entry = [model: string, input: number, output: number, cacheRead: number, cacheWrite: number, window: number];

/**
 * Standard rates as of December 2026, from https://platform.claude.com/docs/en/about-claude/pricing and
 * https://developers.openai.com/api/docs/models. A GPT model takes more than 272,000 tokens, but at higher rates.
 */
const ENTRIES: Entry[] = [
  ["claude-fable-5-1", 10, 50, 0.25, 12.5, 1_000_000],
  ["claude-haiku-4-5", 1, 5, 0.1, 1.25, 200_000],
  ["claude-opus-4-6", 5, 25, 0.5, 6.25, 1_000_000],
  ["claude-opus-5", 5, 25, 0.5, 6.25, 1_000_000],
  ["claude-opus-5-5", 4, 20, 0.2, 5, 1_000_000],
  ["claude-sonnet-4-6", 3, 15, 0.3, 3.75, 1_000_000],
  ["claude-sonnet-5", 2, 10, 0.2, 2.5, 1_000_000],
  ["gpt-6-luna", 0.1, 0.5, 0.01, 0.125, 272_000],
  ["gpt-6.1-terra", 1, 5, 0.05, 1.25, 272_000],
  ["gpt-6.2-sol", 2, 10, 0.1, 2.5, 272_000],
];

export const SHIPPED_PRICES = new Map<string, PriceSettings>(
  ENTRIES.map(([model, input, output, cacheRead, cacheWrite, contextTokens]) => [
    model,
    { model, input, output, cacheRead, cacheWrite, contextTokens },
  ]),
);
