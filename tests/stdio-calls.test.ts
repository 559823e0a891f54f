// What passes between a caller and a stdio server.
import { join } from "node:path";
import { describe, expect, test } from "vitest";
import { root } from "../cli/launcher/paths.ts";
import { connect } from "./support/clients.ts";
import { addMember } from "./support/members.ts";
import { bareClient, ERAS, endpoint, failureText, frame, post, textOf, withTools } from "./support/rpc.ts";
import { patchbayForThisFile } from "./support/setup.ts";
import { addStdioServer, addWorking } from "./support/stdio.ts";

const patchbay = await patchbayForThisFile();
const mcp = withTools(endpoint(patchbay), "all");
const MEBIBYTE = 1024 * 1024;

describe.each(ERAS)("a %s client", (era) => {
  test("gets its own answer, its progress and its question", async () => {
    const { name } = await addStdioServer(patchbay);
    const client = await connect(era, mcp, { elicit: () => ({ action: "accept", content: { name: "Ada" } }) });
    expect(await client.toolNames()).toContain(`${name}__echo`);
    expect(textOf(await client.call(`${name}__echo`, { text: "héllo\n✓" }))).toBe("héllo\n✓");

    const steps: number[] = [];
    await client.call(`${name}__count`, { to: 3 }, { onprogress: ({ progress }) => steps.push(progress) });
    expect(steps).toEqual([1, 2, 3]);
    expect(JSON.parse(textOf(await client.call(`${name}__ask`))).content).toEqual({ name: "Ada" });
  });

  test("calls a modern server of the official SDK", async () => {
    const args = [join(root, "tests/fixtures/modern-stdio-server.mjs")];
    const { name, record } = await addWorking(patchbay, {
      command: "node",
      args,
      mounts: [{ path: root, readOnly: true }],
    });
    expect(record).toMatchObject({ protocolVersion: "2026-07-28", serverInfo: { name: "modern-stdio" }, toolCount: 1 });
    const client = await connect(era, mcp);
    expect(textOf(await client.call(`${name}__grow`))).toBe("grown");
    await expect.poll(client.toolNames).toContain(`${name}__new`);
  });

  test("cancels its call, and the server hears of it", async () => {
    const server = await addStdioServer(patchbay);
    await server.inspect();
    const client = await connect(era, mcp);
    const signal = AbortSignal.timeout(1500);
    await expect(client.call(`${server.name}__echo`, { text: "late", afterMs: 30_000 }, { signal })).rejects.toThrow();
    await expect.poll(async () => (await server.inspect()).cancelled).toHaveLength(1);
  });
});

test("concurrent calls with one id share a process, and each gets its own answer", async () => {
  const server = await addStdioServer(patchbay);
  const texts = Array.from({ length: 60 }, (_, index) => `call ${index}`);
  const answers = texts.map((text, index) => server.call("echo", { text, afterMs: 1 + ((index * 37) % 100) }));
  expect(await Promise.all(answers)).toEqual(texts);
  expect((await server.process()).log.filter(({ text }) => text === "Starting the process.")).toHaveLength(2);
});

test("a question is not put to a caller while another call is open", async () => {
  const server = await addStdioServer(patchbay);
  const other = await connect("legacy", mcp, { elicit: () => ({ action: "accept", content: { name: "Other" } }) });
  const hasBegun = Promise.withResolvers();
  const slow = other.call(
    `${server.name}__count`,
    { to: 50 },
    { onprogress: ({ progress }) => progress >= 1 && hasBegun.resolve(true) },
  );
  await hasBegun.promise;
  expect(JSON.parse(await server.call("ask")).message).toContain("cannot tell which client");
  expect(textOf(await slow)).toBe("counted");
});

test("what a process says between calls reaches its only user, and nobody once it has two", async () => {
  const server = await addStdioServer(patchbay);
  const member = await addMember(patchbay);
  const mine = await connect("legacy", endpoint(patchbay, server.name));
  const theirs = await connect("legacy", { ...endpoint(patchbay, server.name), key: member.apiKey });
  await Promise.all([mine.listen(), theirs.listen()]);
  const logsOf = ({ heard }) => heard.flatMap(({ params }) => params?.data ?? []);

  await mine.call("mutter", { text: "mine" });
  await expect.poll(() => logsOf(mine)).toEqual(["mine"]);
  await theirs.call("mutter", { text: "whose?" });
  await theirs.call("grow", { afterMs: 300 });
  await expect.poll(mine.toolNames).toContain("grown");
  expect([logsOf(mine), logsOf(theirs)]).toEqual([["mine"], []]);
});

