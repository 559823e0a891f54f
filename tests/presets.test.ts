import { beforeAll, describe, expect, test, vi } from "vitest";
import { CATALOG } from "../workers/connect/presets/catalog/index.ts";
import { expand } from "../workers/connect/presets/expand.ts";
import { connect } from "./support/clients.ts";
import { addMember, apiWith } from "./support/members.ts";
import type { Json } from "./support/patchbay.ts";
import { startPostgres } from "./support/postgres.ts";
import { ERAS, type Era, endpoint, textOf } from "./support/rpc.ts";
import { addForThisTest, addRawServer, forThisFile, patchbayForThisFile } from "./support/setup.ts";

const patchbay = await patchbayForThisFile({ ALLEN_NEON_API_KEY: "from-the-deployment" });

function source(presetName: string, options?: object) {
  return { kind: "preset", presetName, ...options };
}

/** Switched off, so that nothing is installed and no vendor is contacted. */
function addIdle(presetName: string, options?: object, fields?: object): Promise<Json> {
  return addForThisTest(patchbay, { type: undefined, enabled: false, source: source(presetName, options), ...fields });
}

function change(record: Json, changes: object) {
  return patchbay.api("PUT", `/api/mcp/servers/${record.id}`, changes);
}

describe("the catalog", () => {
  test("is listed to members, and not to strangers", async () => {
    const { body } = await (await addMember(patchbay)).api("GET", "/api/mcp/presets");
    expect(body.find(({ name }: Json) => name === "github")).toMatchObject({
      ...{ type: "http", url: "https://api.githubcopilot.com/mcp/", docsUrl: expect.stringMatching(/^https:/) },
      ...{ envKeys: ["GITHUB_PERSONAL_ACCESS_TOKEN"], argKeys: [], defaultMethod: "shared-key" },
      methods: [{ kind: "oauthApp" }, { kind: "personalKey" }, { kind: "sharedKey" }],
    });
    expect((await apiWith(patchbay)("GET", "/api/mcp/presets")).status).toBe(401);
  });

  test("has no method that cannot be saved, and sent back as it was read", async () => {
    for (const { name, methods, needsMounts } of (await patchbay.api("GET", "/api/mcp/presets")).body) {
      for (const { id, fields, type, url = null, args = [], envKeys } of methods) {
        const asked = fields.filter(({ place }: Json) => place === "credentials");
        const credentials = Object.fromEntries(asked.map(({ key }: Json) => [key, "dummy"]));
        const mounts = needsMounts ? [{ path: "/srv/files" }] : undefined;
        const record = await addIdle(name, { method: id }, { credentials, mounts });
        expect(record).toMatchObject({ type, url, envKeys, missing: [], warnings: [], source: { method: id } });
        expect(record.args).toEqual(needsMounts ? [...args, "/srv/files"] : args);
        expect((await change(record, record)).body).toEqual({ ...record, updatedAt: expect.any(String) });
        await patchbay.api("DELETE", `/api/mcp/servers/${record.id}`);
      }
    }
  });
});

describe("a preset's record", () => {
  test("names a missing key in full, and finds one in the deployment", async () => {
    const reply = await patchbay.api("POST", "/api/mcp/servers", {
      name: "gh",
      enabled: false,
      source: source("github"),
    });
    expect(reply).toMatchObject({ status: 400, body: { missing: ["ALLEN_GITHUB_PERSONAL_ACCESS_TOKEN"] } });
    expect((await addIdle("neon", { method: "shared-key" })).credentialOrigins).toMatchObject([
      { origin: "deployment" },
    ]);
  });

  test("keeps its address, while its key and its policies change", async () => {
    const record = await addIdle("posthog", {}, { credentials: { ALLEN_POSTHOG_AUTH_HEADER: "Bearer phx_first" } });
    expect(await change(record, { url: "https://example.com/mcp" })).toMatchObject({
      status: 400,
      body: { field: "url" },
    });

    const reply = await change(record, { credentials: { POSTHOG_API_KEY: "phx_second" }, approval: "writes" });
    expect(reply.body).toMatchObject({ url: record.url, headerKeys: ["Authorization"], approval: "writes" });
    expect(reply.text).not.toContain("phx_");
  });

  test("moves from one method to another, and leaves nothing of the old one", async () => {
    const record = await addIdle("github", {}, { auth: { type: "apiKey", apiKey: "shared" } });
    expect((await change(record, { auth: { type: "personalKey" } })).body).toMatchObject({
      ...{ source: { method: "personal-key" }, headerKeys: ["Authorization"] },
      credentialOrigins: [{ origin: "member" }],
    });
    expect((await change(record, { auth: { type: "oauth2", clientId: "app" } })).body).toMatchObject({
      ...{ source: { method: "oauth-app" }, auth: { clientId: "app" }, headerKeys: [], envKeys: [], personalKeys: [] },
    });
    expect((await change(record, { auth: { type: "none" } })).body.missing).toEqual([
      "ALLEN_GITHUB_PERSONAL_ACCESS_TOKEN",
    ]);
  });

  test("that runs a package is for admins to add", async () => {
    const { api } = await addMember(patchbay);
    const add = (name: string) => api("POST", "/api/mcp/servers", { name, enabled: false, source: source(name) });
    expect((await add("time")).status).toBe(403);
    expect((await add("deepwiki")).status).toBe(201);
  });
});

