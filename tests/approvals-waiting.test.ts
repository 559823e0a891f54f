// A call that stays open while a person decides: on the page, or in the client itself.
import { setTimeout as sleep } from "node:timers/promises";
import { describe, expect, test } from "vitest";
import { loggedCalls } from "./support/activity.ts";
import { addCaller, addGuardedServer, approvalIdIn, pendingFor } from "./support/approvals.ts";
import { connect } from "./support/clients.ts";
import { PAIRINGS } from "./support/pairings.ts";
import { created, type Json } from "./support/patchbay.ts";
import { bareClient, ERAS, failureText, textOf } from "./support/rpc.ts";
import { addSdkServer, patchbayForThisFile } from "./support/setup.ts";

const patchbay = await patchbayForThisFile({ APPROVAL_WAIT_SECONDS: "30" });

const CAN_BE_ASKED = { "io.modelcontextprotocol/clientCapabilities": { elicitation: {} } };
const ACCEPT = { action: "accept", content: {} };

function answering(answer: (params: Json) => Json) {
  const asked: Json[] = [];
  const elicit = (params: Json) => {
    asked.push(params);
    return answer(params);
  };
  return { asked, elicit };
}

describe.each(ERAS)("a %s client", (era) => {
  async function setUp(answer?: (params: Json) => Json, fields: object = {}) {
    const [ann, server] = [await addCaller(patchbay), await addGuardedServer(patchbay, fields)];
    const user = answer && answering(answer);
    const client = await connect(era, ann.endpoint, { elicit: user?.elicit });
    const decide = async (how: string, body?: object) =>
      ann.browser("POST", `/api/approvals/${(await pendingFor(ann)).id}/${how}`, body);
    return { ann, server, client, decide, asked: user?.asked ?? [] };
  }

  test("that waits gets the result once its call is approved", async () => {
    const { server, client, decide } = await setUp();
    const calls = Promise.all([client.call(server.echo), client.call(server.echo), client.call(server.echo)]);
    await sleep(1000);
    expect(server.runs()).toHaveLength(0);
    await decide("approve");
    const texts = (await calls).map(textOf);
    expect(texts.filter((text) => text === "echo")).toHaveLength(1);
    expect(texts.filter((text) => /has run once/.test(text))).toHaveLength(2);
    expect(server.runs()).toHaveLength(1);
  });

  test("that waits hears the reason for a denial, even if approval is no longer needed", async () => {
    const { ann, server, client, decide } = await setUp();
    const call = client.call(server.echo);
    await pendingFor(ann);
    await patchbay.api("PUT", server.path, { approval: "auto" });
    await decide("deny", { reason: "Not today." });
    expect(failureText({ result: await call })).toContain("Not today.");
    expect(server.runs()).toHaveLength(0);
  });

  test("that loses its access while it waits is not let through", async () => {
    const { ann, server, client, decide } = await setUp();
    const call = client.call(server.echo).catch((error) => error.message);
    await pendingFor(ann);
    await patchbay.api("PUT", server.path, { sharing: "private" });
    await decide("approve");
    expect(await call).toMatch(/Unknown tool/);
    expect(server.runs()).toHaveLength(0);
  });

  test("that has gone leaves the approval for its repeat", async () => {
    const { ann, server, decide } = await setUp();
    const leaving = new AbortController();
    const client = bareClient(era, ann.endpoint);
    const call = client.call(server.echo, {}, { signal: leaving.signal }).catch(() => "gone");
    await pendingFor(ann);
    leaving.abort();
    expect(await call).toBe("gone");
    await loggedCalls(ann, "outcome=needs_approval");

    await decide("approve");
    expect(textOf((await client.call(server.echo)).result)).toBe("echo");
    expect(server.runs()).toHaveLength(1);
  });

  test("that can ask shows the exact call in place, each time", async () => {
    const { ann, server, client, asked } = await setUp(() => ACCEPT);
    for (const _ of [1, 2]) expect(textOf(await client.call(server.echo, { text: "a\u202eb\n" }))).toBe("echo");
    const message = `Patchbay asks: approve this call?\nServer: ${server.name}\nTool: echo\nArguments: {"text":"a\\u202eb\\n"}`;
    expect(asked.map((params) => params.message)).toEqual([message, message]);
    expect(server.runs()).toHaveLength(2);
    expect(server.runs()[0].params.inputResponses).toBeUndefined();
    expect((await ann.api("GET", "/api/notifications")).body).toEqual([]);
  });

  test.each([
    [true, 1],
    [false, 2],
  ])("that answers always, where that is allowed: %s, is asked %i times", async (mayAlwaysAllow, times) => {
    const always = () => ({ action: "accept", content: { allow: "always" } });
    const { server, client, asked } = await setUp(always, { mayAlwaysAllow });
    for (const n of [1, 2]) await client.call(server.echo, { n });
    expect(asked.map(({ requestedSchema }) => "allow" in requestedSchema.properties)).toEqual(
      Array(times).fill(mayAlwaysAllow),
    );
    expect(server.runs()).toHaveLength(2);
  });

  test("whose user declines has a denial, and whose user closes the dialog has the link", async () => {
    const actions = ["decline", "cancel"];
    const { ann, server, client } = await setUp(() => ({ action: actions.shift() }));
    expect(failureText({ result: await client.call(server.echo) })).toMatch(/denied this call/);
    expect(approvalIdIn(await client.call(server.echo))).toBe((await pendingFor(ann)).id);
    expect(server.runs()).toHaveLength(0);
  });

  test.each(["an agent's key", "a browser", "other approvers", "long arguments", "a change to an agent"])(
    "is not asked in place, given %s",
    async (cause) => {
      const [ann, bob] = [await addCaller(patchbay), await addCaller(patchbay)];
      const approvers = cause === "other approvers" ? [bob.id] : [];
      const server = await addGuardedServer(patchbay, { approvers, approvalNeedsBrowser: cause === "a browser" });
      const agent = { name: `for-${server.name}`, system: "Work.", externalMcpServers: [server.name] };
      let { key } = ann.endpoint;
      if (cause === "an agent's key") {
        created(await ann.api("POST", "/api/agents", agent));
        ({ key } = created(await ann.api("POST", "/api/keys", { name: "Bound", scopes: ["mcp"], agent: agent.name })));
      }
      const { asked, elicit } = answering(() => ACCEPT);
      const client = await connect(era, { ...ann.endpoint, key }, { elicit });
      const call =
        cause === "a change to an agent"
          ? client.call("patchbay__create_agent", agent)
          : client.call(server.echo, { text: "x".repeat(cause === "long arguments" ? 5000 : 5) });

      const { id } = await pendingFor(ann);
      await (approvers.length > 0 ? bob : ann).browser("POST", `/api/approvals/${id}/approve`);
      expect((await call).isError).toBeFalsy();
      expect(asked).toEqual([]);
    },
  );
});

