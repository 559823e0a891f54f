import { describe, expect, test } from "vitest";
import { INSTRUCTIONS, PICTURE } from "./fixtures/notebook.ts";
import { connect } from "./support/clients.ts";
import { PAIRINGS } from "./support/pairings.ts";
import { endpoint, textOf, withTools } from "./support/rpc.ts";
import { addSdkServer, patchbayForThisFile } from "./support/setup.ts";

const patchbay = await patchbayForThisFile();

describe.each(PAIRINGS)("a $era client and a $kind server", ({ era, kind }) => {
  // The same checks hold on both endpoints; only the spelling of names differs.
  describe.each(["/mcp", "/mcp/servers/:name"])("on %s", (path) => {
    async function arrange() {
      const server = await addSdkServer(patchbay, kind, { title: "Title for people", description: "Words for people" });
      const shared = path === "/mcp";
      return {
        server,
        client: await connect(era, shared ? withTools(endpoint(patchbay), "all") : endpoint(patchbay, server.name)),
        named: (name: string) => (shared ? `${server.name}__${name}` : name),
        located: (uri: string) => (shared ? `patchbay://${server.name}/${uri}` : uri),
      };
    }

    test("tools are listed and called, and results and errors arrive as they were sent", async () => {
      const { server, client, named } = await arrange();
      expect((await client.serverToolNames()).sort()).toEqual(Object.keys(server.notebook.tools).map(named).sort());
      expect(textOf(await client.call(named("echo"), { text: "hello" }))).toBe("hello");
      expect(await client.call(named("picture"))).toMatchObject(PICTURE);
      expect(await client.call(named("fail"))).toMatchObject({
        isError: true,
        content: [{ text: "The note is locked." }],
      });
      await expect(client.call(named("throw"))).rejects.toMatchObject({
        code: 4711,
        message: expect.stringContaining("Out of paper"),
        data: { tray: 2 },
      });
      await expect(client.call(named("missing"))).rejects.toMatchObject({ code: -32602 });
    });

    test("an argument that the schema copies into a header gets there", async () => {
      const { client, named } = await arrange();
      await client.toolNames();
      expect(textOf(await client.call(named("region"), { region: "eu-west" }))).toBe("eu-west");
      expect(textOf(await client.call(named("region"), { region: " Zürich" }))).toBe(" Zürich");
    });

    test("prompts are listed, fetched and completed", async () => {
      const { client, named, located } = await arrange();
      const name = named("summarize");
      expect((await client.sdk.listPrompts()).prompts).toEqual([
        { name, arguments: [{ name: "topic", required: true }] },
      ]);

      const { messages } = await client.sdk.getPrompt({ name, arguments: { topic: "owls" } });
      expect(messages.map((message) => message.content)).toEqual([
        { type: "text", text: "summarize owls" },
        { type: "resource", resource: { uri: located("note://cover"), text: "Cover" } },
      ]);

      const argument = { name: "topic", value: "o" };
      const { completion } = await client.sdk.complete({ ref: { type: "ref/prompt", name }, argument });
      expect(completion.values).toEqual(["summarize topic=o"]);
    });

    test("resources and templates are listed, read and completed", async () => {
      const { client, located } = await arrange();
      expect((await client.sdk.listResources()).resources).toMatchObject([{ uri: located("note://cover") }]);

      const template = located("note://pages/{page}");
      expect((await client.sdk.listResourceTemplates()).resourceTemplates).toMatchObject([{ uriTemplate: template }]);

      const uri = located("note://pages/3?q=a%20b#top");
      expect((await client.sdk.readResource({ uri })).contents).toEqual([
        { uri, mimeType: "text/plain", text: "Contents of note://pages/3?q=a%20b#top" },
      ]);

      const argument = { name: "page", value: "1" };
      const { completion } = await client.sdk.complete({ ref: { type: "ref/resource", uri: template }, argument });
      expect(completion.values).toEqual(["note://pages/{page} page=1"]);
    });

    test("a result's links can be followed, and its text is left alone", async () => {
      const { client, named, located } = await arrange();
      const { content } = await client.call(named("link"));
      expect(content).toEqual([
        { type: "resource_link", uri: located("note://pages/7"), name: "Page 7" },
        { type: "resource", resource: { uri: located("note://cover"), text: "See note://cover" } },
      ]);
      const { contents } = await client.sdk.readResource({ uri: content[0].uri });
      expect(contents).toMatchObject([{ text: "Contents of note://pages/7" }]);
    });

    test("the client gets the server's instructions, and not the record's title or description", async () => {
      const { client } = await arrange();
      const { sdk } = client;
      expect(sdk.getInstructions()).toContain(INSTRUCTIONS);
      expect(sdk.getServerCapabilities()?.resources?.subscribe).toBeFalsy();

      const lists = await Promise.all([sdk.listTools(), sdk.listPrompts(), sdk.listResources()]);
      expect(JSON.stringify([sdk.getInstructions(), sdk.getServerVersion(), lists])).not.toContain("for people");
    });
  });
});
