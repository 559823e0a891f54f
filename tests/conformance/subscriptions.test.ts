import { randomUUID } from "node:crypto";
import type { Client } from "@modelcontextprotocol/client";
import { describe, expect, test } from "vitest";
import { limits } from "../../workers/platform/limits.ts";
import { patchbayProgram } from "../support/bridge.ts";
import { type Caller, connect, type Program } from "../support/clients.ts";
import { addMember } from "../support/members.ts";
import { processesWith } from "../support/process-list.ts";
import { bareClient, type Endpoint, ERAS, type Era, endpoint, openSession } from "../support/rpc.ts";
import { addSdkServer, patchbayForThisFile } from "../support/setup.ts";
import { addFixture, type Upstream } from "./fixture/start.ts";

const patchbay = await patchbayForThisFile();
const bob = await addMember(patchbay);

const WATCHED = "test://watched-resource";
const OTHER = "test://static-text";
const UPSTREAMS: Upstream[] = [
  ...ERAS.flatMap((era) => (["http", "stdio"] as const).map((transport) => ({ era, transport }))),
  { era: "legacy", transport: "sse" },
];

const updatesOf = ({ heard }: Caller): string[] =>
  heard.filter(({ method }) => method === "notifications/resources/updated").map(({ params }) => params.uri);

async function subscriber(era: Era, target: Endpoint | Program, uris: string[]) {
  const client = await connect(era, target);
  if (era === "modern") {
    const listening = await (client.sdk as Client).listen({ resourceSubscriptions: uris });
    return { ...client, honoured: listening.honoredFilter.resourceSubscriptions, leave: () => listening.close() };
  }
  await client.listen();
  for (const uri of uris) await client.sdk.subscribeResource({ uri });
  const leave = () => Promise.all(uris.map((uri) => client.sdk.unsubscribeResource({ uri })));
  return { ...client, honoured: uris, leave };
}

describe.each(UPSTREAMS)("a $era server over $transport", (upstream) => {
  test("tells subscribers of both eras and endpoints, and nobody else, until they leave", async () => {
    const server = await addFixture(patchbay, upstream);
    const own = endpoint(patchbay, server.name);
    const qualified = `patchbay://${server.name}/${WATCHED}`;
    const leavers = await Promise.all(ERAS.map((era) => subscriber(era, own, [WATCHED])));
    const onAll = await Promise.all(ERAS.map((era) => subscriber(era, endpoint(patchbay), [qualified])));
    const bystanders = await Promise.all([
      ...ERAS.map((era) => subscriber(era, own, [OTHER])),
      subscriber("legacy", { ...own, key: bob.apiKey }, [OTHER]),
    ]);
    for (const { sdk } of [...leavers, ...onAll]) expect(sdk.getServerCapabilities()?.resources?.subscribe).toBe(true);

    await server.call("update_resource", { uri: WATCHED });
    await expect.poll(() => leavers.map(updatesOf)).toEqual([[WATCHED], [WATCHED]]);
    await Promise.all(leavers.map(({ leave }) => leave()));
    await server.call("update_resource", { uri: WATCHED });
    await expect.poll(() => onAll.map(updatesOf)).toEqual(ERAS.map(() => [qualified, qualified]));

    // Whatever had gone astray would have arrived before this.
    await server.call("update_resource", { uri: OTHER });
    await expect.poll(() => bystanders.map(updatesOf)).toEqual([[OTHER], [OTHER], [OTHER]]);
    expect(leavers.map(updatesOf)).toEqual([[WATCHED], [WATCHED]]);
  });

  test("is subscribed to again after its restart, which counts as an update", async () => {
    const mark = randomUUID();
    const server = await addFixture(patchbay, upstream, [mark]);
    const client = await subscriber("modern", endpoint(patchbay, server.name), [WATCHED]);

    if (server.http) await server.http.restart();
    else process.kill(processesWith(mark).at(-1)?.pid as number, "SIGKILL");
    await expect.poll(() => updatesOf(client)).toEqual([WATCHED]);
    await server.call("update_resource", { uri: WATCHED });
    await expect.poll(() => updatesOf(client)).toEqual([WATCHED, WATCHED]);
  });
});

test.each(["http", "stdio"] as const)(
  "a legacy server over %s holds what it accepts while it is wanted",
  async (transport) => {
    const server = await addFixture(patchbay, { era: "legacy", transport });
    const own = endpoint(patchbay, server.name);
    const modern = await subscriber("modern", own, [WATCHED, "test://nothing"]);
    const legacy = await subscriber("legacy", own, [WATCHED, OTHER]);
    const held = async () =>
      (await legacy.sdk.readResource({ uri: "test://subscriptions" })).contents.map(({ uri }) => uri);

    expect(modern.honoured).toEqual([WATCHED]);
    await expect(legacy.sdk.subscribeResource({ uri: "test://nothing" })).rejects.toThrow(/refused this subscription/);
    expect(await held()).toEqual([WATCHED, OTHER]);

    await server.call("update_resource", { uri: `${WATCHED}#part` });
    await expect.poll(() => [modern, legacy].map(updatesOf)).toEqual([[`${WATCHED}#part`], [`${WATCHED}#part`]]);
    await Promise.all([legacy.leave(), modern.leave()]);
    await expect.poll(held).toEqual([]);
  },
);

