// Saved conversations, over the API.
import { beforeEach, describe, expect, onTestFinished, test } from "vitest";
import { addAgent } from "./support/agents.ts";
import { calling, NEVER, toolNames, until } from "./support/executions.ts";
import { addQuirkyServer } from "./support/logins.ts";
import { addMember, ownerOf } from "./support/members.ts";
import { type ScriptedModel, scriptedModel } from "./support/models.ts";
import { created, type Json } from "./support/patchbay.ts";
import { addRawServer, patchbayForThisFile } from "./support/setup.ts";
import { rowsNaming, writeStored } from "./support/stored.ts";

const patchbay = await patchbayForThisFile();
const { api } = patchbay;
const withoutProvider = await api("POST", "/api/chats", { message: { text: "Hello." } });
const chatsAfterRefusal = (await api("GET", "/api/chats")).body;

let model: ScriptedModel;
beforeEach(async () => {
  model = await scriptedModel(patchbay);
  return () => model.close();
});

async function addChat(fields: object = {}, as = api) {
  const record = created(await as("POST", "/api/chats", fields));
  const path = `/api/chats/${record.id}`;
  const post = (text: string, extra = {}) => as("POST", `${path}/turns`, { text, ...extra });
  async function begin(text: string, extra = {}): Promise<string> {
    const reply = await post(text, extra);
    expect(reply.status, reply.text).toBe(202);
    return reply.body.executionId;
  }
  return {
    ...{ record, path, post, begin },
    say: async (text: string, extra = {}) => until(as, await begin(text, extra), "completed"),
    read: async () => (await as("GET", path)).body,
    change: (fields: object) => as("PUT", path, fields),
    turns: async () => (await as("GET", `${path}/turns`)).body,
  };
}

const addServer = (protection: string, fields = {}) =>
  addRawServer(patchbay, {}, { protection, approval: "auto", ...fields });
const withServers = (...servers: Json[]) => ({ externalMcpServers: servers.map(({ name }) => name) });
const leadOf = (target: Json) => addAgent(patchbay, { type: "team", system: "LEAD", spawnTargets: [target.name] });
const last = () => model.requests.at(-1);
const serversOffered = (request = last()) =>
  toolNames(request).flatMap((name) => (name.endsWith("__echo") ? name.replace("__echo", "") : []));
const spawning = ({ name }: Json) =>
  calling(["patchbay__spawn_agent", { agent_name: name, prompt: "Yours.", wait: true }]);
const asked = (count: number) => expect.poll(() => model.requests.length).toBe(count);

test("with no provider, a first message is refused with the remedy, and leaves no chat", () => {
  expect(withoutProvider.body).toMatchObject({ code: "provider_not_set_up", error: expect.stringContaining("Models") });
  expect(chatsAfterRefusal).toEqual([]);
});

describe("turns", () => {
  test("carry the conversation over, also past a failure, a stop and a restart", async () => {
    const chat = await addChat({ agentName: (await addAgent(patchbay)).name });
    model.reply = () => "Noted: heron.";
    const first = await chat.say("  My word\nis heron.");
    model.reply = () => ({ status: 400, message: "No." });
    await until(api, await chat.begin("Fails."), "failed");
    model.reply = () => NEVER;
    const stopped = await chat.begin("Is stopped.");
    await asked(3);
    expect((await api("POST", `${chat.path}/stop`)).body.runningTurn).toBeNull();
    await until(api, stopped, "cancelled");
    expect((await api("POST", `${chat.path}/stop`)).status).toBe(409);

    const cutOff = await chat.begin("Is cut off.");
    await asked(4);
    model.reply = () => "Back again.";
    await patchbay.restart();
    await until(api, cutOff, "completed");
    const latest = await chat.say("Which word?");
    expect(last()?.text).toMatch(/is heron.*Noted: heron.*Fails.*Is stopped.*Is cut off.*Back again.*Which word/);
    expect((await chat.read()).title).toBe("My word is heron.");

    const page = await api("GET", `${chat.path}/turns?limit=4`);
    expect(page.body[0]).toMatchObject({ id: latest.id, chatId: chat.record.id });
    expect(page.headers.get("link")).toContain(`cursor=${page.body[3].id}`);
    expect((await api("GET", `${chat.path}/turns?cursor=${page.body[3].id}`)).body).toMatchObject([{ id: first.id }]);
  });

  test("run one at a time, however many are sent at once", async () => {
    const chat = await addChat();
    model.reply = () => NEVER;
    const replies = await Promise.all([1, 2, 3, 4, 5].map((n) => chat.post(`Message ${n}.`)));
    expect(replies.map(({ body }) => body.code).filter(Boolean)).toEqual(Array(4).fill("still_running"));
    const turns = await chat.turns();
    expect(turns).toHaveLength(1);
    expect((await chat.read()).runningTurn.executionId).toBe(turns[0].id);
    expect((await chat.post("One more.")).status).toBe(409);
    await api("POST", `${chat.path}/stop`);
  });

  test.each(["time", "Stop"])("that were claimed and never started give way to %s", async (way) => {
    const chat = await addChat();
    await chat.say("Before.");
    const set = (columns: string) =>
      writeStored(patchbay, `update chats set ${columns} where id = '${chat.record.id}'`);
    set(`previous_id = turn_id, turn_id = 'lost', active_at = ${Date.now()}`);
    expect((await chat.post("Too early.")).status).toBe(409);
    if (way === "time") set("active_at = active_at - 60000");
    else await api("POST", `${chat.path}/stop`);
    await chat.say("After.");
    expect(last()?.userTexts).toEqual(["Before.", "After."]);
    expect(await chat.turns()).toHaveLength(2);
  });
});

