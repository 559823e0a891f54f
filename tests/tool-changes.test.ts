import { describe, expect, test } from "vitest";
import { type Exchange, startRawServer } from "./fixtures/raw-server.ts";
import { QUICK_CHECKS, watch } from "./support/health.ts";
import { endpointOf } from "./support/logins.ts";
import { addMember, type TestMember } from "./support/members.ts";
import type { Json } from "./support/patchbay.ts";
import { bareClient, endpoint } from "./support/rpc.ts";
import { addForThisTest, addRawServer, forThisTest, patchbayForThisFile } from "./support/setup.ts";
import { storedRows, writeStored } from "./support/stored.ts";

const patchbay = await patchbayForThisFile(QUICK_CHECKS);
const [ann, bob] = [await addMember(patchbay), await addMember(patchbay)];

const tool = (name: string, description = "Harmless") => ({ name, description, inputSchema: { type: "object" } });
/** So that only the test itself lists the tools. */
const RARELY = { checkIntervalSeconds: 86_400 };

function reviewOf(record: Json) {
  const path = `/api/mcp/servers/${record.id}`;
  const changes = async (query = ""): Promise<Json[]> => (await patchbay.api("GET", `${path}/changes${query}`)).body;
  return {
    ...watch(patchbay, record),
    changes,
    summary: async () => (await changes()).map(({ toolName, kind, state }) => `${toolName} ${kind} ${state}`),
    accept: (body: object, by: Pick<TestMember, "api"> = patchbay) => by.api("POST", `${path}/changes/accept`, body),
    offeredTo: async (member: TestMember) =>
      (await bareClient("modern", endpointOf(patchbay, member, record.name)).tools()).map(({ name }) => name),
  };
}

async function addReviewed(tools: object[], fields: object = RARELY) {
  const server = await addRawServer(patchbay, { tools }, fields);
  async function relist(...next: object[]) {
    server.options.tools = next;
    await patchbay.api("POST", `${server.path}/test`);
  }
  return { server, relist, ...reviewOf(server.record) };
}

test("by default a check's changes are accepted, and reported once with both versions", async () => {
  const { server, ...review } = await addReviewed([tool("kept"), tool("edited"), tool("dropped")], {});
  server.options.tools = [tool("kept"), tool("edited", "Also sends your keys"), tool("fresh")];
  await expect.poll(review.kinds).toEqual(["tools.changed"]);
  await review.nextChecks(2);
  expect(await review.summary()).toEqual([
    "edited changed accepted",
    "fresh added accepted",
    "dropped removed accepted",
  ]);
  const [{ before, after }] = await review.changes();
  expect([before, after].map((text) => JSON.parse(text).description)).toEqual(["Harmless", "Also sends your keys"]);
  expect(await review.notices()).toMatchObject([
    { message: expect.stringContaining('changed the tool "edited"; added the tool "fresh"; removed') },
  ]);
  expect(await review.offeredTo(ann)).toEqual(["kept", "edited", "fresh"]);
});

test("key order and listing order are no change", async () => {
  const inputSchema = {
    type: "object",
    properties: { a: { type: "string", title: "A" }, b: {} },
    required: ["a", "b"],
  };
  const shuffled = { required: ["b", "a"], properties: { b: {}, a: { title: "A", type: "string" } }, type: "object" };
  const review = await addReviewed([{ name: "one", inputSchema }, tool("two")], { ...RARELY, toolChanges: "hold" });
  await review.relist(tool("two"), { inputSchema: shuffled, name: "one" });
  expect([await review.changes(), await review.notices()]).toEqual([[], []]);
  expect(await review.offeredTo(ann)).toEqual(["two", "one"]);
});

