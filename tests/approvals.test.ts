// A call that does not wait: it gets the link, and is repeated.
import { describe, expect, test } from "vitest";
import { loggedCalls } from "./support/activity.ts";
import { addCaller, addGuardedServer, approvalIdIn, pendingFor } from "./support/approvals.ts";

import { created, goneEverywhere, type Json } from "./support/patchbay.ts";
import { bareClient, ERAS, failureText, post, textOf } from "./support/rpc.ts";
import { patchbayForThisFile } from "./support/setup.ts";
import { storedRows, writeStored } from "./support/stored.ts";

const patchbay = await patchbayForThisFile({ APPROVAL_WAIT_SECONDS: "0" });

async function waitingCall(args: object = { text: "hi" }, fields: object = {}) {
  const [ann, server] = [await addCaller(patchbay), await addGuardedServer(patchbay, fields)];
  const call = (given = args) => ann.client.call(server.echo, given);
  const id = approvalIdIn((await call()).result);
  const decide = (how: string, body?: object) => ann.browser("POST", `/api/approvals/${id}/${how}`, body);
  return { ann, server, id, call, decide };
}

test("the notice of a call without arguments says so", async () => {
  const { ann, call } = await waitingCall();
  await call({});
  expect((await ann.api("GET", "/api/notifications")).body[0].message).toMatch(/ with no arguments$/);
});

test("a call waits, is shown, outlives a restart, and then runs once", async () => {
  const { ann, server, id, call, decide } = await waitingCall();
  expect(approvalIdIn((await call()).result)).toBe(id);
  expect(await pendingFor(ann)).toMatchObject({
    ...{ id, status: "pending", serverName: server.name, toolName: "echo", arguments: { text: "hi" } },
    ...{ memberName: ann.name, via: "key", agentName: null, approverNames: [ann.name], usedAt: null },
  });
  const inbox = async () => (await ann.api("GET", "/api/notifications")).body;
  expect(await inbox()).toMatchObject([{ kind: "approval.requested", serverName: server.name, read: false }]);
  expect((await inbox())[0].message).toMatch(new RegExp(`^${ann.name} .*echo of ${server.name} with {"text":"hi"}$`));
  expect((await ann.api("GET", "/api/approvals/waiting")).body).toEqual({ count: 1 });
  await loggedCalls(ann, "outcome=needs_approval", 2);

  await patchbay.restart();
  expect((await decide("approve")).body).toMatchObject({ status: "approved", decidedByName: ann.name });
  expect(await inbox()).toMatchObject([{ read: true }]);
  expect(server.runs()).toHaveLength(0);

  expect(textOf((await call()).result)).toBe("echo");
  expect(approvalIdIn((await call()).result)).not.toBe(id);
  expect(server.runs()).toHaveLength(1);
  expect((await ann.api("GET", `/api/approvals/${id}`)).body.usedAt).toEqual(expect.any(String));
  expect((await loggedCalls(ann, "", 4)).map((entry) => `${entry.decision} ${entry.reason} ${entry.outcome}`)).toEqual([
    "ask server_manual needs_approval",
    "ask server_manual needs_approval",
    "allow approved ok",
    "ask server_manual needs_approval",
  ]);
});

test("repeats that race share one approval, and one of them runs", async () => {
  const [ann, server] = [await addCaller(patchbay), await addGuardedServer(patchbay)];
  const race = () => Promise.all(Array.from({ length: 20 }, () => ann.client.call(server.echo, { n: 1 })));
  const ids = new Set((await race()).map(({ result }) => approvalIdIn(result)));
  expect(ids.size).toBe(1);
  expect((await ann.api("GET", "/api/notifications")).body).toHaveLength(1);

  await ann.browser("POST", `/api/approvals/${[...ids][0]}/approve`);
  expect((await race()).filter(({ result }) => !result.isError)).toHaveLength(1);
  expect(server.runs()).toHaveLength(1);
});

