// A Patchbay with a record of every kind. These are for reading: what changes or deletes a record makes its own.
import { execFileSync } from "node:child_process";
import { join } from "node:path";
import { setTimeout as sleep } from "node:timers/promises";
import { startProtectedServer } from "../fixtures/protected-server.ts";
import { startQuirkyProvider } from "../fixtures/quirky-provider.ts";
import { startRawServer } from "../fixtures/raw-server.ts";
import { AGENTS_FOLDER, agentFile } from "../support/agent-files.ts";
import { addAgent, addTeam } from "../support/agents.ts";
import { uploadBundle, zipOf } from "../support/bundles.ts";
import { calling, NEVER, run } from "../support/executions.ts";
import { loginsTo } from "../support/logins.ts";
import { addMember, addOrganization, apiWithCookie, ownerOf, type TestMember } from "../support/members.ts";
import { scriptedModel } from "../support/models.ts";
import { oauthClient } from "../support/oauth.ts";
import { created, type Json, startPatchbay } from "../support/patchbay.ts";
import { bareClient, endpoint } from "../support/rpc.ts";
import { STDIO_FIXTURE, STDIO_SOURCE, stdioFields, writeFiles } from "../support/stdio.ts";
import { writeStored } from "../support/stored.ts";
import { addWorkflow, runWorkflow } from "../support/workflows.ts";

export type World = Awaited<ReturnType<typeof createWorld>>;

/** The model never ends a turn that has this in its prompt. */
export const UNANSWERED = "Take your time.";

let made = 0;
export const fresh = (): string => `fresh-${++made}`;

/** It has no manifest, so nothing is ever installed for it. */
function createRepository(folder: string): string {
  const agents = ["imported", "other"].map((name) => [`${AGENTS_FOLDER}/${name}.md`, agentFile(name)]);
  writeFiles(folder, { "server.mjs": STDIO_SOURCE, ...Object.fromEntries(agents) });
  const git = (...args: string[]) =>
    execFileSync("git", ["-c", "user.name=Test", "-c", "user.email=test@example.com", ...args], { cwd: folder });
  git("init", "--quiet", "--initial-branch=main");
  git("add", "--all");
  git("commit", "--quiet", "-m", "First");
  return folder;
}

