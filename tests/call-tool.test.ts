import { describe, expect, test } from "vitest";
import { listenAndRecord, sendJson } from "./fixtures/http.ts";
import { text } from "./fixtures/notebook.ts";
import { type Exchange, refuse } from "./fixtures/raw-server.ts";
import { loggedCalls } from "./support/activity.ts";
import { connect } from "./support/clients.ts";
import { apiWithCookie, ownerOf } from "./support/members.ts";
import { PAIRINGS } from "./support/pairings.ts";
import type { Json } from "./support/patchbay.ts";
import { bareClient, ERAS, endpoint, failureText, frame, post, textOf, withTools } from "./support/rpc.ts";
import { addRawServer, addSdkServer, forThisTest, patchbayForThisFile } from "./support/setup.ts";

const patchbay = await patchbayForThisFile({ APPROVAL_WAIT_SECONDS: "0" });
const deferred = withTools(endpoint(patchbay), "deferred");
const bare = bareClient("modern", deferred);

const BIG = "9007199254740993";
const inputSchema = { type: "object", properties: { count: { type: "integer" } }, required: ["count"] };

const pendingOn = async (name: string): Promise<Json[]> =>
  (await patchbay.api("GET", "/api/approvals?status=pending")).body.filter((each: Json) => each.serverName === name);

test.each(PAIRINGS)("a $era client's wrapped call to a $kind server is as a direct one", async ({ era, kind }) => {
  const server = await addSdkServer(patchbay, kind);
  const elicit = ({ message }: Json) => ({ action: "accept", content: { answer: message.split(/\s/).at(-1) } });
  const client = await connect(era, deferred, { elicit });
  const wrapped = (tool: string, args = {}, options = {}) =>
    client.call("CallTool", { name: `${server.name}__${tool}`, arguments: args }, options);

  for (const tool of ["picture", "fail", "link"]) {
    expect(await wrapped(tool)).toEqual(await client.call(`${server.name}__${tool}`));
  }
  await expect(wrapped("throw")).rejects.toMatchObject({ code: 4711, data: { tray: 2 } });
  // A modern server demands this argument in a header, which the client has not sent.
  expect(textOf(await wrapped("region", { region: "north" }))).toBe("north");
  expect(textOf(await wrapped("ask", { questions: ["colour", "size"] }))).toBe("colour, size");

  const steps: number[] = [];
  await wrapped("count", { label: "steps", steps: 3 }, { onprogress: ({ progress }: Json) => steps.push(progress) });
  expect(steps).toEqual([1, 2, 3]);

  const controller = new AbortController();
  const holding = wrapped("hold", { label: "held" }, { signal: controller.signal }).catch(() => "cancelled");
  await expect.poll(() => server.notebook.held.has("held")).toBe(true);
  controller.abort();
  expect(await holding).toBe("cancelled");
  await expect.poll(() => server.notebook.held.get("held")?.cancelled).toBe(true);
});

describe.each(ERAS)("for a %s client", (era) => {
  test("exact numbers and invented fields cross unchanged, and the log names the real tool", async () => {
    const result = `{"content":[],"structuredContent":{"count":${BIG}},"invented":[null]}`;
    const on = { "tools/call": ({ reply }: Exchange) => reply(result) };
    const server = await addRawServer(patchbay, { era: "legacy", tools: [{ name: "add", inputSchema }], on });
    const wrapper = { name: "CallTool", arguments: { name: `${server.name}__add`, arguments: { count: "<big>" } } };
    const { message, headers } = frame(era, "tools/call", wrapper);
    const reply = await post(deferred, JSON.stringify(message).replace('"<big>"', BIG), { headers });

    expect(server.handled("tools/call")[0].raw).toContain(`"name":"add","arguments":{"count":${BIG}}`);
    expect(reply.text).toContain(result.slice(1, -1));
    expect(await loggedCalls(patchbay, `server=${server.name}`)).toMatchObject([
      { serverName: server.name, toolName: "add", outcome: "ok" },
    ]);
  });

  test("a wrapped call is approved in place, as the real tool", async () => {
    const server = await addRawServer(patchbay, {}, { approval: "manual" });
    const questions: string[] = [];
    const elicit = ({ message }: Json) => questions.push(message) && { action: "accept", content: {} };
    const client = await connect(era, deferred, { elicit });

    expect(textOf(await client.call("CallTool", { name: `${server.name}__echo`, arguments: { a: 1 } }))).toBe("echo");
    expect(questions).toEqual([expect.stringContaining('Tool: echo\nArguments: {"a":1}')]);
    expect(server.handled("tools/call")).toHaveLength(1);
  });
});