test("a banner, blank lines and JSON logs on standard output go to the log, and to no client", async () => {
  const server = await addStdioServer(patchbay, { args: ["--noisy"] });
  const reply = await bareClient("legacy", mcp).request("tools/call", {
    name: `${server.name}__echo`,
    arguments: { text: "clean" },
  });
  expect(reply.messages.map(({ result }) => textOf(result))).toEqual(["clean"]);
  const printed = (await server.process()).log.filter(({ source }) => source === "stdout").map(({ text }) => text);
  expect(printed).toEqual(expect.arrayContaining(["Welcome to the fixture!", expect.stringContaining('"listening"')]));
});

test.each(["ignore-unknown", "exit-on-unknown"])("a legacy server with --%s gets its handshake", async (flag) => {
  const server = await addStdioServer(patchbay, { args: [`--${flag}`] });
  expect(await server.call("echo", { text: "there" })).toBe("there");
});

test("large numbers keep their digits in both directions", async () => {
  const { name } = await addStdioServer(patchbay);
  const { message, headers } = frame("legacy", "tools/call", { name: `${name}__raw`, arguments: { n: "BIG" } });
  const { text } = await post(mcp, JSON.stringify(message).replace('"BIG"', "9007199254740993"), { headers });
  expect(text).toContain('\\"n\\":9007199254740993');
  expect(text).toContain('"exact":9007199254740993');
});

test("5 MiB in one line arrives whole, and a reply over the limit fails that call alone", async () => {
  const server = await addStdioServer(patchbay);
  const { instance } = await server.inspect();
  expect(await server.call("big", { bytes: 5 * MEBIBYTE })).toHaveLength(5 * MEBIBYTE);
  const beside = server.call("echo", { text: "beside", afterMs: 500 });
  expect(await server.call("big", { bytes: 17 * MEBIBYTE })).toContain("larger than the limit of 16 MiB");
  expect([await beside, (await server.inspect()).instance]).toEqual(["beside", instance]);
});

test("a call that takes too long times out, and its process lives on", async () => {
  const server = await addStdioServer(patchbay, { timeoutSeconds: 1 });
  const { instance } = await server.inspect();
  const late = await bareClient("modern", mcp).call(`${server.name}__echo`, { text: "late", afterMs: 30_000 });
  expect(failureText(late)).toMatch(/did not answer within 1 s.*may have run/);
  await expect.poll(server.inspect).toMatchObject({ instance, cancelled: [expect.any(String)] });
});

test("tools that change after a call has ended are listed", async () => {
  const server = await addStdioServer(patchbay);
  await server.call("grow", { afterMs: 1500 });
  await expect.poll(() => server.call("grown")).toBe("grown");
});

test("no line that a server prints harms the runner", async () => {
  const server = await addStdioServer(patchbay);
  const { instance } = await server.inspect();
  const odd = { toString: 1, valueOf: 1 };
  const messages = [
    { method: "notifications/progress", params: { progressToken: odd } },
    { method: "ping", id: odd },
    { id: odd, error: { code: 1, message: "odd" } },
    { method: "notifications/cancelled", params: { requestId: odd } },
    { method: odd },
  ];
  const lines = [...messages.map((message) => JSON.stringify({ jsonrpc: "2.0", ...message })), "{".repeat(100_000)];
  for (const line of lines) expect(await server.call("print", { line })).toBe("printed");
  expect((await server.inspect()).instance).toBe(instance);
});

test("a process that no longer answers is replaced once a test finds that out", async () => {
  const server = await addStdioServer(patchbay, { timeoutSeconds: 1 });
  await server.call("deafen");
  expect((await patchbay.api("POST", `${server.path}/test`)).body.code).toBe("timed_out");
  expect(await server.call("echo", { text: "a new one" })).toBe("a new one");
});
