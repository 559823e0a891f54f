import { expect, test } from "vitest";
import { addAgent, keyOfAgent } from "./support/agents.ts";
import { addMember } from "./support/members.ts";
import type { Json, Reply } from "./support/patchbay.ts";
import { addForThisTest, addRawServer, patchbayForThisFile } from "./support/setup.ts";

const patchbay = await patchbayForThisFile();
const { api } = patchbay;
const member = await addMember(patchbay, { name: "Mia Member" });

const preview = (draft: object, caller = api) => caller("POST", "/api/agents/access-preview", draft);
const serverIn = ({ body }: Reply, name: string): Json => body.servers.find((each: Json) => each.serverName === name);
const rulings = (reply: Reply, name: string) =>
  Object.fromEntries(serverIn(reply, name).tools.map((tool: Json) => [tool.name, `${tool.verdict} ${tool.reason}`]));

test("names the deciding rule of each tool, in agreement with the agent's endpoint and with a draft", async () => {
  const rules = { approval: "writes", readOnlyTools: ["read"], autoTools: ["log"], disabledTools: ["wipe"] };
  const notes = await addRawServer(patchbay, { tools: ["read", "log", "write", "drop", "wipe"] }, rules);
  const files = await addRawServer(patchbay, { tools: ["list", "move"] });
  const other = await addRawServer(patchbay);
  const boundary = {
    externalMcpServers: [notes.name, files.name],
    disabledMcpTools: { [notes.name]: [`mcp__${notes.name}__drop`], patchbay: ["patchbay__list_servers"] },
    allowedMcpTools: { [files.name]: ["list"] },
  };
  const agent = await addAgent(patchbay, boundary);
  const saved = await api("GET", `${agent.path}/access`);

  expect(rulings(saved, notes.name)).toEqual({
    read: "allow read_only",
    log: "allow tool_auto",
    write: "ask not_read_only",
    drop: "deny disabled_for_agent",
    wipe: "deny tool_disabled",
  });
  expect(rulings(saved, files.name)).toEqual({ list: "allow permitted", move: "deny not_named_by_agent" });
  expect(serverIn(saved, other.name)).toMatchObject({
    selected: false,
    verdict: "deny",
    tools: [{ reason: "not_selected", explanation: "The agent has not been given this server." }],
  });
  expect(rulings(saved, "patchbay")).toMatchObject({
    list_servers: "deny disabled_for_agent",
    list_agents: "allow read_only",
    update_agent: "ask changes_agents",
  });

  const narrowed = await preview({ ...boundary, selectedOnly: true });
  expect(narrowed.body.servers).toEqual(saved.body.servers.filter(({ selected }: Json) => selected));

  const available = saved.body.servers.flatMap(({ serverName, tools }: Json) =>
    tools.filter(({ verdict }: Json) => verdict !== "deny").map(({ name }: Json) => `${serverName}__${name}`),
  );
  const { client } = await keyOfAgent(patchbay, patchbay, agent.name, "/mcp?tools=all");
  expect((await client.tools()).map(({ name }) => name).sort()).toEqual(available.sort());
  expect((await preview(boundary)).body).toEqual(saved.body);
});

test("answers for the caller, and says nothing of a server that they cannot see", async () => {
  const hidden = await addRawServer(patchbay, {}, { sharing: "private" });
  const agent = await addAgent(patchbay, { externalMcpServers: [hidden.name] });
  expect(rulings(await api("GET", `${agent.path}/access`), hidden.name)).toEqual({ echo: "allow permitted" });

  const theirs = await member.api("GET", `${agent.path}/access`);
  expect(theirs.body.member).toEqual({ id: member.id, name: "Mia Member" });
  expect(serverIn(theirs, hidden.name)).toBeUndefined();
  expect((await preview({ externalMcpServers: [hidden.name] }, member.api)).body).toEqual(theirs.body);

  const admin = await addMember(patchbay, { role: "admin" });
  expect(rulings(await admin.api("GET", `${agent.path}/access`), hidden.name)).toEqual({ echo: "deny not_shared" });
});

test("says whose credentials a call uses, and none of their values", async () => {
  await api("PUT", "/api/secrets/TOKEN", { value: "sealed-for-all" });
  const open = await addRawServer(patchbay);
  const add = (fields: object) => addForThisTest(patchbay, { url: open.url, ...fields });
  const servers = [
    open,
    await add({ auth: { type: "apiKey", apiKey: "sealed-for-one" } }),
    await add({ auth: { type: "personalKey" } }),
    await add({ envKeys: ["TOKEN"], headers: { "X-Token": ["$", "{TOKEN}"].join("") } }),
  ];
  const reply = await preview({}, member.api);
  expect(servers.map(({ name }) => serverIn(reply, name))).toMatchObject([
    { credentials: [], needsLogin: false },
    { credentials: ["owner"], ownerName: "Olive Owner" },
    { credentials: ["member"], needsLogin: true },
    { credentials: ["owner", "organization"] },
  ]);
  expect(reply.text).not.toContain("sealed-for");
});

test("refuses a malformed draft, and knows no deleted agent", async () => {
  expect((await preview({ allowedMcpTools: { notes: "read" } })).body.field).toBe("allowedMcpTools.notes");
  expect((await preview({ disabledTools: {} })).body.code).toBe("unknown_field");
  const agent = await addAgent(patchbay);
  await api("DELETE", agent.path);
  expect((await api("GET", `${agent.path}/access`)).status).toBe(404);
});

test("the tool groups start with the built-in tools, and give each tool's cost", async () => {
  const server = await addRawServer(
    patchbay,
    { tools: ["read", "write"] },
    { readOnlyTools: ["read"], pinnedTools: ["write"] },
  );
  const [builtIn, ...groups] = (await api("GET", "/api/mcp/tools")).body;
  expect(builtIn).toMatchObject({ serverName: "patchbay", builtIn: true, enabled: true });
  expect(builtIn.tools).toContainEqual(
    expect.objectContaining({ fullName: "mcp__patchbay__list_agents", readOnly: true }),
  );

  const [read, write] = (await api("GET", `${server.path}/catalog`)).body.tools;
  expect(groups.find(({ serverName }: Json) => serverName === server.name).tools).toMatchObject([
    { name: "read", tokens: read.tokens, readOnly: true, pinned: false },
    { name: "write", tokens: write.tokens, readOnly: false, pinned: true },
  ]);
});
