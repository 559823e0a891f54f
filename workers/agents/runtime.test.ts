import { expect, test } from "vitest";
import { checkRuntime } from "./runtime.ts";
import type { KnownProviders, RuntimeSettings } from "./runtime-problems.ts";

const providers: KnownProviders = [
  { name: "claude", kind: "anthropic" },
  { name: "codex", kind: "openai" },
  { name: "proxy", kind: "anthropic" },
  { name: "claude-at-home", kind: "openai-compatible" },
];
const demanding: RuntimeSettings = { provider: "claude", model: "opus", reasoningEffort: "max", planMode: true };

test.each<[Partial<RuntimeSettings>, string[]]>([
  [{}, []],
  [{ model: "claude-opus-4-6" }, []],
  [{ model: "claude-3-opus-latest" }, []],
  [{ model: "claude-sonnet-4-6" }, ["reasoningEffort"]],
  [{ model: "octopus" }, ["reasoningEffort"]],
  [{ model: "haiku", reasoningEffort: "high" }, []],
  [{ provider: "codex" }, ["planMode", "reasoningEffort"]],
  [{ provider: "codex", reasoningEffort: null, planMode: false }, []],
  [{ provider: "proxy" }, []],
  [{ provider: "claude-at-home" }, ["planMode", "reasoningEffort"]],
  [{ model: "", reasoningEffort: null }, ["model"]],
  [{ provider: "unknown" }, ["provider"]],
])("max and plan mode with %j fault %j", (change, fields) => {
  expect(checkRuntime({ ...demanding, ...change }, providers).map(({ field }) => field)).toEqual(fields);
});
