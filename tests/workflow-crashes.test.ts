// One run of a workflow, with Patchbay killed outright at each of its steps in turn.
import { toNodeHandler } from "@modelcontextprotocol/node";
import { createMcpHandler, McpServer } from "@modelcontextprotocol/server";
import { expect, test } from "vitest";
import { z } from "zod";
import { listen } from "./fixtures/http.ts";
import { addAgent } from "./support/agents.ts";
import { crash, eventsOf, NEVER, until } from "./support/executions.ts";
import { scriptedModel } from "./support/models.ts";
import type { Json } from "./support/patchbay.ts";
import { forThisTest, patchbayForThisFile } from "./support/setup.ts";
import { addWorkflow, runWorkflow, withOutputs } from "./support/workflows.ts";

const patchbay = await patchbayForThisFile();
const { api } = patchbay;

/** Where Patchbay is killed. It is held at the points of one row until it has reached them all. */
const BEFORE_THE_PERSON = [
  ["plan asks 0"],
  ["plan calls"],
  ["plan asks 1"],
  ["left asks 0", "right asks 0"],
  ["left calls", "right calls"],
  ["left asks 1", "right asks 1"],
  ["left asks 2", "right asks 2"],
];
const AFTER_THE_PERSON = [["ship asks 0"], ["ship calls"], ["ship asks 1"]];

test("it finishes correctly, and no side effect happens twice", { timeout: 240_000 }, async () => {
  const ahead = new Set([...BEFORE_THE_PERSON, ...AFTER_THE_PERSON].flat());
  const reached = new Set<string>();
  async function pass(point: string): Promise<void> {
    reached.add(point);
    if (ahead.has(point)) await NEVER;
  }
  async function killAt(...points: string[]): Promise<void> {
    await expect.poll(() => points.filter((point) => !reached.has(point)), { timeout: 40_000 }).toEqual([]);
    for (const point of points) ahead.delete(point);
    await crash(patchbay);
  }

  const effects: string[] = [];
  const handler = createMcpHandler(() => {
    const server = new McpServer({ name: "ledger", version: "1" });
    server.registerTool("record", { inputSchema: z.object({ entry: z.string() }) }, async ({ entry }) => {
      effects.push(entry);
      await pass(entry);
      return { content: [{ type: "text", text: "recorded" }] };
    });
    return server;
  });
  await patchbay.addServer({ name: "ledger", url: (await forThisTest(listen(toNodeHandler(handler)))).url });

  // Each node makes a call that is cut off. A specialist then makes one that finishes before the next kill.
  await using model = await scriptedModel(patchbay);
  model.reply = async ({ prompt, results }) => {
    const [node = ""] = prompt.split(":");
    await pass(`${node} asks ${results.length}`);
    const entry = [`${node} calls`, ...(node === "left" || node === "right" ? [`${node} calls again`] : [])][
      results.length
    ];
    if (entry) return { calls: [{ name: "ledger__record", input: { entry } }] };
    const heard = results.map(({ text }) => (text.includes("unknown") ? "unknown" : text)).join();
    return node === "ship" ? prompt : withOutputs({ task: "count", found: `${node} heard ${heard}` });
  };

  const agent = async (type: string) => (await addAgent(patchbay, { type, externalMcpServers: ["ledger"] })).name;
  const lead = await agent("team");
  const nodes = {
    plan: { agent: lead, prompt: "plan: {{goal}}", outputs: ["task"] },
    left: { agent: await agent("technical"), prompt: "left: {{task}}", outputs: ["found"] },
    right: { agent: await agent("technical"), prompt: "right: {{task}}", outputs: ["found"] },
    check: { type: "human", prompt: "{{found}}", human: { kind: "review" } },
    ship: { agent: lead, prompt: "ship: {{goal}}, {{task}}, {{human.check.latest.feedback.value}}" },
  };
  const edges = [
    { from: "START", to: "plan" },
    { from: "plan", to: ["left", "right"], parallel: true, merge: { found: "concat" } },
    { from: ["left", "right"], to: "check" },
    { from: "check", to: "ship", condition: "decision == 'approve'" },
    { from: "ship", to: "END" },
  ];
  const id = await runWorkflow(api, await addWorkflow(api, nodes, { edges, input: { goal: {} } }), { goal: "audit" });

  await killAt();
  for (const points of BEFORE_THE_PERSON) await killAt(...points);
  await until(api, id, "waiting_for_input");
  await killAt();
  const { waitingFor } = await until(api, id, "waiting_for_input");
  expect(waitingFor).toMatchObject([
    { node: "check", text: "left heard unknown,recorded\n\nright heard unknown,recorded" },
  ]);
  const answer = { node: "check", data: { decision: "approve", feedback: "go on" } };
  expect((await api("POST", `/api/executions/${id}/input`, answer)).status).toBe(200);
  await killAt();
  for (const points of AFTER_THE_PERSON) await killAt(...points);

  const { output, nodeAttempts } = await until(api, id, "completed");
  expect(output).toBe("ship: audit, count, go on");
  expect(nodeAttempts).toEqual({ plan: 1, left: 1, right: 1, check: 1, ship: 1 });
  expect(effects.toSorted()).toEqual([
    "left calls",
    "left calls again",
    "plan calls",
    "right calls",
    "right calls again",
    "ship calls",
  ]);
  expect(await eventsOf(api, id, "node.finished")).toHaveLength(5);
  const children = (await api("GET", `/api/executions/${id}/children`)).body;
  expect(children.map(({ status }: Json) => status)).toEqual(Array(4).fill("completed"));
});
