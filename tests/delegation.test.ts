// Agents that spawn agents, and MCP clients that do.
import { beforeEach, describe, expect, test } from "vitest";
import { addAgent, keyOfAgent } from "./support/agents.ts";
import { addCaller, addGuardedServer, approvalIdIn } from "./support/approvals.ts";
import { connect } from "./support/clients.ts";
import { calling, NEVER, run, toolNames, until } from "./support/executions.ts";
import { scriptedModel } from "./support/models.ts";
import type { Json } from "./support/patchbay.ts";
import { ERAS, failureText } from "./support/rpc.ts";
import { patchbayForThisFile } from "./support/setup.ts";

const patchbay = await patchbayForThisFile({ APPROVAL_WAIT_SECONDS: "0" });
const { api } = patchbay;
let model: Awaited<ReturnType<typeof scriptedModel>>;
beforeEach(async () => {
  model = await scriptedModel(patchbay);
  return () => model.close();
});

const SPAWN = "patchbay__spawn_agent";
const spawning = (agent: Json, fields: object = {}): [string, object] => [
  SPAWN,
  { agent_name: agent.name, prompt: `For ${agent.name}.`, wait: true, ...fields },
];
const leadOf = (...targets: Json[]) =>
  addAgent(patchbay, { type: "team", system: "LEAD", spawnTargets: targets.map(({ name }) => name) });
const childrenOf = async (id: string) => (await api("GET", `/api/executions/${id}/children`)).body;

/** The lead follows one script, and all others another. */
function script(lead: (request: Json) => Json, others: (request: Json) => Json) {
  model.reply = (request) => (request.system.startsWith("LEAD") ? lead(request) : others(request));
}

test("a lead runs two agents side by side, and their tokens count as its own", async () => {
  const [one, two] = [await addAgent(patchbay), await addAgent(patchbay)];
  const bothAsked = Promise.withResolvers<void>();
  let asked = 0;
  script(calling(spawning(one), spawning(two)), async ({ prompt }) => {
    if (++asked === 2) bothAsked.resolve();
    await bothAsked.promise;
    return { text: `Did: ${prompt}`, usage: { input: 1_000_000, output: 1 } };
  });
  const { id, output, tokenUsage } = await until(api, await run(api, (await leadOf(one, two)).name), "completed");
  expect(output).toMatch(new RegExp(`Did: For ${one.name}.*Did: For ${two.name}`));
  expect(tokenUsage.inputTokens).toBeGreaterThan(2_000_000);
  expect(await childrenOf(id)).toMatchObject(
    [one, two].map(({ name }) => ({ agentName: name, parentExecutionId: id })),
  );
  expect(toolNames(model.requests.find(({ system }) => !system.startsWith("LEAD")))).not.toContain(SPAWN);
});

test("it starts no other agent, and follows no execution but its children", async () => {
  const [target, other] = [await addAgent(patchbay), await addAgent(patchbay)];
  model.reply = () => "Private.";
  const foreign = await until(api, await run(api, other.name), "completed");
  const tries = calling(
    spawning(other),
    ["patchbay__wait_for_execution", { execution_id: foreign.id }],
    spawning(target, { session_id: foreign.id }),
  );
  script(tries, () => "Ran.");
  const { id, output } = await until(api, await run(api, (await leadOf(target)).name), "completed");
  expect(output).toMatch(/not_spawn_target.*no such execution.*session_id: is not/);
  expect(await childrenOf(id)).toEqual([]);
});

test("a lead that does not wait still hears of its children before it ends", async () => {
  const target = await addAgent(patchbay);
  const hasAnswered = Promise.withResolvers<string>();
  script(
    (request) => {
      if (request.prompt.includes("have ended")) return request.prompt;
      if (request.results.length > 0) hasAnswered.resolve("The child's word.");
      return calling(spawning(target, { wait: false }))(request);
    },
    () => hasAnswered.promise,
  );
  const { output } = await until(api, await run(api, (await leadOf(target)).name), "completed");
  expect(output).toContain("The child's word.");
});

test("what a child waits for shows on its parent", async () => {
  const server = await addGuardedServer(patchbay);
  const target = await addAgent(patchbay, { externalMcpServers: [server.name] });
  script(calling(spawning(target)), calling([server.echo]));
  const id = await run(api, (await leadOf(target)).name);
  const [wait] = (await until(api, id, "waiting_for_input")).waitingFor;
  expect(wait).toMatchObject({ kind: "approval", executionId: (await childrenOf(id))[0].id });
  await api("POST", `/api/approvals/${wait.approvalId}/approve`, {});
  expect(JSON.parse((await until(api, id, "completed")).output).output).toBe("echo");
});

