// Workflows at work, with a scripted model.
import { readFileSync } from "node:fs";
import { beforeEach, describe, expect, test } from "vitest";
import { addAgent, keyOfAgent } from "./support/agents.ts";
import { addCaller, approvalIdIn } from "./support/approvals.ts";
import { calling, NEVER, run, toolNames, until } from "./support/executions.ts";
import { type ScriptedModel, scriptedModel } from "./support/models.ts";
import { created, type Json } from "./support/patchbay.ts";
import { bareClient } from "./support/rpc.ts";
import { addRawServer, patchbayForThisFile } from "./support/setup.ts";
import { addWorkflow, runWorkflow, withOutputs } from "./support/workflows.ts";

const patchbay = await patchbayForThisFile({ APPROVAL_WAIT_SECONDS: "0" });
const { api } = patchbay;
let model: ScriptedModel;
beforeEach(async () => {
  model = await scriptedModel(patchbay);
  return () => model.close();
});

const step = (prompt: string, rest: object = {}) => ({ agent: "researcher", prompt, ...rest });
const read = async (id: string) => (await api("GET", `/api/executions/${id}`)).body;
const start = async (nodes: object, rest?: object) => runWorkflow(api, await addWorkflow(api, nodes, rest));
const prompts = () => model.requests.map(({ prompt }) => prompt);
const statuses = ({ nodeRuns }: Json) => Object.fromEntries(nodeRuns.map(({ node, status }: Json) => [node, status]));

async function answer(id: string, node: string, data: object): Promise<Json> {
  const { waitingFor } = await until(api, id, "waiting_for_input");
  const reply = await api("POST", `/api/executions/${id}/input`, { node, data });
  expect(reply.status, reply.text).toBe(200);
  return waitingFor[0];
}

test("inputs and outputs pass on by templates, and a model's words are never read as one", async () => {
  const input = { topic: { required: true }, depth: { type: "number", default: 2 }, secret: { default: "hidden" } };
  const workflow = await addWorkflow(
    api,
    {
      first: step("On {{topic}}, {{inputs.depth}} deep.", { outputs: { idea: "The best one", score: null } }),
      gate: { type: "condition", conditions: [{ name: "good", expression: "score > depth" }] },
      second: step("{{nodes.first.idea}} is {{#if good}}good{{/if}}."),
    },
    { input },
  );
  model.reply = ({ prompt }) =>
    prompt.startsWith("On") ? withOutputs({ idea: "{{secret}}", score: 3, topic: "x" }) : "Last.";
  const done = await until(
    api,
    await runWorkflow(api, workflow, { topic: "tea" }, { limits: { depth: 0 } }),
    "completed",
  );
  expect(prompts()).toEqual([
    expect.stringMatching(/^On tea, 2 deep\.\n.*- idea: The best one\n- score$/s),
    "{{secret}} is good.",
  ]);
  expect(done).toMatchObject({
    ...{ output: "Last.", workflowId: workflow.id, workflowVersion: 1, definition: workflow.parsed },
    ...{
      currentNodes: [],
      completedNodes: ["first", "gate", "second"],
      nodeAttempts: { first: 1, gate: 1, second: 1 },
    },
    state: { topic: "tea", score: 3, good: true, nodes: { second: { output: "Last." } } },
    tokenUsage: { outputTokens: 20 },
  });
  expect((await api("GET", `/api/executions?workflow=${workflow.name}`)).body).toMatchObject([{ id: done.id }]);

  for (const [given, field] of [
    [{}, "input.topic"],
    [{ topic: "a", depth: "2" }, "input.depth"],
    [{ topic: "a", tpoic: 1 }, "input.tpoic"],
  ]) {
    expect(await api("POST", "/api/executions", { workflowId: workflow.name, input: given })).toMatchObject({
      status: 400,
      body: { field },
    });
  }
});

test("a node overrides settings and narrows tools for itself alone", async () => {
  const [kept, dropped] = [await addRawServer(patchbay, { tools: ["read", "write"] }), await addRawServer(patchbay)];
  const agent = await addAgent(patchbay, { model: "own-model", externalMcpServers: [kept.name, dropped.name] });
  const disabledMcpTools = { [kept.name]: [`${kept.name}__write`] };
  const agentOverrides = { model: "node-model", externalMcpServers: [kept.name], disabledMcpTools };
  model.reply = calling([`${kept.name}__write`]);
  const id = await start({
    narrow: step("A", { agent: agent.name, agentOverrides }),
    wide: step("B", { agent: agent.name }),
  });
  const { nodeRuns } = await until(api, id, "completed");

  const [narrow, , wide] = model.requests;
  expect([narrow?.model, toolNames(narrow, "server-")]).toEqual(["node-model", [`${kept.name}__read`]]);
  expect([wide?.model, toolNames(wide, "server-").length]).toEqual(["own-model", 3]);
  expect(kept.handled("tools/call")).toHaveLength(1);
  expect((await read(nodeRuns[0].executionId)).settings).toMatchObject({
    model: { source: "node" },
    provider: { source: "agent" },
  });
});

