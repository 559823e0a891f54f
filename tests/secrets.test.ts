import { expect, test } from "vitest";
import { listen } from "./fixtures/http.ts";
import { type RawServer, refuse, startRawServer } from "./fixtures/raw-server.ts";
import { bareClient, ERAS, endpoint } from "./support/rpc.ts";
import { addForThisTest, addRawServer, addSdkServer, forThisTest, patchbayForThisFile } from "./support/setup.ts";
import { storedText } from "./support/stored.ts";

const patchbay = await patchbayForThisFile();
const { api } = patchbay;
const client = bareClient("modern", endpoint(patchbay));

const KEY = "upstream-key-4f9d2c71";
const HEADER = "header-value-8be03a55";
const secrets = { auth: { type: "apiKey", apiKey: KEY }, headers: { "X-Team": HEADER } };
const sent = { authorization: `Bearer ${KEY}`, "x-api-key": KEY, "x-team": HEADER };

/** The secret-bearing headers that the server gets with a call made now. */
async function headersOfACall(server: RawServer, name: string) {
  await expect.poll(async () => (await client.call(`${name}__echo`)).result).toBeDefined();
  const { headers } = server.handled("tools/call").at(-1) ?? expect.unreachable();
  return Object.fromEntries(Object.entries(headers).filter(([name]) => /^(authorization|x-api-key|x-te)/.test(name)));
}

test.each(ERAS)("the key and headers go with every request to a %s server, and the caller's do not", async (era) => {
  const server = await addRawServer(patchbay, { era }, secrets);
  const headers = { cookie: "mine=1", "x-api-key": patchbay.apiKey, "x-callers-own": "1" };
  await client.call(`${server.name}__echo`, {}, { headers });

  expect(server.handled("tools/call")).toHaveLength(1);
  for (const request of server.requests) {
    expect(request.headers).toMatchObject(sent);
    expect(JSON.stringify(request.headers) + request.raw).not.toMatch(/pb_|mine=1|x-callers-own/);
  }
});

test("the key and headers go with an SSE server's stream and its messages", async () => {
  const server = await addSdkServer(patchbay, "sse", secrets);
  await client.call(`${server.name}__echo`, { text: "hello" });

  expect(new Set(server.requests.map(({ method }) => method))).toEqual(new Set(["GET", "POST"]));
  for (const { headers } of server.requests) expect(headers).toMatchObject(sent);
});

test("a key is kept, replaced or deleted, and headers change one by one", async () => {
  const server = await addRawServer(patchbay, { era: "legacy" }, secrets);
  async function after(change: object) {
    expect((await api("PUT", server.path, change)).status).toBe(200);
    return headersOfACall(server, server.name);
  }

  expect(await after({ title: "Renamed", url: server.url })).toEqual(sent);
  expect(await after({ auth: { type: "apiKey", apiKey: "second" }, headers: { "X-Tenant": "t" } })).toEqual({
    authorization: "Bearer second",
    "x-api-key": "second",
    "x-team": HEADER,
    "x-tenant": "t",
  });
  expect(await after({ auth: { type: "none" }, headers: { "X-Team": null } })).toEqual({ "x-tenant": "t" });
  expect((await api("GET", server.path)).body).toMatchObject({ auth: { type: "none" }, headerKeys: ["X-Tenant"] });
});

test("one way to authenticate is active at a time, and the key does not come back after another", async () => {
  const { path, requests } = await addRawServer(patchbay, {}, secrets);
  const before = requests.length;
  expect((await api("PUT", path, { auth: { type: "oauth2", apiKey: "both" } })).body.field).toBe("auth.apiKey");
  expect((await api("PUT", path, { auth: { type: "oauth2" } })).body.login.state).toBe("signed_out");
  expect((await api("PUT", path, { auth: { type: "apiKey" } })).body.field).toBe("auth.apiKey");
  expect((await api("PUT", path, { auth: { type: "none" } })).body.status).toBe("connected");
  expect(requests.slice(before).filter(({ headers }) => headers.authorization ?? headers["x-api-key"])).toEqual([]);
});

test.each([
  ["drops the key and headers", {}, {}],
  ["keeps those that are given again", secrets, sent],
])("a change of URL %s", async (_name, again, expected) => {
  const { name, path } = await addRawServer(patchbay, {}, secrets);
  const moved = await forThisTest(startRawServer());
  await api("PUT", path, { url: moved.url, ...again });

  expect(await headersOfACall(moved, name)).toEqual(expected);
  expect(moved.requests.some(({ headers }) => headers.authorization)).toBe(expected === sent);
});

test("a server that quotes the key in its refusal does not get it shown", async () => {
  const quoting = await forThisTest(
    listen(({ headers }, response) =>
      response.writeHead(500).end(`Bad: ${headers.authorization} ${headers["x-team"]}`),
    ),
  );
  const failing = await forThisTest(
    startRawServer({ on: { "tools/list": (exchange) => refuse(exchange, 200, -32603, `Bad key ${KEY}`) } }),
  );
  for (const { url } of [quoting, failing]) {
    const record = await addForThisTest(patchbay, { url, ...secrets });
    expect(record.status).toBe("failed");
    expect(record.lastError).not.toMatch(new RegExp(`${KEY}|${HEADER}`));
  }
});

test("no secret is in a reply, in the launcher's output, or readable in the data folder", async () => {
  const server = await addRawServer(patchbay, { era: "legacy" }, secrets);
  await client.call(`${server.name}__echo`);
  const replies = await Promise.all([
    api("GET", "/api/mcp/servers"),
    api("GET", server.path),
    api("GET", `${server.path}/catalog`),
    api("GET", "/api/mcp/tools"),
    api("GET", "/api/keys"),
    api("PUT", server.path, secrets),
    api("PUT", server.path, { ...secrets, timeoutSeconds: "soon" }),
    api("POST", `${server.path}/test`),
  ]);
  expect(server.record).toMatchObject({ auth: { type: "apiKey" }, headerKeys: ["X-Team"] });
  await patchbay.restart();
  expect(await headersOfACall(server, server.name)).toEqual(sent);

  const stored = storedText(patchbay);
  expect(stored.includes(server.url)).toBe(true);

  const shown = JSON.stringify(server.record) + replies.map(({ text }) => text).join("\n") + patchbay.output();
  for (const secret of [KEY, HEADER, patchbay.apiKey, patchbay.owner.password]) {
    expect(shown).not.toContain(secret);
    expect(stored.includes(secret), secret).toBe(false);
  }
});