test("a parent lists as much of what its children wait for as a row holds, and the rest later", async () => {
  const target = await addAgent(patchbay, { planMode: true });
  script(calling(spawning(target), spawning(target), spawning(target)), () => "Plan. ".repeat(120_000));
  const id = await run(api, (await leadOf(target)).name);
  const statuses = async () => (await childrenOf(id)).map(({ status }: Json) => status);
  await expect.poll(statuses).toEqual(Array(3).fill("waiting_for_input"));
  for (const left of [2, 2, 1]) {
    const waits = async () => {
      const waiting = (await childrenOf(id)).filter(({ status }: Json) => status === "waiting_for_input");
      const { waitingFor } = (await api("GET", `/api/executions/${id}`)).body;
      return waitingFor.filter((wait: Json) => waiting.some((child: Json) => child.id === wait.executionId));
    };
    await expect.poll(async () => (await waits()).length).toBe(left);
    const [{ executionId, node }] = await waits();
    await api("POST", `/api/executions/${executionId}/input`, { node, data: { decision: "reject" } });
    await expect
      .poll(async () => (await childrenOf(id)).find((child: Json) => child.id === executionId).status)
      .toBe("cancelled");
  }
  await until(api, id, "completed");
});

test("cancelling reaches grandchildren", async () => {
  const worker = await addAgent(patchbay);
  const middle = await leadOf(worker);
  script(
    (request) => calling(spawning(request.prompt === "Go." ? middle : worker))(request),
    () => NEVER,
  );
  const id = await run(api, (await leadOf(middle)).name);
  await expect.poll(() => model.requests).toHaveLength(3);
  await api("POST", `/api/executions/${id}/cancel`);
  const [child] = await childrenOf(id);
  await until(api, (await childrenOf(child.id))[0].id, "cancelled");
});

test("agents that spawn each other stop at the limit of depth", async () => {
  const one = await leadOf();
  const two = await leadOf(one);
  await api("PUT", one.path, { spawnTargets: [two.name] });
  model.reply = (request) => calling(spawning(request.system.includes(`- ${two.name}`) ? two : one))(request);
  const { output } = await until(api, await run(api, one.name, "Go.", { limits: { depth: 2 } }), "completed");
  expect(output).toContain("Unknown tool");
  expect(model.requests.filter(({ results }) => results.length === 0)).toHaveLength(3);
});

describe("an MCP client", () => {
  test.each(ERAS)("of the %s era starts an execution once that is approved, and follows it", async (era) => {
    const ann = await addCaller(patchbay);
    const client = await connect(era, ann.endpoint);
    model.reply = () => "The answer.";
    const start = () => client.call(SPAWN, { agent_name: "researcher", prompt: "Look." });
    await ann.browser("POST", `/api/approvals/${approvalIdIn(await start())}/approve`, {});
    const { execution_id } = (await start()).structuredContent;
    const { structuredContent } = await client.call("patchbay__wait_for_execution", { execution_id });
    expect(structuredContent).toMatchObject({ status: "completed", output: "The answer." });
  });

  test("with an agent's key starts that agent's spawn targets alone, and follows only what it started", async () => {
    const [target, other] = [await addAgent(patchbay), await addAgent(patchbay)];
    const { client } = await keyOfAgent(patchbay, patchbay, (await leadOf(target)).name);
    model.reply = () => "Done.";
    const start = async ({ name }: Json) => {
      const call = () => client.call(SPAWN, { agent_name: name, prompt: "Go.", wait: true });
      await api("POST", `/api/approvals/${approvalIdIn((await call()).result)}/approve`, {});
      return call();
    };
    expect(failureText(await start(other))).toContain("not_spawn_target");
    expect((await start(target)).result.structuredContent.output).toBe("Done.");
    const execution_id = await run(api, target.name);
    expect(failureText(await client.call("patchbay__wait_for_execution", { execution_id }))).toMatch(
      /no such execution/,
    );

    const loner = await keyOfAgent(patchbay, patchbay, other.name);
    const offered = (await loner.client.tools("patchbay__")).map(({ name }: Json) => name);
    expect(offered.filter((name: string) => /workflow|artifact|ask_user|file|command/.test(name))).toEqual([]);
    expect((await loner.client.call("patchbay__ask_user", { question: "?" })).error.message).toMatch(/Unknown tool/);
  });
});
