import { describe, expect, test } from "vitest";
import { text } from "./fixtures/notebook.ts";
import { type Exchange, refuse } from "./fixtures/raw-server.ts";
import { loggedCalls } from "./support/activity.ts";
import { addMember, apiWithCookie, ownerOf } from "./support/members.ts";
import { oauthClient } from "./support/oauth.ts";
import { created, type Json } from "./support/patchbay.ts";
import { bareClient, ERAS, endpoint, frame, post } from "./support/rpc.ts";
import { addRawServer, patchbayForThisFile } from "./support/setup.ts";
import { storedText } from "./support/stored.ts";

const patchbay = await patchbayForThisFile();
const owner = await ownerOf(patchbay);
const clientWith = (key: string, server?: string) => bareClient("modern", { ...endpoint(patchbay, server), key });
const client = clientWith(patchbay.apiKey);
const echo = { "tools/call": ({ raw, reply }: Exchange) => reply(text(raw)) };
const detailOf = async ({ id }: Json, { api }: Pick<typeof patchbay, "api"> = patchbay) =>
  (await api("GET", `/api/activity/${id}`)).body;

describe("an entry", () => {
  test.each(ERAS)("says who called what and how it went, for a %s client", async (era) => {
    const { name, record } = await addRawServer(patchbay, { tools: ["grüße.dich"] });
    const key = created(await patchbay.api("POST", "/api/keys", { name: "laptop", scopes: ["mcp"] }));
    const [tool] = await client.tools(name);
    const { message, headers } = frame(era, "tools/call", { name: tool.name, arguments: { to: "Zoë" } });
    const reply = await post({ ...endpoint(patchbay), key: key.key }, message, { headers });

    expect(await loggedCalls(patchbay, `server=${name}`)).toEqual([
      {
        id: expect.any(String),
        at: expect.stringMatching(/^\d{4}-.*Z$/),
        ...{ memberId: owner.id, memberName: owner.name, via: "key", viaId: key.id, viaName: "laptop" },
        ...{ agentName: null, method: "tools/call", serverId: record.id, serverName: name, toolName: "grüße.dich" },
        ...{ decision: "allow", reason: "permitted", outcome: "ok", errorCode: null, hasPayloads: false },
        durationMs: expect.any(Number),
        requestBytes: Buffer.byteLength(JSON.stringify(message)),
        responseBytes: Buffer.byteLength(reply.text),
        requestId: reply.headers.get("x-request-id"),
        executionId: null,
      },
    ]);
  });

  test("names an OAuth client, the dashboard, and a key that uses the tool runner", async () => {
    const { name, path } = await addRawServer(patchbay);
    const tokens = await (await oauthClient(patchbay, { client_name: "Desk app" })).signIn(owner);
    await clientWith(tokens.access_token).call(`${name}__echo`);
    await apiWithCookie(patchbay, owner.cookie)("POST", `${path}/call`, { name: "echo" });
    await patchbay.api("POST", `${path}/call`, { name: "absent" });
    expect(await loggedCalls(patchbay, `server=${name}`, 3)).toMatchObject([
      { via: "client", viaName: "Desk app", viaId: (await patchbay.api("GET", "/api/clients")).body[0].id },
      { via: "dashboard", viaName: null, memberName: owner.name, toolName: "echo", outcome: "ok", requestBytes: 15 },
      { via: "key", viaName: expect.any(String), toolName: "absent", outcome: "denied", reason: "unknown" },
    ]);
  });

  test("tells the outcomes apart", async () => {
    const answers: Record<string, (exchange: Exchange) => unknown> = {
      sulk: ({ reply }) => reply({ ...text("No."), isError: true }),
      object: (exchange) => refuse(exchange, 200, -32602, "Bad arguments"),
      drop: ({ response }) => response.destroy(),
      ask: ({ reply }) => reply({ resultType: "input_required", requestState: "later" }),
      hang: () => hangingUp.abort(),
    };
    const hangingUp = new AbortController();
    const on = { "tools/call": (exchange: Exchange) => answers[exchange.params.name](exchange) };
    const { name } = await addRawServer(patchbay, { tools: Object.keys(answers), on });
    for (const tool of Object.keys(answers)) {
      await client.call(`${name}__${tool}`, {}, { signal: hangingUp.signal }).catch(() => undefined);
    }
    expect((await loggedCalls(patchbay, `server=${name}`, 5)).map((call) => [call.outcome, call.errorCode])).toEqual([
      ["tool_error", null],
      ["failed", "rpc:-32602"],
      ["failed", "connection_lost"],
      ["needs_input", null],
      ["cancelled", null],
    ]);
  });

  test("keeps the tool that was asked for when a login is missing", async () => {
    await patchbay.addServer({ name: "personal", url: "http://127.0.0.1:9/mcp", auth: { type: "personalKey" } });
    await client.call("personal__search");
    expect(await loggedCalls(patchbay, "server=personal")).toMatchObject([
      { toolName: "search", decision: "allow", outcome: "needs_login" },
    ]);
  });

  test("is written for a legacy call whose client has gone", async () => {
    const hangingUp = new AbortController();
    const answerLate = ({ reply }: Exchange) => {
      hangingUp.abort();
      setTimeout(() => reply(text("Done.")), 300);
    };
    const { name } = await addRawServer(patchbay, { on: { "tools/call": answerLate } });
    const calling = bareClient("legacy", endpoint(patchbay)).call(`${name}__echo`, {}, { signal: hangingUp.signal });
    await expect(calling).rejects.toThrow();
    expect(await loggedCalls(patchbay, `server=${name}`)).toMatchObject([{ outcome: "ok" }]);
  });

  test("is written for a resource, a prompt and each call of a batch, and for no list or completion", async () => {
    const { name } = await addRawServer(patchbay, { on: { "resources/read": ({ reply }) => reply({ contents: [] }) } });
    const uri = `patchbay://${name}/notes://a-private-title`;
    await client.tools();
    await client.request("completion/complete", { ref: { type: "ref/resource", uri }, argument: {} });
    await client.request("resources/read", { uri });
    await client.request("prompts/get", { name: `${name}__greeting` });
    const calls = [1, 2].map((id) => frame("legacy", "tools/call", { name: `${name}__echo` }, id).message);
    await post(endpoint(patchbay), calls);
    expect(await loggedCalls(patchbay, `server=${name}`, 4)).toMatchObject([
      { method: "resources/read", toolName: null, outcome: "ok" },
      { method: "prompts/get", toolName: "greeting", outcome: "denied" },
      ...calls.map((call) => ({ method: "tools/call", requestBytes: JSON.stringify(call).length })),
    ]);
    expect(storedText(patchbay)).not.toContain("a-private-title");
  });

  test("has its member's new name soon after they change it", async () => {
    const { name } = await addRawServer(patchbay);
    const member = await addMember(patchbay, { name: "Before" });
    async function newestName() {
      await clientWith(member.apiKey).call(`${name}__echo`);
      return (await member.api("GET", "/api/activity")).body[0]?.memberName;
    }
    await expect.poll(newestName).toBe("Before");
    await apiWithCookie(patchbay, member.cookie)("PUT", "/api/me", { name: "After" });
    await expect.poll(newestName).toBe("After");
  });

  test("outlives its member, key and server", async () => {
    const { name, path } = await addRawServer(patchbay);
    const leaver = await addMember(patchbay, { name: "Lee Leaver" });
    await clientWith(leaver.apiKey).call(`${name}__echo`);
    const before = await loggedCalls(patchbay, `member=${leaver.id}`);
    expect((await patchbay.api("DELETE", `/api/members/${leaver.id}`)).status).toBeLessThan(300);
    await patchbay.api("DELETE", path);
    expect(await loggedCalls(patchbay, `member=${leaver.id}`)).toEqual(before);
    expect(before).toMatchObject([{ memberName: "Lee Leaver", serverName: name, viaName: expect.any(String) }]);
  });

  test("is stored once for each of many calls at once", async () => {
    const { name } = await addRawServer(patchbay);
    const calling = Array.from({ length: 150 }, () => client.request("tools/call", { name: `${name}__echo` }));
    const requestIds = (await Promise.all(calling)).map(({ headers }) => headers.get("x-request-id"));
    const calls = await loggedCalls(patchbay, `server=${name}`, 150);
    expect(calls.map(({ requestId }) => requestId).sort()).toEqual(requestIds.sort());
  });
});

