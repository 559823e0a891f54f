import { describe, expect, test, vi } from "vitest";
import { text } from "./fixtures/notebook.ts";
import { refuse } from "./fixtures/raw-server.ts";
import { type Caller, connect } from "./support/clients.ts";
import { PAIRINGS } from "./support/pairings.ts";
import { bareClient, ERAS, endpoint, textOf } from "./support/rpc.ts";
import { addRawServer, addSdkServer, patchbayForThisFile } from "./support/setup.ts";

const patchbay = await patchbayForThisFile();

const methodsHeard = (client: Caller) => client.heard.map(({ method }) => method);

// On /mcp Patchbay hears a server while it is in use; on the server's own endpoint, while the client listens.
const LISTENERS = PAIRINGS.flatMap((pairing) => ["/mcp", "its own endpoint"].map((on) => ({ ...pairing, on })));

test.each(LISTENERS)("a $era client hears of a $kind server's new tool on $on", async ({ era, kind, on }) => {
  const server = await addSdkServer(patchbay, kind);
  const prefix = on === "/mcp" ? `${server.name}__` : "";
  const client = await connect(era, endpoint(patchbay, prefix ? undefined : server.name));
  await client.listen();
  if (prefix) await client.call(`${prefix}echo`, { text: "in use" });

  server.notebook.tools.fresh = () => text("new");
  // Repeated, since nothing tells the server when Patchbay has begun to listen in turn.
  const announceAndLook = () => {
    server.announce("tools");
    return methodsHeard(client);
  };
  await expect.poll(announceAndLook, { interval: 500 }).toContain("notifications/tools/list_changed");

  expect(await client.toolNames()).toContain(`${prefix}fresh`);
  expect(textOf(await client.call(`${prefix}fresh`))).toBe("new");
});

describe.each(ERAS)("a listening %s client", (era) => {
  test("hears when a tool is switched off", async () => {
    const server = await addRawServer(patchbay, { tools: ["keep", "drop"] });
    const client = await connect(era, endpoint(patchbay, server.name));
    await client.listen();

    await patchbay.api("PATCH", `${server.path}/tools`, { names: ["drop"], enabled: false });
    await expect.poll(() => methodsHeard(client)).toContain("notifications/tools/list_changed");
    expect(await client.toolNames()).toEqual(["keep"]);
  });

  test("hears of all three lists when a server is switched off", async () => {
    const server = await addSdkServer(patchbay, "modern");
    const client = await connect(era, endpoint(patchbay));
    await client.listen();

    await patchbay.api("PATCH", `${server.path}/toggle`);
    const notices = ["prompts", "resources", "tools"].map((list) => `notifications/${list}/list_changed`);
    await expect.poll(() => methodsHeard(client).sort()).toEqual(notices);
    expect(await client.serverToolNames()).toEqual([]);
  });
});

test("a listening stream ends when its key is revoked", async () => {
  const { id, key } = (await patchbay.api("POST", "/api/keys", { name: "Listener", scopes: ["mcp"] })).body;
  const headers = { authorization: `Bearer ${key}`, accept: "text/event-stream" };
  const stream = await fetch(`${patchbay.url}/mcp`, { headers });
  expect(stream.headers.get("content-type")).toBe("text/event-stream");
  const onEnd = vi.fn();
  stream.text().then(onEnd, () => undefined);

  await patchbay.api("DELETE", `/api/keys/${id}`);
  await expect.poll(() => onEnd).toHaveBeenCalled();
});

describe("with no client listening, the catalog is refreshed", () => {
  const namesOn = async (server: string) =>
    (await bareClient("legacy", endpoint(patchbay, server)).tools()).map(({ name }) => name);

  test.each(ERAS)("by a notice in the reply of a %s server", async (era) => {
    const server = await addRawServer(patchbay, { era });
    server.options.tools = ["echo", "fresh"];
    server.options.on = {
      "tools/call": ({ notify, reply }) => {
        notify("notifications/tools/list_changed");
        reply(text("done"));
      },
    };
    await bareClient("modern", endpoint(patchbay, server.name)).call("echo");
    await expect.poll(() => namesOn(server.name)).toEqual(["echo", "fresh"]);
  });

  test.each(["legacy", "sse"] as const)("by a notice on the side stream of a %s server in use", async (kind) => {
    const server = await addSdkServer(patchbay, kind);
    const client = bareClient("modern", endpoint(patchbay, server.name));
    await client.call("echo", { text: "in use" });

    server.notebook.prompts.push({ name: "translate", arguments: [] });
    const announceAndList = async () => {
      server.announce("prompts");
      return (await client.request("prompts/list")).body.result.prompts;
    };
    await expect.poll(announceAndList, { interval: 500 }).toMatchObject([{ name: "summarize" }, { name: "translate" }]);
  });

  test("by the server's error for a tool that it no longer has", async () => {
    const server = await addRawServer(patchbay, { tools: ["echo", "old"] });
    server.options.tools = ["echo"];
    server.options.on = { "tools/call": (exchange) => refuse(exchange, 200, -32602, "Unknown tool: old") };

    expect((await bareClient("modern", endpoint(patchbay, server.name)).call("old")).error.code).toBe(-32602);
    await expect.poll(() => namesOn(server.name)).toEqual(["echo"]);
  });
});
