import { describe, expect, test } from "vitest";
import { addAgent } from "./support/agents.ts";
import { eventsOf, run, until } from "./support/executions.ts";
import { addMember, addOrganization } from "./support/members.ts";
import { scriptedModel } from "./support/models.ts";
import { patchbayForThisFile } from "./support/setup.ts";
import { storedText } from "./support/stored.ts";

const patchbay = await patchbayForThisFile({ SIGNUP: "open" });
const { api } = patchbay;
const member = await addMember(patchbay);

const put = (name: string, settings: object) => api("PUT", `/api/providers/${name}`, settings);
const tryOut = async (name: string) => (await api("POST", `/api/providers/${name}/test`)).body;
const kind = "openai-compatible";

describe("records", () => {
  test("claude and codex are there without a record, and a run says how to set one up", async () => {
    expect((await api("GET", "/api/providers")).body).toMatchObject([
      { name: "claude", kind: "anthropic", isSetUp: false, hasRecord: false },
      { name: "codex", kind: "openai", isSetUp: false, hasRecord: false },
    ]);
    const { status, body } = await api("POST", `${(await addAgent(patchbay)).path}/run`, { prompt: "Go." });
    expect([status, body.code]).toEqual([400, "provider_not_set_up"]);
    expect(body.error).toContain("Settings > Models");
    expect((await api("GET", "/api/providers/claude/models")).body.code).toBe("provider_not_set_up");
    expect((await api("DELETE", "/api/providers/claude")).status).toBe(404);
  });

  test("a key is neither shown nor stored as it is, and a member sees no URL", async () => {
    await using model = await scriptedModel(patchbay, { name: "secret", kind });
    const paths = ["providers", "providers/secret", "organization/export", "audit"];
    const replies = await Promise.all(paths.map((path) => api("GET", `/api/${path}`)));
    expect(replies.map(({ status }) => status)).toEqual([200, 200, 200, 200]);
    expect(replies.map(({ text }) => text).join() + storedText(patchbay) + patchbay.output()).not.toContain(
      model.apiKey,
    );
    expect(replies[2].body.providers).toMatchObject([{ name: "secret", baseUrl: model.url, hasApiKey: true }]);
    const seen = { name: "secret", kind, isSetUp: true, hasRecord: true, defaultModel: null };
    expect((await member.api("GET", "/api/providers/secret")).body).toEqual(seen);
  });

  test("one is taken back as it was read, and keeps its key", async () => {
    await using _model = await scriptedModel(patchbay, { name: "echoed", kind });
    const record = (await api("GET", "/api/providers/echoed")).body;
    expect((await put("echoed", record)).body).toEqual({ ...record, hasApiKey: true });
  });

  test("a key stays until it is removed, or the URL or the kind changes", async () => {
    await using model = await scriptedModel(patchbay, { name: "moving", kind });
    const hasKeyAfter = async (change: object) => {
      await put("moving", { kind, baseUrl: model.url, apiKey: model.apiKey });
      return (await put("moving", { kind, ...change })).body.hasApiKey;
    };
    expect(await hasKeyAfter({ defaultModel: "small" })).toBe(true);
    expect(await hasKeyAfter({ baseUrl: `${model.url}/`, apiKey: "" })).toBe(true);
    expect(await hasKeyAfter({ baseUrl: `${model.url}/other`, apiKey: "new" })).toBe(true);
    expect(await hasKeyAfter({ baseUrl: `${model.url}/other` })).toBe(false);
    expect(await hasKeyAfter({ kind: "openai", baseUrl: model.url })).toBe(false);
    expect(await hasKeyAfter({ apiKey: null })).toBe(false);
  });

  test.each(["anthropic", "openai", kind] as const)(
    "a server of kind %s that needs no key is sent none",
    async (kind) => {
      await using model = await scriptedModel(patchbay, { name: "open", kind, defaultModel: "small" });
      model.apiKey = "";
      await put("open", { kind, apiKey: null });
      expect(await tryOut("open")).toEqual({ ok: true, message: "small answered." });
      expect(Object.keys(model.requests[0].headers).filter((name) => /key|authorization/.test(name))).toEqual([]);
    },
  );

  test.each<[string, object, string]>([
    ["bad", { kind: "other" }, "kind"],
    ["bad", { kind }, "baseUrl"],
    ["bad", { kind, baseUrl: "localhost:11434" }, "baseUrl"],
    ["bad", { kind, baseUrl: "http://me:secret@127.0.0.1/v1" }, "baseUrl"],
    ["bad", { kind, baseUrl: "http://127.0.0.1/v1?key=1" }, "baseUrl"],
    ["bad", { kind, baseUrl: `${patchbay.url}/v1` }, "baseUrl"],
    ["bad", { kind, baseUrl: "http://127.0.0.1/v1", apiKey: "two\nlines" }, "apiKey"],
    ["bad", { kind, url: "http://127.0.0.1/v1" }, "url"],
    ["two%20words", { kind, baseUrl: "http://127.0.0.1/v1" }, "name"],
  ])("%s with %j is refused for its %s", async (name, settings, field) => {
    expect(await put(name, settings)).toMatchObject({ status: 400, body: { field } });
    expect((await api("GET", "/api/providers/bad")).status).toBe(404);
  });

  test("only admins change anything, and only the operator's may use a private address", async () => {
    await using model = await scriptedModel(patchbay, { name: "guarded", kind });
    const refused = await Promise.all([
      member.api("PUT", "/api/providers/guarded", { kind, baseUrl: model.url }),
      member.api("DELETE", "/api/providers/guarded"),
      member.api("POST", "/api/providers/guarded/test"),
      member.api("PUT", "/api/model-prices", { model: "m" }),
      member.api("DELETE", "/api/model-prices?model=m"),
    ]);
    expect(refused.map(({ body }) => body.code)).toEqual(Array(5).fill("admins_only"));
    const stranger = await addOrganization(patchbay);
    const { body } = await stranger.api("PUT", "/api/providers/local", { kind, baseUrl: model.url });
    expect(body.error).toContain("private address");
    expect((await stranger.api("GET", "/api/providers/guarded/models")).status).toBe(404);
  });

  test("a key that a former admin entered is listed until it is replaced", async () => {
    const admin = await addMember(patchbay, { role: "admin" });
    await using _model = await scriptedModel(admin, { name: "inherited", kind });
    expect((await api("DELETE", `/api/members/${admin.id}`)).status).toBeLessThan(300);
    const toRotate = async () => (await api("GET", "/api/secrets-to-rotate")).body;
    expect(await toRotate()).toMatchObject([{ kind: "provider", recordName: "inherited", field: "apiKey" }]);
    await put("inherited", { kind, apiKey: "replaced" });
    expect(await toRotate()).toEqual([]);
  });
});