describe("a refused call", () => {
  test("gives admins the reason, and its caller no more than the answer did", async () => {
    const hidden = await addRawServer(patchbay, {}, { sharing: "private", logPayloads: true });
    const partly = await addRawServer(patchbay, {}, { disabledTools: ["echo"] });
    const off = await addRawServer(patchbay);
    await patchbay.api("PATCH", `${off.path}/toggle`);
    const member = await addMember(patchbay);
    const names = [hidden.name, partly.name, off.name, "absent"];
    for (const name of names) {
      const { error } = await clientWith(member.apiKey).call(`${name}__echo`);
      expect(error).toEqual({ code: -32602, message: `Unknown tool: ${name}__echo` });
    }
    for (const name of [hidden.name, "absent"]) {
      expect((await clientWith(member.apiKey, name).request("tools/call", { name: "echo" })).status).toBe(404);
    }
    expect((await member.api("POST", `${hidden.path}/call`, { name: "echo" })).status).toBe(404);

    const forAdmins = await loggedCalls(patchbay, `member=${member.id}`, 7);
    expect(forAdmins.map(({ reason, serverId }) => [reason, serverId])).toEqual([
      ["not_shared", hidden.record.id],
      ["tool_disabled", partly.record.id],
      ["server_disabled", off.record.id],
      ["unknown", null],
      ["not_shared", hidden.record.id],
      ["unknown", null],
      ["not_shared", hidden.record.id],
    ]);
    const alike = { toolName: "echo", outcome: "denied", reason: "unknown", serverId: null, hasPayloads: false };
    const expected = [...names, hidden.name, "absent", null].map((serverName) => ({ serverName, ...alike }));
    expect(await loggedCalls(member, "", 7)).toMatchObject(expected);
    expect(await detailOf(forAdmins[0], member)).toMatchObject({ ...alike, arguments: null });
    expect((await member.api("GET", "/api/activity/export?format=csv")).text).not.toMatch(/not_shared|_disabled/);
    expect((await member.api("GET", "/api/activity/summary")).body).toMatchObject({ mostUsed: [], slowest: [] });
  });

  test("keeps neither a key nor a huge text as its name, and is logged when it has no name", async () => {
    const member = await addMember(patchbay);
    const legacy = bareClient("legacy", { ...endpoint(patchbay), key: member.apiKey });
    await legacy.call(`${member.apiKey} ${"x".repeat(100_000)}`);
    await legacy.request("tools/call", { name: 7 });
    expect(await loggedCalls(member, "", 2)).toMatchObject([
      { serverName: null, toolName: `[secret] ${"x".repeat(247)}` },
      { toolName: null, outcome: "denied", reason: "invalid_request" },
    ]);
  });
});