describe("who answers", () => {
  test("a mention addresses one turn, and that agent hears what was said", async () => {
    const [own, other] = [await addAgent(patchbay, { system: "OWN" }), await addAgent(patchbay, { system: "OTHER" })];
    const chat = await addChat({ agentName: own.name });
    for (const text of ["First.", `And you, @${other.name}?`, `@nobody, write to me@${other.name}.`])
      await chat.say(text);
    expect(model.requests.map(({ system }) => system)).toEqual(["OWN", "OTHER", "OWN"]);
    expect(model.requests[1]?.userTexts).toContain("First.");
    expect((await chat.turns()).map(({ agentName }: Json) => agentName)).toEqual([own.name, other.name, own.name]);
  });

  test("the assistant routes to a specialist, which has its own servers among the chat's", async () => {
    const people = { title: "TITLE-FOR-PEOPLE", description: "WORDS-FOR-PEOPLE" };
    const [shared, off, other] = [
      await addServer("secure", people),
      await addServer("secure"),
      await addServer("secure"),
    ];
    const chat = await addChat({ disabledServerIds: [off.record.id] });
    const expert = await addAgent(patchbay, {
      system: "EXPERT",
      description: "Knows herons.",
      ...withServers(shared, off),
    });
    model.reply = (request) => (request.system.startsWith("EXPERT") ? "Grey." : spawning(expert)(request));
    const turn = await chat.say("What colour is a heron?");

    expect(turn).toMatchObject({ agentName: null, output: expect.stringContaining("Grey.") });
    expect(turn.settings.provider).toEqual({ value: "claude", source: "default" });
    expect((await api("GET", `/api/executions/${turn.id}/children`)).body).toMatchObject([{ agentName: expert.name }]);
    expect(model.requests[0]?.system).toContain(`${expert.name}: Knows herons.`);
    expect(serversOffered(model.requests[0]).toSorted()).toEqual([shared.name, other.name].toSorted());
    expect(serversOffered(model.requests[1])).toEqual([shared.name]);
    expect(model.requests.map(({ text }) => text).join()).not.toContain("FOR-PEOPLE");
    expect((await chat.read()).servers).toContainEqual(expect.objectContaining(people));
  });

  test("nobody does once the agent is deleted, until another is chosen", async () => {
    const agent = await addAgent(patchbay);
    const chat = await addChat({ agentName: agent.name });
    await api("DELETE", agent.path);
    expect(await chat.read()).toMatchObject({ agentName: null, isAgentDeleted: true, servers: [] });
    expect((await chat.post("Hello?")).body.code).toBe("agent_deleted");
    await chat.change({ agentName: null });
    expect((await chat.say("Hello?")).agentName).toBeNull();
  });
});

