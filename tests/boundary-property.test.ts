import fc from "fast-check";
import { expect, test } from "vitest";
import { fullName, wireName } from "../workers/catalog/names.ts";
import { text } from "./fixtures/notebook.ts";
import { startSdkServer } from "./fixtures/sdk-servers.ts";
import { seeded } from "./support/fuzz.ts";
import { addMember, ownerOf } from "./support/members.ts";
import { created, type Json } from "./support/patchbay.ts";
import { bareClient, ERAS, textOf, withTools } from "./support/rpc.ts";
import { forThisFile, patchbayForThisFile } from "./support/setup.ts";

// One name begins like the other, and each tool's name is spelled in a way of its own.
const SERVERS = ["docs", "docs-2"];
const TOOLS = ["plain", "two__parts", "dotted.name"];
const AGENTS = ["left", "right"];
const ROUTES = ["direct", "CallTool"];

const patchbay = await patchbayForThisFile({ RATE_LIMIT_PER_MINUTE: "0", APPROVAL_WAIT_SECONDS: "0" });
const members = { owner: await ownerOf(patchbay), guest: await addMember(patchbay) };
const stranger = await addMember(patchbay);
const builtIns = await bareClient("modern", { url: `${patchbay.url}/mcp`, key: patchbay.apiKey }).tools();
const BUILT_IN = builtIns.slice(0, 1).map(({ name }) => name.replace("patchbay__", ""));
const GROUPS = [...SERVERS.map((server) => ({ server, tools: TOOLS })), { server: "patchbay", tools: BUILT_IN }];

const upstreams = await Promise.all(
  SERVERS.map(async (name) => {
    const { url, notebook } = await forThisFile(startSdkServer("legacy"));
    return { name, notebook, path: `/api/mcp/servers/${(await patchbay.addServer({ name, url })).id}` };
  }),
);
for (const name of AGENTS) created(await patchbay.api("POST", "/api/agents", { name, system: "Help." }));
const keys = new Map<string, string>();
for (const [who, { api }] of Object.entries(members)) {
  for (const agent of [undefined, ...AGENTS]) {
    keys.set(`${who} ${agent}`, created(await api("POST", "/api/keys", { name: "test", scopes: ["mcp"], agent })).key);
  }
}

const mostly = <T>(usual: T, other: fc.Arbitrary<T>) => fc.oneof({ weight: 2, arbitrary: fc.constant(usual) }, other);
const each = <T>(names: string[], value: fc.Arbitrary<T>) =>
  fc.record(Object.fromEntries(names.map((name) => [name, value])));
const rules = fc.record(Object.fromEntries(GROUPS.map(({ server, tools }) => [server, fc.subarray(tools)])), {
  requiredKeys: [],
});

const worlds = fc.record({
  servers: each(
    SERVERS,
    fc.record({
      offers: mostly(TOOLS, fc.subarray(TOOLS)),
      enabled: mostly(true, fc.boolean()),
      sharing: mostly("organization", fc.constantFrom("private", "guest", "stranger")),
      disabledTools: fc.subarray(TOOLS, { maxLength: 1 }),
      pinnedTools: fc.subarray(TOOLS),
    }),
  ),
  agents: each(
    AGENTS,
    fc.record({
      externalMcpServers: mostly(SERVERS, fc.subarray(SERVERS)),
      disabledMcpTools: rules,
      allowedMcpTools: mostly({}, rules),
      pinnedMcpTools: rules,
    }),
  ),
});
const callers = fc.record({
  who: fc.constantFrom("owner", "guest"),
  keyAgent: fc.constantFrom(undefined, ...AGENTS),
  path: fc.constantFrom("", "", ...AGENTS.map((name) => `/agents/${name}`), "/servers/docs"),
  era: fc.constantFrom(...ERAS),
});
type Value<Arbitrary> = Arbitrary extends fc.Arbitrary<infer T> ? T : never;
type World = Value<typeof worlds>;
type Caller = Value<typeof callers>;

const RESTRICTIONS: Record<string, (server: Json, agent: Json, name: string, tool: string) => unknown> = {
  switchOff: (server) => (server.enabled = false),
  unshare: (server) => (server.sharing = "private"),
  disableTool: (server, _agent, _name, tool) => server.disabledTools.push(tool),
  deselect: (_server, agent, name) => (agent.externalMcpServers = agent.externalMcpServers.filter((it) => it !== name)),
  disableForAgent: (_server, { disabledMcpTools: off }, name, tool) => (off[name] = [...(off[name] ?? []), tool]),
  nameFewer: (_server, { allowedMcpTools: named }, name, tool) =>
    (named[name] = (named[name] ?? TOOLS).filter((it) => it !== tool)),
};
const restrictions = fc.record({
  kind: fc.constantFrom(...Object.keys(RESTRICTIONS)),
  server: fc.constantFrom(...SERVERS),
  tool: fc.constantFrom(...TOOLS),
});

async function setUp(world: World): Promise<void> {
  const put = async (path: string, body: object) => expect((await patchbay.api("PUT", path, body)).status).toBe(200);
  for (const { name, notebook, path } of upstreams) {
    const { offers, sharing, ...fields } = world.servers[name];
    for (const tool of Object.keys(notebook.tools)) delete notebook.tools[tool];
    for (const tool of offers) notebook.tools[tool] = () => text(fullName(name, tool));
    await patchbay.api("POST", `${path}/test`);
    await put(path, { ...fields, sharing: { guest: [members.guest.id], stranger: [stranger.id] }[sharing] ?? sharing });
  }
  for (const name of AGENTS) await put(`/api/agents/${name}`, world.agents[name]);
}

