import { describe, expect, onTestFinished, test } from "vitest";
import { limits } from "../workers/platform/limits.ts";
import { addAgent } from "./support/agents.ts";
import { connect } from "./support/clients.ts";
import { run, toolNames, until } from "./support/executions.ts";
import { addMember } from "./support/members.ts";
import { scriptedModel } from "./support/models.ts";
import type { Json } from "./support/patchbay.ts";
import { bareClient, ERAS, endpoint, failureText, textOf, withTools } from "./support/rpc.ts";
import { addRawServer, patchbayForThisFile } from "./support/setup.ts";

const patchbay = await patchbayForThisFile();
const mcp = endpoint(patchbay);
const deferred = withTools(mcp, "deferred");

const THE_THREE = ["ToolSearch", "CallTool", "CallReadOnlyTool"];

const numbered = (count: number) => Array.from({ length: count }, (_, index) => `tool_${index}`);
const tool = (name: string, description: string) => ({ name, description, inputSchema: { type: "object" } });
const namesOf = (tools: Json[]) => tools.map(({ name }) => name);

async function search(query: string, more = {}, target = mcp): Promise<Json> {
  return (await bareClient("modern", target).call("ToolSearch", { query, ...more })).result.structuredContent;
}

const found = async (...args: Parameters<typeof search>) => namesOf((await search(...args)).tools);

describe.each(ERAS)("a %s client", (era) => {
  test("gets a deferred list above 40 tools, and hears of the switch", async () => {
    const builtIn = await bareClient(era, withTools(mcp, "all")).tools();
    const server = await addRawServer(patchbay, { tools: numbered(41 - builtIn.length) });
    const client = await connect(era, mcp);
    expect(await client.toolNames()).toEqual(THE_THREE);
    expect(client.sdk.getInstructions()).toMatch(/^Most tools here load on demand/);
    expect(await (await connect(era, withTools(mcp, "all"))).toolNames()).toHaveLength(41);

    await client.listen();
    await patchbay.api("PUT", server.path, { disabledTools: ["tool_0"] });
    await expect.poll(() => client.heard.map(({ method }) => method)).toContain("notifications/tools/list_changed");
    expect(await client.toolNames()).toHaveLength(40);
    expect((await connect(era, mcp)).sdk.getInstructions()).toBeUndefined();
    expect(await (await connect(era, deferred)).toolNames()).toEqual(THE_THREE);
  });

  test("finds a definition unchanged, as text too, and calls the tool", async () => {
    const rich = {
      ...tool("tree.walk", "Walks a tree"),
      inputSchema: {
        type: "object",
        properties: { tree: { $ref: "#/$defs/node" } },
        $defs: { node: { type: "array", items: { $ref: "#/$defs/node" } } },
      },
      outputSchema: { type: "object" },
      annotations: { inventedHint: 1 },
      _meta: { "com.example/ui": 3 },
      invented: [null],
    };
    const { name } = await addRawServer(patchbay, { tools: ["other", rich] });
    const client = await connect(era, deferred);
    const result = await client.call("ToolSearch", { query: "walk trees", max_results: 1 });

    const [listed] = await bareClient(era, withTools(mcp, "all")).tools(`${name}__tree`);
    const fullName = `mcp__${name}__tree.walk`;
    expect(result.structuredContent).toEqual({ tools: [{ ...rich, name: listed.name, fullName }] });
    expect(JSON.parse(textOf(result))).toEqual(result.structuredContent);
    for (const spelling of [listed.name, fullName]) {
      expect(textOf(await client.call("CallTool", { name: spelling, arguments: { tree: [[]] } }))).toBe("tree.walk");
    }
  });

  test("hears of a change to a deferred list's names", async () => {
    const server = await addRawServer(patchbay, { tools: ["keep", "drop"] });
    const client = await connect(era, deferred);
    await client.listen();
    await patchbay.api("PUT", server.path, { disabledTools: ["drop"] });
    await expect.poll(() => client.heard.map(({ method }) => method)).toContain("notifications/tools/list_changed");
    expect(JSON.stringify(await client.sdk.listTools())).not.toContain("__drop");
  });
});

