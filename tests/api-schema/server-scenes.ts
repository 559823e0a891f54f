// Requests that work, for servers and what surrounds them.
import { stdioFields } from "../support/stdio.ts";
import type { Request, Scenes } from "./stage.ts";
import { fresh, type World } from "./world.ts";

export function serverScenes(world: World): Scenes {
  const { patchbay, owner, upstream, repo, logins, places, make, read, firstOf, addServer, ask } = world;
  const { api } = patchbay;
  const { url } = upstream;
  const headers = world.inBrowser(owner);
  const address = { organizationId: owner.organizationId, name: logins.name };
  const of = ({ id }: { id: string }, body?: object): Request => ({ path: { id }, body });
  const newRepository = () => ({ name: fresh(), url: places.repository });
  const newWorkspace = () => ({ repositoryId: repo.id, name: fresh() });
  const newWebhook = () => ({ name: fresh(), url });
  const config = () => JSON.stringify({ mcpServers: { [fresh()]: { url }, [fresh()]: { url: "no URL" } } });

  const victim = (create: () => Promise<{ id: string }>, body?: object) => async () => of(await create(), body);
  const server = (body?: object, fields?: object) => victim(() => addServer(fields), body);
  const webhook = (body?: object) => victim(() => make("/api/webhooks", newWebhook()), body);
  const repository = (body?: object) => victim(() => make("/api/repos", newRepository()), body);
  const changed = [server({ title: "New" }), server({ title: "New" }, stdioFields({ url: undefined, enabled: false }))];
  const holding = server({}, { toolChanges: "hold" });

  return {
    "POST /api/mcp/servers": () => [
      { body: { name: fresh(), type: "http", url } },
      { body: stdioFields({ name: fresh() }) },
    ],
    "PUT /api/mcp/servers/{id}": () => Promise.all(changed.map((scene) => scene())),
    "DELETE /api/mcp/servers/{id}": server(),
    "PATCH /api/mcp/servers/{id}/toggle": server({ enabled: false }),
    "PATCH /api/mcp/servers/{id}/tools": server({ names: ["echo"], enabled: false }),
    "GET /api/mcp/servers/{id}/process": of(world.local),
    "POST /api/mcp/servers/{id}/reinstall": victim(async () => {
      const source = { kind: "repo", repoId: repo.id, entryPath: "server.mjs" };
      const { id } = await patchbay.addServer({ name: fresh(), type: "stdio", source });
      return world.eventually(`/api/mcp/servers/${id}`, (record) => record.status !== "untested" && record);
    }),
    "POST /api/mcp/servers/{id}/call": [world.plain, world.local, world.guarded].map((each) =>
      of(each, { name: "echo", arguments: { text: "Hello" } }),
    ),
    "POST /api/mcp/servers/{id}/changes/accept": async () => {
      const { path } = await holding();
      upstream.options.tools = ["echo", fresh()];
      await api("POST", `/api/mcp/servers/${path?.id}/test`);
      return { path, body: { id: (await firstOf(`/api/mcp/servers/${path?.id}/changes`)).id } };
    },
    "POST /api/mcp/import": () => [{ body: { text: config() } }, { body: { text: config(), dryRun: true } }],
    "PUT /api/sync/{client}": { path: { client: "codex" }, body: { enabled: true } },

    "GET /api/mcp/servers/{id}/login": { ...of(logins.record), headers },
    "PUT /api/mcp/servers/{id}/login": server({ apiKey: "mine" }, { auth: { type: "personalKey" } }),
    "POST /api/mcp/servers/{id}/logout": of(logins.record),
    "GET /api/oauth/client/{organizationId}/{name}": { path: address },
    "GET /api/oauth/callback/{organizationId}/{name}": async () => ({
      headers,
      path: address,
      query: Object.fromEntries(new URL(await logins.authorize(owner)).searchParams),
    }),
    "PUT /api/secrets/{key}": { path: { key: "CHANGED" }, body: { value: "a secret" } },
    "DELETE /api/secrets/{key}": async () => {
      await api("PUT", "/api/secrets/DOOMED", { value: "a secret" });
      return { path: { key: "DOOMED" } };
    },

    "POST /api/approvals/{id}/approve": async () => ({ ...of({ id: await ask() }, {}), headers }),
    "POST /api/approvals/{id}/deny": async () => of({ id: await ask() }, {}),
    "DELETE /api/approvals/always/{id}": async () => of({ id: await world.allowAlways() }),

    "POST /api/repos": () => ({ body: newRepository() }),
    "PUT /api/repos/{id}": repository({ branch: "main" }),
    "DELETE /api/repos/{id}": repository(),
    "POST /api/workspaces": () => ({ body: newWorkspace() }),
    "DELETE /api/workspaces/{id}": async () => of(await make("/api/workspaces", newWorkspace())),
    "POST /api/mcp/servers/upload": { file: Buffer.from(world.zip).toString("base64") },
    "PATCH /api/mcp/servers/upload/{id}": { body: { entry: "server.mjs" } },
    "DELETE /api/mcp/servers/upload/{id}": async () => of({ id: await world.addBundle() }),

    "PUT /api/notifications/{id}": { body: { read: true } },
    "POST /api/webhooks": () => ({ body: newWebhook() }),
    "PUT /api/webhooks/{id}": webhook({ enabled: false }),
    "DELETE /api/webhooks/{id}": webhook(),
    "POST /api/webhooks/{id}/deliveries/{deliveryId}/redeliver": async () => {
      const [{ id }] = await read("/api/webhooks");
      return { path: { id, deliveryId: String((await api("POST", `/api/webhooks/${id}/test`)).body.id) } };
    },
  };
}
