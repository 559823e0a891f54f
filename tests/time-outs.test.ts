import { describe, expect, test } from "vitest";
import { text } from "./fixtures/notebook.ts";
import type { Exchange } from "./fixtures/raw-server.ts";
import { UPSTREAM_KINDS } from "./fixtures/sdk-servers.ts";
import { bareClient, ERAS, endpoint, failureText, textOf } from "./support/rpc.ts";
import { addRawServer, addSdkServer, patchbayForThisFile } from "./support/setup.ts";

const patchbay = await patchbayForThisFile();
const client = bareClient("modern", endpoint(patchbay));

describe.each(UPSTREAM_KINDS)("a %s server", (kind) => {
  test("that stays silent is timed out, and told so", async () => {
    const server = await addSdkServer(patchbay, kind, { timeoutSeconds: 1 });
    const failure = failureText(await client.call(`${server.name}__hold`, { label: "silent" }));
    expect(failure).toContain("timed out");
    expect(failure).toContain(server.name);
    await expect.poll(() => server.notebook.held.get("silent")?.cancelled).toBe(true);
  });

  test("that reports progress may take three times the time-out, whether or not the caller wants it", async () => {
    const server = await addSdkServer(patchbay, kind, { timeoutSeconds: 1 });
    const call = { name: `${server.name}__count`, arguments: { label: "done", steps: 60 } };
    const [without, withToken] = await Promise.all([
      client.request("tools/call", call),
      bareClient("legacy", endpoint(patchbay)).request("tools/call", { ...call, _meta: { progressToken: 0 } }),
    ]);

    expect(without.messages).toMatchObject([{ result: text("done") }]);
    expect(withToken.body.result).toMatchObject(text("done"));
    expect(withToken.messages.slice(0, -1).map(({ params }) => params.progressToken)).toEqual(Array(60).fill(0));
  });
});

test("endless progress ends at the ceiling, and other chatter extends nothing", async () => {
  const sent = { progress: 0, chatter: 0 };
  function forEver({ params, notify, response }: Exchange) {
    const { progressToken } = params._meta;
    const timer = setInterval(() => {
      if (params.name === "progress") notify("notifications/progress", { progressToken, progress: ++sent.progress });
      else notify("notifications/message", { level: "info", data: ++sent.chatter });
    }, 200);
    response.on("close", () => clearInterval(timer));
  }
  const options = { tools: ["progress", "chatter"], on: { "tools/call": forEver } };
  const server = await addRawServer(patchbay, options, { timeoutSeconds: 1 });

  const responses = await Promise.all(options.tools.map((tool) => client.call(`${server.name}__${tool}`)));
  expect(responses.map(failureText)).toEqual(Array(2).fill(expect.stringContaining("timed out")));
  expect(sent.progress).toBeGreaterThan(2 * sent.chatter);
});

test("a change of the time-out holds for the next call", async () => {
  const server = await addRawServer(patchbay, { on: { "tools/call": () => {} } }, { timeoutSeconds: 600 });
  await patchbay.api("PUT", server.path, { timeoutSeconds: 1 });
  expect(failureText(await client.call(`${server.name}__echo`))).toContain("timed out");
});

test.each(ERAS)("50 calls that hang on a %s server hold up no listing and no other server", async (era) => {
  const others = [await addRawServer(patchbay), await addRawServer(patchbay, { era: "legacy" })];
  const stuck = await addRawServer(patchbay, { era }, { timeoutSeconds: 5 });
  await client.call(`${stuck.name}__echo`);
  stuck.options.intercept = () => true;

  let ended = 0;
  const hanging = Array.from({ length: 50 }, () => client.call(`${stuck.name}__echo`).finally(() => ended++));
  await expect.poll(() => stuck.requests.filter(({ method }) => method === "tools/call")).toHaveLength(51);

  expect(await client.serverTools()).toHaveLength(3);
  for (const { name } of others) expect(textOf((await client.call(`${name}__echo`)).result)).toBe("echo");
  expect(ended).toBe(0);

  for (const response of await Promise.all(hanging)) {
    expect(failureText(response)).toContain("timed out");
    expect(failureText(response)).toContain(stuck.name);
  }
});

test("calls that wait for a handshake that never ends are timed out too", async () => {
  const server = await addRawServer(patchbay, { era: "legacy" }, { timeoutSeconds: 1 });
  server.forgetSessions();
  server.options.on = { initialize: () => {} };

  const responses = await Promise.all([1, 2, 3].map(() => client.call(`${server.name}__echo`)));
  expect(responses.map(failureText)).toEqual(Array(3).fill(expect.stringContaining("timed out")));

  server.options.on = undefined;
  await expect.poll(async () => textOf((await client.call(`${server.name}__echo`)).result)).toBe("echo");
});
