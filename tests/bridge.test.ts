import { text as readText } from "node:stream/consumers";
import { describe, expect, test } from "vitest";
import { freePort } from "../cli/launcher/ports.ts";
import { listen, sendJson } from "./fixtures/http.ts";
import { addAgent } from "./support/agents.ts";
import { bareBridge, patchbayProgram, runToEnd } from "./support/bridge.ts";
import { connect } from "./support/clients.ts";
import type { Json } from "./support/patchbay.ts";
import { ERAS, frame, textOf } from "./support/rpc.ts";
import { addRawServer, addSdkServer, forThisTest, patchbayForThisFile } from "./support/setup.ts";

const patchbay = await patchbayForThisFile();
const bridge = (...words: string[]) => patchbayProgram(patchbay, ["connect", ...words]);
const call = (id: number, name: string, args = {}) =>
  frame("legacy", "tools/call", { name, arguments: args }, id).message;
const changesOf = ({ heard }: { heard: Json[] }) =>
  heard.filter(({ method }) => method === "notifications/tools/list_changed").length;

describe.each(ERAS)("a %s client", (era) => {
  test("gets all that the endpoint carries", async () => {
    const { name, notebook, path } = await addSdkServer(patchbay, "modern");
    const client = await connect(era, bridge(), {
      elicit: ({ message }) => ({ action: "accept", content: { answer: `${message}!` } }),
      sample: () => ({ role: "assistant", model: "tiny", content: { type: "text", text: "Fine." } }),
    });
    if (era === "modern") await client.listen();
    const says = async (tool: string, args: object, options = {}) =>
      textOf(await client.call(`${name}__${tool}`, args, options));

    // Called before any list, under each of its names, with a value that a header cannot hold as it is.
    expect(await says("region", { region: "Zürich" })).toBe("Zürich");
    expect(textOf(await client.call(`mcp__${name}__region`, { region: "eu" }))).toBe("eu");
    expect(await client.serverToolNames()).toContain(`${name}__echo`);
    expect(await says("ask", { questions: ["One", "Two"] })).toMatch(/One!, .*Two!$/);
    expect(await says("sample", { prompt: "Well?" })).toBe("tiny: Fine.");
    const uri = `patchbay://${name}/note://cover`;
    expect((await client.sdk.readResource({ uri })).contents[0]).toMatchObject({ text: "Contents of note://cover" });

    const steps: number[] = [];
    await says("count", { label: "a", steps: 3 }, { onprogress: ({ progress }: Json) => steps.push(progress) });
    expect(steps).toEqual([1, 2, 3]);
    await client.setLogLevel("error");
    await says("log", { label: "b" });
    const logged = client.heard.filter(({ method }) => method === "notifications/message");
    expect(logged.map(({ params }) => params.data)).toEqual(["b trouble"]);

    const cancel = new AbortController();
    const cancelled = says("hold", { label: "cancelled" }, { signal: cancel.signal }).catch(() => "gone");
    const kept = says("hold", { label: "kept" });
    await expect.poll(() => notebook.held.size).toBe(2);
    expect(await says("echo", { text: "line\nbreak \u2028 🎛️" })).toBe("line\nbreak \u2028 🎛️");
    cancel.abort();
    await expect.poll(() => notebook.held.get("cancelled")?.cancelled).toBe(true);
    notebook.held.get("kept")?.release();
    expect([await cancelled, await kept]).toEqual(["gone", "kept"]);

    const before = changesOf(client);
    await patchbay.api("PUT", path, { disabledTools: ["echo"] });
    await expect.poll(() => changesOf(client)).toBeGreaterThan(before);
  });
});

test("a bridge leads to one server, or to one agent", async () => {
  const [given, other] = [await addRawServer(patchbay), await addRawServer(patchbay, { tools: ["own-name"] })];
  await addAgent(patchbay, { name: "scout", externalMcpServers: [given.name] });
  expect(await (await connect("legacy", bridge("--server", other.name))).toolNames()).toEqual(["own-name"]);
  expect(await (await connect("legacy", bridge("--agent", "scout"))).serverToolNames()).toEqual([
    `${given.name}__echo`,
  ]);
  await expect(connect("legacy", bridge("--server", "nothing"))).rejects.toThrow("There is no such server");
  expect(await runToEnd(bridge("--agent", ".."))).toMatchObject({ code: 2, stdout: "" });
});