describe("servers", () => {
  test("one that the agent is given is there from the next turn, and one that is off cannot be called", async () => {
    const [kept, off, later] = [await addServer("secure"), await addServer("secure"), await addServer("secure")];
    const agent = await addAgent(patchbay, withServers(kept, off));
    const chat = await addChat({ agentName: agent.name, disabledServerIds: [off.record.id] });
    model.reply = calling([`${off.name}__echo`, {}]);
    await chat.say("One.");
    expect(serversOffered()).toEqual([kept.name]);
    expect(off.handled("tools/call")).toEqual([]);
    expect((await chat.read()).servers).toHaveLength(2);

    await api("PUT", agent.path, withServers(kept, off, later));
    model.reply = calling([`${later.name}__echo`, {}]);
    await chat.say("Two.");
    expect(later.handled("tools/call")).toHaveLength(1);
  });

  test("show the member's login, and none that is not shared with them", async () => {
    const [server, member] = [await addQuirkyServer(patchbay), await addMember(patchbay)];
    await addServer("external", { sharing: "private" });
    const chat = await addChat({}, member.api);
    expect(chat.record.servers).toMatchObject([{ name: server.name, login: "signed_out" }]);
    await server.logIn(member);
    expect((await chat.read()).servers).toMatchObject([{ login: "signed_in" }]);
  });
});

describe("a chat is secure", () => {
  test("only while no spawn target, however far down, has an external server that is on", async () => {
    const external = await addServer("external");
    const worker = await addAgent(patchbay, withServers(external));
    const settings = { agentName: (await leadOf(await leadOf(worker))).name };
    const reach = { protection: "external", servers: [{ name: external.name, through: worker.name, isOn: true }] };
    expect((await api("POST", "/api/chats/preview", settings)).body).toMatchObject(reach);
    const chat = await addChat(settings);
    expect(chat.record).toMatchObject(reach);
    expect((await chat.post("Secret.", { protection: "secure" })).body.code).toBe("external_services");

    model.reply = () => NEVER;
    await chat.begin("Go.");
    expect((await chat.change({ disabledServerIds: [external.record.id] })).body.protection).toBe("external");
    expect((await api("POST", `${chat.path}/stop`)).body.protection).toBe("secure");
  });

  test("until a mention leads outside, which takes the sender's word", async () => {
    const outsider = await addAgent(patchbay, withServers(await addServer("external")));
    const chat = await addChat({ agentName: (await addAgent(patchbay)).name });
    expect((await chat.post(`@${outsider.name} look`)).body.code).toBe("external_services");
    expect(await chat.read()).toMatchObject({ protection: "secure", title: null });
    await chat.say(`@${outsider.name} look`, { protection: "external" });
    expect(serversOffered()).toHaveLength(1);
    expect(await chat.read()).toMatchObject({ protection: "external", mentionedAgentNames: [outsider.name] });
  });

  test("not while an agent can fetch pages, unless its network tools are off", async () => {
    const agent = await addAgent(patchbay, { tools: ["web-fetch"] });
    onTestFinished(async () => void (await api("DELETE", agent.path)));
    const chat = await addChat({ agentName: agent.name });
    expect(chat.record).toMatchObject({ protection: "external", networkAgents: [agent.name] });
    await chat.say("One.");
    expect((await chat.change({ networkTools: false })).body.protection).toBe("secure");
    await chat.say("Two.");
    expect(model.requests.map((request) => toolNames(request).includes("patchbay__fetch_page"))).toEqual([true, false]);
  });

  test("to the end of a turn, whatever a spawn target is given meanwhile", async () => {
    const [external, worker] = [await addServer("external"), await addAgent(patchbay)];
    const chat = await addChat({ agentName: (await leadOf(worker)).name });
    model.reply = async (request) => {
      if (!request.system.startsWith("LEAD")) return "Done.";
      await api("PUT", worker.path, { ...withServers(external), tools: ["web-fetch"] });
      return spawning(worker)(request);
    };
    await chat.say("Secret.", { protection: "secure" });
    expect(toolNames(model.requests[1]).filter((name) => /echo|fetch/.test(name))).toEqual([]);
    expect((await chat.read()).protection).toBe("external");
  });
});