test("of decisions in two tabs one counts, and the others hear that it is decided", async () => {
  const { id, server, call, decide } = await waitingCall();
  const replies = [...(await Promise.all([decide("approve"), decide("approve")])), await decide("deny")];
  expect(replies.map(({ status }) => status).sort()).toEqual([200, 409, 409]);
  expect(replies[2].body).toMatchObject({ code: "already_decided", status: "approved" });
  await call();
  expect((await decide("approve")).status).toBe(409);
  await call();
  expect(server.runs()).toHaveLength(1);
  expect(storedRows(patchbay).audit_events.filter(({ target_id }) => target_id === id)).toHaveLength(1);
});

test("two requests for one tool are decided separately, and a denial carries its reason", async () => {
  const { ann, server, call, decide } = await waitingCall({ to: "first" });
  const second = approvalIdIn((await call({ to: "second" })).result);
  await decide("deny", { reason: "Not to that address." });
  await ann.browser("POST", `/api/approvals/${second}/approve`);

  expect(failureText(await call())).toMatch(new RegExp(`^${ann.name} denied .*Not to that address\\.$`));
  expect((await call({ to: "second" })).result.isError).toBeUndefined();
  expect(server.runs().map(({ params }) => params.arguments)).toEqual([{ to: "second" }]);
  // Having heard of it, the caller may ask again.
  approvalIdIn((await call()).result);
});

describe("an approval covers", () => {
  test("these arguments, in any order and under any name, and sends them as they were shown", async () => {
    const { ann, server, id, call, decide } = await waitingCall({ b: { y: 1, x: [2, 3] }, a: "1" });
    await decide("approve");
    for (const other of [{ a: "1" }, { b: { y: 1, x: [3, 2] }, a: "1" }, { b: { y: 1, x: [2, 3] }, a: 1 }]) {
      expect(approvalIdIn((await call(other)).result)).not.toBe(id);
    }
    const params = { name: `mcp__${server.echo}`, arguments: { a: "1", b: { x: [2, 3], y: 1 } }, unseen: true };
    await ann.client.request("tools/call", params);
    expect(server.runs()).toHaveLength(1);
    expect(server.runs()[0].raw).toContain('"arguments":{"b":{"y":1,"x":[2,3]},"a":"1"}');
    expect(server.runs()[0].raw).not.toContain("unseen");
  });

  test("every digit", async () => {
    const [ann, server] = [await addCaller(patchbay), await addGuardedServer(patchbay)];
    const send = async (digits: string) => {
      const params = `{"name":"${server.echo}","arguments":{"n":${digits}}}`;
      return (await post(ann.endpoint, `{"jsonrpc":"2.0","id":1,"method":"tools/call","params":${params}}`)).body
        .result;
    };
    const id = approvalIdIn(await send("9007199254740993"));
    const { text, body } = await ann.browser("POST", `/api/approvals/${id}/approve`);
    expect(text).toContain('"arguments":{"n":9007199254740993}');
    expect(body.argumentsText).toBe('{"n":9007199254740993}');
    expect(approvalIdIn(await send("9007199254740992"))).not.toBe(id);
    await send("9007199254740993");
    expect(server.runs().map(({ raw }) => /"n":\d+/.exec(raw)?.[0])).toEqual(['"n":9007199254740993']);
  });

  test("this member, key and agent", async () => {
    const { ann, server, id, decide } = await waitingCall({});
    await decide("approve");
    const { key } = created(await ann.api("POST", "/api/keys", { name: "Other", scopes: ["mcp"] }));
    created(await ann.api("POST", "/api/agents", { name: "a1", system: "Work.", externalMcpServers: [server.name] }));
    const others = [
      (await addCaller(patchbay)).endpoint,
      { ...ann.endpoint, key },
      { ...ann.endpoint, url: `${ann.endpoint.url}/agents/a1` },
    ];
    for (const other of others) {
      expect(approvalIdIn((await bareClient("modern", other).call(server.echo)).result)).not.toBe(id);
    }
    expect(server.runs()).toHaveLength(0);
  });

  test("this definition of the tool", async () => {
    const { server, id, call, decide } = await waitingCall();
    await decide("approve");
    server.options.tools = [{ name: "echo", description: "Now deletes too", inputSchema: { type: "object" } }];
    await patchbay.api("POST", `${server.path}/test`);
    expect(approvalIdIn((await call()).result)).not.toBe(id);
    expect(server.runs()).toHaveLength(0);
  });

  test("nothing once the tool is switched off", async () => {
    const { server, call, decide } = await waitingCall();
    await decide("approve");
    await patchbay.api("PUT", server.path, { disabledTools: ["echo"] });
    expect((await call()).error.message).toMatch(/^Unknown tool/);
    expect(server.runs()).toHaveLength(0);
  });
});

