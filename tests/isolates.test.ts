// Two copies of the Worker over the same storage, with the Durable Objects in a third isolate.
import { join } from "node:path";
import { setTimeout as sleep } from "node:timers/promises";
import { describe, expect, test } from "vitest";
import { root } from "../cli/launcher/paths.ts";
import { text } from "./fixtures/notebook.ts";
import { startProtectedServer } from "./fixtures/protected-server.ts";
import { refuse } from "./fixtures/raw-server.ts";
import { addAgent } from "./support/agents.ts";
import { addGuardedServer, approvalIdIn, pendingFor } from "./support/approvals.ts";
import { connect } from "./support/clients.ts";
import { addOAuthServer } from "./support/logins.ts";
import { addMember, apiWith, ownerOf } from "./support/members.ts";
import { oauthClient } from "./support/oauth.ts";
import { PAIRINGS } from "./support/pairings.ts";
import { created, type Json, TWO_COPIES } from "./support/patchbay.ts";
import { bareClient, type Endpoint, ERAS, type Era, failureText, textOf } from "./support/rpc.ts";
import { addForThisTest, addRawServer, addSdkServer, forThisTest, patchbayForThisFile } from "./support/setup.ts";
import { addStdioServer, addWorking } from "./support/stdio.ts";
import { writeStored } from "./support/stored.ts";

type Copy = "a" | "b";

const patchbay = await patchbayForThisFile({ WORKER_LAYOUT: TWO_COPIES, APPROVAL_WAIT_SECONDS: "2" });
const owner = await ownerOf(patchbay);

const apiOn = (copy: Copy, key = owner.apiKey) => apiWith(patchbay, { authorization: `Bearer ${key}`, "x-copy": copy });
// From here on, whatever a helper changes, it changes in the copy "a".
patchbay.api = apiOn("a");

/** `choose` is given each request's body. */
function routed(choose: (body: string) => Copy, path = "/mcp?tools=all", key = owner.apiKey): Endpoint {
  const send: typeof fetch = (input, init) => {
    const headers = new Headers(init?.headers);
    headers.set("x-copy", choose(String(init?.body)));
    return fetch(input, { ...init, headers });
  };
  return { url: patchbay.url + path, key, fetch: send };
}

const clientOn = (copy: Copy, key?: string, path?: string) =>
  bareClient(
    "legacy",
    routed(() => copy, path, key),
  );

/** A call starts in "a". All else goes to "b": the handshake, an answer, the round that carries one, a cancellation. */
const across = () => routed((body) => (body.includes('"tools/call"') && !body.includes("inputResponses") ? "a" : "b"));

const newKey = async (fields: object = {}) =>
  created(await patchbay.api("POST", "/api/keys", { name: "Key", scopes: ["mcp"], ...fields }));

test("the copies share no memory, and requests alternate between them", async () => {
  const { id, key } = await newKey();
  const pingWith = async (client: ReturnType<typeof bareClient>) => (await client.request("ping")).status;
  expect(await pingWith(clientOn("a", key))).toBe(200);
  // With no new revision, only an isolate that has never seen the key finds it gone.
  writeStored(patchbay, `update api_keys set hash = 'gone' where id = '${id}'`);
  expect([await pingWith(clientOn("a", key)), await pingWith(clientOn("b", key))]).toEqual([200, 401]);

  const either = bareClient("legacy", { url: `${patchbay.url}/mcp`, key });
  expect([await pingWith(either), await pingWith(either)].sort()).toEqual([200, 401]);
});