describe("the test and the list of models", () => {
  test.each(["anthropic", "openai", kind] as const)("work for the kind %s, and say why they do not", async (kind) => {
    await using model = await scriptedModel(patchbay, { name: "listed", kind });
    model.models = ["b", "a", "b", "x".repeat(201)];
    expect((await member.api("GET", "/api/providers/listed/models")).body).toEqual(["a", "b"]);
    const advice = " Give it a default model, so that a chat can start without choosing one.";
    const message = `It lists 2 models.${kind === "openai-compatible" ? advice : ""}`;
    expect(await tryOut("listed")).toEqual({ ok: true, message });

    model.apiKey = "another";
    expect(await tryOut("listed")).toEqual({
      ok: false,
      message: expect.stringMatching(/refused the API key.*\[secret\]/),
    });
    expect(await api("GET", "/api/providers/listed/models")).toMatchObject({
      status: 409,
      body: { code: "provider_failed" },
    });
    await model.close();
    expect(await api("GET", "/api/providers/listed/models")).toMatchObject({
      status: 503,
      body: { code: "provider_failed", error: expect.stringContaining("nothing listens") },
    });
  });

  test("a model that does not stop talking passes the test", async () => {
    await using model = await scriptedModel(patchbay, { name: "talker", kind, defaultModel: "small" });
    model.reply = () => ({ text: "OK, and", endsAfter: new Promise(() => {}) });
    expect((await tryOut("talker")).ok).toBe(true);
    await expect.poll(() => model.abandoned).toBe(1);
  });
});