test("overrides count one by one, are checked on saving, and leave the agent alone", async () => {
  const agent = await addAgent(patchbay, { model: "claude-sonnet-4-6", reasoningEffort: "low" });
  const before = (await api("GET", agent.path)).body;
  const chat = await addChat({ agentName: agent.name, overrides: { model: "claude-opus-4-6", reasoningEffort: null } });
  expect((await chat.say("Hello.")).settings).toMatchObject({
    provider: { value: "claude", source: "agent" },
    model: { value: "claude-opus-4-6", source: "chat" },
    reasoningEffort: { value: "low", source: "agent" },
  });
  expect(last()?.model).toBe("claude-opus-4-6");

  const refused = await chat.change({ title: "Renamed", overrides: { reasoningEffort: "max" } });
  expect(refused.body).toMatchObject({ code: "max_reasoning_opus_only", field: "reasoningEffort" });
  expect((await chat.change({ overrides: { provider: "nowhere" } })).body.field).toBe("provider");
  expect((await chat.change({ agentName: "nobody" })).body.field).toBe("agentName");
  expect((await chat.post(" \n")).body.field).toBe("text");
  expect(await chat.read()).toMatchObject({ title: "Hello.", overrides: { model: "claude-opus-4-6" } });
  expect((await api("GET", agent.path)).body).toEqual(before);
});

test("the assistant takes the default model of the provider that the chat names", async () => {
  await using local = await scriptedModel(patchbay, { name: "local", kind: "openai-compatible", defaultModel: "tiny" });
  const { settings } = await (await addChat({ overrides: { provider: "local" } })).say("Hello.");
  expect(settings).toMatchObject({ provider: { source: "chat" }, model: { value: "tiny", source: "default" } });
  expect(local.requests).toHaveLength(1);
});

test("the assistant's own tools have no pattern with a class escape, of which llama.cpp cannot make a grammar", async () => {
  await (await addChat()).say("Hello.");
  const patterns = JSON.stringify(last()?.tools).match(/"pattern":"[^"]*"/g);
  expect(patterns).not.toBeNull();
  expect(patterns?.filter((pattern) => /\\[dwsp]/i.test(pattern))).toEqual([]);
});

describe("a member's chats", () => {
  test("are listed by their last message, in pages", async () => {
    const member = await addMember(patchbay);
    const old = await addChat({ title: "A" }, member.api);
    for (const title of ["B", "C"]) await addChat({ title }, member.api);
    await old.say("Hello.");
    await old.change({ title: "Renamed" });
    const first = await member.api("GET", "/api/chats?limit=2");
    const rest = await member.api("GET", /\/api\/[^>]+/.exec(first.headers.get("link") ?? "")?.[0] ?? "");
    expect([...first.body, ...rest.body].map(({ title }) => title)).toEqual(["Renamed", "C", "B"]);
    expect(rest.headers.get("link")).toBeNull();
    expect((await member.api("GET", "/api/chats?cursor=x")).body.field).toBe("cursor");
  });

  test("show an owner only their status and cost, and go with the member", async () => {
    const member = await addMember(patchbay);
    const chat = await addChat({}, member.api);
    const { id, cost, tokenUsage } = await chat.say("PRIVATE-WORDS");
    const tries = [
      ["GET", ""],
      ["PUT", "", {}],
      ["DELETE", ""],
      ["GET", "/turns"],
      ["POST", "/turns", { text: "Hi." }],
      ["POST", "/stop"],
    ] as const;
    for (const [method, rest, body] of tries) expect((await api(method, chat.path + rest, body)).status).toBe(404);
    const [seen, listed] = [await api("GET", `/api/executions/${id}`), await api("GET", "/api/chats")];
    expect(seen.body).toMatchObject({ status: "completed", cost, tokenUsage });
    expect(seen.text + listed.text).not.toContain("PRIVATE-WORDS");

    const successorId = (await ownerOf(patchbay)).id;
    expect((await api("DELETE", `/api/members/${member.id}?successor=${successorId}`)).status).toBeLessThan(300);
    await expect.poll(() => rowsNaming(patchbay, chat.record.id)).toEqual({});
  });

  test("are deleted with their turns, and the one under way is stopped", async () => {
    const chat = await addChat();
    const { id } = await chat.say("One.");
    model.reply = () => NEVER;
    await chat.begin("Two.");
    await asked(2);
    expect((await api("DELETE", `/api/executions/${id}`)).body.code).toBe("part_of_another");
    expect((await api("DELETE", chat.path)).status).toBe(204);
    expect((await api("GET", chat.path)).status).toBe(404);
    expect((await api("GET", `/api/executions/${id}`)).status).toBe(404);
    await expect.poll(() => model.abandoned).toBe(1);
  });
});