test.each([
  ["github", "Bearer"],
  ["sentry", "Sentry-Bearer"],
])("the header of %s's shared key reaches a server as %s", async (name, scheme) => {
  const [expansion] = CATALOG.filter((preset) => preset.name === name).flatMap((preset) =>
    preset.methods.filter(({ kind }) => kind === "sharedKey").map((method) => expand({ preset, method })),
  );
  const { headers, envKeys = [] } = expansion ?? {};
  const credentials = Object.fromEntries(envKeys.map((key) => [key, "the-key"]));
  const server = await addRawServer(patchbay, {}, { headers, envKeys, credentials });
  expect(server.handled("tools/list")[0]?.headers.authorization).toBe(`${scheme} the-key`);
});

describe("the Postgres preset, with a real database", async () => {
  const postgres = await forThisFile(startPostgres());
  await postgres.query(`
    create table fruit (id serial, name text);
    insert into fruit (name) values ('quince');
    create function add_fig() returns int language sql as $$ insert into fruit (name) values ('fig') returning id $$`);
  const contents = () =>
    postgres.query("select string_agg(name, ','), (select last_value from fruit_id_seq) from fruit");
  let record: Json;

  async function settled(): Promise<Json> {
    async function read(): Promise<Json> {
      const { body } = await patchbay.api("GET", `/api/mcp/servers/${record.id}`);
      return !body.starting && body;
    }
    return vi.waitUntil(read, { timeout: 110_000, interval: 250 });
  }

  async function run(sql: string, era: Era = "legacy"): Promise<Json> {
    return (await connect(era, endpoint(patchbay))).call("shop__execute_sql", { sql });
  }

  beforeAll(async () => {
    const credentials = { ALLEN_POSTGRES_CONNECTION_STRING: postgres.connectionString };
    record = await patchbay.addServer({ name: "shop", type: "stdio", source: source("postgres"), credentials });
    expect(await settled()).toMatchObject({ status: "connected", lastError: null });
  });

  test.each(ERAS)("answers a %s client's query", async (era) => {
    expect(textOf(await run("select name from fruit", era))).toContain("quince");
  });

  test.each([
    "insert into fruit (name) values ('fig')",
    "drop table fruit",
    "select 1; delete from fruit",
    "commit; begin read write; delete from fruit; commit",
    "with gone as (delete from fruit returning id) select * from gone",
    "explain analyze delete from fruit",
    "do $$ begin delete from fruit; end $$",
    "select add_fig()",
    "select nextval('fruit_id_seq')",
    "select set_config('transaction_read_only', null, true); select add_fig()",
  ])("refuses %s", async (sql) => {
    const result = await run(sql);
    expect(result.isError).toBe(true);
    expect(textOf(result)).toMatch(/read-only/i);
    expect(await contents()).toBe("quince|1");
  });

  test("shows the password nowhere", async () => {
    const path = `/api/mcp/servers/${record.id}`;
    const replies = [await patchbay.api("GET", path), await patchbay.api("GET", `${path}/process`)];
    expect(replies.map(({ status }) => status)).toEqual([200, 200]);
    expect(replies.map(({ text }) => text).join() + patchbay.output()).not.toContain(postgres.password);
  });

  test("writes while that is allowed, and no longer", async () => {
    await change(record, { source: source("postgres", { allowWrites: true }) });
    await settled();
    expect((await run("select add_fig()")).isError).toBeFalsy();
    expect(await contents()).toBe("quince,fig|2");

    await change(record, { source: source("postgres", { allowWrites: false }) });
    await settled();
    expect(textOf(await run("delete from fruit"))).toMatch(/read-only/i);
    expect(await contents()).toBe("quince,fig|2");
  });
});