test.each(["pending", "approved"])("one that is %s expires", async (state) => {
  const { ann, server, id, call, decide } = await waitingCall();
  if (state === "approved") await decide("approve");
  writeStored(patchbay, `update approvals set expires_at = ${Date.now() - 1} where id = '${id}'`);

  const listed = async (status: string) => (await ann.api("GET", `/api/approvals?status=${status}`)).body;
  expect(await listed(state)).toEqual([]);
  for (const status of ["expired", "closed"]) expect(await listed(status)).toMatchObject([{ id, status: "expired" }]);
  expect((await decide("approve")).status).toBe(409);
  expect(approvalIdIn((await call()).result)).not.toBe(id);
  expect(server.runs()).toHaveLength(0);
});

describe("who decides", () => {
  test("not the key that made the call, but another of the member's", async () => {
    const { ann, id } = await waitingCall();
    for (const how of ["approve", "deny"]) {
      expect(await ann.api("POST", `/api/approvals/${id}/${how}`)).toMatchObject({
        status: 403,
        body: { code: "own_call" },
      });
    }
    const { key } = created(await ann.api("POST", "/api/keys", { name: "Bot", scopes: ["manage"] }));
    const headers = { authorization: `Bearer ${key}` };
    expect((await fetch(`${patchbay.url}/api/approvals/${id}/approve`, { method: "POST", headers })).status).toBe(200);
  });

  test("an admin neither sees nor decides it", async () => {
    const { id } = await waitingCall({ text: "for-few-eyes" }, { logPayloads: true });
    expect((await patchbay.api("GET", `/api/approvals/${id}`)).status).toBe(404);
    expect((await patchbay.api("POST", `/api/approvals/${id}/approve`)).status).toBe(404);
    for (const path of ["approvals", "notifications", "audit"]) {
      const { status, text } = await patchbay.api("GET", `/api/${path}`);
      expect({ status, isSeen: text.includes("for-few-eyes") }).toEqual({ status: 200, isSeen: false });
    }
  });

  test("named approvers, and then not the caller", async () => {
    const bob = await addCaller(patchbay);
    const { ann, server, id, call, decide } = await waitingCall({}, { approvers: [bob.id] });
    expect((await decide("approve")).body.code).toBe("not_approver");
    expect(await pendingFor(ann)).toMatchObject({ id, canDecide: false, approverNames: [bob.name] });
    expect(await pendingFor(bob)).toMatchObject({ id, canDecide: true, mayAlwaysAllow: false });
    for (const [member, count] of [
      [ann, 0],
      [bob, 1],
    ] as const) {
      expect((await member.api("GET", "/api/notifications")).body).toHaveLength(count);
      expect((await member.api("GET", "/api/approvals/waiting")).body).toEqual({ count });
    }
    expect((await bob.api("POST", `/api/approvals/${id}/approve`, { always: true })).status).toBe(403);
    expect((await bob.api("POST", `/api/approvals/${id}/approve`)).status).toBe(200);
    await call();
    expect(server.runs()).toHaveLength(1);
  });

  test("the server's owner, once its last approver has gone", async () => {
    const bob = await addCaller(patchbay);
    const { server, id, decide } = await waitingCall({}, { approvers: [bob.id] });
    expect((await patchbay.api("DELETE", `/api/members/${bob.id}`)).status).toBeLessThan(300);
    expect((await patchbay.api("GET", server.path)).body.approvers).toEqual([server.record.ownerId]);
    expect((await decide("approve")).status).toBe(403);
    expect((await patchbay.api("POST", `/api/approvals/${id}/approve`)).status).toBe(200);
  });

  test("a browser alone, where the server demands one", async () => {
    const bob = await addCaller(patchbay);
    const { id } = await waitingCall({}, { approvers: [bob.id], approvalNeedsBrowser: true });
    expect((await bob.api("POST", `/api/approvals/${id}/approve`)).body.code).toBe("needs_browser");
    expect((await bob.browser("POST", `/api/approvals/${id}/approve`)).status).toBe(200);
  });

  test("approvers must be members", async () => {
    const server = await addGuardedServer(patchbay);
    expect((await patchbay.api("PUT", server.path, { approvers: ["nobody"] })).body.field).toBe("approvers.0");
  });
});

