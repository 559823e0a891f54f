// Request ids, the Worker's log, and trace context on its way to a server.
import { describe, expect, test } from "vitest";
import { limits } from "../workers/platform/limits.ts";
import { text } from "./fixtures/notebook.ts";
import { UPSTREAM_KINDS } from "./fixtures/sdk-servers.ts";
import { apiWith } from "./support/members.ts";
import type { Json } from "./support/patchbay.ts";
import { bareClient, ERAS, endpoint, failureText, post, textOf } from "./support/rpc.ts";
import { addRawServer, addSdkServer, patchbayForThisFile } from "./support/setup.ts";
import { addStdioServer } from "./support/stdio.ts";
import { writeStored } from "./support/stored.ts";

const patchbay = await patchbayForThisFile();
const idOf = ({ headers }: { headers: Headers }) => headers.get("x-request-id");

describe("a request id", () => {
  test("is on every response, new each time, and never the caller's", async () => {
    const claiming = apiWith(patchbay, { "x-request-id": "chosen" });
    const paths = [
      "/healthz",
      "/api/docs",
      "/api/me",
      "/api/nothing",
      "/mcp",
      "/oauth2/authorize",
      "/.well-known/oauth-authorization-server",
    ];
    const replies = await Promise.all(paths.map((path) => claiming("GET", path)));
    replies.push(await post(endpoint(patchbay), { jsonrpc: "2.0", id: 1, method: "tools/list" }));
    replies.push(await post(endpoint(patchbay), { jsonrpc: "2.0", method: "notifications/initialized" }));

    for (const reply of replies) expect(idOf(reply)).toMatch(/^[0-9a-f-]{36}$/);
    expect(new Set(replies.map(idOf)).size).toBe(replies.length);
  });

  test("is in each error's body, also among concurrent requests", async () => {
    const replies = await Promise.all(Array.from({ length: 20 }, () => patchbay.api("GET", "/api/mcp/servers/none")));
    for (const reply of replies) expect(reply.body).toMatchObject({ code: "not_found", requestId: idOf(reply) });
  });

  test("is in the text of a call that failed", async () => {
    const server = await addRawServer(patchbay, { on: { "tools/call": ({ response }) => response.destroy() } });
    const reply = await bareClient("modern", endpoint(patchbay)).request("tools/call", {
      name: `${server.name}__echo`,
    });
    expect(failureText(reply.body)).toContain(`(Request id: ${idOf(reply)})`);
  });

  test("leads from a fault to its one line of JSON in the log", async () => {
    writeStored(
      patchbay,
      "create trigger broken before insert on api_keys begin select raise(abort, 'disk full'); end",
    );
    const reply = await patchbay.api("POST", "/api/keys", { name: "private-name", scopes: ["mcp"] });
    writeStored(patchbay, "drop trigger broken");
    const requestId = idOf(reply) ?? "";
    expect(reply.body).toMatchObject({ code: "internal", requestId });

    const lines = () =>
      patchbay
        .output()
        .split("\n")
        .filter((line) => line.includes(requestId));
    await expect.poll(lines).toHaveLength(1);
    expect(JSON.parse(lines()[0])).toEqual({
      level: "error",
      message: "Fault while answering a request",
      requestId,
      error: expect.stringContaining("disk full"),
    });
    expect(patchbay.output()).not.toContain("private-name");
  });
});

describe("trace context", () => {
  const traceparent = "00-4bf92f3577b34da6a3ce929d0e0e4736-00f067aa0ba902b7-01";
  const context = { traceparent, tracestate: "vendor=one,other=two", baggage: "tenant=acme" };
  const traceIn = ({ traceparent, tracestate, baggage }: Json = {}) => ({ traceparent, tracestate, baggage });
  const ways = [{ _meta: context }, { headers: { ...context, "x-other": "mine", cookie: "a=b" } }];

  function send(era: (typeof ERAS)[number], name: string, { _meta, headers }: Json) {
    return bareClient(era, endpoint(patchbay)).request("tools/call", { name, _meta }, { headers });
  }

  test.each(UPSTREAM_KINDS)("reaches a %s server from either era, and no other header does", async (kind) => {
    const server = await addSdkServer(patchbay, kind);
    server.notebook.methods["tools/call"] = ({ _meta }) => text(JSON.stringify(traceIn(_meta)));
    for (const era of ERAS) {
      for (const way of ways) {
        server.requests.length = 0;
        expect(JSON.parse(textOf((await send(era, `${server.name}__echo`, way)).body.result))).toEqual(context);
        const traced = server.requests.filter(({ headers }) => headers.traceparent);
        expect(traced.map(({ headers }) => traceIn(headers))).toEqual([{ ...context, baggage: undefined }]);
        expect(server.requests.filter(({ headers }) => headers["x-other"] || headers.cookie)).toEqual([]);
      }
    }
  });

  test("reaches a stdio server from either era", async () => {
    const server = await addStdioServer(patchbay);
    for (const era of ERAS) {
      for (const way of ways) {
        const { meta } = JSON.parse(textOf((await send(era, `${server.name}__inspect`, way)).body.result));
        expect(traceIn(meta)).toEqual(context);
      }
    }
  });

  const other = traceparent.replace("4bf9", "aaaa");
  const later = `01${traceparent.slice(2)}-more`;
  test.each([
    ["nothing", {}, {}],
    [
      "_meta over headers",
      { _meta: { traceparent: other }, headers: context },
      { traceparent: other, baggage: context.baggage },
    ],
    ["a later version", { _meta: { traceparent: later } }, { traceparent: later }],
    ["further fields in version 00", { _meta: { traceparent: `${traceparent}-x` } }, {}],
    [
      "a trace id of zeros",
      { headers: { ...context, traceparent: `00-${"0".repeat(32)}-00f067aa0ba902b7-01` } },
      { baggage: context.baggage },
    ],
    ["what is no text", { _meta: { traceparent: [traceparent], tracestate: "a=b", baggage: 7 } }, {}],
    ["a line break", { _meta: { traceparent, tracestate: "a=b\r\nx-other: c" } }, { traceparent }],
    [
      "too much",
      {
        _meta: {
          traceparent,
          tracestate: "a".repeat(limits.tracestateLength + 1),
          baggage: "a".repeat(limits.baggageLength + 1),
        },
      },
      { traceparent },
    ],
  ])("passes on only what is well-formed, given %s", async (_name, sent, passed) => {
    const server = await addRawServer(patchbay);
    expect(textOf((await send("modern", `${server.name}__echo`, sent)).body.result)).toBe("echo");
    const [{ params, headers }] = server.handled("tools/call");
    expect(traceIn(params._meta)).toEqual(passed);
    expect(traceIn(headers)).toEqual({ ...passed, baggage: undefined });
  });
});