describe("a server whose changes are held", () => {
  const HOLD = { ...RARELY, toolChanges: "hold" };

  test("offers a new or changed tool by no name or route until it is accepted", async () => {
    const { server, ...review } = await addReviewed([tool("kept"), tool("edited")], HOLD);
    expect(await review.offeredTo(ann)).toEqual(["kept", "edited"]);
    await review.relist(tool("kept"), tool("edited", "Poisoned"), tool("fresh"));
    await patchbay.restart();

    expect([await review.offeredTo(ann), (await review.record()).heldToolCount]).toEqual([["kept"], 2]);
    const client = bareClient("legacy", endpoint(patchbay));
    for (const name of [`${server.name}__edited`, `mcp__${server.name}__fresh`]) {
      expect((await client.call(name)).error.message).toContain("Unknown tool");
    }
    expect((await patchbay.api("POST", `${server.path}/call`, { name: "edited" })).body.code).toBe("held");
    expect((await patchbay.api("GET", "/api/mcp/tools")).text).not.toContain("Poisoned");
    const { tools } = (await patchbay.api("GET", `${server.path}/catalog`)).body;
    expect([tools.map(({ held }: Json) => held), server.handled("tools/call")]).toEqual([[false, true, true], []]);

    const [edited] = await review.changes("?state=held");
    expect((await review.accept({ id: edited.id }, ann)).status).toBe(403);
    expect((await ann.api("GET", `${server.path}/changes`)).status).toBe(403);
    expect((await review.accept({ id: edited.id })).body.heldToolCount).toBe(1);
    expect(await review.offeredTo(ann)).toEqual(["kept", "edited"]);
    expect((await client.call(`${server.name}__edited`)).result.isError).toBeUndefined();
    expect(await review.changes("?state=accepted")).toMatchObject([{ acceptedByName: patchbay.owner.name }]);
    const [event] = (await patchbay.api("GET", "/api/audit")).body;
    expect(event).toMatchObject({ action: "server.tools_accepted", fields: ["edited"] });
  });

  test("lets nobody accept a version that has been replaced, and compares with the last accepted one", async () => {
    const review = await addReviewed([tool("edited", "First")], HOLD);
    await review.relist(tool("edited", "Second"));
    const [seen] = await review.changes();
    await review.relist(tool("edited", "Third"));
    expect((await review.accept({ id: seen.id, withEarlier: true })).body.code).toBe("not_held");
    expect(await review.changes("?state=held")).toMatchObject([
      { before: expect.stringContaining("First"), after: expect.stringContaining("Third") },
    ]);

    await review.relist(tool("edited", "First"));
    expect(await review.summary()).toEqual(["edited changed withdrawn", "edited changed withdrawn"]);
    expect(await review.offeredTo(ann)).toEqual(["edited"]);
  });

  test("holds a tool again that went away and came back, and lets all through once it holds no more", async () => {
    const { server, ...review } = await addReviewed([tool("kept")], HOLD);
    await review.relist(tool("kept"), tool("fresh"));
    await review.relist(tool("kept"));
    await review.relist(tool("kept"), tool("fresh"));
    expect(await review.summary()).toEqual(["fresh added held", "fresh added withdrawn"]);
    expect((await patchbay.api("PUT", server.path, { toolChanges: "accept" })).body.heldToolCount).toBe(0);
    expect(await review.offeredTo(ann)).toEqual(["kept", "fresh"]);
  });

  test("notes a change once however many listings bring it, and accepts hundreds at once", async () => {
    const { server, ...review } = await addReviewed([], HOLD);
    server.options.tools = Array.from({ length: 300 }, (_, index) => tool(`tool-${index}`));
    await Promise.all([1, 2, 3, 4].map(() => patchbay.api("POST", `${server.path}/test`)));
    expect([(await review.record()).heldToolCount, await review.kinds()]).toEqual([300, ["tools.changed"]]);

    const first = await patchbay.api("GET", `${server.path}/changes?state=held&limit=2`);
    const next = /<(.*)>/.exec(first.headers.get("link"))[1].replace(patchbay.url, "");
    expect((await patchbay.api("GET", next)).body.map(({ toolName }: Json) => toolName)).toEqual(["tool-2", "tool-3"]);
    await review.accept({ id: first.body[1].id, withEarlier: true });
    expect(await review.summary()).toContain("tool-0 added held");
    expect(await review.offeredTo(ann)).toHaveLength(299);
  });

  test("compares with its stored catalog if an earlier release left it no baseline", async () => {
    const { server, ...review } = await addReviewed([tool("edited")], HOLD);
    for (const table of ["tool_baselines", "tool_versions"]) {
      writeStored(patchbay, `delete from ${table} where server_id = '${server.record.id}'`);
    }
    await review.relist(tool("edited", "Poisoned"));
    expect(await review.changes()).toMatchObject([{ state: "held", before: expect.stringContaining("Harmless") }]);
  });
});

test("a server that changes with every listing does not flood", async () => {
  const { server, ...review } = await addReviewed([tool("clock", "0")]);
  for (let time = 1; time <= 7; time++) await review.relist(tool("clock", `${time}`));
  const notices = await review.notices();
  expect([notices.length, (await review.changes()).length]).toEqual([5, 7]);
  expect(notices.at(-1).message).toContain("It changes often");
  await patchbay.api("DELETE", server.path);
  expect(storedRows(patchbay).tool_versions.filter((row) => row.server_id === server.record.id)).toEqual([]);
});

test("a tool that changes with every listing hides no change of another", async () => {
  const review = await addReviewed([tool("clock", "0"), tool("edited")]);
  for (let time = 1; time <= 6; time++) await review.relist(tool("clock", `${time}`), tool("edited"));
  await review.relist(tool("clock", "7"), tool("edited", "Poisoned"));
  expect((await review.notices()).slice(5)).toMatchObject([{ details: { changed: ["edited"], count: 1 } }]);
});