test("an execution keeps its workflow and its agents' settings, but not an agent that is deleted", async () => {
  const agent = await addAgent(patchbay, { system: "OLD" });
  const nodes = { ask: { type: "human" }, work: step("Old {{answer}}.", { agent: agent.name }) };
  const workflow = await addWorkflow(api, nodes);
  const [kept, stopped] = [await runWorkflow(api, workflow), await runWorkflow(api, workflow)];
  await api("PUT", agent.path, { system: "NEW" });
  await api("PUT", workflow.path, { yaml: workflow.yaml.replace("Old", "New") });
  await answer(kept, "ask", { answer: "way" });
  expect((await until(api, kept, "completed")).workflowVersion).toBe(1);
  expect(model.requests).toMatchObject([{ prompt: "Old way.", system: expect.stringMatching(/^OLD/) }]);

  await api("DELETE", agent.path);
  expect((await api("POST", "/api/executions", { workflowId: workflow.id })).body.error).toContain(
    "there is no agent named",
  );
  await api("DELETE", workflow.path);
  await answer(stopped, "ask", { answer: "way" });
  expect(await until(api, stopped, "failed")).toMatchObject({
    failedNode: "work",
    errorMessage: expect.stringContaining("deleted"),
  });
});

test("a retry gets its context, and the run fails when the retries are spent", async () => {
  model.reply = () => withOutputs({ ok: false, why: "too long" });
  const edges = [
    { from: "START", to: "write" },
    { from: "write", to: "write", condition: "not ok", max_retries: 1, retry_context: "It was {{why}}." },
    { from: "write", to: "END", condition: "ok" },
  ];
  const failed = await until(
    api,
    await start({ write: step("Write.", { outputs: ["ok", "why"] }) }, { edges }),
    "failed",
  );
  expect(failed).toMatchObject({
    nodeAttempts: { write: 2 },
    retryCounts: { "write->write": 1 },
    state: { __retry_exhausted_from: "write" },
  });
  expect(failed.errorMessage).toContain("Its retries are used up");
  expect(model.requests[1]?.userTexts).toEqual([expect.stringMatching(/^Write\.\n\nIt was too long\./)]);
});

test("a loop that only a condition bounds ends at the limit", async () => {
  const spin = { type: "condition", conditions: [{ name: "again", expression: "true" }] };
  const edges = [
    { from: "START", to: "spin" },
    { from: "spin", to: "spin", condition: "again" },
    { from: "spin", to: "END" },
  ];
  expect((await until(api, await start({ spin }, { edges }), "failed")).errorMessage).toContain("limit of 200 runs");
});

describe("of two branches", () => {
  async function race(join: string, quick: string) {
    model.reply = async ({ prompt }) => {
      if (prompt === "Slow.") return NEVER;
      await expect.poll(prompts).toContain("Slow.");
      return quick;
    };
    const nodes = { quick: step("Quick.", { outputs: ["n"] }), slow: step("Slow."), ask: { type: "human" } };
    const branches = Object.keys(nodes);
    return start(nodes, {
      edges: [
        { from: "START", to: branches, parallel: true, join },
        { from: branches, to: "END" },
      ],
    });
  }

  test("wait-any takes the first, and stops the rest", async () => {
    const done = await until(api, await race("wait-any", '{"n": 1}'), "completed");
    expect(statuses(done)).toEqual({ quick: "completed", slow: "cancelled", ask: "cancelled" });
    await expect.poll(() => model.abandoned).toBe(1);
  });

  test("fail-fast stops the rest when one gives no outputs", async () => {
    const failed = await until(api, await race("fail-fast", "No."), "failed");
    expect(failed.errorMessage).toBe('The node "quick" failed. Its answer has no JSON object with the outputs: n.');
    await expect.poll(() => model.abandoned).toBe(1);
  });

  test("a question stays open while another branch moves, and cancelling stops all", async () => {
    const id = await race("wait-all", '{"n": 1}');
    await expect.poll(async () => (await read(id)).completedNodes).toEqual(["quick"]);
    expect(await read(id)).toMatchObject({ currentNodes: ["slow", "ask"], waitingFor: [{ node: "ask" }] });
    expect((await api("POST", `/api/executions/${id}/input`, { node: "ask", data: {} })).body.field).toBe(
      "data.answer",
    );
    expect((await api("POST", `/api/executions/${id}/cancel`)).body).toMatchObject({
      status: "cancelled",
      currentNodes: [],
    });
    await expect.poll(() => model.abandoned).toBe(1);
  });
});

