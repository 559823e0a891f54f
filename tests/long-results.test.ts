import { setTimeout as sleep } from "node:timers/promises";
import { describe, expect, test } from "vitest";
import { limits, MEBIBYTE } from "../workers/platform/limits.ts";
import { text } from "./fixtures/notebook.ts";
import type { Exchange } from "./fixtures/raw-server.ts";
import { connect } from "./support/clients.ts";
import { bareClient, ERAS, endpoint, failureText, frame, post, textOf } from "./support/rpc.ts";
import { addRawServer, patchbayForThisFile } from "./support/setup.ts";
import { addStdioServer } from "./support/stdio.ts";

const patchbay = await patchbayForThisFile();
const mcp = endpoint(patchbay);
const BULK = 'é"🙂\n'.repeat(200_000);
const FORMS = ["JSON", "an event"] as const;

/** Sends a reply up to the end of its text, as the TypeScript SDK orders it. The returned function sends the rest. */
function beginReply({ response, id }: Exchange, form: (typeof FORMS)[number], bulk = BULK) {
  response.writeHead(200, { "content-type": form === "JSON" ? "application/json" : "text/event-stream" });
  response.write(`${form === "JSON" ? "" : "data: "}{"result":{"content":[{"type":"text","text":`);
  response.write(JSON.stringify(bulk));
  return (ending = `}]},"jsonrpc":"2.0","id":"${id}"}`) => response.end(`${ending}\n\n`);
}

async function answering(era, handler: (exchange: Exchange) => unknown, fields = {}) {
  const { name } = await addRawServer(patchbay, { era, on: { "tools/call": handler } }, fields);
  return { name, tool: `${name}__echo` };
}

/** Calls `onBulk` once a mebibyte has arrived, and resolves with the message. */
async function callWatching(era, tool: string, onBulk: () => void, capabilities = {}) {
  const _meta = { "io.modelcontextprotocol/clientCapabilities": capabilities };
  const { message, headers } = frame(era, "tools/call", { name: tool, ...(era === "modern" && { _meta }) }, 7);
  const response = await fetch(mcp.url, {
    method: "POST",
    body: JSON.stringify(message),
    headers: {
      ...headers,
      authorization: `Bearer ${mcp.key}`,
      "content-type": "application/json",
      accept: "application/json, text/event-stream",
    },
  });
  let received = "";
  for await (const piece of response.body.pipeThrough(new TextDecoderStream())) {
    if (received.length < MEBIBYTE && received.length + piece.length >= MEBIBYTE) onBulk();
    received += piece;
  }
  return JSON.parse(/^data: (.*)$/m.exec(received)[1]);
}

describe.each(FORMS)("a long result that comes as %s", (form) => {
  test.each([
    ["modern", "modern", {}],
    ["legacy", "modern", {}],
    ["legacy", "legacy", {}],
    ["modern", "legacy", {}],
    ["modern", "legacy", { elicitation: {} }],
  ])("reaches a %s client of a %s server before its end is sent (%j)", async (client, server, capabilities) => {
    let finish: () => void;
    const { tool } = await answering(server, (exchange) => (finish = beginReply(exchange, form)));
    const answer = await callWatching(client, tool, () => finish(), capabilities);
    const result = { ...text(BULK), ...(client === "modern" && { resultType: "complete" }) };
    expect(answer).toEqual({ jsonrpc: "2.0", id: 7, result });
  });

  const breaks = {
    "is cut off": [({ response }) => response.write("", () => response.destroy()), "outcome is unknown"],
    "turns into garbage": [(_, finish) => finish("<html>"), "reply is not MCP: it sent malformed JSON"],
    "proves to be another's": [(_, finish) => finish('}]},"jsonrpc":"2.0","id":"other"}'), "outcome is unknown"],
    "passes the limit": [(_, finish) => finish(`,"more":"${"x".repeat(limits.resultBytes)}"`), "16 MiB"],
  };
  test.each(ERAS.flatMap((era) => Object.keys(breaks).map((how) => [how, era])))(
    "and %s gives the %s SDK an error, and none of the result",
    async (how, era) => {
      const [spoil, words] = breaks[how];
      const { tool } = await answering("modern", (exchange) => spoil(exchange, beginReply(exchange, form)));
      const client = await connect(era, mcp);
      const complaints = [];
      client.sdk.onerror = (error) => complaints.push(error);
      expect(failureText({ result: await client.call(tool) })).toContain(words);
      expect(complaints).toEqual([]);
    },
  );
});

