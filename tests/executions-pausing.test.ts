// An execution that waits for a person, is cancelled, or loses its process.
import { beforeEach, describe, expect, test } from "vitest";
import { text } from "./fixtures/notebook.ts";
import { loggedCalls } from "./support/activity.ts";
import { addAgent } from "./support/agents.ts";
import { addCaller, addGuardedServer } from "./support/approvals.ts";
import { calling, crash, eventsOf, NEVER, run, toolNames, until } from "./support/executions.ts";
import { addOAuthServer } from "./support/logins.ts";
import { scriptedModel } from "./support/models.ts";
import type { Json } from "./support/patchbay.ts";
import { addRawServer, patchbayForThisFile } from "./support/setup.ts";

const patchbay = await patchbayForThisFile();
const { api } = patchbay;
let model: Awaited<ReturnType<typeof scriptedModel>>;
beforeEach(async () => {
  model = await scriptedModel(patchbay);
  return () => model.close();
});

const agentOf = (server: Json, fields: object = {}) =>
  addAgent(patchbay, { externalMcpServers: [server.name], ...fields });

describe("an approval", () => {
  async function paused(...inputs: object[]) {
    const [ann, server] = [await addCaller(patchbay), await addGuardedServer(patchbay)];
    model.reply = calling(...inputs.map((input): [string, object] => [server.echo, input]));
    const id = await run(ann.api, (await agentOf(server)).name);
    const { waitingFor } = await until(ann.api, id, "waiting_for_input");
    const paths = waitingFor.map((wait: Json) => `/api/approvals/${wait.approvalId}`);
    return { ann, server, id, paths };
  }

  test("lasts for days and through a crash, and the call then runs once", async () => {
    const { ann, server, id, paths } = await paused({ n: 1 });
    const approval = (await ann.api("GET", paths[0])).body;
    expect(approval).toMatchObject({ arguments: { n: 1 }, executionId: id, via: "execution" });
    expect(Date.parse(approval.expiresAt) - Date.parse(approval.createdAt)).toBeGreaterThan(29 * 86_400_000);
    await loggedCalls(patchbay, `server=${server.name}`);
    await crash(patchbay);
    expect(server.runs()).toEqual([]);
    await ann.browser("POST", `${paths[0]}/approve`, {});
    expect((await until(ann.api, id, "completed")).output).toBe("echo");
    expect(server.runs()).toHaveLength(1);
    const logged = await loggedCalls(patchbay, `server=${server.name}`, 2);
    expect(logged.map(({ outcome }) => outcome)).toEqual(["needs_approval", "ok"]);
  });

  test("covers one of two identical calls, and a denial's reason reaches the model", async () => {
    const { ann, server, id, paths } = await paused({}, {});
    await ann.browser("POST", `${paths[1]}/approve`, {});
    await expect.poll(server.runs).toHaveLength(1);
    await ann.browser("POST", `${paths[0]}/deny`, { reason: "Once is enough." });
    expect((await until(ann.api, id, "completed")).output).toMatch(/Once is enough\. \| echo$/);
    expect(server.runs()).toHaveLength(1);
  });

  test("does not let a call through whose access was revoked meanwhile", async () => {
    const { ann, server, id, paths } = await paused({});
    await api("PUT", server.path, { disabledTools: ["echo"] });
    await ann.browser("POST", `${paths[0]}/approve`, {});
    expect((await until(ann.api, id, "completed")).output).toMatch(/Unknown tool/);
    expect(server.runs()).toEqual([]);
  });

  test("is withdrawn when its execution is cancelled", async () => {
    const { ann, id } = await paused({});
    expect((await ann.api("POST", `/api/executions/${id}/cancel`)).body.status).toBe("cancelled");
    await expect.poll(async () => (await ann.api("GET", "/api/approvals?status=pending")).body).toEqual([]);
    expect((await ann.api("POST", `/api/executions/${id}/cancel`)).status).toBe(409);
  });

  test("is no longer waited for while its call runs", async () => {
    const { ran, agent, server } = await hangingOn("hang");
    await api("PUT", server.path, { approval: "manual" });
    model.reply = calling([`${server.name}__hang`]);
    const id = await run(api, agent.name);
    const { waitingFor } = await until(api, id, "waiting_for_input");
    await api("POST", `/api/approvals/${waitingFor[0].approvalId}/approve`, {});
    await expect.poll(ran).toEqual(["hang"]);
    expect((await api("GET", `/api/executions/${id}`)).body).toMatchObject({ status: "running", waitingFor: [] });
    await api("POST", `/api/executions/${id}/cancel`);
  });

  test("is asked for again if the login ended while it waited", async () => {
    const [ann, server] = [await addCaller(patchbay), await addOAuthServer(patchbay)];
    await api("PUT", server.path, { approval: "manual" });
    await server.logIn(ann);
    model.reply = calling([`${server.name}__whoami`]);
    const id = await run(ann.api, (await agentOf(server)).name);
    const waitsFor = async (kind: string) => {
      const first = async () => (await ann.api("GET", `/api/executions/${id}`)).body.waitingFor[0];
      await expect.poll(first).toMatchObject({ kind });
      return first();
    };
    const approve = async () =>
      ann.browser("POST", `/api/approvals/${(await waitsFor("approval")).approvalId}/approve`, {});
    await waitsFor("approval");
    await ann.api("POST", `${server.path}/logout`);
    await approve();
    await waitsFor("login");
    await server.logIn(ann, "ann-upstream");
    await approve();
    expect((await until(ann.api, id, "completed")).output).toContain("ann-upstream");
  });
});

