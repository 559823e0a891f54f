import { afterEach, describe, expect, test } from "vitest";
import { limits } from "../workers/platform/limits.ts";
import { startRawServer } from "./fixtures/raw-server.ts";
import { forThisFile, patchbayForThisFile } from "./support/setup.ts";

const patchbay = await patchbayForThisFile();
const { api } = patchbay;
const { url } = await forThisFile(startRawServer());
const existing = await patchbay.addServer({ name: "existing", url });
const path = `/api/mcp/servers/${existing.id}`;

const refusal = (status: number, field?: string) => ({
  status,
  body: {
    error: expect.any(String),
    code: expect.any(String),
    ...(field && { field: expect.stringContaining(field) }),
  },
});

afterEach(async () => {
  expect((await api("GET", "/api/mcp/servers")).body, "nothing is stored").toEqual([existing]);
});

const BAD_FIELDS: [field: string, fault: string, change: object][] = [
  ["url", "not a URL", { url: "not a url" }],
  ["url", "another scheme", { url: url.replace("http:", "ftp:") }],
  ["url", "a password in it", { url: url.replace("//", "//user:password@") }],
  ["url", "a number", { url: 7 }],
  ["type", "unknown", { type: "carrier-pigeon" }],
  ["enabled", "a string", { enabled: "yes" }],
  ["title", "an object", { title: {} }],
  ["protection", "unknown", { protection: "high" }],
  ["timeoutSeconds", "zero", { timeoutSeconds: 0 }],
  ["timeoutSeconds", "over the limit", { timeoutSeconds: limits.maxTimeoutSeconds + 1 }],
  ["disabledTools", "not a list", { disabledTools: "echo" }],
  ["auth", "of an unknown type", { auth: { type: "magic" } }],
  ["auth", "an empty key", { auth: { type: "apiKey", apiKey: "" } }],
  ["auth", "no key", { auth: { type: "apiKey" } }],
  ["auth", "a key with a line break", { auth: { type: "apiKey", apiKey: "a\r\nX-Other: b" } }],
  ["headers", "a name with a space", { headers: { "X Team": "a" } }],
  ["headers", "a value with a line break", { headers: { "X-Team": "a\r\nX-Other: b" } }],
  ["colour", "unknown", { colour: "red" }],
  ["id", "protected", { id: "mine" }],
  ["status", "protected", { status: "failed" }],
  ["toolCount", "protected", { toolCount: 99 }],
  ["ownerId", "protected", { ownerId: "someone" }],
];

describe("creating a server", () => {
  const create = (change: object) => api("POST", "/api/mcp/servers", { name: "new", type: "http", url, ...change });

  test.each(BAD_FIELDS)("refuses %s: %s", async (field, _fault, change) => {
    expect(await create(change)).toMatchObject(refusal(400, field));
  });

  test.each([undefined, 7, "", "Upper", "two words", "a__b", "-a", "a.b", "a".repeat(25), "patchbay", "mcp"])(
    "refuses the name %j",
    async (name) => {
      expect(await create({ name })).toMatchObject(refusal(400, "name"));
    },
  );

  test("needs a URL", async () => {
    expect(await create({ url: undefined })).toMatchObject(refusal(400, "url"));
  });

  test("refuses a name that is taken", async () => {
    expect(await create({ name: "existing" })).toMatchObject(refusal(409, "name"));
  });

  test("lets one of several requests for the same name win", async () => {
    const replies = await Promise.all([1, 2, 3, 4].map(() => create({})));
    expect(replies.map(({ status }) => status).sort()).toEqual([201, 409, 409, 409]);
    await api("DELETE", `/api/mcp/servers/${replies.find(({ status }) => status === 201)?.body.id}`);
  });

  test.each(["{", "", "null", "[]", '"text"'])("refuses the body %j", async (body) => {
    expect(await api("POST", "/api/mcp/servers", body)).toMatchObject(refusal(400));
  });

  test("refuses a body over the limit", async () => {
    expect(await create({ description: "x".repeat(limits.requestBytes) })).toMatchObject(refusal(413));
  });

  test("refuses a body that is nested very deep", async () => {
    const body = `{"name":"new","headers":${"[".repeat(1000)}${"]".repeat(1000)}}`;
    expect(await api("POST", "/api/mcp/servers", body)).toMatchObject(refusal(400));
  });
});

describe("changing a server", () => {
  test.each([...BAD_FIELDS, ["name", "which never changes", { name: "other" }]])(
    "refuses %s: %s",
    async (field, _fault, change) => {
      expect(await api("PUT", path, { description: "Changed", ...change })).toMatchObject(refusal(400, field));
    },
  );

  test.each([
    ["PATCH", "/toggle", { enabled: "no" }, "enabled"],
    ["PATCH", "/toggle", "{", undefined],
    ["PATCH", "/tools", { names: "echo", enabled: false }, "names"],
    ["POST", "/call", { arguments: {} }, "name"],
    ["POST", "/call", { name: "echo", arguments: [] }, "arguments"],
  ])("%s %s refuses %j", async (method, route, body, field) => {
    expect(await api(method, path + route, body)).toMatchObject(refusal(400, field));
  });
});

test.each([
  ["GET", "/api/mcp/servers/nothing", undefined],
  ["PUT", "/api/mcp/servers/nothing", { title: "x" }],
  ["PATCH", "/api/mcp/servers/nothing/toggle", undefined],
  ["POST", "/api/mcp/servers/nothing/test", undefined],
  ["GET", "/api/mcp/servers/nothing/catalog", undefined],
  ["GET", "/api/nothing", undefined],
])("%s %s is a 404 in the usual shape", async (method, route, body) => {
  expect(await api(method, route, body)).toMatchObject(refusal(404));
});
