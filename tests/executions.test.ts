// The agent loop: what a model is sent, and what becomes of its calls.
import { beforeEach, describe, expect, test } from "vitest";
import { text } from "./fixtures/notebook.ts";
import { loggedCalls } from "./support/activity.ts";
import { addAgent } from "./support/agents.ts";
import { calling, eventsOf, NEVER, run, toolNames, until } from "./support/executions.ts";
import { addMember, apiWith } from "./support/members.ts";
import { scriptedModel } from "./support/models.ts";
import type { Json } from "./support/patchbay.ts";
import { addRawServer, patchbayForThisFile } from "./support/setup.ts";
import { storedRows } from "./support/stored.ts";

const patchbay = await patchbayForThisFile({ HEALTH_INTERVAL_SECONDS: "4" });
const { api } = patchbay;
let model: Awaited<ReturnType<typeof scriptedModel>>;
beforeEach(async () => {
  model = await scriptedModel(patchbay);
  return () => model.close();
});

async function finish(agent: Json, prompt?: string, extra?: object) {
  return until(api, await run(api, agent.name, prompt, extra), "completed");
}

async function agentWith(
  options: object = {},
  serverFields: object = {},
  fields: (name: string) => object = () => ({}),
) {
  const server = await addRawServer(patchbay, options, serverFields);
  const agent = await addAgent(patchbay, { externalMcpServers: [server.name], ...fields(server.name) });
  return { server, agent, runs: () => server.handled("tools/call") };
}

describe("a direct run", () => {
  test("calls a tool with exact arguments, is logged, and says where its settings came from", async () => {
    const { server, agent, runs } = await agentWith();
    model.reply = calling([`${server.name}__echo`, '{"n":9007199254740993}']);
    const execution = await finish(agent, "Say it.");
    expect(execution).toMatchObject({
      ...{ output: "echo", steps: 2, agentName: agent.name, title: "Say it.", spawnDepth: 0 },
      settings: { provider: { value: "claude", source: "agent" }, reasoningEffort: { value: null, source: "default" } },
    });
    expect(runs().map(({ raw }) => raw)).toEqual([expect.stringContaining('{"n":9007199254740993}')]);
    expect(await loggedCalls(patchbay, `server=${server.name}`)).toMatchObject([
      { via: "execution", agentName: agent.name, outcome: "ok" },
    ]);
    const logs = (await api("GET", `/api/executions/${execution.id}/logs`)).body.map(({ message }: Json) => message);
    expect(logs).toEqual(expect.arrayContaining([expect.stringMatching(/^Call 1\.0: ok/), "Ended as completed."]));
  });

  test("answers at once with its id, and is listed in pages, newest first", async () => {
    const agent = await addAgent(patchbay);
    model.reply = () => "Done.";
    const older = await finish(agent);
    const { status, body } = await api("POST", `${agent.path}/run`, { prompt: "Go.", context_query: "refunds" });
    expect({ status, body }).toMatchObject({ status: 202, body: { agent_name: agent.name, status: "running" } });
    await until(api, body.execution_id, "completed");

    const first = await api("GET", `/api/executions?agent=${agent.name}&limit=1`);
    const second = await api("GET", first.headers.get("link")?.match(/(\/api\/.*)>; rel="next"$/)?.[1] ?? "");
    expect([first.body, second.body]).toMatchObject([[{ id: body.execution_id }], [{ id: older.id }]]);
    expect(second.headers.get("link")).toBeNull();
  });

  test("needs an agent, and then a prompt", async () => {
    expect((await api("POST", "/api/agents/nobody/run", { prompt: " " })).status).toBe(404);
    const { status, body } = await api("POST", "/api/agents/researcher/run", { prompt: " " });
    expect([status, body.field]).toEqual([400, "prompt"]);
  });

  test("goes on from a session of the same member that has ended", async () => {
    const [agent, other] = [await addAgent(patchbay), await addMember(patchbay)];
    model.reply = ({ prompt }) => (prompt === "Hang." ? NEVER : `Heard ${prompt}`);
    const first = await finish(agent, "One.");
    await finish(agent, "Two.", { session_id: first.id });
    expect(model.requests[1].userTexts).toEqual(["One.", "Two."]);
    expect(model.requests[1].text).toContain("Heard One.");

    const again = (session_id: string) => ({ prompt: "Three.", session_id });
    expect((await other.api("POST", `${agent.path}/run`, again(first.id))).body.field).toBe("session_id");
    const hanging = await run(api, agent.name, "Hang.");
    expect((await api("POST", `${agent.path}/run`, again(hanging))).status).toBe(409);
    await api("POST", `/api/executions/${hanging}/cancel`);
  });
});

