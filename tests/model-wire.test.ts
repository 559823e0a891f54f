// What the provider packages send and understand, in each wire format.
import { json } from "node:stream/consumers";
import { describe, expect, test } from "vitest";
import { listen, sendJson } from "./fixtures/http.ts";
import { signatureOf } from "./fixtures/models/script.ts";
import { addAgent } from "./support/agents.ts";
import { eventsOf, run, until } from "./support/executions.ts";
import { type ModelOptions, type ModelReply, scriptedModel } from "./support/models.ts";
import type { Json } from "./support/patchbay.ts";
import { addRawServer, forThisTest, patchbayForThisFile } from "./support/setup.ts";

const patchbay = await patchbayForThisFile();
const { api } = patchbay;

/** A provider that gives the replies in turn, and an agent on it. */
async function arrange(options: ModelOptions, replies: ModelReply[], fields: object = {}) {
  const model = await scriptedModel(patchbay, { name: "scripted", ...options });
  await forThisTest({ stop: model.close });
  model.reply = () => replies.shift() ?? "Done.";
  const name = options.kind === "anthropic" ? "claude-sonnet-4-6" : "gpt-6-luna";
  const agent = await addAgent(patchbay, { provider: "scripted", model: name, ...fields });
  const start = (extra = {}) => run(api, agent.name, "Go.", extra);
  return { model, start, finish: async (status = "completed", extra = {}) => until(api, await start(extra), status) };
}

const ANTHROPIC = { kind: "anthropic" } as const;
const CHAT = { kind: "openai" } as const;
const RESPONSES = { kind: "openai", responses: true } as const;
const COMPATIBLE = { kind: "openai-compatible" } as const;
const NOW = { "retry-after": "0" };

describe.each<ModelOptions>([ANTHROPIC, CHAT, RESPONSES, COMPATIBLE])("%j", (options) => {
  test("a call keeps its digits, reasoning goes back, and usage is counted", async () => {
    const server = await addRawServer(patchbay, { tools: ["save"] });
    const [name, input] = [`${server.name}__save`, '{"id":9007199254740993}'];
    const usage = { input: 100, output: 7, cached: 40 };
    const replies = [
      { reasoning: "Let me think.", text: "Saving.", calls: [{ name, input }], usage },
      { text: "Saved ✓", usage },
    ];
    const { model, finish } = await arrange(options, replies, { externalMcpServers: [server.name] });
    const execution = await finish();
    expect(execution).toMatchObject({ output: "Saved ✓", tokenUsage: { inputTokens: 200, outputTokens: 14 } });
    expect(await eventsOf(api, execution.id, "turn.finished")).toMatchObject([
      {
        parts: [{ type: "reasoning", text: "Let me think." }, { text: "Saving." }, { name, input }],
        usage: { inputTokens: 100, cacheReadTokens: 40 },
      },
      {},
    ]);

    const [first, second] = model.requests;
    expect(first).toMatchObject({ prompt: "Go.", system: expect.stringContaining("Help.") });
    expect(first.tools.map((tool) => tool.name)).toContain(name);
    expect(second.results).toMatchObject([{ name, isError: false }]);
    expect(second.text).toContain("9007199254740993");
    const isSigned = options === ANTHROPIC || options === RESPONSES;
    expect(second.text).toContain(isSigned ? signatureOf("Let me think.") : "Let me think.");
    expect(second.body.store).toBe(options.kind === "openai" ? false : undefined);
    expect(second.text.split('"cache_control"').length - 1).toBe(options === ANTHROPIC ? 2 : 0);
  });

  test("arguments that are no JSON, a made-up name and an empty turn break no later turn", async () => {
    const calls = [
      { name: "no.such tool", input: '{"cut": "of', id: "same" },
      { name: "other", input: "[1]" },
      { name: "third", input: "" },
    ];
    const { model, finish } = await arrange(options, [{ calls }, { calls: calls.slice(0, 1) }, {}]);
    const { id } = await finish();
    expect((await finish("completed", { session_id: id })).output).toBe("Done.");
    expect(model.requests.map(({ results }) => results.length).slice(0, 3)).toEqual([0, 3, 4]);
  });

  test("a stream that breaks is tried again, and nothing of it is kept", async () => {
    const breaks = (["closed", "cut", "overloaded"] as const).map(async (how) => {
      const model = await scriptedModel(patchbay, { ...options, name: how });
      await forThisTest({ stop: model.close });
      model.reply = () => (model.requests.length > 1 ? "Whole." : { text: "Half", breaks: how });
      const { id, output } = await until(
        api,
        await run(api, (await addAgent(patchbay, { provider: how, model: "m" })).name),
        "completed",
      );
      return [output, (await eventsOf(api, id, "turn.failed")).length];
    });
    expect(await Promise.all(breaks)).toEqual(Array(3).fill(["Whole.", 1]));
  });

  test("a rate limit is asked about once for each try, and a refused key is not shown", async () => {
    const { model, finish } = await arrange(options, [
      { status: 429, headers: NOW },
      { status: 503, headers: NOW },
    ]);
    expect(await eventsOf(api, (await finish()).id, "turn.failed")).toHaveLength(2);
    expect(model.requests).toHaveLength(3);
    model.apiKey = "another";
    expect((await finish("failed")).errorMessage).toMatch(/refused the API key.*Incorrect API key: \[secret\]/);
  });

  test("a refusal fails the run, and a cut-off answer does not", async () => {
    const { finish } = await arrange(options, [
      { text: "No", stop: "refusal" },
      { text: "Lo", stop: "length" },
    ]);
    expect((await finish("failed")).errorMessage).toContain("refused");
    expect(await eventsOf(api, (await finish()).id, "log")).toMatchObject([{ level: "warn" }]);
  });

  test("cancelling hangs up in the middle of a stream", async () => {
    const { model, start } = await arrange(options, [{ text: "And so", endsAfter: new Promise(() => {}) }]);
    const id = await start();
    await expect.poll(() => model.requests.length).toBe(1);
    await api("POST", `/api/executions/${id}/cancel`);
    await until(api, id, "cancelled");
    await expect.poll(() => model.abandoned).toBe(1);
  });
});