test("numbers keep their digits, every bad line is answered, and open calls end before the bridge does", async () => {
  const server = await addRawServer(patchbay, {
    on: { "tools/call": ({ reply }) => reply('{"content":[],\n"structuredContent":{"n":9007199254740995}}') },
  });
  const bare = bareBridge(bridge("--server", server.name));
  bare.send("{ not JSON");
  bare.send("\r");
  bare.send(call(2, "echo", { text: "x".repeat(9 * 2 ** 20) }));
  bare.send(`{"method":"ping","params":{"a":${"[".repeat(500)}${"]".repeat(500)}},"jsonrpc":"2.0","id":"deep"}`);
  bare.send({ jsonrpc: "2.0", id: 4 });
  bare.send([frame("legacy", "ping", {}, 5).message, frame("legacy", "ping", {}, 6).message]);
  const params = '{"name":"echo","arguments":{"n":9007199254740993}}';
  bare.send(`{"jsonrpc":"2.0","id":9007199254740997,"method":"tools/call","params":${params}}`);
  expect(await bare.end()).toBe(0);

  expect(bare.lines).toHaveLength(6);
  expect((await bare.reply(null)).error.code).toBe(-32700);
  expect((await bare.reply(2)).error.message).toContain("8 MiB");
  expect((await bare.reply("deep")).error.message).toContain("nested");
  expect((await bare.reply(4)).error.code).toBe(-32600);
  expect(bare.messages().find(Array.isArray)).toMatchObject([{ id: 5 }, { id: 6 }]);
  expect(bare.lines.find((line) => line.includes("9007199254740997"))).toContain('"n":9007199254740995');
  expect(server.handled("tools/call").map(({ raw }) => raw)).toEqual([expect.stringContaining("9007199254740993")]);
});

test("behind a proxy that fails, a list is asked for again and a call never is", async () => {
  const arrived: string[] = [];
  const proxy = await forThisTest(
    listen(async (request, response) => {
      const { id, method, params } = JSON.parse(await readText(request));
      arrived.push(params.name ?? method);
      if (params.name === "cut") return response.destroy();
      if (arrived.filter((each) => each === "tools/list").length < 2) return response.writeHead(502).end("<html>");
      sendJson(response, 200, { jsonrpc: "2.0", id, result: { tools: [] } });
    }, ""),
  );
  const bare = bareBridge(patchbayProgram({ ...patchbay, url: proxy.url }, ["connect"]));
  for (const [id, name] of ["cut", "bad-gateway"].entries()) {
    bare.send(call(id, name));
    expect(textOf((await bare.reply(id)).result)).toContain("may have run");
  }
  bare.send(frame("legacy", "tools/list", {}, 3).message);
  expect((await bare.reply(3)).result).toEqual({ tools: [] });
  expect(arrived).toEqual(["cut", "bad-gateway", "tools/list", "tools/list"]);
});

test("a call that is cancelled while Patchbay is down is dropped", async () => {
  const bare = bareBridge(patchbayProgram({ ...patchbay, url: `http://127.0.0.1:${await freePort()}` }, ["connect"]));
  bare.send(frame("modern", "tools/call", { name: "any" }).message);
  bare.send({ jsonrpc: "2.0", method: "notifications/cancelled", params: { requestId: 1 } });
  expect([await bare.end(), bare.lines]).toEqual([0, []]);
});

test("clients of both eras ride out a restart", async () => {
  const server = await addSdkServer(patchbay, "modern");
  const elicit = () => ({ action: "accept", content: { answer: "still here" } });
  const clients = await Promise.all(ERAS.map((era) => connect(era, bridge("--server", server.name), { elicit })));
  await clients[0].listen();
  const { hold } = server.notebook.tools;
  let holds = 0;
  server.notebook.tools.hold = (...given) => ++holds && hold(...given);
  const interrupted = clients.map((client, label) => client.call("hold", { label }));
  await expect.poll(() => holds).toBe(2);

  const restarted = patchbay.restart();
  for (const result of await Promise.all(interrupted)) {
    expect(result).toMatchObject({ isError: true, content: [{ text: expect.stringContaining("may have run") }] });
  }
  await expect.poll(() => fetch(`${patchbay.url}/healthz`).catch(() => "down"), { interval: 10 }).toBe("down");
  const asked = await Promise.all(clients.map((client) => client.call("ask", { questions: ["Who?"] })));
  expect(asked.map(textOf)).toEqual(["still here", "still here"]);
  await restarted;
  expect(holds).toBe(2);

  await expect.poll(() => changesOf(clients[0])).toBe(1);
  await patchbay.api("PUT", server.path, { disabledTools: ["echo"] });
  await expect.poll(() => clients.map(changesOf)).toEqual([2, 1]);
});