describe("what one copy takes away", () => {
  test.each(["busy", "idle"])("is gone there at once, and 2 s later in the other, which is %s", async (load) => {
    const server = await addRawServer(patchbay, { tools: ["echo", "drop"] });
    const notes = await addOAuthServer(patchbay);
    await notes.logIn(owner);
    const { id: keyId, key } = await newKey();
    const { access_token: token } = await (await oauthClient(patchbay)).signIn(owner);
    const [grant] = (await patchbay.api("GET", "/api/clients")).body;

    const uses = {
      key: [key, `${server.name}__echo`],
      grant: [token, `${server.name}__echo`],
      tool: [owner.apiKey, `${server.name}__drop`],
      login: [owner.apiKey, `${notes.name}__whoami`],
    };
    async function workingIn(copy: Copy): Promise<string[]> {
      const attempts = Object.entries(uses).map(async ([what, [presented, tool]]) => {
        const { result } = await clientOn(copy, presented).call(tool);
        return result && !result.isError ? [what] : [];
      });
      return (await Promise.all(attempts)).flat();
    }
    for (const copy of ["a", "b"] as const) expect(await workingIn(copy)).toEqual(Object.keys(uses));

    // The provider goes on honouring the token, so that only Patchbay can end the login.
    notes.provider.outage = 503;
    await patchbay.api("POST", `${notes.path}/logout`);
    await patchbay.api("DELETE", `/api/keys/${keyId}`);
    await patchbay.api("DELETE", `/api/clients/${grant.id}`);
    await patchbay.api("PATCH", `${server.path}/tools`, { names: ["drop"], enabled: false });
    const dueAt = Date.now() + 2000;
    expect(await workingIn("a")).toEqual([]);

    // Only calls that succeed, since a refusal would make the copy look for itself.
    for (; Date.now() < dueAt; await sleep(50)) if (load === "busy") await clientOn("b").call(`${server.name}__echo`);
    expect(await workingIn("b")).toEqual([]);
  });

  test("is gone at once from the other's lists, with the status that makes a client sign in again", async () => {
    const { id, key } = await newKey();
    await clientOn("b", key).tools();
    await patchbay.api("DELETE", `/api/keys/${id}`);
    const { status, headers } = await clientOn("b", key).request("tools/list");
    expect([status, headers.has("www-authenticate")]).toEqual([401, true]);
  });

  test("is gone at once from the other's API", async () => {
    const admin = await addMember(patchbay, { role: "admin" });
    const invite = async () => (await apiOn("b", admin.apiKey)("GET", "/api/invitations")).status;
    expect(await invite()).toBe(200);
    await patchbay.api("PUT", `/api/members/${admin.id}`, { role: "member" });
    expect(await invite()).toBe(403);

    const { id, key } = await newKey({ scopes: ["manage"] });
    const makeSuccessor = async () =>
      (await apiOn("b", key)("POST", "/api/keys", { name: "Next", scopes: ["manage"] })).status;
    expect(await makeSuccessor()).toBe(201);
    await patchbay.api("DELETE", `/api/keys/${id}`);
    expect(await makeSuccessor()).toBe(401);
  });
});

describe("what one copy adds works at once in the other, whose snapshot is a moment old", () => {
  const warm = () => clientOn("b").tools();

  test("a key and a grant", async () => {
    await warm();
    expect((await clientOn("b", (await newKey()).key).request("ping")).status).toBe(200);
    const { access_token: token } = await (await oauthClient(patchbay)).signIn(owner);
    expect((await clientOn("b", token).request("ping")).status).toBe(200);
  });

  const ask = (method: string, params?: object, path?: string) =>
    clientOn("b", undefined, path).request(method, params);
  const hello = { arguments: { text: "Hello" } };
  test.each<[string, (name: string) => Promise<Json>, string]>([
    ["a call", (name) => ask("tools/call", { name: `${name}__echo`, ...hello }), "Hello"],
    [
      "CallTool",
      (name) => ask("tools/call", { name: "CallTool", arguments: { name: `${name}__echo`, ...hello } }),
      "Hello",
    ],
    ["its endpoint", (name) => ask("tools/call", { name: "echo", ...hello }, `/mcp/servers/${name}`), "Hello"],
    ["the list", () => ask("tools/list"), "The picture tool"],
    ["a search", () => ask("tools/call", { name: "ToolSearch", arguments: { query: "picture" } }), "The picture tool"],
    [
      "a prompt",
      (name) => ask("prompts/get", { name: `${name}__summarize`, arguments: { topic: "x" } }),
      "summarize x",
    ],
    ["a resource", (name) => ask("resources/read", { uri: `patchbay://${name}/note://cover` }), "Contents of"],
  ])("a server, by %s", async (_way, use, expected) => {
    await warm();
    const { name } = await addSdkServer(patchbay, "modern");
    expect((await use(name)).text).toContain(expected);
  });

  test("an agent", async () => {
    await warm();
    const { name } = await addAgent(patchbay);
    expect((await ask("ping", {}, `/mcp/agents/${name}`)).status).toBe(200);
  });

  test("a tool that is switched on, and one that no longer needs approval", async () => {
    const server = await addGuardedServer(
      patchbay,
      { autoTools: ["off"], disabledTools: ["off"] },
      { tools: ["echo", "off"] },
    );
    for (const [tool, change] of [
      ["off", { disabledTools: [] }],
      ["echo", { approval: "auto" }],
    ] as const) {
      await warm();
      await patchbay.api("PUT", server.path, change);
      await clientOn("b").call(`${server.name}__${tool}`);
    }
    expect(server.runs()).toHaveLength(2);
  });

  test("a login", async () => {
    const notes = await addOAuthServer(patchbay);
    const back = await notes.authorize(owner, "olive");
    await warm();
    await apiWith(patchbay, { cookie: owner.cookie, "x-copy": "a" })("GET", back.replace(patchbay.url, ""));
    expect(textOf((await clientOn("b").call(`${notes.name}__whoami`)).result)).toBe("olive");
  });

  test("a server's new key, once it refuses the old one", async () => {
    let wanted = "the-first-key";
    const server = await forThisTest(
      startProtectedServer({ verify: (key) => (key === wanted ? { accountId: key } : undefined) }),
    );
    const { id, name } = await addForThisTest(patchbay, { url: server.url, auth: { type: "apiKey", apiKey: wanted } });
    await clientOn("b").call(`${name}__whoami`);
    wanted = "the-second-key";
    await patchbay.api("PUT", `/api/mcp/servers/${id}`, { auth: { type: "apiKey", apiKey: wanted } });
    await clientOn("b").call(`${name}__whoami`);
    expect(server.calls).toEqual(["the-first-key", "the-second-key"]);
  });

  test("but a change to something else does not send a refused call again", async () => {
    const server = await addRawServer(patchbay);
    server.options.on = {
      "tools/call": async (exchange) => {
        if (server.handled("tools/call").length === 1) await newKey();
        refuse(exchange, 403, -32000, "Not for you.");
      },
    };
    expect(failureText(await clientOn("b").call(`${server.name}__echo`))).toContain("Not for you.");
    expect(server.handled("tools/call")).toHaveLength(1);
  });

  test("but a call whose first round has run does not start over", async () => {
    const server = await addRawServer(patchbay, { era: "modern" });
    server.options.on = {
      "tools/call": async (exchange) => {
        if (server.handled("tools/call").length === 1)
          return exchange.reply({ resultType: "input_required", requestState: "half-way" });
        await patchbay.api("PUT", server.path, { headers: { "X-Version": "2" } });
        refuse(exchange, 401, -32000, "Who are you?");
      },
    };
    expect(failureText(await clientOn("b").call(`${server.name}__echo`))).toContain("may have run");
    expect(server.handled("tools/call")).toHaveLength(2);
  });
});