describe("the boundary", () => {
  test("sends no title, description or disabled tool, and a disabled tool cannot be called by any name", async () => {
    const { server, agent, runs } = await agentWith(
      { tools: ["echo", "wipe"] },
      { title: "Private title", description: "Private description" },
      (name) => ({ disabledMcpTools: { [name]: ["wipe"] } }),
    );
    const other = await addRawServer(patchbay);
    const names = [`${server.name}__wipe`, `mcp__${server.name}__wipe`, `${other.name}__echo`];
    model.reply = calling(...names.map((name): [string] => [name]), ["patchbay__list_servers"]);
    await finish(agent);
    expect(model.requests[0].text).not.toContain("wipe");
    expect(toolNames(model.requests[0], "server-")).toEqual([`${server.name}__echo`]);
    expect(model.requests.map((request) => request.text).join()).not.toContain("Private");
    expect(model.requests[1].results.slice(0, 3).map((result) => result.text)).toEqual(
      names.map((name) => expect.stringContaining(`Unknown tool: ${name}`)),
    );
    expect([...runs(), ...other.handled("tools/call")]).toEqual([]);
  });

  test("keeps the settings of its start, loses what is revoked, and gains nothing", async () => {
    const { server, agent, runs } = await agentWith();
    const added = await addRawServer(patchbay);
    model.reply = async (request) => {
      const changes = { system: "Changed.", model: "other", externalMcpServers: [added.name] };
      if (request.results.length === 0) await api("PUT", agent.path, changes);
      return calling([`${server.name}__echo`], [`${added.name}__echo`])(request);
    };
    await finish(agent);
    expect(model.requests[1]).toMatchObject({ model: agent.model, system: expect.stringContaining("Help.") });
    expect(toolNames(model.requests[1], "server-")).toEqual([]);
    expect([...runs(), ...added.handled("tools/call")]).toEqual([]);
  });

  test.each([
    ["agent is deleted", /agent has been deleted/, (agent: Json) => agent.path],
    ["key is revoked", /revoked/, (_: Json, keyId: string) => `/api/keys/${keyId}`],
  ])("stops once its %s", async (_, why, pathOf) => {
    const { server, agent, runs } = await agentWith();
    const { id: keyId, key } = (await api("POST", "/api/keys", { name: "Starter", scopes: ["manage"] })).body;
    model.reply = async (request) => {
      await api("DELETE", pathOf(agent, keyId));
      return calling([`${server.name}__echo`])(request);
    };
    const id = await run(apiWith(patchbay, { authorization: `Bearer ${key}` }), agent.name);
    expect((await until(api, id, "failed")).errorMessage).toMatch(why);
    expect(runs()).toEqual([]);
  });

  test("stops once its key has expired", async () => {
    const { server, agent, runs } = await agentWith();
    const expiresAt = new Date(Date.now() + 3000).toISOString();
    const { key } = (await api("POST", "/api/keys", { name: "Brief", scopes: ["manage"], expiresAt })).body;
    const withKey = apiWith(patchbay, { authorization: `Bearer ${key}` });
    const expiry = Promise.withResolvers<void>();
    model.reply = (request) => expiry.promise.then(() => calling([`${server.name}__echo`])(request));
    const id = await run(withKey, agent.name);
    await expect.poll(async () => (await withKey("GET", "/api/executions")).status).toBe(401);
    expiry.resolve();
    expect((await until(api, id, "failed")).errorMessage).toMatch(/expired/);
    expect(runs()).toEqual([]);
  });
});

