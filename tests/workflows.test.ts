// Workflows as records: saving, validating, and who may change them.
import { expect, test } from "vitest";
import { addAgent } from "./support/agents.ts";
import { addMember } from "./support/members.ts";
import { created, type Json } from "./support/patchbay.ts";
import { addRawServer, patchbayForThisFile } from "./support/setup.ts";
import { addWorkflow, definitionOf } from "./support/workflows.ts";

const patchbay = await patchbayForThisFile();
const { api } = patchbay;
const validate = async (source: object, as = api) => (await as("POST", "/api/workflows/validate", source)).body;

const YAML = `# Kept as written
name: greet
description: Says hello
input:
  who: { required: true }
nodes:
  hello:
    agent: researcher
    prompt: Greet {{who}}.
edges:
  - { from: START, to: hello }
  - { from: hello, to: END }
`;

test("one is saved before any provider is, and is listed, read, renamed, exported and deleted", async () => {
  const record = created(await api("POST", "/api/workflows", { yaml: YAML }));
  expect((await validate({ yaml: YAML })).warnings).toEqual([expect.stringContaining("is not set up")]);
  const refused = await api("POST", "/api/executions", { workflowId: "greet", input: { who: "me" } });
  expect(refused).toMatchObject({ status: 400, body: { error: expect.stringContaining("is not set up") } });
  const { yaml, parsed, ...summary } = record;
  expect(summary).toMatchObject({ name: "greet", description: "Says hello", version: 1, nodeCount: 1 });
  expect(summary.agentNames).toEqual(["researcher"]);
  expect([yaml, parsed.nodes.hello.agent]).toEqual([YAML, "researcher"]);
  expect((await api("GET", "/api/workflows")).body).toEqual([summary]);
  expect((await api("GET", "/api/workflows/greet")).body).toEqual(record);
  expect((await api("POST", "/api/workflows", { parsed })).body.code).toBe("name_taken");

  const path = `/api/workflows/${record.id}`;
  expect((await api("PUT", path, { yaml })).body.version).toBe(1);
  const renamed = (await api("PUT", path, { parsed: { ...parsed, name: "wave" }, expectedVersion: 1 })).body;
  expect(renamed).toMatchObject({ name: "wave", version: 2, yaml: expect.stringMatching(/^name: wave\n/) });
  expect((await api("PUT", path, { yaml, expectedVersion: 1 })).body.code).toBe("changed_meanwhile");
  expect((await api("GET", "/api/organization/export")).body.workflows).toMatchObject([{ yaml: renamed.yaml }]);

  expect((await api("DELETE", "/api/workflows/wave")).status).toBe(204);
  expect((await api("GET", path)).status).toBe(404);
});

test("errors come with their lines, and nothing is stored", async () => {
  const yaml = YAML.replace("researcher", "nobody").replace("{{who}}", "{{whom}}");
  const errors = [
    'Line 8: nodes.hello.agent: there is no agent named "nobody".',
    "Line 9: nodes.hello.prompt: refers to whom, which is no input or output.",
  ];
  expect(await validate({ yaml })).toMatchObject({ valid: false, errors });
  expect(await api("POST", "/api/workflows", { yaml })).toMatchObject({
    status: 400,
    body: { code: "invalid_workflow", errors },
  });
  expect((await api("GET", "/api/workflows/greet")).status).toBe(404);
  for (const body of [{}, { yaml: YAML, parsed: {} }, { parsed: [] }, { parsed: null }, { yaml: 1 }]) {
    expect((await api("POST", "/api/workflows", body)).status).toBe(400);
  }
});

test("a node's overrides must go together, and stay within its agent", async () => {
  const [own, other] = [await addRawServer(patchbay, {}, { sharing: "private" }), await addRawServer(patchbay)];
  const { name: agent } = await addAgent(patchbay, { externalMcpServers: [own.name] });
  const errorsOf = async (agentOverrides: object, as = api) =>
    (await validate({ parsed: definitionOf({ a: { agent, prompt: "Go.", agentOverrides } }) }, as)).errors;
  const lacks = ({ name }: Json) => [
    `nodes.a.agentOverrides.externalMcpServers: the agent "${agent}" has no server named "${name}".`,
  ];

  expect(await errorsOf({ externalMcpServers: [own.name], disabledMcpTools: { allen: ["ask_user"] } })).toEqual([]);
  expect(await errorsOf({ externalMcpServers: [other.name] })).toEqual(lacks(other));
  expect(await errorsOf({ externalMcpServers: [own.name] }, (await addMember(patchbay)).api)).toEqual(lacks(own));
  expect(await errorsOf({ disabledMcpTools: { typo: ["echo"] } })).toEqual([expect.stringContaining('named "typo"')]);
  expect(await errorsOf({ model: "haiku", reasoningEffort: "max" })).toEqual([
    expect.stringMatching(/^nodes.a.agentOverrides.reasoningEffort: max needs/),
  ]);
  expect(await errorsOf({ provider: "nowhere" })).toEqual([expect.stringContaining("agentOverrides.provider")]);
});

test("only its owner and admins change one, and it passes to the owner's successor", async () => {
  const [author, other] = [await addMember(patchbay), await addMember(patchbay)];
  const { path, parsed } = await addWorkflow(author.api);
  const change = { parsed: { ...parsed, description: "Changed" } };
  expect((await other.api("GET", path)).body).toMatchObject({ ownerId: author.id, canManage: false });
  expect((await other.api("PUT", path, change)).body.code).toBe("not_owner");
  expect((await other.api("DELETE", path)).body.code).toBe("not_owner");
  expect((await author.api("PUT", path, change)).body.version).toBe(2);
  expect((await api("PUT", path, { parsed })).body.version).toBe(3);

  await api("DELETE", `/api/members/${author.id}?successor=${other.id}`);
  expect((await other.api("GET", path)).body).toMatchObject({ ownerId: other.id, canManage: true });
});