test.each(ERAS)("a %s client gets what it would get whole: links, wrapping, numbers and errors", async (era) => {
  const link = { type: "resource_link", uri: "file:///a", name: "a" };
  const content = JSON.stringify([...text(BULK).content, link], null, 2);
  const { name, tool } = await answering("modern", ({ reply }) =>
    reply(`{"isError":true,"content":${content},"structuredContent":[9007199254740993],"resultType":"complete"}`),
  );
  const call = (accept: string) => bareClient(era, mcp).request("tools/call", { name: tool }, { headers: { accept } });
  const streamed = await call("application/json, text/event-stream");
  const whole = await call("application/json");

  expect([streamed, whole].map(({ headers }) => headers.get("content-type"))).toEqual([
    "text/event-stream",
    "application/json",
  ]);
  expect(streamed.body).toEqual(whole.body);
  expect(streamed.body.result.content[1].uri).toBe(`patchbay://${name}/file:///a`);
  expect(streamed.text).toContain("[9007199254740993]");
  const logged = async () => (await patchbay.api("GET", "/api/activity")).body.filter((e) => e.serverName === name);
  const entry = { outcome: "tool_error", responseBytes: expect.closeTo(Buffer.byteLength(whole.text), -3) };
  await expect.poll(logged).toMatchObject([entry, entry]);
});

test("what the server says first comes first, and a result spread over many lines is one event", async () => {
  const { tool } = await answering("legacy", ({ notify, response, id }) => {
    notify("notifications/message", { level: "info", data: "starting" });
    const lines = JSON.stringify({ jsonrpc: "2.0", id, result: text(BULK) }, null, 1).split("\n");
    response.end(`${lines.map((line) => `data: ${line}\r\n`).join("")}\r\n`);
  });
  const { messages } = await post(mcp, frame("legacy", "tools/call", { name: tool }).message);
  expect(messages).toMatchObject([{ params: { data: "starting" } }, { result: text(BULK) }]);
});

test("a result that the server sends again after hanging up arrives once", async () => {
  let id: string;
  const { name } = await addRawServer(patchbay, {
    era: "legacy",
    on: {
      "tools/call"({ response, id: asked }) {
        id = asked;
        response.writeHead(200, { "content-type": "text/event-stream" });
        response.end(`id: 1\ndata: \n\ndata: {"result":{"content":[${JSON.stringify(BULK)}`);
      },
    },
    intercept: (exchange) => exchange.headers["last-event-id"] && beginReply({ ...exchange, id }, "an event")(),
  });
  expect(await (await connect("legacy", mcp)).call(`${name}__echo`)).toEqual(text(BULK));
});

test("a long question that is still arriving behind another reaches a modern client", async () => {
  const questions = ["Short?", "x".repeat(MEBIBYTE)].map((message, id) => {
    const params = { message, requestedSchema: { type: "object", properties: {} } };
    return `data: ${JSON.stringify({ jsonrpc: "2.0", id, method: "elicitation/create", params })}\n\n`;
  });
  let call: Exchange;
  let answers = 0;
  const { name } = await addRawServer(patchbay, {
    era: "legacy",
    on: {
      async "tools/call"(exchange) {
        call = exchange;
        call.response.writeHead(200, { "content-type": "text/event-stream" });
        call.response.write(questions.join("").slice(0, -1000));
        await sleep(500);
        call.response.write(questions.join("").slice(-1000));
      },
    },
    intercept({ id, method }) {
      if (id !== undefined && !method && ++answers === questions.length) call.reply(text("Both."));
    },
  });
  const client = await connect("modern", mcp, { elicit: () => ({ action: "accept", content: {} }) });
  expect(textOf(await client.call(`${name}__echo`))).toBe("Both.");
});

test("a server whose payloads are logged has its long results read whole", async () => {
  const { tool } = await answering("modern", ({ reply }) => reply(text(BULK)), { logPayloads: true });
  const { body, text: sent } = await bareClient("modern", mcp).request("tools/call", { name: tool });
  expect(textOf(body.result)).toBe(BULK);
  expect(sent).not.toMatch(/\}\nevent: message/);
});

test("a stdio server's long result is streamed from the runner", async () => {
  const { name } = await addStdioServer(patchbay);
  const call = { name: `${name}__big`, arguments: { bytes: 2 * MEBIBYTE } };
  const { body, text: sent } = await bareClient("legacy", mcp).request("tools/call", call);
  expect(textOf(body.result)).toHaveLength(2 * MEBIBYTE);
  expect(sent).toMatch(/\}\nevent: message/);
});