describe("deferred tools", () => {
  const toolsUpTo = (count: number) =>
    Array.from({ length: count }, (_, n) => ({
      name: `tool${n}`,
      inputSchema: { type: "object", properties: { [`field_of_${n}_`]: { type: "string" } } },
    }));

  test("ten are all loaded", async () => {
    const { agent } = await agentWith({ tools: toolsUpTo(10) });
    model.reply = () => "Done.";
    await finish(agent);
    expect(toolNames(model.requests[0], "server-")).toHaveLength(10);
    expect(toolNames(model.requests[0])).not.toContain("ToolSearch");
  });

  test("of eleven the model sees the names, and has one from the turn after its search", async () => {
    const { server, agent } = await agentWith({ tools: toolsUpTo(11) });
    const wanted = `${server.name}__tool7`;
    model.reply = ({ results }) =>
      [
        { calls: [{ name: "ToolSearch", input: { query: `select:mcp__${wanted}` } }] },
        { calls: [{ name: wanted, input: {} }] },
      ][results.length] ?? results[1].text;
    const { id, output } = await finish(agent);
    expect(output).toBe("tool7");
    expect(model.requests[0].system).toContain(wanted);
    expect(model.requests[0].text).not.toContain("field_of_");
    expect(toolNames(model.requests[1], "server-")).toEqual([wanted]);
    expect(model.requests[1].text.match(/field_of_\d+/g)).toEqual(["field_of_7"]);

    model.reply = () => "Still there.";
    await finish(agent, "Again.", { session_id: id });
    expect(toolNames(model.requests[3], "server-")).toEqual([wanted]);
  });
});

describe("results and artifacts", () => {
  test("a long result becomes an artifact, which the model can read to its end", async () => {
    const long = `${"é".repeat(30_000)}THE END`;
    const { server, agent } = await agentWith({ on: { "tools/call": ({ reply }: Json) => reply(text(long)) } });
    model.reply = ({ results }) => {
      if (results.length === 0) return { calls: [{ name: `${server.name}__echo`, input: {} }] };
      const [, id, first] = /artifact (\S+)\. .* offset (\d+)/.exec(results[0].text) ?? [];
      const offset = results.length === 1 ? Number(first) : JSON.parse(results.at(-1)?.text ?? "").nextOffset;
      return offset === undefined ? "Read." : { calls: [{ name: "patchbay__read_artifact", input: { id, offset } }] };
    };
    const { id, artifacts } = await finish(agent);
    const [start, ...parts] = model.requests.at(-1)?.results ?? [];
    expect(start.text.split("\n")[0] + parts.map((part) => JSON.parse(part.text).text).join("")).toBe(long);
    expect((await api("GET", `/api/executions/${id}/artifacts/${artifacts[0].id}`)).text).toBe(long);
  });

  test("an image and a saved file are downloads that no browser runs, for their member alone", async () => {
    const image = { type: "image", mimeType: "image/svg+xml", data: btoa("<svg onload='x()'/>") };
    const { server, agent } = await agentWith({
      on: { "tools/call": ({ reply }: Json) => reply({ content: [image] }) },
    });
    model.reply = calling(
      [`${server.name}__echo`],
      ["patchbay__save_artifact", { filename: "Bericht ü.md", content: "# Hi" }],
    );
    const { id, artifacts } = await finish(agent);
    expect(artifacts).toMatchObject([{ mediaType: "image/svg+xml" }, { name: "Bericht ü.md", bytes: 4 }]);
    const path = `/api/executions/${id}/artifacts/${artifacts[0].id}`;
    const { headers } = await api("GET", path);
    expect(headers.get("content-disposition")).toMatch(/^attachment/);
    expect(headers.get("content-security-policy")).toMatch(/^sandbox/);

    const admin = await addMember(patchbay, { role: "admin" });
    expect((await admin.api("GET", path)).status).toBe(403);
    model.reply = calling(["patchbay__read_artifact", { id: artifacts[1].id }]);
    expect((await until(admin.api, await run(admin.api, agent.name), "completed")).output).toMatch(/no such artifact/);
  });

  test("arguments that are no JSON object go back to the model, and nothing runs", async () => {
    const { server, agent, runs } = await agentWith();
    model.reply = calling([`${server.name}__echo`, '{"a":'], [`${server.name}__echo`, "[1]"]);
    expect((await finish(agent)).output.match(/not a JSON object/g)).toHaveLength(2);
    expect(runs()).toEqual([]);
  });
});

