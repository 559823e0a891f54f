import { describe, expect, test } from "vitest";
import { startRawServer } from "./fixtures/raw-server.ts";
import { apiWith } from "./support/members.ts";
import { startPatchbay } from "./support/patchbay.ts";
import { bareClient, endpoint, openSession, textOf } from "./support/rpc.ts";
import { forThisFile, forThisTest, patchbayForThisFile } from "./support/setup.ts";

const patchbay = await patchbayForThisFile();
const server = await forThisFile(startRawServer());
await patchbay.addServer({ name: "raw", url: server.url });

const createKey = async (fields: object) => (await patchbay.api("POST", "/api/keys", { name: "test", ...fields })).body;

test("nobody signs up unless that has been opened", async () => {
  const person = { email: "stranger@example.com", password: "a long enough password", name: "Stranger" };
  expect((await apiWith(patchbay)("POST", "/api/signup", person)).status).toBe(403);
  const { email, password } = person;
  expect((await apiWith(patchbay)("POST", "/api/auth/sign-in/email", { email, password })).status).toBe(401);
});

test("a legacy request works with the session id that it was given, with none, and with an unknown one", async () => {
  const target = endpoint(patchbay);
  for (const headers of [await openSession(target), {}, { "mcp-session-id": "from-elsewhere" }]) {
    expect(textOf((await bareClient("legacy", target).call("raw__echo", {}, { headers })).result)).toBe("echo");
  }
});

describe.each([
  ["/mcp", undefined],
  ["/mcp/servers/:name", "raw"],
])("%s", (_path, name) => {
  const list = (key: string, headers = {}) =>
    bareClient("modern", { ...endpoint(patchbay, name), key }).request("tools/list", {}, { headers });

  test.each(["", "pb_made-up", "not even a key"])("answers 401 to the key %j", async (key) => {
    const reply = await list(key);
    expect(reply.status).toBe(401);
    expect(reply.headers.get("www-authenticate")).toMatch(/^Bearer/);
  });

  test("takes the key in either header", async () => {
    expect((await list(patchbay.apiKey)).status).toBe(200);
    expect((await list("", { "x-api-key": patchbay.apiKey })).status).toBe(200);
  });

  test("answers 403 to a key without the mcp scope", async () => {
    expect((await list((await createKey({ scopes: ["manage"] })).key)).status).toBe(403);
  });

  test("answers 403 to a foreign Origin, and serves its own", async () => {
    expect((await list(patchbay.apiKey, { origin: "https://elsewhere.example" })).status).toBe(403);
    expect((await list(patchbay.apiKey, { origin: patchbay.url })).status).toBe(200);
  });

  test("refuses a key as soon as it is revoked", async () => {
    const { id, key } = await createKey({ scopes: ["mcp"] });
    expect((await list(key)).status).toBe(200);
    expect((await patchbay.api("DELETE", `/api/keys/${id}`)).status).toBe(204);
    expect((await list(key)).status).toBe(401);
  });
});

test("a key that is in use stops working when it expires", async () => {
  const { key } = await createKey({ scopes: ["mcp"], expiresAt: new Date(Date.now() + 3000).toISOString() });
  const status = async () => (await bareClient("modern", { ...endpoint(patchbay), key }).request("tools/list")).status;
  expect(await status()).toBe(200);
  await expect.poll(status, { interval: 250 }).toBe(401);
});

test("an mcp key does not open the API", async () => {
  const { key } = await createKey({ scopes: ["mcp"] });
  expect((await fetch(`${patchbay.url}/api/mcp/servers`, { headers: { "x-api-key": key } })).status).toBe(403);
  expect((await fetch(`${patchbay.url}/api/mcp/servers`)).status).toBe(401);
});

test("the endpoint of a server that does not exist is a 404", async () => {
  expect((await bareClient("modern", endpoint(patchbay, "nobody")).request("tools/list")).status).toBe(404);
});

describe("ALLOW_PRIVATE_URLS", () => {
  const refused = { status: 400, body: { field: "url" } };

  test("when false, keeps every request from a server on this machine", async () => {
    const strict = await forThisTest(startPatchbay({ env: { ALLOW_PRIVATE_URLS: "false" } }));
    const local = await forThisTest(startRawServer());
    const { port } = new URL(local.url);

    for (const origin of ["http://127.0.0.1", "https://127.0.0.1", "https://localhost", "https://2130706433"]) {
      const fields = { name: "local", type: "http", url: `${origin}:${port}/mcp` };
      expect(await strict.api("POST", "/api/mcp/servers", fields), origin).toMatchObject(refused);
    }
    expect(local.requests).toEqual([]);
    expect((await strict.api("GET", "/api/mcp/servers")).body).toEqual([]);
  });

  test("when a list, admits the hosts on it alone", async () => {
    const listed = await forThisTest(startPatchbay({ env: { ALLOW_PRIVATE_URLS: "127.0.0.1" } }));
    expect((await listed.addServer({ name: "listed", url: server.url })).status).toBe("connected");

    const fields = { name: "unlisted", type: "http", url: server.url.replace("127.0.0.1", "localhost") };
    expect(await listed.api("POST", "/api/mcp/servers", fields)).toMatchObject(refused);
  });

  test("when taken away, stops calls to a server that was added under it", async () => {
    const instance = await forThisTest(startPatchbay());
    const local = await forThisTest(startRawServer());
    const { id } = await instance.addServer({ name: "local", url: local.url });
    await instance.restart({ ALLOW_PRIVATE_URLS: "false" });
    const requestsBefore = local.requests.length;

    expect((await bareClient("modern", endpoint(instance)).call("local__echo")).result.isError).toBe(true);
    expect((await instance.api("POST", `/api/mcp/servers/${id}/test`)).body.code).toBe("private_address");
    expect(local.requests).toHaveLength(requestsBefore);
  });
});
