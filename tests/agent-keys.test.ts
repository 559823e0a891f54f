// What an organization starts with, and the ways to act as an agent: its keys, and clients that sign in to it.
import { describe, expect, test } from "vitest";
import { addAgent, keyOfAgent } from "./support/agents.ts";
import { addMember, addOrganization, apiWith, apiWithCookie, cookieOf } from "./support/members.ts";
import { decide, leadsTo, oauthClient, REDIRECT_URI } from "./support/oauth.ts";
import type { Json } from "./support/patchbay.ts";
import { bareClient, ERAS, withoutBuiltIns } from "./support/rpc.ts";
import { signInWithSdk } from "./support/sdk-sign-in.ts";
import { addRawServer, patchbayForThisFile } from "./support/setup.ts";
import { writeStored } from "./support/stored.ts";

const patchbay = await patchbayForThisFile({ SIGNUP: "open" });
const member = await addMember(patchbay);
const TEAMS = ["Executive", "Product", "Engineering", "Quality", "Design", "Meta — Builders", "Unassigned"];

const external = (tools: Json[]) => withoutBuiltIns(tools).map(({ name }) => name);
const statusAt = async (path: string, key: string) =>
  (await bareClient("modern", { url: patchbay.url + path, key }).request("tools/list")).status;

async function narrowAgent() {
  const [{ name: server }] = [await addRawServer(patchbay, { tools: ["a", "b"] }), await addRawServer(patchbay)];
  const agent = await addAgent(patchbay, { externalMcpServers: [server], disabledMcpTools: { [server]: ["b"] } });
  return { ...agent, endpoint: `/mcp/agents/${agent.name}`, offered: [`${server}__a`] };
}

describe("an organization", () => {
  async function signUp(email: string) {
    const person = { email, name: "New", password: "a long enough password" };
    return apiWithCookie(patchbay, cookieOf(await apiWith(patchbay)("POST", "/api/signup", person)));
  }

  test("starts with seven teams and their agents, once, however many ask first", async () => {
    const browser = await signUp("first@example.com");
    const replies = await Promise.all(Array.from({ length: 6 }, () => browser("GET", "/api/teams")));
    for (const { body } of replies) expect(body).toEqual(replies[0].body);
    expect(replies[0].body.map(({ displayName }: Json) => displayName)).toEqual(TEAMS);

    const agents = (await browser("GET", "/api/agents")).body;
    expect(agents.filter(({ teamRole }: Json) => teamRole === "lead")).toHaveLength(7);
    for (const agent of agents) expect(agent).toMatchObject({ isBuiltIn: true, tools: [], externalMcpServers: [] });
  });

  test("can give a built-in agent a key before anything else", async () => {
    const { key } = await keyOfAgent(patchbay, { api: await signUp("second@example.com") }, "ceo");
    expect(await statusAt("/mcp/agents/ceo", key)).toBe(200);
  });

  test("from before there were agents has their endpoints after the upgrade", async () => {
    const { organizationId, apiKey } = await addOrganization(patchbay);
    for (const table of ["teams", "agents"]) {
      writeStored(patchbay, `delete from ${table} where organization_id = '${organizationId}'`);
    }
    await patchbay.restart();
    expect(await statusAt("/mcp/agents/code-reviewer", apiKey)).toBe(200);
  });
});

describe("an agent's key", () => {
  test("keeps to the boundary, opens no other agent and no route, and is listed with its agent", async () => {
    const agent = await narrowAgent();
    const { key, client } = await keyOfAgent(patchbay, member, agent.name);
    expect(external(await client.tools())).toEqual(agent.offered);
    expect([await statusAt(agent.endpoint, key), await statusAt("/mcp/agents/ceo", key)]).toEqual([200, 403]);
    expect((await apiWith(patchbay, { "x-api-key": key })("PUT", agent.path, {})).status).toBe(403);
    expect((await member.api("GET", "/api/keys")).body.map((each: Json) => each.agent)).toEqual([agent.name, null]);
  });

  test.each([
    [{ agent: "ceo", scopes: ["mcp", "manage"] }, "scopes"],
    [{ agent: "nobody", scopes: ["mcp"] }, "agent"],
    [{ agent: "", scopes: ["mcp"] }, "agent"],
  ])("with %j is refused", async (fields, field) => {
    const reply = await member.api("POST", "/api/keys", { name: "refused", ...fields });
    expect(reply).toMatchObject({ status: 400, body: { field } });
  });
});

test.each(ERAS)("the %s SDK signs in to an agent, given only its URL", async (era) => {
  const agent = await narrowAgent();
  const { sdk, saved } = await signInWithSdk(era, patchbay.url + agent.endpoint, REDIRECT_URI, async (url) => {
    return new URL((await decide(patchbay, member, await leadsTo(url))).body.url);
  });
  expect(external((await sdk.listTools()).tools)).toEqual(agent.offered);
  for (const path of ["/mcp", "/mcp/agents/ceo"]) expect(await statusAt(path, saved.tokens.access_token)).toBe(401);
});

test("an agent names the members who have a key or a client for it, to those who can manage it", async () => {
  const [agent, client] = [await narrowAgent(), await oauthClient(patchbay)];
  const usedBy = async ({ api }: Json = patchbay) => (await api("GET", agent.path)).body.usedBy;
  const { name } = (await member.api("GET", "/api/me")).body.user;
  await keyOfAgent(patchbay, member, "ceo");
  expect(await usedBy()).toEqual([]);
  await client.signIn(member, { resource: patchbay.url + agent.endpoint });
  expect(await usedBy()).toEqual([name]);
  for (const holder of [member, patchbay]) await keyOfAgent(patchbay, holder, agent.name);
  expect(await usedBy()).toEqual([name, patchbay.owner.name].sort());
  expect(await usedBy(member)).toEqual([]);
});

test("deleting an agent ends everyone's keys and grants of it, and restoring brings none back", async () => {
  const [agent, client] = [await narrowAgent(), await oauthClient(patchbay)];
  const resource = patchbay.url + agent.endpoint;
  const tokens = await client.signIn(member, { resource });
  const { key } = await keyOfAgent(patchbay, member, agent.name);
  const bystander = await keyOfAgent(patchbay, member, "ceo");
  const statuses = () => Promise.all([key, tokens.access_token].map((each) => statusAt(agent.endpoint, each)));
  expect(await statuses()).toEqual([200, 200]);

  await patchbay.api("DELETE", agent.path);
  expect((await decide(patchbay, member, await leadsTo(client.authorizationUrl({ resource })))).status).toBe(404);
  await patchbay.api("POST", "/api/agents", { name: agent.name, system: "Again." });
  expect(await statuses()).toEqual([401, 401]);
  expect((await client.refresh(tokens.refresh_token)).status).toBe(400);
  expect(await statusAt("/mcp", bystander.key)).toBe(200);
});