test("a missing login pauses it, and it goes on as that member once they have logged in", async () => {
  const [ann, server] = [await addCaller(patchbay), await addOAuthServer(patchbay)];
  const steps = ["patchbay_login", "whoami"].map((tool) => ({
    calls: [{ name: `${server.name}__${tool}`, input: {} }],
  }));
  model.reply = ({ results }) => steps[results.length] ?? results[1].text;
  const id = await run(ann.api, (await agentOf(server)).name);
  expect((await until(ann.api, id, "waiting_for_input")).waitingFor).toMatchObject([
    { kind: "login", serverName: server.name },
  ]);
  const notices = async () => (await ann.api("GET", "/api/notifications")).body;
  await expect.poll(notices).toMatchObject([{ kind: "execution.waiting" }]);
  await server.logIn(ann, "ann-upstream");
  expect((await until(ann.api, id, "completed")).output).toContain("ann-upstream");
  expect(model.requests[1].system).toContain(`${server.name}__whoami`);
});

test("a login is renewed before a turn, though the turn calls nothing", async () => {
  const ann = await addCaller(patchbay);
  const server = await addOAuthServer(patchbay);
  server.provider.accessSeconds = 2;
  await server.logIn(ann);
  const agent = await agentOf(server);
  const refreshes = () => server.provider.granted.filter((type) => type === "refresh_token").length;
  model.reply = () => String(refreshes());
  const refreshesBeforeTheTurn = async () => {
    const before = refreshes();
    const { output } = await until(ann.api, await run(ann.api, agent.name), "completed");
    return Number(output) - before;
  };
  await expect.poll(refreshesBeforeTheTurn).toBeGreaterThan(0);
});

test("a question takes one valid answer, from its member", async () => {
  const ann = await addCaller(patchbay);
  model.reply = calling(["patchbay__ask_user", { question: "Which?", options: ["A", "B"] }]);
  const id = await run(ann.api, "researcher");
  const [{ node, text: question }] = (await until(ann.api, id, "waiting_for_input")).waitingFor;
  expect(question).toBe("Which?");
  const answer = (data: object, as = ann.api) => as("POST", `/api/executions/${id}/input`, { node, data });
  expect((await answer({ answer: "B" }, api)).status).toBe(403);
  expect((await answer({ answer: " " })).body.field).toBe("data.answer");
  expect((await answer({ answer: "B", more: 1 })).body.field).toBe("data.more");
  const racing = await Promise.all([answer({ answer: "B" }), answer({ answer: "B" })]);
  expect(racing.map(({ status }) => status).sort()).toEqual([200, 409]);
  expect((await until(ann.api, id, "completed")).output).toBe('{"answer":"B"}');
});