test("the block has every server's count within 2 KB, and then every name", async () => {
  await addRawServer(patchbay, { tools: numbered(400) }, { name: "large" });
  await addRawServer(patchbay, { tools: ["one", "two.dotted"] }, { name: "small" });
  const [{ description }, , twin] = await bareClient("modern", mcp).tools();

  expect(description.slice(0, 2048)).toMatch(/select:.*CallTool.*\n.*large \(400\), small \(2\)/);
  const all = namesOf(await bareClient("modern", withTools(mcp, "all")).tools());
  expect(description.split("\n").slice(2).join(" ").split(" ")).toEqual(all);
  expect(twin.annotations.readOnlyHint).toBe(true);
});

test.each(["some", "", "all&tools=deferred"])("?tools=%s is refused", async (value) => {
  const reply = await bareClient("modern", { ...mcp, url: `${mcp.url}?tools=${value}` }).request("tools/list");
  expect([reply.status, reply.body.error]).toEqual([400, 'tools: must be "all" or "deferred", or be left out.']);
});

test("one server's endpoint defers only when asked, and keeps to that server and its own names", async () => {
  const own = endpoint(patchbay, (await addRawServer(patchbay, { tools: [...numbered(50), "CallTool"] })).name);
  await addRawServer(patchbay, { tools: ["tool_elsewhere"] });
  const asked = bareClient("modern", withTools(own, "deferred"));

  expect(await bareClient("modern", own).tools()).toHaveLength(51);
  expect(namesOf(await asked.tools())).toEqual(THE_THREE);
  expect(await found("select:tool_7,tool_elsewhere", {}, own)).toEqual(["tool_7"]);
  // The server's own CallTool is the one that was listed, unless the list is deferred.
  expect(textOf((await bareClient("modern", own).call("CallTool", { name: "tool_7" })).result)).toBe("CallTool");
  expect(textOf((await asked.call("CallTool", { name: "tool_7" })).result)).toBe("tool_7");
  expect(textOf((await asked.call("CallTool", { name: "CallTool" })).result)).toBe("CallTool");
});

test("pinned tools are listed in full, up to the limit, unless they are switched off", async () => {
  const tools = numbered(limits.pinnedTools);
  const rules = { name: "first", pinnedTools: ["tool_0", "first__tool_1", "tool_2"], disabledTools: ["tool_2"] };
  await addRawServer(patchbay, { tools }, rules);
  const list = () => bareClient("legacy", deferred).tools();
  expect((await list()).slice(3)).toEqual([
    { name: "first__tool_0", inputSchema: { type: "object" } },
    { name: "first__tool_1", inputSchema: { type: "object" } },
  ]);

  await addRawServer(patchbay, { tools }, { name: "second", pinnedTools: tools });
  expect(await list()).toHaveLength(3 + limits.pinnedTools);
});

test("past the limit, an agent keeps its own pinned tools, as a client and in a run", async () => {
  const [own, ...others] = numbered(limits.pinnedTools + 1).reverse();
  await addRawServer(patchbay, { tools: [...others, own] }, { name: "pins", pinnedTools: others });
  const agent = await addAgent(patchbay, { externalMcpServers: ["pins"], pinnedMcpTools: { pins: [own] } });
  const asAgent = withTools({ ...mcp, url: `${mcp.url}/agents/${agent.name}` }, "deferred");
  const listed = namesOf(await bareClient("modern", asAgent).tools()).slice(THE_THREE.length);
  expect(listed).toHaveLength(limits.pinnedTools);
  expect(listed).toContain(`pins__${own}`);

  const model = await scriptedModel(patchbay);
  onTestFinished(() => model.close());
  model.reply = () => "Done.";
  await until(patchbay.api, await run(patchbay.api, agent.name), "completed");
  expect(toolNames(model.requests[0], "pins__").sort()).toEqual(listed.sort());
});

