// The protocol's reference server, which nobody here wrote, through Patchbay.
import { describe, expect, test } from "vitest";
import { connect } from "./support/clients.ts";
import { startEverything } from "./support/everything.ts";
import type { Json } from "./support/patchbay.ts";
import { ERAS, endpoint, textOf, withTools } from "./support/rpc.ts";
import { forThisFile, patchbayForThisFile } from "./support/setup.ts";

const patchbay = await patchbayForThisFile();
const records: Record<string, Json> = {};
for (const type of ["http", "sse"]) {
  const { url } = await forThisFile(startEverything(type === "sse" ? "sse" : "streamableHttp"));
  records[type] = await patchbay.addServer({ name: type, type, url });
}

describe.each(["http", "sse"])("server-everything over %s", (name) => {
  test("connects, and none of its tools is withheld", async () => {
    expect(records[name]).toMatchObject({ status: "connected", serverInfo: { name: "mcp-servers/everything" } });
    const { tools } = (await patchbay.api("GET", `/api/mcp/servers/${records[name].id}/catalog`)).body;
    expect(tools.length).toBeGreaterThan(10);
    expect(tools.filter(({ problem }: Json) => problem)).toEqual([]);
  });

  describe.each(ERAS)("with a %s client", (era) => {
    test("runs tools", async () => {
      const client = await connect(era, withTools(endpoint(patchbay), "all"));
      expect(await client.toolNames()).toContain(`${name}__get-sum`);
      expect(textOf(await client.call(`${name}__get-sum`, { a: 2, b: 3 }))).toContain("5");
      expect((await client.call(`${name}__get-tiny-image`)).content).toContainEqual(
        expect.objectContaining({ type: "image", mimeType: "image/png" }),
      );
      const weather = await client.call(`${name}__get-structured-content`, { location: "Chicago" });
      expect(weather.structuredContent).toMatchObject({ temperature: expect.any(Number) });
    });

    test("reports progress", async () => {
      const client = await connect(era, endpoint(patchbay, name));
      const steps: number[] = [];
      const onprogress = ({ progress }: Json) => steps.push(progress);
      await client.call("trigger-long-running-operation", { duration: 0.3, steps: 3 }, { onprogress });
      // The last report comes with the result, which an SDK may handle first.
      expect(steps.slice(0, 2)).toEqual([1, 2]);
    });

    test("reads the resources that it lists and links to", async () => {
      const client = await connect(era, endpoint(patchbay));
      const { resources } = await client.sdk.listResources();
      const listed = resources.find(({ uri }) => uri.startsWith(`patchbay://${name}/`));
      const { content } = await client.call(`${name}__get-resource-links`, { count: 1 });

      for (const { uri } of [listed, content.find(({ type }: Json) => type === "resource_link")]) {
        expect((await client.sdk.readResource({ uri })).contents).toMatchObject([{ uri }]);
      }
    });

    test("asks the client's user and its model", async () => {
      const client = await connect(era, endpoint(patchbay, name), {
        elicit: () => ({ action: "accept", content: { name: "Ada Lovelace" } }),
        sample: () => ({ role: "assistant", model: "parrot", content: { type: "text", text: "Pieces of eight" } }),
      });
      expect(JSON.stringify(await client.call("trigger-elicitation-request"))).toContain("Ada Lovelace");
      expect(textOf(await client.call("trigger-sampling-request", { prompt: "Speak" }))).toContain("Pieces of eight");
    });
  });
});