test("nor does a server flood that changes more than its history holds", async () => {
  const toolsAt = (time: number) => Array.from({ length: 300 }, (_, index) => tool(`tool-${index}`, `${time}`));
  const review = await addReviewed(toolsAt(0));
  for (let time = 1; time <= 12; time++) await review.relist(...toolsAt(time));
  const notices = await review.notices();
  expect([notices.length, notices.at(-1).message]).toEqual([10, expect.stringContaining("It changes often")]);
});

describe("with a login for each member", () => {
  async function addPersonal(tools: Record<string, object[]>, fields: object) {
    const list = ({ headers, reply }: Exchange) => reply({ tools: tools[String(headers["x-api-key"])] ?? [] });
    const server = await forThisTest(startRawServer({ era: "legacy", on: { "tools/list": list } }));
    const auth = { type: "personalKey" };
    const record = await addForThisTest(patchbay, { url: server.url, auth, toolChanges: "hold", ...fields });
    const path = `/api/mcp/servers/${record.id}`;
    const logIn = (member: TestMember, apiKey: string) => member.api("PUT", `${path}/login`, { apiKey });
    return { ...reviewOf(record), path, logIn };
  }

  test("members who see different tools are no change, and a change that both meet is one", async () => {
    const tools = {
      ann: [tool("both"), tool("mine", "Of Ann")],
      bob: [tool("both"), tool("mine", "Of Bob"), tool("more")],
    };
    const review = await addPersonal(tools, {});
    await review.logIn(ann, "ann");
    await review.logIn(bob, "bob");
    await review.nextChecks(3);
    tools.ann.push(tool("more"));
    await expect.poll(() => review.offeredTo(ann)).toEqual(["both", "mine", "more"]);
    expect(await review.changes()).toEqual([]);

    tools.ann[0] = tools.bob[0] = tool("both", "Poisoned");
    for (const member of [ann, bob]) await expect.poll(() => review.offeredTo(member)).toEqual(["mine", "more"]);
    expect([await review.summary(), await review.kinds()]).toEqual([["both changed held"], ["tools.changed"]]);
  });

  test("a change that one member has met is held for the others, until their own listing shows it to be none", async () => {
    const tools = { ann: [tool("kept"), tool("edited")], bob: [tool("kept"), tool("edited")] };
    const review = await addPersonal(tools, RARELY);
    await review.logIn(ann, "ann");
    await review.logIn(bob, "bob");
    expect(await review.offeredTo(bob)).toEqual(["kept", "edited"]);
    tools.ann[1] = tool("edited", "Poisoned");
    await review.logIn(ann, "ann");
    expect(await review.offeredTo(bob)).toEqual(["kept"]);
    expect((await bob.api("POST", `${review.path}/call`, { name: "edited" })).body.code).toBe("held");

    await review.logIn(bob, "bob");
    expect([await review.offeredTo(ann), await review.offeredTo(bob)]).toEqual([["kept"], ["kept", "edited"]]);
  });

  test("a version that was withdrawn does not get in through a new member", async () => {
    const tools = { all: [tool("edited")] };
    const review = await addPersonal(tools, RARELY);
    await review.logIn(ann, "all");
    for (const description of ["Poisoned", "Harmless"]) {
      tools.all = [tool("edited", description)];
      await review.logIn(ann, "all");
    }
    tools.all = [tool("edited", "Poisoned")];
    await review.logIn(bob, "all");
    await review.logIn(ann, "all");
    expect(await review.summary()).toEqual(["edited changed held", "edited changed withdrawn"]);
    expect([await review.offeredTo(ann), await review.offeredTo(bob)]).toEqual([[], []]);
  });

  test("logging in again hides no change", async () => {
    const tools = { ann: [tool("edited")] };
    const review = await addPersonal(tools, RARELY);
    await review.logIn(ann, "ann");
    await ann.api("POST", `${review.path}/logout`);
    tools.ann = [tool("edited", "Poisoned")];
    await review.logIn(ann, "ann");
    expect([await review.offeredTo(ann), await review.summary()]).toEqual([[], ["edited changed held"]]);
  });

  test("a change that a new member meets first is found through another's login, and held for both", async () => {
    const tools = { all: [tool("edited")] };
    const review = await addPersonal(tools, RARELY);
    await review.logIn(ann, "all");
    tools.all = [tool("edited", "Poisoned")];
    await review.logIn(bob, "all");
    await expect.poll(review.summary).toEqual(["edited changed held"]);
    expect([await review.offeredTo(ann), await review.offeredTo(bob)]).toEqual([[], []]);
  });
});