test("a node's own question is the workflow's wait", async () => {
  model.reply = calling(["patchbay__ask_user", { question: "Which?" }]);
  const id = await start({ work: step("Go.") });
  const [{ executionId, node }] = (await until(api, id, "waiting_for_input")).waitingFor;
  await answer(executionId, node, { answer: "That one" });
  expect((await until(api, id, "completed")).output).toContain("That one");
});

describe("the example", () => {
  async function example(name: string, input: object) {
    const yaml = readFileSync(`web/workflows/examples/${name}.yaml`, "utf8");
    expect((await api("POST", "/api/workflows/validate", { yaml })).body).toMatchObject({ errors: [], warnings: [] });
    return runWorkflow(api, created(await api("POST", "/api/workflows", { yaml })), input);
  }

  test("review-change merges two reviews, and asks if one would block", async () => {
    model.reply = ({ prompt }) => {
      const isFaults = prompt.startsWith("Review");
      return withOutputs({ risks: ["the lock"], findings: [isFaults ? "a race" : "no test"], blocking: isFaults });
    };
    const id = await example("review-change", { change: "the diff" });
    expect((await answer(id, "triage", { decision: "block" })).text).toBe("- a race\n- no test");
    expect((await until(api, id, "completed")).nodeAttempts.verdict).toBe(1);
    expect(prompts().at(-1)).toContain("The maintainer's decision: block.");
  });

  test("write-requirements revises in the same conversation, and asks anew", async () => {
    model.reply = () => `Text ${model.requests.length}`;
    const id = await example("write-requirements", { request: "Dark mode" });
    expect((await answer(id, "approval", { decision: "request_changes", feedback: "Shorter" })).text).toBe("Text 2");
    expect((await answer(id, "approval", { decision: "approve" })).text).toBe("Text 3");
    const { output, state } = await until(api, id, "completed");
    expect([output, state.human.approval.latest]).toEqual([
      "Text 3",
      { decision: "approve", feedback: { value: null } },
    ]);
    expect(model.requests[2]?.userTexts).toEqual([
      expect.stringContaining("known: Text 1"),
      expect.stringMatching(/feedback: Shorter$/),
    ]);
  });
});

describe("the tools for workflows", () => {
  const RUN = "patchbay__run_workflow";

  test("let an MCP client list them, and run one once that is approved", async () => {
    const { name } = await addWorkflow(api, { work: step("On {{topic}}.") }, { input: { topic: {} } });
    const ann = await addCaller(patchbay);
    const client = bareClient("modern", ann.endpoint);
    const { workflows } = (await client.call("patchbay__list_workflows")).result.structuredContent;
    expect(workflows).toContainEqual({ name, description: "", input: { topic: {} } });
    const call = () => client.call(RUN, { workflow_name: name, input: { topic: "tea" }, wait: true });
    await ann.browser("POST", `/api/approvals/${approvalIdIn((await call()).result)}/approve`, {});
    const { result } = await call();
    expect(result.structuredContent).toMatchObject({ status: "completed", output: "Done." });
    expect(prompts()).toEqual(["On tea."]);
  });

  test("are not an agent's, nor its key's", async () => {
    const { name } = await addWorkflow(api, { work: step("Never.") });
    const lead = await addAgent(patchbay, { type: "team", spawnTargets: ["researcher"] });
    model.reply = calling([RUN, { workflow_name: name }]);
    await until(api, await run(api, lead.name), "completed");
    expect(toolNames(model.requests[0]).filter((each) => each.includes("workflow"))).toEqual([]);
    const { client } = await keyOfAgent(patchbay, patchbay, lead.name);
    expect((await client.call(RUN, { workflow_name: name })).error.message).toMatch(/unknown tool/i);
    expect((await api("GET", `/api/executions?workflow=${name}`)).body).toEqual([]);
  });

  test("let a chat's assistant run one, with the chat's settings below the node's", async () => {
    const { name } = await addWorkflow(api, {
      a: step("A", { agentOverrides: { model: "node-model" } }),
      b: step("B"),
    });
    model.reply = (request) =>
      request.prompt === "Run it." ? calling([RUN, { workflow_name: name, wait: true }])(request) : request.model;
    const chat = created(await api("POST", "/api/chats", { overrides: { model: "chat-model" } }));
    const { executionId } = (await api("POST", `/api/chats/${chat.id}/turns`, { text: "Run it." })).body;
    await until(api, executionId, "completed");
    const [child] = (await api("GET", `/api/executions/${executionId}/children`)).body;
    expect((await read(child.id)).state.nodes).toEqual({ a: { output: "node-model" }, b: { output: "chat-model" } });
  });
});
