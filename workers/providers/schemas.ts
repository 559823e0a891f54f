import { z } from "@hono/zod-openapi";
import { tolerating } from "../platform/routing.ts";
import { PROVIDER_KINDS } from "./known.ts";

export const ProviderName = z
  .string()
  .regex(/^[A-Za-z0-9][\w.-]{0,63}$/, "must be up to 64 letters, digits, dots, hyphens and underscores.");
export const ModelName = z.string().trim().min(1, "must not be empty.").max(200);
const Kind = z.enum(PROVIDER_KINDS, "must be anthropic, openai or openai-compatible.");

const settings = z.strictObject({
  kind: Kind,
  baseUrl: z.string().trim().max(2048).nullish().describe("Usually ends in `/v1`. Null is the vendor's own"),
  apiKey: z
    .string()
    .trim()
    .max(8192)
    .regex(/^[!-~]*$/, "must hold only ASCII letters, digits and punctuation.")
    .nullish()
    .describe("Write-only. Null removes it, and so does a new `kind` or `baseUrl` that comes without one"),
  defaultModel: ModelName.nullish().describe("For an agent or a chat that names none"),
});

export const Provider = z
  .object({
    name: z.string(),
    kind: Kind,
    isSetUp: z.boolean().describe("Whether it has a key, or a URL of its own, which may need none"),
    defaultModel: z.string().nullable(),
    hasRecord: z.boolean().describe("`claude` and `codex` are listed without one"),
    baseUrl: z.string().nullable().optional().describe("For admins"),
    hasApiKey: z.boolean().optional().describe("For admins"),
  })
  .openapi("Provider");
export type Provider = z.infer<typeof Provider>;

export const ProviderSettings = tolerating(settings, Object.keys(Provider.shape), "Ignored")
  .describe("What is left out stays as it is, unless `kind` changes")
  .openapi("ProviderSettings");
export type ProviderSettings = z.infer<typeof ProviderSettings>;

export const ProviderTest = z
  .object({ ok: z.boolean(), message: z.string().describe("What worked, or why it did not") })
  .openapi("ProviderTest");
export type ProviderTest = z.infer<typeof ProviderTest>;

const Dollars = z.number().min(0).max(1_000_000).nullable();

export const PriceSettings = z
  .strictObject({
    model: ModelName.describe("As agents name it, at whichever provider"),
    input: Dollars.default(null).describe("US dollars for a million tokens. Null is unknown"),
    output: Dollars.default(null),
    cacheRead: Dollars.default(null).describe("Null is the price of input"),
    cacheWrite: Dollars.default(null).describe("Null is the price of input"),
    contextTokens: z
      .int()
      .min(1000)
      .max(100_000_000)
      .nullable()
      .default(null)
      .describe("Null goes by the provider's kind"),
  })
  .openapi("PriceSettings");
export type PriceSettings = z.infer<typeof PriceSettings>;

export const Price = z
  .object({
    model: z.string(),
    input: Dollars,
    output: Dollars,
    cacheRead: Dollars,
    cacheWrite: Dollars,
    contextTokens: z.int().nullable(),
    origin: z.enum(["shipped", "changed", "added"]).describe("`changed` stands in place of a shipped entry"),
  })
  .openapi("Price");
export type Price = z.infer<typeof Price>;