test("deleting one that waits for an answer settles its notice", async () => {
  const ann = await addCaller(patchbay);
  model.reply = calling(["patchbay__ask_user", { question: "Which?" }]);
  const id = await run(ann.api, "researcher");
  const notices = async () => (await ann.api("GET", "/api/notifications")).body;
  await expect.poll(notices).toMatchObject([{ kind: "execution.waiting", read: false }]);
  await ann.api("DELETE", `/api/executions/${id}`);
  await expect.poll(notices).toMatchObject([{ read: true }]);
});

describe("plan mode", () => {
  async function planned() {
    const look = { name: "look", inputSchema: { type: "object" }, annotations: { readOnlyHint: true } };
    const server = await addRawServer(patchbay, { tools: [look, "change"] });
    const both = calling([`${server.name}__look`], [`${server.name}__change`]);
    model.reply = (request) => (request.prompt.includes("revised") ? "A better plan." : both(request));
    const id = await run(api, (await agentOf(server, { planMode: true, spawnTargets: ["researcher"] })).name);
    const decide = async (data: object) => {
      const [{ node, kind }] = (await until(api, id, "waiting_for_input")).waitingFor;
      expect(kind).toBe("plan");
      await api("POST", `/api/executions/${id}/input`, { node, data });
    };
    return { server, id, decide, ran: () => server.handled("tools/call").map(({ params }) => params.name) };
  }

  test("reads, and changes nothing until the plan is accepted", async () => {
    const { server, id, decide, ran } = await planned();
    await decide({ decision: "revise", feedback: "Shorter." });
    expect((await until(api, id, "waiting_for_input")).waitingFor[0].text).toBe("A better plan.");
    expect(ran()).toEqual(["look"]);
    expect(toolNames(model.requests[0], server.name)).toEqual([`${server.name}__look`]);
    expect(toolNames(model.requests[0]).filter((name) => /spawn|create|update/.test(name))).toEqual([]);
    await decide({ decision: "accept" });
    await until(api, id, "completed");
    expect(ran()).toEqual(["look", "look", "change"]);
  });

  test("ends with a plan that is rejected", async () => {
    const { id, decide, ran } = await planned();
    await decide({ decision: "reject" });
    expect((await until(api, id, "cancelled")).output).toMatch(/plan has not been accepted/);
    expect(ran()).toEqual(["look"]);
  });
});

async function hangingOn(tool: string) {
  const answer = ({ params, reply }: Json) => params.name === tool || reply(text(params.name));
  const server = await addRawServer(patchbay, { tools: ["first", "hang", "last"], on: { "tools/call": answer } });
  const ran = () => server.handled("tools/call").map(({ params }) => params.name);
  const script = calling(...["first", "hang", "last"].map((name): [string] => [`${server.name}__${name}`]));
  return { server, ran, script, agent: await agentOf(server) };
}

test("cancelling ends the call in flight, and a later session is told that its outcome is unknown", async () => {
  const { server, ran, script, agent } = await hangingOn("hang");
  model.reply = script;
  const id = await run(api, agent.name);
  await expect.poll(ran).toEqual(["first", "hang"]);
  await api("POST", `/api/executions/${id}/cancel`);
  await expect.poll(() => server.handled("tools/call")[1].response.destroyed).toBe(true);

  model.reply = () => "Noted.";
  await until(api, await run(api, agent.name, "And?", { session_id: id }), "completed");
  expect(model.requests[1].text).toMatch(/outcome of this call is unknown.*stopped before this call/s);
  expect(ran()).toEqual(["first", "hang"]);
});

test("after a crash a turn is asked for again, a finished call is not, and one in flight is unknown", async () => {
  const { ran, script, agent } = await hangingOn("hang");
  model.reply = (request) => (model.requests.length === 1 ? NEVER : script(request));
  const id = await run(api, agent.name);
  await expect.poll(() => model.requests).toHaveLength(1);
  await crash(patchbay);
  await expect.poll(ran).toEqual(["first", "hang"]);
  await crash(patchbay);
  expect((await until(api, id, "completed")).output).toMatch(
    /^first \| The outcome of this call is unknown.* \| last$/,
  );
  expect(ran()).toEqual(["first", "hang", "last"]);
  expect((await eventsOf(api, id, "call.finished")).map(({ outcome }) => outcome)).toEqual(["ok", "unknown", "ok"]);
});