const adaptive = { type: "adaptive", display: "summarized" };
const block_binding = { prefix_mismatch_behavior: "drop_block" };

test.each<[ModelOptions, string, string | null, object]>([
  [ANTHROPIC, "claude-sonnet-4-6", null, { max_tokens: 32_000 }],
  [ANTHROPIC, "claude-sonnet-4-6", "off", { max_tokens: 32_000, thinking: { type: "disabled" } }],
  [ANTHROPIC, "claude-sonnet-4-6", "low", { max_tokens: 32_000, thinking: adaptive, output_config: { effort: "low" } }],
  [ANTHROPIC, "claude-opus-4-6", "max", { max_tokens: 64_000, thinking: adaptive, output_config: { effort: "max" } }],
  [ANTHROPIC, "claude-haiku-4-5", "high", { max_tokens: 64_000, thinking: { type: "enabled", budget_tokens: 38_400 } }],
  [ANTHROPIC, "claude-opus-5-5", null, { max_tokens: 32_000, thinking: { block_binding } }],
  [ANTHROPIC, "claude-opus-5-5", "off", { max_tokens: 32_000, output_config: { effort: "low" } }],
  [
    ANTHROPIC,
    "claude-opus-5-5",
    "high",
    { max_tokens: 64_000, thinking: { ...adaptive, block_binding }, output_config: { effort: "high" } },
  ],
  [RESPONSES, "gpt-6-luna", null, {}],
  [RESPONSES, "gpt-6-luna", "off", { reasoning: { effort: "none" } }],
  [RESPONSES, "gpt-6.2-sol", "off", { reasoning: { effort: "low", summary: "detailed" } }],
  [RESPONSES, "gpt-6.2-sol", "high", { reasoning: { effort: "high", summary: "detailed" } }],
  [CHAT, "gpt-6.2-sol", "medium", { reasoning_effort: "medium" }],
  [COMPATIBLE, "qwen3", null, {}],
  [COMPATIBLE, "qwen3", "off", { reasoning_effort: "none" }],
])("%j with %s and reasoning %s is sent %j", async (options, name, reasoningEffort, sent) => {
  const { model, finish } = await arrange(options, [], { model: name, reasoningEffort });
  await finish();
  const { max_tokens, thinking, output_config, reasoning, reasoning_effort } = model.requests[0].body;
  expect({ max_tokens, thinking, output_config, reasoning, reasoning_effort }).toEqual(sent);
});