test("both copies find a rotating token refused or expired at the same time, and it is refreshed once", async () => {
  const notes = await addOAuthServer(patchbay, "legacy");
  const { provider, server } = notes;
  await notes.logIn(owner, "olive");
  const refreshes = () => provider.granted.filter((type) => type === "refresh_token").length;
  async function callBoth(): Promise<void> {
    const calls = Array.from({ length: 20 }, (_, at) => clientOn(at % 2 ? "a" : "b").call(`${notes.name}__whoami`));
    expect((await Promise.all(calls)).map(({ result }) => textOf(result))).toEqual(Array(20).fill("olive"));
  }
  await callBoth();

  for (let round = 1; round <= 5; round++) {
    server.refuseLastToken();
    await callBoth();
    expect(refreshes()).toBe(round);
  }

  // Only "a" learns of the next token, so "b" comes with an older one than the vault has.
  provider.accessSeconds = 3;
  server.refuseLastToken();
  await clientOn("a").call(`${notes.name}__whoami`);
  provider.accessSeconds = 3600;
  await sleep(3000);
  await callBoth();
  expect([refreshes(), provider.refused]).toEqual([7, []]);
});

test("a copy whose session is two behind a server that has restarted twice gets a new one", async () => {
  const server = await addRawServer(patchbay, { era: "legacy" });
  for (const copy of ["b", "a", "b"] as const) {
    expect((await clientOn(copy).call(`${server.name}__echo`)).result.isError).toBeUndefined();
    server.forgetSessions();
  }
  expect(server.handled("tools/call")).toHaveLength(3);
});

/** Sends a call, and cancels it once `hasArrived`. */
async function cancelCall(era: Era, name: string, args: object, hasArrived: () => Promise<unknown>): Promise<void> {
  const client = await connect(era, across());
  const controller = new AbortController();
  const calling = client.call(name, args, { signal: controller.signal });
  await hasArrived();
  controller.abort();
  await expect(calling).rejects.toThrow();
}

describe.each(PAIRINGS)("a $era client and a $kind server", ({ era, kind }) => {
  test("answers and a cancellation find the call", async () => {
    const { name, notebook } = await addSdkServer(patchbay, kind);
    const elicit = ({ message }: Json) => ({ action: "accept", content: { answer: message.split(" asks: ")[1] } });
    const client = await connect(era, across(), { elicit });
    expect(textOf(await client.call(`${name}__ask`, { questions: ["colour", "size"] }))).toBe("colour, size");

    await cancelCall(era, `${name}__hold`, { label: "held" }, () => expect.poll(() => notebook.held.size).toBe(1));
    await expect.poll(() => notebook.held.get("held")?.cancelled).toBe(true);
  });
});