describe("arguments and results", () => {
  test("are stored nowhere unless the server keeps them, even when an error quotes them", async () => {
    const quote = ({ raw, response }: Exchange) => response.writeHead(500).end(raw);
    const { name, options } = await addRawServer(patchbay, { on: echo });
    await client.call(`${name}__echo`, { note: "for-nobody's-eyes" });
    options.on = { "tools/call": quote };
    await client.call(`${name}__echo`, { note: "for-nobody's-eyes" });
    const calls = await loggedCalls(patchbay, `server=${name}`, 2);
    expect(await detailOf(calls[0])).toEqual({ ...calls[0], arguments: null, result: null });
    expect(storedText(patchbay)).not.toContain("for-nobody");
  });

  test("keep their exact numbers and lose their secrets, and are for admins and the caller", async () => {
    const apiKey = 'the-"server\\s"-own-key';
    const { name } = await addRawServer(
      patchbay,
      { on: echo },
      { logPayloads: true, auth: { type: "apiKey", apiKey } },
    );
    const [caller, other] = [await addMember(patchbay), await addMember(patchbay)];
    const sent = `{"id":9007199254740993,"keys":${JSON.stringify([apiKey, caller.apiKey])}}`;
    const body = `{"jsonrpc":"2.0","id":1,"method":"tools/call","params":{"name":"${name}__echo","arguments":${sent}}}`;
    expect((await post({ ...endpoint(patchbay), key: caller.apiKey }, body)).text).toContain(caller.apiKey);

    const [call] = await loggedCalls(patchbay, `server=${name}`);
    const detail = await detailOf(call);
    const kept = '{"id":9007199254740993,"keys":["[secret]","[secret]"]}';
    expect(detail).toMatchObject({ hasPayloads: true, arguments: { text: kept, isCut: false } });
    expect(JSON.parse(detail.result.text).content[0].text).toContain(kept);
    expect(await detailOf(call, caller)).toEqual(detail);
    expect(await detailOf(call, other)).toMatchObject({ code: "not_found" });
    expect(storedText(patchbay)).not.toMatch(new RegExp(`-own-key|${caller.apiKey}`));
  });

  test("are cut at the limit, between characters and after masking", async () => {
    const apiKey = "straddles-the-limit-0123456789";
    const { name } = await addRawServer(
      patchbay,
      { on: echo },
      { logPayloads: true, auth: { type: "apiKey", apiKey } },
    );
    const room = 32 * 1024 - '{"a":"'.length;
    await client.call(`${name}__echo`, { a: `${"x".repeat(room - 12)}${apiKey}€€€` });
    const detail = await detailOf((await loggedCalls(patchbay, `server=${name}`))[0]);
    expect(detail.arguments).toEqual({ text: `{"a":"${"x".repeat(room - 12)}[secret]€`, isCut: true });
    expect(detail.result.isCut).toBe(true);
  });
});