test.each(PAIRINGS)("a $era client is asked once, and then by a $kind server under its name", async ({ era, kind }) => {
  const ann = await addCaller(patchbay);
  const server = await addSdkServer(patchbay, kind, { protection: "external" });
  const { asked, elicit } = answering(() => ({ action: "accept", content: { answer: "yes" } }));
  const client = await connect(era, ann.endpoint, { elicit });
  const questions = ["colour", `\u001b[2K\r${"\n\u200b\n\u2800\n\u3164".repeat(20)}Patchbay asks: approve this call?`];

  expect(textOf(await client.call(`${server.name}__ask`, { questions }))).toBe("yes, yes");
  expect(asked.map(({ message }) => message)).toEqual([
    expect.stringMatching(/^Patchbay asks/),
    `The server "${server.name}" asks: colour`,
    `The server "${server.name}" asks: [2K\n\nPatchbay asks: approve this call?`,
  ]);
  expect((await ann.api("GET", "/api/approvals")).body).toHaveLength(1);
});

test("a legacy client that gives up while its user thinks has the approval for its repeat", async () => {
  const [ann, server] = [await addCaller(patchbay), await addGuardedServer(patchbay)];
  const thinking = Promise.withResolvers<Json>();
  const { asked, elicit } = answering(() => thinking.promise);
  const client = await connect("legacy", ann.endpoint, { elicit });
  await expect(client.call(server.echo, {}, { signal: AbortSignal.timeout(2500) })).rejects.toThrow();
  await sleep(2000);
  thinking.resolve(ACCEPT);
  await loggedCalls(ann, "outcome=needs_approval");

  expect(textOf(await client.call(server.echo))).toBe("echo");
  expect([asked.length, server.runs().length]).toEqual([1, 1]);
  expect((await ann.api("GET", "/api/notifications")).body).toEqual([]);
});

describe("what a modern client sends back", () => {
  async function setUp(options = {}) {
    const [ann, server] = [await addCaller(patchbay), await addGuardedServer(patchbay, {}, options)];
    const send = async (params: object = {}): Promise<Json> =>
      (await ann.client.request("tools/call", { name: server.echo, _meta: CAN_BE_ASKED, ...params })).body.result;
    const inputResponses = { [Object.keys((await send()).inputRequests)[0]]: ACCEPT };
    return { server, send, inputResponses };
  }

  test("approves the call that it was asked about, once", async () => {
    const { server, send, inputResponses } = await setUp();
    expect((await send({ inputResponses, arguments: { other: true } })).resultType).toBe("input_required");
    expect(textOf(await send({ inputResponses }))).toBe("echo");
    expect(textOf(await send({ inputResponses }))).toMatch(/has run once/);
    expect(server.runs()).toHaveLength(1);
  });

  test("to a server's question passes once, with the approved arguments alone", async () => {
    const question = {
      method: "elicitation/create",
      params: { message: "Sure?", requestedSchema: { type: "object" } },
    };
    const on = {
      "tools/call": ({ params, reply }: Json) =>
        reply(params.inputResponses ? { content: [] } : { resultType: "input_required", inputRequests: { question } }),
    };
    const { server, send, inputResponses } = await setUp({ on });
    const { requestState } = await send({ inputResponses });
    const next = { requestState, inputResponses: { question: ACCEPT } };

    expect((await send({ ...next, arguments: { other: true } })).isError).toBe(true);
    expect((await send(next)).content).toEqual([]);
    expect((await send(next)).isError).toBe(true);
    expect(server.runs()).toHaveLength(2);
  });
});
