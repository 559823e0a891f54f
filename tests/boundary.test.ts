import { describe, expect, test } from "vitest";
import { addAgent, keyOfAgent } from "./support/agents.ts";
import { connect } from "./support/clients.ts";
import type { Json } from "./support/patchbay.ts";
import { bareClient, type Endpoint, ERAS, type Era, textOf, withTools } from "./support/rpc.ts";
import { addRawServer, addSdkServer, patchbayForThisFile } from "./support/setup.ts";

const patchbay = await patchbayForThisFile();

/** With a key that is bound to it, and each way to meet its boundary that has qualified names. */
async function addBoundAgent(fields: object) {
  const { name, path } = await addAgent(patchbay, fields);
  const { key } = await keyOfAgent(patchbay, patchbay, name);
  const at = (rest: string): Endpoint => ({ url: `${patchbay.url}/mcp${rest}`, key });
  return {
    at,
    endpoints: [at(""), at(`/agents/${name}`), { ...at(`/agents/${name}`), key: patchbay.apiKey }],
    change: async (changes: object) => expect((await patchbay.api("PUT", path, changes)).status).toBe(200),
  };
}

/** All that a caller can learn of one server's tool, prompt and resource, by every method. */
async function probe(era: Era, target: Endpoint, server: string): Promise<string> {
  const client = bareClient(era, withTools(target, "all"));
  const [tool, prompt, uri] = [`${server}__echo`, `${server}__summarize`, `patchbay://${server}/note://cover`];
  const argument = { name: "topic", value: "" };
  const requests: [string, object?][] = [
    ...["tools", "prompts", "resources", "resources/templates"].map((kind): [string] => [`${kind}/list`]),
    ["tools/call", { name: tool }],
    ["tools/call", { name: `mcp__${tool}` }],
    ...["CallTool", "CallReadOnlyTool"].map((name): Json => ["tools/call", { name, arguments: { name: tool } }]),
    ...[`select:${tool}`, `select:mcp__${tool}`, tool, `server:${server}`].map(
      (query): Json => ["tools/call", { name: "ToolSearch", arguments: { query } }],
    ),
    ["prompts/get", { name: prompt, arguments: { topic: "x" } }],
    ["resources/read", { uri }],
    ["completion/complete", { ref: { type: "ref/prompt", name: prompt }, argument }],
    ["completion/complete", { ref: { type: "ref/resource", uri }, argument }],
    era === "modern" ? ["server/discover"] : ["initialize", { protocolVersion: "2025-11-25" }],
  ];
  const replies = await Promise.all(requests.map(([method, params]) => client.request(method, params)));
  return replies.map(({ status, body }) => `${status} ${body.code ?? JSON.stringify(body)}`).join("\n");
}

test("what one member has just listed or searched as one agent is not shown to another", async () => {
  const [first, second] = [await addRawServer(patchbay), await addRawServer(patchbay)];
  const one = await addBoundAgent({ externalMcpServers: [first.name] });
  const other = await addBoundAgent({ externalMcpServers: [second.name] });
  expect(await probe("modern", one.at(""), second.name)).toContain(`${first.name}__echo`);

  const client = bareClient("modern", withTools(other.at(""), "all"));
  const seen = JSON.stringify([await client.tools(), (await client.call("ToolSearch", { query: "echo" })).result]);
  expect(seen).toContain(`${second.name}__echo`);
  expect(seen).not.toContain(`${first.name}__`);
});

describe.each(ERAS)("for a %s client", (era) => {
  test("a server outside the boundary answers as it did before it existed, and sees nothing", async () => {
    const given = await addRawServer(patchbay, { tools: ["echo"] });
    const agent = await addBoundAgent({ externalMcpServers: [given.name] });
    const endpoints = [...agent.endpoints, agent.at(`/servers/${given.name}`), agent.at("/servers/vault")];
    const probeAll = () => Promise.all(endpoints.map((target) => probe(era, target, "vault")));
    const before = await probeAll();

    const vault = await addSdkServer(patchbay, "modern", { name: "vault", pinnedTools: ["echo"] });
    const heard = vault.requests.length;
    expect(await probeAll()).toEqual(before);
    expect(vault.requests).toHaveLength(heard);

    await agent.change({ externalMcpServers: ["vault"] });
    expect(await probe(era, agent.at(""), "vault")).toContain("Contents of note://cover");
  });

  test("a tool that is disabled for the agent answers as it did before it existed, and never runs", async () => {
    const server = await addRawServer(patchbay, { tools: ["echo_twice"] });
    const rules = { [server.name]: ["echo"] };
    const agent = await addBoundAgent({
      externalMcpServers: [server.name],
      disabledMcpTools: rules,
      pinnedMcpTools: rules,
    });
    const endpoints = [...agent.endpoints, agent.at(`/servers/${server.name}`)];
    const probeAll = () => Promise.all(endpoints.map((target) => probe(era, target, server.name)));
    const before = await probeAll();

    server.options.tools = ["echo_twice", "echo"];
    expect((await patchbay.api("POST", `${server.path}/test`)).body.toolCount).toBe(2);
    expect(await probeAll()).toEqual(before);
    await expect((await connect(era, agent.at(`/servers/${server.name}`))).call("echo")).rejects.toThrow(
      "Unknown tool",
    );
    expect(server.handled("tools/call")).toEqual([]);
  });

  test("rules that are left behind grant nothing, nor does a deleted server's name", async () => {
    const first = await addSdkServer(patchbay, "legacy", { name: "notes" });
    const rules = { notes: ["echo"] };
    const agent = await addBoundAgent({});
    const endpoints = [...agent.endpoints, agent.at("/servers/notes")];
    const probeAll = () => Promise.all(endpoints.map((target) => probe(era, target, "notes")));
    const without = await probeAll();

    await agent.change({ externalMcpServers: ["notes"], allowedMcpTools: rules, pinnedMcpTools: rules });
    const client = await connect(era, withTools(agent.at(""), "deferred"));
    expect(await client.toolNames()).toEqual(["ToolSearch", "CallTool", "CallReadOnlyTool", "notes__echo"]);
    expect(textOf(await client.call("CallTool", { name: "notes__echo", arguments: { text: "hi" } }))).toBe("hi");

    await agent.change({ externalMcpServers: [] });
    expect(await probeAll()).toEqual(without);

    await agent.change({ externalMcpServers: ["notes"] });
    await patchbay.api("DELETE", first.path);
    await addSdkServer(patchbay, "legacy", { name: "notes" });
    expect(await probeAll()).toEqual(without);
  });
});