/** The rules as the docs state them, written apart from the code that enforces them. */
function expectedFor(world: World, { who, keyAgent, path }: Caller): string[] {
  const [, kind, named] = path.split("/");
  if (kind === "agents" && keyAgent !== undefined && keyAgent !== named) return [];
  const agent = world.agents[kind === "agents" ? named : keyAgent];
  return GROUPS.flatMap(({ server, tools }) => {
    const {
      offers = tools,
      enabled = true,
      sharing = "organization",
      disabledTools = [],
    } = world.servers[server] ?? {};
    const isSelected = !agent || server === "patchbay" || agent.externalMcpServers.includes(server);
    const isShared = who === "owner" || sharing === "organization" || sharing === who;
    if (!enabled || !isShared || !isSelected || (kind === "servers" && server !== named)) return [];
    const only = agent?.allowedMcpTools[server];
    const off = [...disabledTools, ...(agent?.disabledMcpTools[server] ?? [])];
    const usable = offers.filter((tool) => !off.includes(tool) && (only?.includes(tool) ?? true));
    return [...usable.map((tool) => fullName(server, tool)), ...(only || server === "patchbay" ? [] : [server])];
  }).sort();
}

/** The full names of the tools that a caller can reach, and the servers whose prompts and resources they can. */
async function observe({ who, keyAgent, path, era }: Caller): Promise<string[]> {
  const target = { url: `${patchbay.url}/mcp${path}`, key: keys.get(`${who} ${keyAgent}`) };
  const client = bareClient(era, withTools(target, "all"));
  const isOwn = (server: string) => path === `/servers/${server}`;
  const ask = async (method: string, params?: object) => (await client.request(method, params)).body.result;
  const list = async (kind: string) => (await ask(`${kind}/list`))?.[kind].map(({ uri, name }) => uri ?? name) ?? [];
  const search = async (query: string) =>
    (await client.call("ToolSearch", { query, max_results: 25 })).result?.structuredContent ?? { tools: [] };

  const [listed, prompts, resources] = await Promise.all(["tools", "prompts", "resources"].map(list));
  const deferred =
    (await bareClient(era, withTools(target, "deferred")).request("tools/list")).body.result?.tools ?? [];
  expect(
    deferred[0]?.description
      .split("\n")
      .slice(2)
      .flatMap((line) => line.split(" ")) ?? [],
  ).toEqual(listed);
  expect(listed).toEqual(expect.arrayContaining(deferred.slice(3).map(({ name }) => name)));

  const reached: string[] = [];
  const agree = (subject: string, views: Record<string, boolean>) => {
    expect(new Set(Object.values(views)).size, `${subject}: ${JSON.stringify(views)}`).toBe(1);
    if (views.listed) reached.push(subject);
  };
  for (const { server, tools } of GROUPS) {
    const [ofServer, byKeyword] = await Promise.all([search(`server:${server}`), search(`+${server} tool`)]);
    const probes = tools.map(async (tool) => {
      const full = fullName(server, tool);
      const name = isOwn(server) ? tool : wireName(server, tool);
      const isIn = (found: Json) => found.tools.some((it) => it.fullName === full);
      const views = { listed: listed.includes(name), named: !!ofServer.names?.includes(name), found: isIn(byKeyword) };
      for (const spelling of new Set([name, full, wireName(server, tool), `${server}__${tool}`])) {
        views[`select:${spelling}`] = isIn(await search(`select:${spelling}`));
        for (const route of ROUTES) {
          const { result } = await (route === "direct"
            ? client.call(spelling)
            : client.call(route, { name: spelling }));
          const said = textOf(result) ?? "Unknown tool";
          if (server !== "patchbay" && !said.startsWith("Unknown tool")) expect(said).toBe(full);
          views[`${route} ${spelling}`] = !said.startsWith("Unknown tool");
        }
      }
      agree(full, views);
    });
    await Promise.all(probes);
    if (server === "patchbay") continue;

    const name = isOwn(server) ? "summarize" : `${server}__summarize`;
    const uri = `${isOwn(server) ? "" : `patchbay://${server}/`}note://cover`;
    const argument = { name: "topic", value: "" };
    agree(server, {
      listed: prompts.includes(name),
      got: !!(await ask("prompts/get", { name, arguments: { topic: "x" } })),
      completed: !!(await ask("completion/complete", { ref: { type: "ref/prompt", name }, argument })),
      resourceListed: resources.includes(uri),
      // On one server's endpoint, any URI is that server's to read.
      ...((isOwn(server) || !path.startsWith("/servers")) && { read: !!(await ask("resources/read", { uri })) }),
    });
  }
  return reached.sort();
}

test("listing, searching and calling agree with the rules, and a restriction never adds access", async () => {
  const seen = { reached: 0, lost: 0 };
  const property = fc.asyncProperty(worlds, fc.tuple(callers, callers), restrictions, async (world, pair, added) => {
    async function observeAll(current: World): Promise<string[][]> {
      await setUp(current);
      const observed = await Promise.all(pair.map(observe));
      expect(observed).toEqual(pair.map((caller) => expectedFor(current, caller)));
      return observed;
    }
    const narrower: World = JSON.parse(JSON.stringify(world));
    for (const agent of Object.values(narrower.agents)) {
      RESTRICTIONS[added.kind](narrower.servers[added.server], agent, added.server, added.tool);
    }

    const before = await observeAll(world);
    for (const [at, after] of (await observeAll(narrower)).entries()) {
      expect(before[at]).toEqual(expect.arrayContaining(after));
      seen.reached += after.length;
      seen.lost += before[at].length - after.length;
    }
  });
  await fc.assert(property, { ...seeded(16), endOnFailure: true });
  // So that the generators cannot drift into worlds where nothing is allowed, or nothing is taken away.
  expect(seen.reached).toBeGreaterThan(40);
  expect(seen.lost).toBeGreaterThan(10);
}, 180_000);