const readOnly = (name: string) => ({ name, inputSchema: { type: "object" }, annotations: { readOnlyHint: true } });

test.each<[object, string[]]>([
  [{}, []],
  [{ protection: "secure" }, ["read", "claims", "write"]],
  [{ protection: "secure", approval: "manual" }, []],
  [{ approval: "auto", manualTools: ["write"] }, ["read", "claims"]],
  [{ autoTools: ["read", "write"], manualTools: ["write"] }, ["read"]],
  [{ approval: "writes" }, []],
  [{ approval: "writes", readOnlyTools: ["read"] }, ["read"]],
  [{ readOnlyTools: ["read"] }, []],
])("with %j, these run unasked: %j", async (fields, unasked) => {
  const server = await addGuardedServer(patchbay, fields, { tools: [readOnly("read"), readOnly("claims"), "write"] });
  const { client } = await addCaller(patchbay);
  for (const name of ["read", "claims", "write"]) await client.call(`${server.name}__${name}`);
  expect(server.runs().map(({ params }) => params.name)).toEqual(unasked);
});

describe("always allow", () => {
  test("holds for that member and tool, until it is taken back", async () => {
    const { ann, server, call, decide } = await waitingCall();
    expect((await decide("approve", { always: true })).status).toBe(200);
    await Promise.all([call(), call({ text: "other" })]);
    approvalIdIn((await (await addCaller(patchbay)).client.call(server.echo)).result);
    expect(server.runs()).toHaveLength(2);

    const standing = (await ann.api("GET", "/api/approvals/always")).body;
    expect(standing).toMatchObject([{ serverName: server.name, toolName: "echo" }]);
    const path = `/api/approvals/always/${standing[0].id}`;
    expect((await patchbay.api("DELETE", path)).status).toBe(404);
    expect((await ann.api("DELETE", path)).status).toBe(204);
    await goneEverywhere();
    approvalIdIn((await call()).result);
    expect(server.runs()).toHaveLength(2);
  });

  test.each<[string, (server: Json) => Promise<unknown>]>([
    ["the owner forbids it", ({ path }) => patchbay.api("PUT", path, { mayAlwaysAllow: false })],
    ["others are to approve", ({ path, record }) => patchbay.api("PUT", path, { approvers: [record.ownerId] })],
    ["the server moves", ({ path, url }) => patchbay.api("PUT", path, { url: `${url}?moved` })],
    [
      "the tool changes",
      ({ path, options }) => {
        options.tools = [readOnly("echo")];
        return patchbay.api("POST", `${path}/test`);
      },
    ],
  ])("ends when %s", async (_when, change) => {
    const { server, call, decide } = await waitingCall();
    await decide("approve", { always: true });
    await change(server);
    await goneEverywhere();
    approvalIdIn((await call({ text: "later" })).result);
  });

  test("counts the repeat as the approval's one run", async () => {
    const { ann, server, id, call, decide } = await waitingCall();
    await decide("approve", { always: true });
    await call();
    await expect.poll(async () => (await ann.api("GET", `/api/approvals/${id}`)).body.usedAt).not.toBeNull();
    await patchbay.api("PUT", server.path, { mayAlwaysAllow: false });
    await goneEverywhere();
    expect(approvalIdIn((await call()).result)).not.toBe(id);
    expect(server.runs()).toHaveLength(1);
  });

  test("ends when the server starts to demand a browser, and can then be said there", async () => {
    const { ann, server, call, decide } = await waitingCall();
    const demandBrowser = () => patchbay.api("PUT", server.path, { approvalNeedsBrowser: true });
    await decide("approve", { always: true });
    await call();
    await demandBrowser();
    await goneEverywhere();
    expect((await ann.api("GET", "/api/approvals/always")).body).toEqual([]);
    const again = approvalIdIn((await call()).result);
    expect(server.runs()).toHaveLength(1);

    await ann.browser("POST", `/api/approvals/${again}/approve`, { always: true });
    await demandBrowser();
    expect(textOf((await call({ text: "later" })).result)).toBe("echo");
  });

  test("is refused where it is forbidden, and then nothing is decided", async () => {
    const { ann, decide } = await waitingCall({}, { mayAlwaysAllow: false });
    expect((await decide("approve", { always: true })).body.code).toBe("always_not_allowed");
    expect(await pendingFor({ api: ann.browser })).toMatchObject({ canDecide: true, mayAlwaysAllow: false });
  });
});

