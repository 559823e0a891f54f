// Limits on what a server or a provider sends.
import { expect } from "vitest";
import { limits, MEBIBYTE } from "../../workers/platform/limits.ts";
import { listen, sendJson } from "../fixtures/http.ts";
import { text } from "../fixtures/notebook.ts";
import { type RawOptions, startRawServer } from "../fixtures/raw-server.ts";
import { addGuardedServer, approvalIdIn } from "../support/approvals.ts";
import { bareClient, endpoint, openSession, textOf, withTools } from "../support/rpc.ts";
import { addForThisTest, addRawServer, forThisTest } from "../support/setup.ts";
import { names, sized, type Trial, type Trials, times } from "./trial.ts";

/** A server that is added. A client must then be given all of its tools, and after a refusal none. */
function listing(optionsFor: (size: number) => RawOptions): Trial["attempt"] {
  return async (patchbay, size) => {
    const { url, options } = await forThisTest(startRawServer(optionsFor(size)));
    const { name, lastError } = await addForThisTest(patchbay, { url });
    const tools = await bareClient("modern", withTools(endpoint(patchbay), "all")).tools(`${name}__`);
    expect(tools.length).toBe(lastError ? 0 : (options.tools?.length ?? 1));
    return lastError ?? undefined;
  };
}

function definition(name: string, size: number): object {
  return sized(size, (description) => ({ name, description, inputSchema: { type: "object" } }));
}

const READ_WHOLE = { headers: { accept: "application/json" } };

export const SERVERS: Trials = {
  entriesPerList: listing((size) => ({ tools: names(size) })),
  pagesPerList: { above: limits.entriesPerList, attempt: listing((size) => ({ tools: names(size), pageSize: 1 })) },
  catalogBytes: {
    above: 4 * limits.catalogBytes,
    attempt: listing((size) => ({ tools: names(size / 4096).map((name) => definition(name, 4094)), pageSize: 1000 })),
  },
  definitionBytes: listing((size) => {
    const discovery = {
      supportedVersions: ["2026-07-28"],
      capabilities: { tools: {} },
      instructions: "a".repeat(size - 500),
    };
    return {
      tools: [definition("a", limits.definitionBytes)],
      on: { "server/discover": ({ reply }) => reply(discovery) },
    };
  }),
  resultBytes: {
    above: 4 * limits.resultBytes,
    async attempt(patchbay, size) {
      // The tick makes V8 take two bytes for each character.
      const sent = `✓${"x".repeat(size - 200)}`;
      const { name } = await addRawServer(patchbay, { on: { "tools/call": ({ reply }) => reply(text(sent)) } });
      const { result } = await bareClient("legacy", endpoint(patchbay, name)).call("echo", {}, READ_WHOLE);
      return result.isError ? textOf(result) : void expect(textOf(result) === sent).toBe(true);
    },
  },
  resultValues: {
    above: 5_000_000,
    async attempt(patchbay, size) {
      const result = `{"content":[],"structuredContent":{"a":[${"{},".repeat(size - 20)}{}]}}`;
      const { name } = await addRawServer(patchbay, { on: { "tools/call": ({ reply }) => reply(result) } });
      const answer = await bareClient("legacy", endpoint(patchbay, name)).call("echo", {}, READ_WHOLE);
      return textOf(answer.result) ?? void expect(answer.result.structuredContent.a.length).toBe(size - 19);
    },
  },
  async inputRounds(patchbay, size) {
    let asked = 0;
    const { name } = await addRawServer(patchbay, {
      on: {
        "tools/call": ({ reply }) =>
          reply(asked++ < size ? { resultType: "input_required", requestState: "a" } : text("Done.")),
      },
    });
    const { result, error } = await bareClient("legacy", endpoint(patchbay, name)).call("echo");
    return error?.message ?? void expect(textOf(result)).toBe("Done.");
  },
  async subscribedUriLength(patchbay, size) {
    const { name } = await addRawServer(patchbay, { era: "legacy" });
    const target = endpoint(patchbay, name);
    const params = { uri: "note://".padEnd(size, "a") };
    const { body } = await bareClient("legacy", target).request("resources/subscribe", params, {
      headers: await openSession(target),
    });
    // This server has no resources, which Patchbay finds out only once it has read the URI.
    return /offers no subscriptions/.test(body.error.message) ? undefined : body.error.message;
  },
  approvalArgumentBytes: {
    above: 7 * MEBIBYTE,
    async attempt(patchbay, size) {
      const { echo, runs } = await addGuardedServer(patchbay);
      const given = sized(size, (a) => ({ a }));
      const { result } = await bareClient("modern", endpoint(patchbay)).call(echo, given);
      expect(runs()).toEqual([]);
      if (!textOf(result).includes("/approvals/")) return textOf(result);
      expect((await patchbay.api("GET", `/api/approvals/${approvalIdIn(result)}`)).body.arguments).toEqual(given);
    },
  },
  async searchQueryLength(patchbay, size) {
    const { name } = await addRawServer(patchbay);
    const { result } = await bareClient("modern", endpoint(patchbay, name)).call("ToolSearch", {
      query: "echo".padStart(size, "a "),
    });
    return result.isError ? textOf(result) : void expect(textOf(result)).toContain('"echo"');
  },
  async searchResultBytes(patchbay, size) {
    // A search adds each tool's full name.
    const tools = names(Math.min(size / limits.definitionBytes, 20)).map((name) =>
      definition(name, limits.definitionBytes - 100),
    );
    const { name } = await addRawServer(patchbay, { tools });
    const query = `select:${names(tools.length)}`;
    const { result } = await bareClient("modern", endpoint(patchbay, name)).call("ToolSearch", { query });
    return (
      /Left out[^"]*/.exec(JSON.stringify(result))?.[0] ??
      void expect(JSON.stringify(result).length).toBeGreaterThan(size - 1000)
    );
  },
  modelsPerProvider: { attempt: listingModels((size) => names(size).map((id) => ({ id }))), says: "left out" },
  modelListBytes: {
    above: 4 * limits.modelListBytes,
    attempt: listingModels((size) =>
      times(1000, (index) => sized(Math.floor(size / 1000) - 2, (about) => ({ id: `n${index}`, about }))),
    ),
  },
};

function listingModels(modelsFor: (size: number) => object[]): Trial["attempt"] {
  return async ({ api }, size) => {
    const data = modelsFor(size);
    const { url } = await forThisTest(listen((_request, response) => sendJson(response, 200, { data }), "/v1"));
    await api("PUT", "/api/providers/listing", { kind: "openai-compatible", baseUrl: url });
    const { body } = await api("GET", "/api/providers/listing/models");
    const listed = body.models ?? body;
    return body.error ?? (listed.length === data.length ? undefined : `Of ${listed.length}, the rest are left out.`);
  };
}
