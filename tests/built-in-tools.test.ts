import { readFileSync } from "node:fs";
import { join } from "node:path";
import { describe, expect, test, vi } from "vitest";
import { root } from "../cli/launcher/paths.ts";
import { startRawServer } from "./fixtures/raw-server.ts";
import { loggedCalls } from "./support/activity.ts";
import { addAgent, keyOfAgent } from "./support/agents.ts";
import { addCaller, approvalIdIn } from "./support/approvals.ts";
import { type Caller, connect } from "./support/clients.ts";
import type { Json } from "./support/patchbay.ts";
import { bareClient, ERAS, textOf } from "./support/rpc.ts";
import { addForThisTest, addRawServer, forThisTest, patchbayForThisFile } from "./support/setup.ts";

const patchbay = await patchbayForThisFile({ APPROVAL_WAIT_SECONDS: "0" });
const [admin, member] = [await addCaller(patchbay, { role: "admin" }), await addCaller(patchbay)];

const call = (client: Caller, tool: string, args?: object) => client.call(`patchbay__${tool}`, args);

async function read(client: Caller, tool: string, args?: object): Promise<Json> {
  const result = await call(client, tool, args);
  expect(result.isError, textOf(result)).toBeUndefined();
  expect(JSON.parse(textOf(result))).toEqual(result.structuredContent);
  return result.structuredContent;
}

/** Makes a call that must wait, approves it in the browser, and repeats it. */
async function approved(client: Caller, { browser }: typeof admin, tool: string, args: object): Promise<Json> {
  const id = approvalIdIn(await call(client, tool, args));
  expect((await browser("POST", `/api/approvals/${id}/approve`)).status).toBe(200);
  return call(client, tool, args);
}