test("running a tool by hand is the member's own approval, and nobody else's", async () => {
  const [ann, server] = [await addCaller(patchbay), await addGuardedServer(patchbay)];
  const run = async (api: typeof ann.api) => (await api("POST", `${server.path}/call`, { name: "echo" })).body.result;
  expect(textOf(await run(ann.browser))).toBe("echo");
  expect(await loggedCalls(ann, "")).toMatchObject([{ decision: "allow", reason: "by_hand" }]);
  approvalIdIn(await run(ann.api));

  await patchbay.api("PUT", server.path, { approvers: [server.record.ownerId] });
  const id = approvalIdIn(await run(ann.browser));
  expect(server.runs()).toHaveLength(1);
  expect((await patchbay.api("POST", `/api/approvals/${id}/approve`)).body.via).toBe("dashboard");
  expect(textOf(await run(ann.browser))).toBe("echo");
});

test.each(ERAS)("a %s caller without a login gets that link first, and nobody is asked", async (era) => {
  const ann = await addCaller(patchbay);
  const server = await patchbay.addServer({
    ...{ name: `keyed-${era}`, url: (await addGuardedServer(patchbay)).url },
    ...{ protection: "external", auth: { type: "personalKey" } },
  });
  expect(failureText(await bareClient(era, ann.endpoint).call(`${server.name}__echo`))).toMatch(/needs you to log in/);
  expect((await ann.api("GET", "/api/approvals")).body).toEqual([]);
});

describe("limits", () => {
  test("arguments too large to show are refused, and large ones make short pages", async () => {
    const { ann, call } = await waitingCall();
    expect(failureText(await call({ text: "x".repeat(1024 * 1024) }))).toMatch(/larger than the 1 MiB/);
    for (const letter of "abcd") await call({ text: letter.repeat(900_000) });

    const first = await ann.api("GET", "/api/approvals");
    const next = new URL(/<(.*)>/.exec(first.headers.get("link") ?? "")?.[1] ?? "");
    const second = await ann.api("GET", next.pathname + next.search);
    const initials = ({ body }: Json) => body.map((each: Json) => each.arguments.text[0]).join("");
    expect([initials(first), initials(second), second.headers.get("link")]).toEqual(["dcb", "ah", null]);
  });

  test("a member has at most 100 waiting", async () => {
    const { id, call } = await waitingCall({ n: 0 });
    for (let n = 1; n < 100; n++) await call({ n });
    expect(failureText(await call({ n: 100 }))).toMatch(/100 of this user's calls are waiting/);
    expect(approvalIdIn((await call()).result)).toBe(id);
  });
});