describe("the provider", () => {
  test("is tried again after a rate limit and an overload, no sooner than it asks", async () => {
    const times: number[] = [];
    const refusals = [429, 529].map((status) => ({ status, headers: { "retry-after": "1" } }));
    model.reply = () => refusals[times.push(Date.now()) - 1] ?? "At last.";
    const { id, output } = await finish(await addAgent(patchbay));
    expect(output).toBe("At last.");
    expect(Math.min(times[1] - times[0], times[2] - times[1])).toBeGreaterThanOrEqual(1000);
    expect(await eventsOf(api, id, "turn.failed")).toHaveLength(2);
  });

  test.each([
    [401, 1],
    [503, 8],
  ])("that keeps answering %i is asked %i times", async (status, times) => {
    model.reply = () => ({ status, headers: { "retry-after": "0" } });
    await until(api, await run(api, (await addAgent(patchbay)).name), "failed");
    expect(model.requests).toHaveLength(times);
  });

  test.each([
    ["nears the end of the context", false],
    ["is refused as too long", true],
  ])("gets a summary in place of a conversation that %s", async (_, isRefused) => {
    const filler = `FILLER ${"x".repeat(20_000)}`;
    const { server, agent } = await agentWith({ on: { "tools/call": ({ reply }: Json) => reply(text(filler)) } });
    const { context } = await (async () => {
      model.reply = () => "Hello.";
      return finish(agent);
    })();
    const turns = Math.ceil((context.window * 0.1 * 3) / filler.length) + 2;
    model.reply = ({ tools, results, text: sent }) => {
      if (tools.length === 0) return "THE SUMMARY";
      if (sent.includes("THE SUMMARY")) return "Done.";
      if (results.length === turns)
        return { status: 400, message: "prompt is too long: 300000 tokens > 200000 maximum" };
      const input = !isRefused && results.length === turns - 1 ? context.window * 0.8 : context.window / 2;
      return { calls: [{ name: `${server.name}__echo`, input: {} }], usage: { input, output: 1 } };
    };
    const { id } = await finish(agent, "The task.", { limits: { tokens: 50_000_000, cost: 1000 } });
    const last = model.requests.at(-1);
    expect(last?.userTexts).toEqual([expect.stringMatching(/THE SUMMARY.*The task\./s)]);
    expect(last?.text.match(/FILLER/g)).toHaveLength(1);
    expect(await eventsOf(api, id, "turn.failed")).toHaveLength(Number(isRefused));
  });

  test("that gives no summary does not make the agent forget what it has done", async () => {
    const agent = await addAgent(patchbay);
    model.reply = () => "I have paid the invoice.";
    const first = await finish(agent, "x".repeat(90_000));
    model.reply = ({ tools, text: sent }) => {
      if (tools.length === 0) return { reasoning: "Hm." };
      return sent.length > 90_000 ? { status: 400, message: "prompt is too long" } : "Done.";
    };
    await finish(agent, "Go on.", { session_id: first.id });
    expect(model.requests.at(-1)?.prompt).toMatch(/summary.*I have paid the invoice/s);
  });
});