test("wrong arguments get the schema before anyone is asked, and right ones wait for approval", async () => {
  const tools = [{ name: "add", inputSchema, annotations: { readOnlyHint: true } }];
  const server = await addRawServer(patchbay, { tools }, { approval: "manual" });
  const call = (args: object) => bare.call("CallReadOnlyTool", { name: `${server.name}__add`, arguments: args });

  const refusal = failureText(await call({ count: "three" }));
  expect(refusal).toContain('#/count: Instance type "string" is invalid');
  expect(refusal).toContain(JSON.stringify(inputSchema));
  expect(await pendingOn(server.name)).toEqual([]);

  expect(failureText(await call({ count: 3 }))).toContain("needs approval");
  const [approval] = await pendingOn(server.name);
  expect(approval).toMatchObject({ toolName: "add", arguments: { count: 3 } });
  expect(server.handled("tools/call")).toEqual([]);
  const { cookie } = await ownerOf(patchbay);
  await apiWithCookie(patchbay, cookie)("POST", `/api/approvals/${approval.id}/approve`, {});
  expect(textOf((await call({ count: 3 })).result)).toBe("add");
});

test("a schema that is slow, endless, remote or unreadable does not hold up the call", async () => {
  const host = await forThisTest(listenAndRecord((_request, response) => sendJson(response, 200, { type: "null" })));
  const properties = {
    slow: { type: "string", pattern: "^(a+)+$" },
    endless: { anyOf: [{ $ref: "#/properties/endless" }, { $ref: "#/properties/endless" }] },
    remote: { $ref: host.url },
    dated: { type: "number", minimum: 0, exclusiveMinimum: true, required: true },
  };
  const schema = { $schema: "https://example.com/dialect", type: "object", properties };
  const server = await addRawServer(patchbay, { tools: [{ name: "odd", inputSchema: schema }] });
  const args = { slow: `${"a".repeat(100)}!`, endless: 1, remote: 1, dated: 0.5 };

  expect(textOf((await bare.call("CallTool", { name: `${server.name}__odd`, arguments: args })).result)).toBe("odd");
  expect(host.requests).toEqual([]);
});

test("a server's own refusal of the arguments is followed by the schema", async () => {
  const answer = (exchange: Exchange) =>
    exchange.params.arguments.count === 1
      ? refuse(exchange, 200, -32602, "count must be even")
      : exchange.reply({ ...text("Input validation error: count must be even"), isError: true });
  const server = await addRawServer(patchbay, { tools: [{ name: "add", inputSchema }], on: { "tools/call": answer } });

  for (const count of [1, 3]) {
    const { result } = await bare.call("CallTool", { name: `${server.name}__add`, arguments: { count } });
    const said = result.content.map((block: Json) => block.text).join("\n");
    expect(result.isError).toBe(true);
    expect(said).toContain(
      `count must be even\nThe input schema of ${server.name}__add: ${JSON.stringify(inputSchema)}`,
    );
  }
});

test("CallReadOnlyTool runs what the server or its owner calls read-only, and nothing else", async () => {
  const hinted = { name: "hinted", inputSchema: { type: "object" }, annotations: { readOnlyHint: true } };
  const tools = [hinted, "confirmed", "write"];
  const server = await addRawServer(patchbay, { tools }, { name: "notes", readOnlyTools: ["confirmed"] });
  const call = (tool: string) => bare.call("CallReadOnlyTool", { name: `notes__${tool}` });

  expect(failureText(await call("write"))).toContain("not marked read-only");
  await call("hinted");
  await call("confirmed");
  expect(server.handled("tools/call").map(({ params }) => params.name)).toEqual(["hinted", "confirmed"]);
  const { result } = await bare.call("ToolSearch", { query: "select:hinted,confirmed,write" });
  expect(result.structuredContent.notes).toEqual(["CallReadOnlyTool can run: notes__hinted, notes__confirmed"]);
  expect(await loggedCalls(patchbay, `server=${server.name}&outcome=denied`)).toMatchObject([
    { toolName: "write", reason: "read_only_call" },
  ]);
});

test("a wrong name gets the nearest ones that can be used", async () => {
  const tools = ["create_issue", "create_issues", "unrelated"];
  await addRawServer(patchbay, { tools }, { name: "forge", disabledTools: ["create_issues"] });
  for (const name of ["forge__create_isue", "createIssue", "mcp__froge__create_issue"]) {
    const said = failureText(await bare.call("CallTool", { name }));
    expect(said).toContain("The nearest names: forge__create_issue");
    expect(said).not.toContain("create_issues");
  }
});

test.each([
  [{}, "name must be a string."],
  [{ name: "a__b", arguments: "{}" }, "arguments must be an object."],
  [{ name: "a__b", text: "hi" }, "text must be inside arguments."],
  [{ name: "CallTool", arguments: { name: "CallTool" } }, "Unknown tool: CallTool."],
])("CallTool refuses %j", async (given, cause) => {
  expect(failureText(await bare.call("CallTool", given))).toContain(cause);
});