describe("agents", () => {
  const codeFor = async (fields: object) =>
    (await api("POST", "/api/agents", { name: "refused", system: "Help.", ...fields })).body.code;

  test("take any provider, and are judged by its kind", async () => {
    await using _local = await scriptedModel(patchbay, { name: "local", kind });
    await using _proxy = await scriptedModel(patchbay, { name: "proxy", defaultModel: "claude-opus-5" });
    const demanding = { planMode: true, reasoningEffort: "max" };
    const agent = await addAgent(patchbay, { provider: "proxy", ...demanding });
    expect(agent.model).toBe("claude-opus-5");
    expect(await codeFor({ provider: "local" })).toBe("invalid_model");
    expect(await codeFor({ provider: "local", model: "m", planMode: true })).toBe("plan_mode_claude_only");
    expect(await codeFor({ provider: "local", model: "opus", reasoningEffort: "max" })).toBe("max_reasoning_opus_only");

    const bundle = (await api("POST", "/api/agents/export", { agentNames: [agent.name] })).body;
    bundle.agents[0].name = "imported";
    await api("POST", "/api/agents/import/json", bundle);
    expect((await api("GET", "/api/agents/imported")).body).toMatchObject({ provider: "proxy", ...demanding });

    const change = { agentNames: [agent.name], provider: "local", model: "m", clearIncompatibleSettings: true };
    await api("POST", "/api/agents/bulk-model", change);
    expect((await api("GET", agent.path)).body).toMatchObject({
      provider: "local",
      planMode: false,
      reasoningEffort: null,
    });
  });

  test("get a new provider's default model, unless it has the same models or no default", async () => {
    await using _proxy = await scriptedModel(patchbay, { name: "proxy" });
    await using _local = await scriptedModel(patchbay, { name: "local", kind });
    const { path } = await addAgent(patchbay, { model: "claude-opus-5" });
    const moveTo = async (provider: string) => (await api("PUT", path, { provider })).body;
    expect(await moveTo("proxy")).toMatchObject({ provider: "proxy", model: "claude-opus-5" });
    const { defaultModel } = (await api("GET", "/api/providers/codex")).body;
    expect((await moveTo("codex")).model).toBe(defaultModel);
    expect(await moveTo("local")).toMatchObject({ model: defaultModel, warnings: [{ field: "model" }] });
  });

  test("that are built in follow the provider that is set up, until one is chosen for them", async () => {
    for (const { name } of (await api("GET", "/api/providers")).body) await api("DELETE", `/api/providers/${name}`);
    await using model = await scriptedModel(patchbay, { name: "ours", kind, defaultModel: "small" });
    model.reply = () => "Found.";
    const read = async (name: string) => (await api("GET", `/api/agents/${name}`)).body;
    const researcher = await read("researcher");
    expect(researcher).toMatchObject({ provider: "ours", model: "small" });
    expect((await api("PUT", "/api/agents/researcher", researcher)).body).toEqual(researcher);
    expect((await until(api, await run(api, "researcher"), "completed")).output).toBe("Found.");
    expect((await addAgent(patchbay)).provider).toBe("claude");

    await api("PUT", "/api/agents/ceo", { model: "large" });
    await using _claude = await scriptedModel(patchbay);
    expect([await read("researcher"), await read("ceo")]).toMatchObject([
      { provider: "claude" },
      { provider: "ours", model: "large" },
    ]);
  });

  test("that cannot run are told of a provider that can, and a chat of the model that it lacks", async () => {
    await using _model = await scriptedModel(patchbay, { name: "modelless", kind });
    const { path } = await addAgent(patchbay, { provider: "codex" });
    const { error } = (await api("POST", `${path}/run`, { prompt: "Go." })).body;
    const [, suggested] = /"codex" is not set up.* provider to "(.+)"\.$/.exec(error) ?? [];
    expect((await api("GET", `/api/providers/${suggested}`)).body.isSetUp).toBe(true);

    const chat = await api("POST", "/api/chats", { overrides: { provider: "modelless" }, message: { text: "Hi." } });
    expect(chat.body).toMatchObject({
      code: "invalid_model",
      error: expect.stringContaining('"modelless" has no default model. Choose a model'),
    });
  });

  test("are judged again before a run, and can be edited after their provider has gone", async () => {
    await using model = await scriptedModel(patchbay, { name: "fleeting" });
    const { path } = await addAgent(patchbay, { provider: "fleeting", planMode: true });
    const codeOfRun = async () => (await api("POST", `${path}/run`, { prompt: "Go." })).body.code;
    await put("fleeting", { kind, baseUrl: model.url });
    expect(await codeOfRun()).toBe("plan_mode_claude_only");
    await api("DELETE", "/api/providers/fleeting");
    expect(await codeOfRun()).toBe("provider_not_set_up");
    expect((await api("PUT", path, { description: "Still here" })).status).toBe(200);
    expect(model.requests).toEqual([]);
  });
});