describe("limits", () => {
  test.each([
    [{ steps: 3 }, /3 steps/, 3],
    [{ tokens: 1500 }, /1500 tokens/, 2],
    [{ cost: 0.000_01 }, /cost limit/, 1],
  ])("%o ends a loop", async (limits, why, turns) => {
    model.reply = () => ({ calls: [{ name: "patchbay__list_teams", input: {} }], usage: { input: 1000, output: 1 } });
    const id = await run(api, (await addAgent(patchbay)).name, "Loop.", { limits });
    expect((await until(api, id, "failed")).errorMessage).toMatch(why);
    expect(model.requests).toHaveLength(turns);
  });

  test("time ends a turn that hangs", async () => {
    model.reply = () => NEVER;
    const id = await run(api, (await addAgent(patchbay)).name, "Hang.", { limits: { seconds: 1 } });
    expect((await until(api, id, "failed")).errorMessage).toMatch(/limit of 1 s/);
  });

  test("a model without a price has an unknown cost", async () => {
    model.reply = () => ({ text: "Hi.", usage: { input: 10, output: 2 } });
    const unknown = await finish(await addAgent(patchbay, { model: "unheard-of" }));
    expect(unknown).toMatchObject({ cost: { estimated: null }, tokenUsage: { inputTokens: 10, outputTokens: 2 } });
    expect((await finish(await addAgent(patchbay))).cost.estimated).toBeGreaterThan(0);
  });
});

describe("following it", () => {
  async function streamed(id: string, headers = {}) {
    const { status, text } = await apiWith(patchbay, { authorization: `Bearer ${patchbay.apiKey}`, ...headers })(
      "GET",
      `/api/executions/${id}/stream`,
    );
    return { status, events: [...text.matchAll(/^data: (.*)$/gm)].map(([, json]) => JSON.parse(json)) };
  }

  test("the stream is live, resumes after any event, and says when there is no more", async () => {
    const turn = Promise.withResolvers<string>();
    model.reply = () => turn.promise;
    const id = await run(api, (await addAgent(patchbay)).name);
    const live = streamed(id);
    await expect.poll(() => model.requests).toHaveLength(1);
    turn.resolve("Hello.");
    const events = (await live).events.filter(({ type }) => type !== "delta");
    expect(events.map(({ type }) => type)).toEqual(["status", "message", "turn.started", "turn.finished", "ended"]);
    expect((await streamed(id, { "last-event-id": `${events[2].seq}` })).events).toEqual(events.slice(3));
    expect((await streamed(id, { "last-event-id": `${events[4].seq}` })).status).toBe(204);
  });

  test("its member sees all, an admin status and cost, and others nothing", async () => {
    const [ann, bob, agent] = [await addMember(patchbay), await addMember(patchbay), await addAgent(patchbay)];
    model.reply = () => "Private answer.";
    const { id } = await until(ann.api, await run(ann.api, agent.name, "Private prompt."), "completed");
    const path = `/api/executions/${id}`;
    const list = `/api/executions?agent=${agent.name}&status=completed`;
    await expect.poll(async () => (await ann.api("GET", list)).body).toMatchObject([{ id, title: "Private prompt." }]);
    const seen = [await api("GET", path), await api("GET", list)];
    expect(seen[0].body).toMatchObject({ status: "completed", isOwn: false, cost: { estimated: expect.any(Number) } });
    expect(seen[1].body).toHaveLength(1);
    expect(seen.map(({ text }) => text).join()).not.toContain("Private");
    for (const part of ["traces", "logs", "stream"]) {
      expect([(await api("GET", `${path}/${part}`)).status, (await bob.api("GET", `${path}/${part}`)).status]).toEqual([
        403, 404,
      ]);
    }
    expect([(await bob.api("GET", path)).status, (await bob.api("GET", list)).body]).toEqual([404, []]);
    expect((await ann.api("GET", `/api/executions?agent=${agent.name}&status=failed`)).body).toEqual([]);
  });

  test.each(["itself", "its member"])("deleting %s removes it", async (what) => {
    const ann = await addMember(patchbay);
    model.reply = calling(["patchbay__save_artifact", { filename: "a.txt", content: "x" }]);
    const { id } = await until(ann.api, await run(ann.api, "researcher"), "completed");
    expect(rowsOf(id)).toHaveLength(1);
    const removal =
      what === "itself" ? ann.api("DELETE", `/api/executions/${id}`) : api("DELETE", `/api/members/${ann.id}`);
    expect((await removal).status).toBeLessThan(300);
    expect((await api("GET", `/api/executions/${id}`)).status).toBe(404);
    await expect.poll(() => rowsOf(id)).toEqual([]);
  });
});

function rowsOf(id: string) {
  return storedRows(patchbay).executions.filter((row: Json) => row.id === id);
}