test("a model that takes no reasoning level is asked without one", async () => {
  const refusal = { status: 400, message: '"smollm" does not support thinking' };
  const { model, finish } = await arrange(COMPATIBLE, [refusal], { reasoningEffort: "high" });
  await finish();
  expect(model.requests.map(({ body }) => body.reasoning_effort)).toEqual(["high", undefined]);
});

test("reasoning whose signature no longer holds is left out", async () => {
  const refusal = { status: 400, message: "Invalid `signature` in `thinking` block." };
  const { model, finish } = await arrange(ANTHROPIC, [{ reasoning: "Hm.", calls: [{ name: "a" }] }, refusal]);
  await finish();
  expect(model.requests.map(({ text }) => text.includes(signatureOf("Hm.")))).toEqual([false, true, false]);
});

test("a tool whose schema has alternatives at the top can be offered", async () => {
  const inputSchema = { type: "object", anyOf: [{ properties: { id: { type: "string" } }, required: ["id"] }] };
  const server = await addRawServer(patchbay, { tools: [{ name: "find", inputSchema }] });
  const { model, finish } = await arrange(ANTHROPIC, [], { externalMcpServers: [server.name] });
  await finish();
  const offered = model.requests[0].tools.find(({ name }) => name.endsWith("__find"));
  expect(offered?.inputSchema).toEqual({ type: "object", properties: { id: { type: "string" } } });
});

test.each<[string, ModelOptions, ModelReply, RegExp]>([
  ["an unknown model", CHAT, { status: 404, message: "No model m" }, /does not know the model.*No model m/],
  ["spent quota", RESPONSES, { status: 429, code: "insufficient_quota" }, /no credit or quota/],
  ["a redirect", COMPATIBLE, { status: 307, headers: { location: "/v1/chat/completions" } }, /redirect/],
  ["a reply that is no stream", COMPATIBLE, { status: 200 }, /did not answer with a stream/],
  ["an answer over the limit", ANTHROPIC, "✓".repeat(400_000), /longer than the limit of 1 MiB/],
])("%s fails the run at once", async (_what, options, reply, message) => {
  const { model, finish } = await arrange(options, [reply]);
  expect((await finish("failed")).errorMessage).toMatch(message);
  expect(model.requests).toHaveLength(1);
});

test("a server that answers in one piece is understood, and other JSON is not", async () => {
  const server = await addRawServer(patchbay, { tools: ["save"] });
  const call = (id: string) => ({ id, type: "function", function: { name: `${server.name}__save`, arguments: "{}" } });
  const whole = await forThisTest(
    listen(async (request, response) => {
      const last = ((await json(request)) as Json).messages.at(-1);
      if (last.content === "Other.") return sendJson(response, 200, { hello: "world" });
      const said = last.role === "tool" ? { content: "Saved." } : { content: null, tool_calls: [call("a"), call("b")] };
      const choices = [{ message: { role: "assistant", ...said } }];
      sendJson(response, 200, { choices, usage: { prompt_tokens: 5, completion_tokens: 2 } });
    }, "/v1"),
  );
  await api("PUT", "/api/providers/whole", { ...COMPATIBLE, baseUrl: whole.url });
  const { name } = await addAgent(patchbay, { provider: "whole", model: "small", externalMcpServers: [server.name] });
  const execution = await until(api, await run(api, name, "Go."), "completed");
  expect(execution).toMatchObject({ output: "Saved.", tokenUsage: { inputTokens: 10, outputTokens: 4 } });
  expect(server.handled("tools/call")).toHaveLength(2);
  const failed = await until(api, await run(api, name, "Other."), "failed");
  expect(failed.errorMessage).toContain("did not answer with a stream of events");
});
