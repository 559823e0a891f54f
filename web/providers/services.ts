import type { Provider } from "./queries.ts";

/** `name` is the one suggested for its record. */
export type Service = { label: string; name: string; kind: Provider["kind"]; baseUrl: string; hint?: string };

const kind = "openai-compatible";
const LOCAL = "An address on this machine or network works only if the operator has set ALLOW_PRIVATE_URLS.";

export const kindLabels: Record<Provider["kind"], string> = {
  anthropic: "Anthropic",
  openai: "OpenAI",
  [kind]: "OpenAI-compatible",
};

const OTHER: Service = { label: "Another OpenAI-compatible server", name: "", kind, baseUrl: "" };

export const SERVICES: Service[] = [
  { label: "Anthropic", name: "claude", kind: "anthropic", baseUrl: "" },
  { label: "OpenAI", name: "codex", kind: "openai", baseUrl: "" },
  { label: "Ollama", name: "ollama", kind, baseUrl: "http://localhost:11434/v1", hint: LOCAL },
  { label: "llama.cpp", name: "llama", kind, baseUrl: "http://localhost:8080/v1", hint: LOCAL },
  { label: "vLLM", name: "vllm", kind, baseUrl: "http://localhost:8000/v1", hint: LOCAL },
  { label: "OpenRouter", name: "openrouter", kind, baseUrl: "https://openrouter.ai/api/v1" },
  {
    label: "Workers AI",
    name: "workers-ai",
    kind,
    baseUrl: "https://api.cloudflare.com/client/v4/accounts/ACCOUNT_ID/ai/v1",
    hint: "Put your account's id in place of ACCOUNT_ID, and enter a default model for the test to ask.",
  },
  OTHER,
];

export function serviceOf(provider: Pick<Provider, "kind" | "baseUrl">): Service {
  const isIt = (service: Service): boolean =>
    service.kind === provider.kind && (service.kind !== kind || service.baseUrl === provider.baseUrl);
  return SERVICES.find(isIt) ?? OTHER;
}