describe("prices", () => {
  async function turnOn(name: string) {
    await using model = await scriptedModel(patchbay, { name: "priced", kind });
    model.reply = () => ({ text: "Done.", usage: { input: 3000, cached: 1000, output: 500 } });
    const agent = await addAgent(patchbay, { provider: "priced", model: name });
    const { id, cost } = await until(api, await run(api, agent.name), "completed");
    const [{ contextWindow }] = await eventsOf(api, id, "turn.finished");
    return [cost.estimated, contextWindow];
  }
  const setPrice = (price: object) => api("PUT", "/api/model-prices", price);

  test("are unknown until they are entered", async () => {
    const model = "vendor/model:8b";
    expect(await turnOn(model)).toEqual([null, 32_000]);
    await setPrice({ model, contextTokens: 64_000 });
    expect(await turnOn(model)).toEqual([null, 64_000]);
    await setPrice({ model, input: 1, output: 4 });
    expect(await turnOn(model)).toEqual([expect.closeTo(0.005, 9), 32_000]);
    await setPrice({ model, input: 0, output: 0 });
    expect(await turnOn(model)).toEqual([0, 32_000]);
  });

  test("that are shipped hold for a snapshot too, and can be changed and brought back", async () => {
    const model = "claude-haiku-4-5";
    const listed = async () =>
      (await member.api("GET", "/api/model-prices")).body.filter((each: { model: string }) => each.model === model);
    expect(await turnOn(`${model}-20251001`)).toEqual([expect.closeTo(0.0046, 9), 200_000]);
    await setPrice({ model, input: 2, output: 2, cacheRead: 1 });
    expect(await listed()).toMatchObject([{ input: 2, origin: "changed" }]);
    expect((await turnOn(`${model}-20251001`))[0]).toBeCloseTo(0.006, 9);
    const remove = async () => (await api("DELETE", `/api/model-prices?model=${model}`)).status;
    expect([await remove(), await remove()]).toEqual([204, 404]);
    expect(await listed()).toMatchObject([{ input: 1, origin: "shipped" }]);
  });

  test.each([
    [{ input: -1, output: 1 }, "input"],
    [{ input: 1 }, "output"],
    [{ contextTokens: 10 }, "contextTokens"],
    [{ model: " " }, "model"],
  ])("%j is refused for its %s", async (price, field) => {
    expect(await setPrice({ model: "m", ...price })).toMatchObject({ status: 400, body: { field } });
  });
});
