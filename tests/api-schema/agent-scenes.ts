// Requests that work, for models, agents, teams and what they run.
import { addAgent, addTeam } from "../support/agents.ts";
import { run } from "../support/executions.ts";
import type { Json } from "../support/patchbay.ts";
import { addWorkflow, definitionOf, runWorkflow } from "../support/workflows.ts";
import type { Scenes } from "./stage.ts";
import { fresh, UNANSWERED, type World } from "./world.ts";

export function agentScenes(world: World): Scenes {
  const { patchbay, provider, repo, workflow, completed, broken, make, read, reaching } = world;
  const { api } = patchbay;
  const agent = async (): Promise<string> => (await addAgent(patchbay)).name;
  const team = async (): Promise<string> => (await addTeam(patchbay)).name;
  const chat = async (body?: object) => ({ path: { id: (await make("/api/chats", {})).id }, body });
  const waiting = () => reaching("waiting_for_input", runWorkflow(api, workflow));
  const price = { model: "priced", input: 1, output: 2 };
  const imported = { name: "imported" };

  return {
    "PUT /api/providers/{name}": { path: { name: "changed" }, body: provider },
    "DELETE /api/providers/{name}": async () => {
      await api("PUT", "/api/providers/doomed", provider);
      return { path: { name: "doomed" } };
    },
    "PUT /api/model-prices": { body: price },
    "DELETE /api/model-prices": async () => {
      await api("PUT", "/api/model-prices", price);
      return { query: { model: price.model } };
    },

    "POST /api/agents": () => ({ body: { name: fresh(), system: "Help." } }),
    "PUT /api/agents/{name}": async () => ({ path: { name: await agent() }, body: { system: "Help more." } }),
    "DELETE /api/agents/{name}": async () => ({ path: { name: await agent() } }),
    "PATCH /api/agents/{name}/team": async () => ({ path: { name: await agent() }, body: { teamName: await team() } }),
    "POST /api/agents/bulk-team": async () => ({ body: { agentNames: [await agent()], teamName: await team() } }),
    "POST /api/agents/bulk-model": async () => ({
      body: { agentNames: [await agent()], provider: "claude", model: "scripted-large" },
    }),
    "POST /api/agents/bulk-servers": async () => ({ body: { agentNames: [await agent()], serverNames: ["plain"] } }),
    "POST /api/agents/access-preview": { body: { externalMcpServers: ["plain", "guarded", "failed"] } },
    "POST /api/agents/export": [{ body: { agentNames: ["helper"] } }, { body: {} }],
    "POST /api/agents/import/json": () =>
      [false, true].map((dryRun) => ({ body: { agents: [{ name: fresh(), system: "Help." }], dryRun } })),
    "POST /api/agents/import/preview": { body: { repoId: repo.id } },
    "POST /api/agents/import": async () => {
      await api("DELETE", "/api/agents/other");
      return { body: { repoId: repo.id, agentNames: ["other"] } };
    },
    "POST /api/agents/{name}/resync/preview": { path: imported },
    "POST /api/agents/{name}/resync": { path: imported, body: {} },

    "POST /api/teams": async () => ({ body: { name: fresh(), displayName: "Team", leadAgentName: await agent() } }),
    "POST /api/teams/with-members": () => ({ body: { team: { name: fresh(), displayName: "Team" } } }),
    "PUT /api/teams/{name}": async () => ({ path: { name: await team() }, body: { mission: "Win." } }),
    "DELETE /api/teams/{name}": async () => ({ path: { name: await team() }, body: { deleteAgents: true } }),

    "POST /api/agents/{name}/run": { path: { name: "helper" }, body: { prompt: "Go." } },
    "POST /api/executions": { body: { workflowId: workflow.id } },
    "DELETE /api/executions/{id}": async () => ({ path: { id: (await reaching("completed", run(api, "helper"))).id } }),
    "POST /api/executions/{id}/cancel": async () => ({ path: { id: (await waiting()).id } }),
    "POST /api/executions/{id}/input": async () => {
      const { id, waitingFor } = await waiting();
      const [{ node, fields }] = waitingFor;
      return { path: { id }, body: { node, data: Object.fromEntries(fields.map(({ name }: Json) => [name, "Yes"])) } };
    },
    // The stream of one that has not ended would not end either.
    "GET /api/executions/{id}/stream": [completed, broken].map(({ id }) => ({ path: { id } })),
    "GET /api/executions/{id}/artifacts/{artifactId}": {
      path: { id: completed.id, artifactId: completed.artifacts[0].id },
    },

    "POST /api/chats": [{ body: {} }, { body: { message: { text: "Hello" } } }],
    "POST /api/chats/preview": { body: {} },
    "PUT /api/chats/{id}": () => chat({ title: "New" }),
    "DELETE /api/chats/{id}": () => chat(),
    "POST /api/chats/{id}/stop": async () => ({
      path: { id: (await make("/api/chats", { message: { text: UNANSWERED } })).id },
    }),
    "POST /api/chats/{id}/turns": () => chat({ text: "Hello" }),

    "POST /api/workflows": () => ({ body: { parsed: definitionOf() } }),
    "POST /api/workflows/validate": async () => ({ body: { yaml: (await read(workflow.path)).yaml } }),
    "PUT /api/workflows/{id}": async () => {
      const { id, name } = await addWorkflow(api);
      return { path: { id }, body: { parsed: definitionOf({ other: { type: "human" } }, { name }) } };
    },
    "DELETE /api/workflows/{id}": async () => ({ path: { id: (await addWorkflow(api)).id } }),
  };
}