test("a legacy client's subscription outlasts its stream, and the next begins with an update", async () => {
  const server = await addFixture(patchbay, { era: "modern", transport: "http" });
  const own = endpoint(patchbay, server.name);
  const headers = await openSession(own);
  expect(
    (await bareClient("legacy", own).request("resources/subscribe", { uri: WATCHED }, { headers })).body.result,
  ).toEqual({});

  for (const _stream of ["first", "second"]) {
    const { body } = await fetch(own.url, {
      headers: { ...headers, "x-api-key": own.key, accept: "text/event-stream" },
    });
    let text = "";
    for await (const chunk of body?.pipeThrough(new TextDecoderStream()) ?? []) {
      text += chunk;
      if (text.includes("}}")) break;
    }
    expect(text).toContain(`"method":"notifications/resources/updated","params":{"uri":"${WATCHED}"}`);
  }
});

test.each(ERAS)("a %s client hears no more of a server that is switched off", async (era) => {
  const off = await addFixture(patchbay, { era: "modern", transport: "http" });
  const on = await addFixture(patchbay, { era: "modern", transport: "http" });
  const [offUri = "", onUri = ""] = [off, on].map(({ name }) => `patchbay://${name}/${WATCHED}`);
  const client = await subscriber(era, endpoint(patchbay), [offUri, onUri]);

  // One of the two is the stream for changed lists, which lingers.
  await expect.poll(() => off.http?.openRequests()).toBe(2);
  await patchbay.api("PATCH", `${off.path}/toggle`);
  await expect.poll(() => off.http?.openRequests()).toBe(1);
  await on.call("update_resource", { uri: WATCHED });
  await expect.poll(() => updatesOf(client)).toEqual([onUri]);
  expect((await subscriber("modern", endpoint(patchbay), [offUri, onUri])).honoured).toEqual([onUri]);
});

test("what cannot be subscribed to is refused with its cause", async () => {
  const { name } = await addFixture(patchbay, { era: "modern", transport: "http" });
  const without = await addSdkServer(patchbay, "modern");
  const mcp = endpoint(patchbay);
  const session = await openSession(mcp);
  const subscribe = async (uri: unknown, headers = session) =>
    (await bareClient("legacy", mcp).request("resources/subscribe", { uri }, { headers })).body.error;
  const listen = async (resourceSubscriptions: unknown) =>
    (await bareClient("modern", mcp).request("subscriptions/listen", { notifications: { resourceSubscriptions } })).body
      .error;
  const uris = Array.from({ length: limits.subscriptionsPerClient }, (_, at) => `patchbay://${name}/test://${at}`);
  const oneMore = `patchbay://${name}/${WATCHED}`;

  expect((await subscribe(`patchbay://nobody/${WATCHED}`)).code).toBe(-32002);
  expect((await subscribe(`patchbay://${without.name}/note://cover`)).message).toMatch(/offers no subscriptions/);
  expect((await subscribe(oneMore, {})).message).toMatch(/Mcp-Session-Id/);
  for (const uri of [7, "", oneMore.padEnd(limits.subscribedUriLength + 1, "x")]) {
    expect([await subscribe(uri), await listen([uri])]).toMatchObject([{ code: -32602 }, { code: -32602 }]);
  }
  for (const uri of uris) expect(await subscribe(uri)).toBeUndefined();
  expect((await subscribe(oneMore)).message).toMatch(/at most 100/);
  expect((await listen([...uris, oneMore])).message).toMatch(/at most 100/);
  expect((await listen(oneMore)).message).toMatch(/must be an array/);
});

test("a subscription through the stdio bridge outlasts Patchbay's restart, and keeps the process from idling", async () => {
  const watched = await addFixture(patchbay, { era: "legacy", transport: "stdio" });
  const unwatched = await addFixture(patchbay, { era: "legacy", transport: "stdio" });
  const uri = `patchbay://${watched.name}/${WATCHED}`;
  const client = await subscriber("modern", patchbayProgram(patchbay, ["connect"]), [uri]);

  await patchbay.restart({ RUNNER_IDLE_SECONDS: "1" });
  await expect.poll(() => updatesOf(client), { timeout: 30_000 }).toContain(uri);
  await expect.poll(async () => (await watched.process()).state).toBe("running");
  const { since } = await watched.process();
  await unwatched.call("test_simple_text");
  await expect.poll(async () => (await unwatched.process()).state).toBe("stopped");
  expect(await watched.process()).toMatchObject({ state: "running", since });

  client.heard.length = 0;
  await watched.call("update_resource", { uri: WATCHED });
  await expect.poll(() => updatesOf(client)).toContain(uri);
});
