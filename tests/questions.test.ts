import { describe, expect, test } from "vitest";
import { UPSTREAM_KINDS } from "./fixtures/sdk-servers.ts";
import { connect } from "./support/clients.ts";
import { PAIRINGS } from "./support/pairings.ts";
import type { Json } from "./support/patchbay.ts";
import { bareClient, ERAS, endpoint, textOf } from "./support/rpc.ts";
import { addSdkServer, patchbayForThisFile } from "./support/setup.ts";

const patchbay = await patchbayForThisFile();

const answeringAs = (who: string) => ({
  elicit: ({ message }: Json) => ({
    action: "accept",
    content: { answer: `${who} on ${message.split(" asks: ")[1]}` },
  }),
});

/** A refused question fails the tool, which a server may report as a result or as an error. */
const failed = (call: Promise<Json>) =>
  call.then(
    (result) => result.isError === true,
    () => true,
  );

describe.each(PAIRINGS)("a $era client and a $kind server", ({ era, kind }) => {
  test("the client answers two questions in one call", async () => {
    const server = await addSdkServer(patchbay, kind);
    const client = await connect(era, endpoint(patchbay), answeringAs("ann"));
    const result = await client.call(`${server.name}__ask`, { questions: ["colour", "size"] });
    expect(textOf(result)).toBe("ann on colour, ann on size");
  });

  test("the server hears that a question was declined", async () => {
    const server = await addSdkServer(patchbay, kind);
    const client = await connect(era, endpoint(patchbay, server.name), { elicit: () => ({ action: "decline" }) });
    expect(textOf(await client.call("ask", { questions: ["colour"] }))).toBe("decline");
  });

  test("the client's model answers a sampling request", async () => {
    const server = await addSdkServer(patchbay, kind);
    const sample = ({ messages }: Json) => ({
      role: "assistant",
      model: "parrot",
      content: { type: "text", text: messages[0].content.text.toUpperCase() },
    });
    const client = await connect(era, endpoint(patchbay), { sample });
    expect(textOf(await client.call(`${server.name}__sample`, { prompt: "hello" }))).toBe("parrot: HELLO");
  });

  test("what the client cannot answer is refused, and not left to time out", async () => {
    const server = await addSdkServer(patchbay, kind, { timeoutSeconds: 600 });
    const unable = await connect(era, endpoint(patchbay, server.name));
    const elicitsOnly = await connect(era, endpoint(patchbay, server.name), answeringAs("ann"));

    expect(await failed(unable.call("ask", { questions: ["colour"] }))).toBe(true);
    expect(await failed(elicitsOnly.call("sample", { prompt: "hello" }))).toBe(true);
    expect(await failed(elicitsOnly.call("roots"))).toBe(true);
    // A modern server sees the capabilities with the call, and never asks.
    expect(server.notebook.refusals).toHaveLength(kind === "modern" ? 0 : 3);
  });
});

describe.each(PAIRINGS.filter(({ kind }) => kind !== "sse"))("two $era clients and a $kind server", ({ era, kind }) => {
  test("callers who are asked at once each get their own question", async () => {
    const server = await addSdkServer(patchbay, kind);
    const bothAsked = Promise.withResolvers<void>();
    let asked = 0;
    async function askAs(who: string) {
      const client = await connect(era, endpoint(patchbay), {
        async elicit(params) {
          if (++asked === 2) bothAsked.resolve();
          await bothAsked.promise;
          return answeringAs(who).elicit(params);
        },
      });
      return textOf(await client.call(`${server.name}__ask`, { questions: [`${who}'s question`] }));
    }
    expect(await Promise.all([askAs("ann"), askAs("bob")])).toEqual(["ann on ann's question", "bob on bob's question"]);
  });
});

test.each(ERAS)("on SSE, a question is put to no %s client while two calls are open", async (era) => {
  const server = await addSdkServer(patchbay, "sse");
  const asked: Json[] = [];
  const elicit = (params: Json) => {
    asked.push(params);
    return { action: "decline" };
  };
  const ann = await connect(era, endpoint(patchbay, server.name), { elicit });
  const bob = await connect(era, endpoint(patchbay, server.name), { elicit });
  const holding = bob.call("hold", { label: "bob" });
  await expect.poll(() => server.notebook.held.size).toBe(1);

  expect(await failed(ann.call("ask", { questions: ["whose?"] }))).toBe(true);
  expect(server.notebook.refusals).toHaveLength(1);
  expect(asked).toEqual([]);

  server.notebook.held.get("bob")?.release();
  expect(textOf(await holding)).toBe("bob");
});

test.each(UPSTREAM_KINDS)("the time that a person takes to answer a %s server is not the call's", async (kind) => {
  const server = await addSdkServer(patchbay, kind, { timeoutSeconds: 1 });
  const elicit = () => new Promise((resolve) => setTimeout(resolve, 1500, { action: "decline" }));
  for (const era of ERAS) {
    const client = await connect(era, endpoint(patchbay, server.name), { elicit });
    expect(textOf(await client.call("ask", { questions: ["colour"] }))).toBe("decline");
  }
});

test.each(["modern", "legacy"] as const)("the state of a round with a %s server cannot be made up", async (kind) => {
  const server = await addSdkServer(patchbay, kind);
  const client = bareClient("modern", endpoint(patchbay, server.name));
  const _meta = { "io.modelcontextprotocol/clientCapabilities": { elicitation: { form: {} } } };
  const call = { name: "ask", arguments: { questions: ["colour"] }, _meta };

  const { result } = (await client.request("tools/call", call)).body;
  expect(result.resultType).toBe("input_required");
  const inputResponses = { [Object.keys(result.inputRequests)[0]]: { action: "decline" } };

  const forged = await client.request("tools/call", { ...call, inputResponses, requestState: "[]" }, { id: 2 });
  expect(forged.body.error?.code).toBe(-32602);

  const { requestState } = result;
  const honest = await client.request("tools/call", { ...call, inputResponses, requestState }, { id: 3 });
  expect(textOf(honest.body.result)).toBe("decline");
});