test("each form of query", async () => {
  const forge = [
    tool("create_issue", "Opens an issue"),
    tool("list_issues", "Lists the issues of a repository"),
    tool("search", "Looks through code"),
    tool("getRepository", ""),
    tool("Case", ""),
    tool("case", ""),
  ];
  const chat = [tool("send", "Posts a message about an issue"), tool("search", "在频道中搜索消息"), tool("a, b", "")];
  await addRawServer(patchbay, { tools: forge }, { name: "forge" });
  await addRawServer(patchbay, { tools: chat }, { name: "chat" });

  const expected: [string, unknown[]][] = [
    ["select:forge__search, mcp__chat__send,create_issue", ["forge__search", "chat__send", "forge__create_issue"]],
    ["SELECT: FORGE__GETREPOSITORY send send", ["forge__getRepository", "chat__send"]],
    ["select:forge__case", ["forge__case"]],
    ["select:a, b", [expect.stringMatching(/^chat__a__b_/)]],
    ["mcp__chat__search", ["chat__search"]],
    ["mcp__forge__l", ["forge__list_issues"]],
    ["open an issue", ["forge__create_issue"]],
    ["reposi", ["forge__getRepository"]],
    ["搜索", ["chat__search"]],
    ["+chat issue", ["chat__send"]],
    ["+orge +code", ["forge__search"]],
    ["server:chat issues", ["chat__send"]],
    ["xylophone", []],
  ];
  for (const [query, names] of expected) expect(await found(query, { max_results: 1 }), query).toEqual(names);

  expect(await search("select:search,forge__create_isue")).toEqual({
    tools: [],
    notes: [
      "Several tools are called search. Select one of these: chat__search, forge__search",
      expect.stringMatching(/^Unknown tool: forge__create_isue. The nearest names: forge__create_issue/),
    ],
  });
  expect((await search("server:forge")).names).toEqual(forge.map(({ name }) => `forge__${name}`));
  expect((await search("server:nope")).notes[0]).toMatch(/^Unknown server: nope. The servers: chat, forge/);
});

test("a search returns five tools, or as many as asked within the limits", async () => {
  await addRawServer(patchbay, { tools: numbered(30) }, { name: "many" });
  const counts = [undefined, 0, 7, 1000].map(async (max_results) => (await found("many", { max_results })).length);
  expect(await Promise.all(counts)).toEqual([5, 1, 7, limits.searchResults]);
  expect(await search(`select:${numbered(30)}`)).toMatchObject({ notes: [expect.stringContaining("25 names")] });

  const large = numbered(6).map((name) => tool(name, "large ".repeat(80_000)));
  await addRawServer(patchbay, { tools: large }, { name: "large" });
  const { tools, notes } = await search("server:large tool", { max_results: 6 });
  expect([tools.length, notes]).toEqual([4, [expect.stringMatching(/^Left out.*large__tool_4, large__tool_5$/)]]);
});

test.each([
  [{}, "query must be a string"],
  [{ query: " " }, "query must be a string"],
  [{ query: "a".repeat(limits.searchQueryLength + 1) }, "query is longer than the limit"],
  [{ query: "a", max_results: "many" }, "max_results must be a number"],
])("bad input gets its cause and the schema (%#)", async (given, cause) => {
  const text = failureText(await bareClient("legacy", mcp).call("ToolSearch", given));
  expect(text).toContain(cause);
  expect(text).toContain('"required":["query"]');
});

test("hidden tools take no place, move no score, and are in nobody else's results", async () => {
  const tools = [tool("one", "apple"), tool("two", "pear"), tool("three", "pear")];
  await addRawServer(patchbay, { tools }, { name: "open" });
  const theirs = { ...mcp, key: (await addMember(patchbay)).apiKey };
  const before = await found("apple pear", {}, theirs);
  expect(before).toEqual(["open__one", "open__two", "open__three"]);

  // If these counted, apples would be common, and the pears would come first.
  const apples = numbered(10).map((name) => tool(name, "apple"));
  await addRawServer(patchbay, { tools: apples }, { name: "mine", sharing: "private" });
  expect((await found("apple pear")).slice(0, 2)).toEqual(["open__two", "open__three"]);
  expect(await found("apple pear", {}, theirs)).toEqual(before);
});

test("thousands of tools, which are read in pages and listed in chunks, all reach callers at the same moment", async () => {
  const tools = numbered(900).map((name) => tool(name, `Über ${name} — ✓`));
  const servers = ["many-a", "many-b", "many-c"];
  for (const name of servers) await addRawServer(patchbay, { tools }, { name });
  const expected = servers.flatMap((server) => tools.map((each) => ({ ...each, name: `${server}__${each.name}` })));

  // The second round is served from the cache, which the first must have left whole.
  for (const _round of [1, 2]) {
    const listings = [...ERAS, ...ERAS].map((era) => bareClient(era, withTools(mcp, "all")).tools("many-"));
    for (const listing of await Promise.all(listings)) expect(listing).toEqual(expected);
  }
  expect(await found("899", { max_results: 3 })).toEqual(servers.map((server) => `${server}__tool_899`));
});