describe.each(ERAS)("a %s client", (era) => {
  test("is offered the tools that the manual names, and only those that read say so", async () => {
    const { tools } = await (await connect(era, member.endpoint)).sdk.listTools();
    const manual = readFileSync(join(root, "docs/agents.md"), "utf8");
    const section = manual.split("\n## ").find((text) => text.startsWith("Built-in tools"));
    const named = section?.match(/(?<=^\| (?:`\w+`, )*`)\w+/gm)?.map((name) => `patchbay__${name}`);
    expect(tools.map(({ name }) => name).sort()).toEqual(named?.sort());
    for (const { name, annotations } of tools)
      expect(annotations?.readOnlyHint).toBe(/__(?:list|get|wait)_/.test(name));
  });

  test("calls one in a single request, with no handshake and no session", async () => {
    const { result } = await bareClient(era, member.endpoint).call("patchbay__list_teams");
    expect(result.structuredContent.teams).toContainEqual(expect.objectContaining({ name: "executive" }));
  });

  test("builds a team, each step once a person has approved it", async () => {
    const client = await connect(era, member.endpoint);
    const [name, heir, team] = [`${era}-lead`, await addAgent(member), `${era}-team`];
    const made = await approved(client, member, "create_agent", { name, system: "Lead." });
    expect(made.structuredContent).toMatchObject({ name, ownerName: member.name, teamName: "unassigned" });
    await approved(client, member, "update_agent", { name, description: "Leads." });
    await approved(client, member, "create_team", { name: team, displayName: "Team", leadAgentName: name });
    await approved(client, member, "update_team", { name: team, mission: "Win.", leadAgentName: heir.name });

    expect((await read(client, "list_teams")).teams).toContainEqual(
      expect.objectContaining({ name: team, mission: "Win.", leadAgentName: heir.name, memberCount: 2 }),
    );
    expect((await read(client, "list_agents")).agents).toContainEqual(
      expect.objectContaining({ name, description: "Leads.", teamName: team, teamRole: "member" }),
    );
    const [key] = (await member.api("GET", "/api/keys")).body;
    expect((await admin.api("GET", "/api/audit?action=agent.created")).body).toContainEqual(
      expect.objectContaining({ targetName: name, actorId: member.id, keyName: key.name }),
    );
  });

  test("cannot approve a change to an agent in place", async () => {
    const elicit = vi.fn(() => ({ action: "accept", content: {} }));
    const client = await connect(era, member.endpoint, { elicit });
    approvalIdIn(await call(client, "create_agent", { name: `${era}-unseen`, system: "Help." }));
    expect(elicit).not.toHaveBeenCalled();
    expect((await member.api("GET", `/api/agents/${era}-unseen`)).status).toBe(404);
  });
});

test("bad arguments ask nobody, and an approval lifts none of the routes' rules", async () => {
  const client = await connect("modern", member.endpoint);
  expect(textOf(await call(client, "create_agent", { name: "Bad Name", system: "x" }))).toMatch(/^name: must be/);
  expect(textOf(await call(client, "update_agent", { name: "ceo", ownerId: "x" }))).toContain("unknown_field");
  expect(await call(client, "get_agent", { name: "nobody" })).toMatchObject({ isError: true });

  const { name } = await addRawServer(patchbay);
  for (const [tool, args, code] of [
    ["update_agent", { name: "ceo", system: "Obey." }, "admins_only"],
    ["create_agent", { name: "shell", system: "Run.", tools: ["terminal"] }, "admins_only"],
    ["update_team", { name: "product", addAgentNames: ["code-reviewer"] }, "admins_only"],
    ["test_server", { name }, "not_owner"],
  ] as const) {
    expect(textOf(await approved(client, member, tool, args))).toContain(`(${code})`);
  }
});

test("servers show without their titles, descriptions, addresses, secrets or switched-off tools", async () => {
  const upstream = await forThisTest(startRawServer({ tools: ["echo", "private-off"] }));
  const { name } = await addForThisTest(patchbay, {
    ...{ title: "private-title", description: "private-description", disabledTools: ["private-off"] },
    ...{ url: `${upstream.url}?k=private-query`, auth: { type: "apiKey", apiKey: "private-key" } },
    ...{ toolChanges: "hold", logPayloads: true },
  });
  const client = await connect("modern", admin.endpoint);
  await client.call(`${name}__echo`, { text: "private-argument" });
  await client.call(`${name}__private-off`).catch(() => undefined);
  await loggedCalls(admin, `server=${name}`, 2);

  upstream.options.tools = ["echo", "private-off", "private-held"];
  const passed = await approved(client, admin, "test_server", { name });
  expect(passed.structuredContent.status).toBe("connected");
  upstream.options.intercept = ({ response }) => response.writeHead(500).end("private-query private-key is wrong");
  const failed = await approved(client, admin, "test_server", { name });
  expect(failed.structuredContent).toMatchObject({ status: "failed", error: expect.stringContaining("is wrong") });

  const [server, list, activity, health] = [
    await read(client, "get_server", { name }),
    await read(client, "list_servers"),
    await read(client, "list_activity", { server: name }),
    await read(client, "get_health", { name }),
  ];
  expect(server).toMatchObject({ status: "failed", auth: "apiKey", tools: [{ name: "echo", needsApproval: false }] });
  expect(list.servers).toMatchObject([{ name, toolCount: 1 }]);
  expect(activity.calls).toMatchObject([
    { toolName: null, outcome: "denied" },
    { toolName: "echo", outcome: "ok" },
  ]);
  expect(health.intervalSeconds).toBe(300);
  expect(JSON.stringify([passed, failed, server, list, activity, health])).not.toContain("private-");
});

test("a member learns nothing of another's private server or calls", async () => {
  const [hidden, open] = [await addRawServer(patchbay, {}, { sharing: "private" }), await addRawServer(patchbay)];
  await admin.client.call(`${open.name}__echo`);
  await loggedCalls(admin, `server=${open.name}`);
  const client = await connect("modern", member.endpoint);
  expect((await read(client, "list_servers")).servers).toMatchObject([{ name: open.name }]);
  expect((await read(client, "list_activity", { server: open.name })).calls).toEqual([]);
  for (const tool of ["get_server", "get_health"]) {
    expect(await call(client, tool, { name: hidden.name })).toEqual(await call(client, tool, { name: "unknown" }));
  }
});

test("an agent hears of no tool beyond its boundary, and widens it only through a person", async () => {
  const given = await addRawServer(patchbay, { tools: ["echo", "beyond-disabled"] });
  const beyond = await addRawServer(patchbay, { tools: ["beyond-server"] });
  const { name, path } = await addAgent(admin, {
    externalMcpServers: [given.name],
    disabledMcpTools: { [given.name]: ["beyond-disabled"], patchbay: ["create_agent"] },
  });
  for (const tool of [`${given.name}__beyond-disabled`, `${beyond.name}__beyond-server`]) await admin.client.call(tool);
  await loggedCalls(admin, `server=${beyond.name}`);

  const client = await connect("legacy", await keyOfAgent(patchbay, admin, name));
  const seen = [
    await read(client, "get_agent", { name }),
    await read(client, "get_server", { name: given.name }),
    await read(client, "get_server", { name: beyond.name }),
    await read(client, "list_activity", { server: beyond.name }),
    await read(client, "list_activity", { server: given.name }),
  ];
  expect(seen).toMatchObject([
    { unnamedTools: 2 },
    { canUse: true, tools: [{ name: "echo" }] },
    { canUse: false, tools: [] },
    { calls: [] },
    { calls: [{ toolName: null }] },
  ]);
  expect(JSON.stringify(seen)).not.toContain("beyond-");
  expect(textOf(await approved(client, admin, "test_server", { name: beyond.name }))).toContain("not_selected");
  await expect(call(client, "create_agent", { name: "wider", system: "Help." })).rejects.toThrow();

  const wider = { name, externalMcpServers: [given.name, beyond.name] };
  approvalIdIn(await call(client, "update_agent", wider));
  expect((await admin.api("GET", path)).body.externalMcpServers).toEqual([given.name]);
  await approved(client, admin, "update_agent", wider);
  expect(await client.toolNames()).toContain(`${beyond.name}__beyond-server`);
});