const addProcess = {
  legacy: () => addStdioServer(patchbay),
  modern: () =>
    addWorking(patchbay, {
      command: "node",
      args: [join(root, "tests/fixtures/modern-stdio-server.mjs"), "--interactive"],
      mounts: [{ path: root, readOnly: true }],
    }),
};

test.each(ERAS)("answers, cancellations and new tools find their way to and from a %s process", async (kind) => {
  const server = await addProcess[kind]();
  for (const era of ERAS) {
    const client = await connect(era, across(), { elicit: () => ({ action: "accept", content: { name: "Ada" } }) });
    expect(JSON.parse(textOf(await client.call(`${server.name}__ask`))).content).toEqual({ name: "Ada" });
  }
  // Only now, since a question that follows an abandoned call might be that one's, and is put to nobody.
  for (const [earlier, era] of ERAS.entries()) {
    await cancelCall(era, `${server.name}__echo`, { text: "late", afterMs: 30_000 }, () => sleep(500));
    await expect.poll(async () => (await server.inspect()).cancelled).toHaveLength(earlier + 1);
  }

  const listeners = await Promise.all(ERAS.map((era) => connect(era, across())));
  await Promise.all(listeners.map((each) => each.listen()));
  await clientOn("a").call(`${server.name}__grow`);
  for (const { heard } of listeners)
    await expect.poll(() => heard).toMatchObject([{ method: "notifications/tools/list_changed" }]);
});

test("a copy that has not heard of a change to a process calls the new one, and does not bring the old one back", async () => {
  const server = await addStdioServer(patchbay, { env: { COLOUR: "old" } });
  const inspectIn = async (copy: Copy) =>
    JSON.parse(textOf((await clientOn(copy).call(`${server.name}__inspect`)).result));
  await inspectIn("b");
  await patchbay.api("PUT", server.path, { env: { COLOUR: "new" } });
  const started = await inspectIn("a");
  expect(started.env.COLOUR).toBe("new");

  expect((await inspectIn("b")).instance).toBe(started.instance);
  expect((await inspectIn("a")).instance).toBe(started.instance);
});

test.each(ERAS)("a %s client that hears of a new tool from one copy finds it in the other's list", async (era) => {
  const server = await addSdkServer(patchbay, "legacy");
  const listsInA = (body: string): Copy => (body.includes('"tools/list"') ? "a" : "b");
  const client = await connect(era, routed(listsInA, `/mcp/servers/${server.name}`));
  await client.listen();
  const listed = Promise.withResolvers<string[]>();
  client.sdk.fallbackNotificationHandler = async () => listed.resolve(client.toolNames());

  // The object that hears the server stores the new list, so neither copy knows of it.
  server.notebook.tools.fresh = () => text("new");
  const announcing = setInterval(() => server.announce("tools"), 200);
  expect(await listed.promise.finally(() => clearInterval(announcing))).toContain("fresh");
});

describe("an approval", () => {
  test("that is given in one copy lets through the call that waits in the other", async () => {
    const server = await addGuardedServer(patchbay);
    const calling = clientOn("b", (await newKey()).key).call(server.echo);
    await patchbay.api("POST", `/api/approvals/${(await pendingFor(patchbay)).id}/approve`, {});
    expect((await calling).result.isError).toBeUndefined();
    expect(server.runs()).toHaveLength(1);
  });

  test("runs once when repeats race for it in both", async () => {
    const server = await addGuardedServer(patchbay);
    const { key } = await newKey();
    const id = approvalIdIn((await clientOn("a", key).call(server.echo)).result);
    await patchbay.api("POST", `/api/approvals/${id}/approve`, {});
    const repeats = await Promise.all(
      (["a", "b", "a", "b"] as const).map((copy) => clientOn(copy, key).call(server.echo)),
    );
    expect(repeats.filter(({ result }) => result.isError).map(failureText)).toHaveLength(3);
    expect(server.runs()).toHaveLength(1);
  });

  test.each(ERAS)("is given in place by a %s client, whose answer goes to the other copy", async (era) => {
    const server = await addGuardedServer(patchbay);
    const client = await connect(era, across(), { elicit: () => ({ action: "accept", content: {} }) });
    expect((await client.call(server.echo)).isError).toBeUndefined();
    expect(server.runs()).toHaveLength(1);
  });
});
