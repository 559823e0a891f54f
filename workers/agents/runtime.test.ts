import { expect, test } from "vitest";
import { checkRuntime } from "./runtime.ts";
import type { RuntimeSettings } from "./runtime-problems.ts";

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
  [{ provider: "unknown" }, ["provider"]],
])("max and plan mode with %j fault %j", (change, fields) => {
  expect(checkRuntime({ ...demanding, ...change }).map(({ field }) => field)).toEqual(fields);
});