export async function createWorld(folder: string) {
  const env = { SIGNUP: "open", APPROVAL_WAIT_SECONDS: "0", WORKER_INSTRUMENT: process.env.LIMIT_METER ?? "" };
  const patchbay = await startPatchbay({ env });
  const { api } = patchbay;
  const [owner, member, tenant] = [await ownerOf(patchbay), await addMember(patchbay), await addOrganization(patchbay)];
  const make = async (path: string, body?: object): Promise<Json> => created(await api("POST", path, body));
  const read = async (path: string): Promise<Json> => (await api("GET", path)).body;
  const firstOf = (path: string): Promise<Json> => eventually(path, ([first]) => first);
  const withKey = ({ apiKey }: TestMember) => ({ authorization: `Bearer ${apiKey}` });
  const inBrowser = ({ cookie }: Pick<TestMember, "cookie">) => ({ cookie, origin: patchbay.url });

  async function eventually(path: string, pick: (body: Json) => Json): Promise<Json> {
    for (let tries = 0; tries < 600; tries++) {
      const found = pick(await read(path));
      if (found) return found;
      await sleep(50);
    }
    throw new Error(`${path} stayed as ${JSON.stringify(await read(path))}`);
  }
  async function reaching(status: string, starting: string | Promise<string>): Promise<Json> {
    return eventually(`/api/executions/${await starting}`, (execution) => execution.status === status && execution);
  }

  // Every provider that Patchbay knows by name leads to a scripted model, and none to its vendor.
  const model = await scriptedModel(patchbay);
  const provider = { kind: "anthropic", baseUrl: model.url, apiKey: model.apiKey };
  await scriptedModel(patchbay, { name: "codex", kind: "openai" });

  const upstream = await startRawServer();
  const repository = createRepository(join(folder, "repository"));
  const webhook = await make("/api/webhooks", { name: "Pager", url: upstream.url });
  const repo = await make("/api/repos", { name: "code", url: repository });
  const workspace = await make("/api/workspaces", { repositoryId: repo.id, name: "work" });
  const zip = zipOf({ "server.mjs": STDIO_SOURCE });
  const addBundle = async (): Promise<string> => created(await uploadBundle(patchbay, zip)).bundleId;
  const bundleId = await addBundle();
  await api("PUT", "/api/secrets/TOKEN", { value: "a shared secret" });

  const addServer = (fields: object = {}) => patchbay.addServer({ name: fresh(), url: upstream.url, ...fields });
  const plain = await addServer({ name: "plain", logPayloads: true });
  const guarded = await addServer({ name: "guarded", protection: "external" });
  const local = await patchbay.addServer(stdioFields({ name: "local" }));
  const failed = await addServer({ name: "failed", url: model.url });
  const protectedServer = await startProtectedServer(await startQuirkyProvider());
  const logins = loginsTo(patchbay, await addServer({ url: protectedServer.url, auth: { type: "oauth2" } }));
  await logins.logIn(owner);
  const client = bareClient("modern", endpoint(patchbay));
  await client.call("plain__echo");
  await client.call("local__echo", { text: "Hello" });
  upstream.options.tools = ["echo", "added"];
  await api("POST", `/api/mcp/servers/${plain.id}/test`);

  /** Returns the id of the approval that a call waits for. On a new server, whose tool nobody always allows. */
  async function ask(): Promise<string> {
    await client.call(`${(await addServer({ protection: "external" })).name}__echo`);
    return (await read("/api/approvals?status=pending"))[0].id;
  }
  async function allowAlways(): Promise<string> {
    const id = await ask();
    await apiWithCookie(patchbay, owner.cookie)("POST", `/api/approvals/${id}/approve`, { always: true });
    return id;
  }
  const approvals = [await allowAlways(), await ask()];
  const app = await oauthClient(patchbay);
  await app.signIn(owner);

  const agent = await addAgent(patchbay, { name: "helper", externalMcpServers: ["plain"] });
  await make("/api/agents/import", { repoId: repo.id, agentNames: ["imported"] });
  const team = await addTeam(patchbay, [(await addAgent(patchbay)).name]);
  model.reply = calling(["patchbay__save_artifact", { filename: "a.txt", content: "Text" }], ["plain__echo"]);
  const completed = await reaching("completed", run(api, agent.name));
  model.reply = () => ({ status: 400 });
  const broken = await reaching("failed", run(api, agent.name));
  model.reply = ({ prompt }) => (prompt.includes(UNANSWERED) ? NEVER : "Done.");
  const workflow = await addWorkflow(api, {
    work: { type: "agent", agent: "helper", prompt: "Go." },
    ask: { type: "human" },
  });
  const waiting = await reaching("waiting_for_input", runWorkflow(api, workflow));
  const chat = await make("/api/chats", { message: { text: "Hello" } });

  const servers = [plain, local, logins.record, failed];
  /** By the collection whose routes take them. */
  const records: Record<string, string[]> = {
    "/api/mcp/servers": servers.map(({ id }) => id),
    "/api/mcp/servers/discover": [repo.id],
    "/api/mcp/servers/upload": [bundleId],
    "/api/repos": [repo.id],
    "/api/workspaces": [workspace.id],
    "/api/providers": ["claude", "codex"],
    "/api/agents": ["imported", agent.name, team.leadAgentName],
    "/api/teams": [team.name],
    "/api/approvals": approvals,
    "/api/activity": [(await firstOf("/api/activity?server=plain")).id],
    "/api/notifications": [(await firstOf("/api/notifications")).id],
    "/api/webhooks": [webhook.id],
    "/api/executions": [completed.id, broken.id, waiting.id],
    "/api/chats": [chat.id],
    "/api/workflows": [workflow.id],
    "/api/members": [member.id],
    "/api/operator/organizations": [tenant.organizationId],
  };

  return {
    ...{ patchbay, owner, member, upstream, provider, repo, logins, app, zip, records },
    ...{ plain, guarded, local, workflow, completed, broken },
    ...{ make, read, eventually, firstOf, reaching, withKey, inBrowser, addServer, addBundle, ask, allowAlways },
    forgetAttempts: () => writeStored(patchbay, "delete from attempts"),
    callers: { owner: [withKey(owner), inBrowser(owner)], others: [withKey(member), withKey(tenant), {}] },
    /** All that a request may name as somewhere to go or something to run. */
    places: { url: upstream.url, modelUrl: model.url, repository, script: STDIO_FIXTURE },
    /** Real values for the fields that name a record. */
    references: {
      repoId: repo.id,
      repositoryId: repo.id,
      workspace_id: workspace.id,
      bundleId: await addBundle(),
      workflowId: workflow.id,
      session_id: completed.id,
      agent: agent.name,
      agentName: agent.name,
      parentTeamName: team.name,
      provider: "claude",
      server: "plain",
      member: owner.id,
      successor: owner.id,
      approvers: [member.id],
      externalMcpServers: ["plain", "local"],
      disabledServerIds: [plain.id],
      spawnTargets: [agent.name],
      canTrigger: [agent.name],
      mentionedAgentNames: [agent.name],
    },
  };
}
