import { describe, expect, test } from "vitest";
import { limits } from "../workers/platform/limits.ts";
import { refuse, startRawServer } from "./fixtures/raw-server.ts";
import { addQuirkyServer, loginsTo, visit } from "./support/logins.ts";
import { addMember, addOrganization, ownerOf, type TestMember } from "./support/members.ts";
import { addChangingServer, addNotification, addWebhook, followLive, inboxOf } from "./support/notifications.ts";
import { created } from "./support/patchbay.ts";
import { addForThisTest, forThisTest, patchbayForThisFile } from "./support/setup.ts";
import { writeStored } from "./support/stored.ts";

const patchbay = await patchbayForThisFile({ HEALTH_INTERVAL_SECONDS: "2", SIGNUP: "open" });
const [owner, ann, bob] = [await ownerOf(patchbay), await addMember(patchbay), await addMember(patchbay)];
const DAY_MS = 86_400_000;

const kindsOf = async (member: TestMember, server?: string) => (await inboxOf(member, server)).map(({ kind }) => kind);
const unreadOf = async ({ api }: TestMember) => (await api("GET", "/api/notifications/unread-count")).body.count;

test("a server's owner, the admins and a webhook hear of its failure and its recovery, once each", async () => {
  const admin = await addMember(patchbay, { role: "admin" });
  const webhook = await addWebhook(patchbay);
  const upstream = await forThisTest(startRawServer());
  const { id } = created(await ann.api("POST", "/api/mcp/servers", { name: "anns", type: "http", url: upstream.url }));

  upstream.options.intercept = (exchange) => refuse(exchange, 500, -32603, "The disk is full");
  await expect.poll(() => kindsOf(ann, "anns")).toEqual(["server.failed"]);
  upstream.options.intercept = undefined;
  await expect.poll(() => kindsOf(ann, "anns")).toEqual(["server.recovered", "server.failed"]);

  const inbox = await inboxOf(ann, "anns");
  expect(inbox[1]).toMatchObject({ message: expect.stringContaining("The disk is full"), serverId: id, read: false });
  expect(Date.parse(inbox[0].createdAt)).toBeGreaterThan(Date.parse(inbox[1].createdAt));
  expect(inbox[1].link).toContain(`${patchbay.url}/o/${ann.organizationId}/settings/servers/${id}`);
  expect([await inboxOf(owner, "anns"), await inboxOf(admin, "anns"), await inboxOf(bob)]).toEqual([inbox, inbox, []]);
  await expect.poll(() => webhook.verified().map(({ data }) => data.id)).toEqual([inbox[1].id, inbox[0].id]);

  await owner.api("PUT", `/api/members/${admin.id}`, { role: "member" });
  expect([await inboxOf(admin), await unreadOf(admin)]).toEqual([[], 0]);
  expect((await admin.api("PUT", `/api/notifications/${inbox[0].id}`, { read: true })).status).toBe(404);
  await ann.api("DELETE", `/api/mcp/servers/${id}`);
  expect(await inboxOf(ann, "anns")).toEqual(inbox);
});

test("each member reads for themselves, and pages through what is left", async () => {
  const admin = await addMember(patchbay, { role: "admin" });
  const server = await addChangingServer(patchbay);
  for (const tool of ["one", "two", "three"]) await server.addTool(tool);
  const ids = (await inboxOf(admin)).map(({ id }) => id);
  expect([ids.length, await unreadOf(admin)]).toEqual([3, 3]);

  const first = await admin.api("GET", "/api/notifications?limit=2");
  const rest = await admin.api("GET", first.headers.get("link")?.match(/\/api[^>]+/)?.[0] ?? "");
  expect([...first.body, ...rest.body].map(({ id }) => id)).toEqual(ids);
  expect(rest.headers.get("link")).toBeNull();

  expect((await admin.api("PUT", `/api/notifications/${ids[1]}`, { read: true })).body.read).toBe(true);
  expect((await admin.api("GET", "/api/notifications?unread=true")).body).toMatchObject([
    { id: ids[0] },
    { id: ids[2] },
  ]);
  await admin.api("POST", "/api/notifications/read-all");
  expect(await unreadOf(admin)).toBe(0);
  await admin.api("PUT", `/api/notifications/${ids[0]}`, { read: false });
  expect(await unreadOf(admin)).toBe(1);
  expect((await inboxOf(owner, server.name)).map(({ read }) => read)).toEqual([false, false, false]);
});

test.each(["limit=0", "limit=1001", "cursor=nonsense", "unread=perhaps"])("refuses ?%s", async (query) => {
  const { status, body } = await ann.api("GET", `/api/notifications?${query}`);
  expect([status, body.field]).toEqual([400, query.split("=")[0]]);
});

test("old notifications are deleted", async () => {
  const member = await addMember(patchbay);
  const [old, young] = [addNotification(patchbay, member, "old"), addNotification(patchbay, member, "young")];
  writeStored(patchbay, `update notifications set created_at = ${Date.now() - 91 * DAY_MS} where id = '${old}'`);
  await expect.poll(() => inboxOf(member)).toMatchObject([{ id: young }]);
});

describe("a member alone hears", () => {
  test("that an API key is about to expire, and that it has", async () => {
    const [member, webhook] = [await addMember(patchbay), await addWebhook(patchbay)];
    function date(name: string, createdDays: number, expiresDays: number) {
      const [createdAt, expiresAt] = [createdDays, expiresDays].map((days) => Date.now() + days * DAY_MS);
      writeStored(
        patchbay,
        `update api_keys set created_at = ${createdAt}, expires_at = ${expiresAt} where name = '${name}'`,
      );
    }
    for (const name of ["fresh", "distant", "ancient", "laptop"]) {
      await member.api("POST", "/api/keys", { name, scopes: ["mcp"] });
    }
    date("fresh", 0, 1);
    date("distant", -300, 8);
    date("ancient", -300, -8);
    date("laptop", -300, 6);
    await expect.poll(() => kindsOf(member)).toEqual(["key.expiring"]);
    date("laptop", -300, -1);
    await expect.poll(() => kindsOf(member)).toEqual(["key.expired", "key.expiring"]);

    const [expired] = await inboxOf(member);
    expect(expired.message).toMatch(/^Your API key "laptop" expired on \d{4}-/);
    expect(expired.link).toBe(`${patchbay.url}/o/${member.organizationId}/settings/keys?dialog=create`);
    expect(await kindsOf(owner)).not.toContain("key.expired");
    expect(await webhook.deliveries()).toEqual([]);
  });

  test("that a login which cannot be renewed is about to end, and that it has", async () => {
    const notes = await addQuirkyServer(patchbay, { tokens: { refresh_token: undefined, expires_in: 10 } });
    await notes.logIn(ann);
    expect(await inboxOf(ann, notes.name)).toEqual([]);
    await expect.poll(() => kindsOf(ann, notes.name), { timeout: 30_000 }).toEqual(["login.expired", "login.expiring"]);
    await notes.call(ann);

    const inbox = await inboxOf(ann, notes.name);
    expect([inbox.length, await inboxOf(owner, notes.name)]).toEqual([2, []]);
    expect((await visit(patchbay, ann, inbox[0].link)).headers.get("location")).toContain(notes.provider.url);
  });

  test("that the provider has ended a login, with no warning before", async () => {
    const notes = await addQuirkyServer(patchbay, { tokens: { refresh_expires_in: 2 } });
    await notes.logIn(ann);
    await expect.poll(() => notes.provider.refreshes().length).toBeGreaterThan(1);
    notes.provider.quirks.onToken = () => ({ status: 400, body: { error: "invalid_grant" } });
    await expect
      .poll(() => inboxOf(ann, notes.name))
      .toMatchObject([{ kind: "login.expired", message: expect.stringContaining("invalid_grant") }]);
  });

  test("that a server has begun to refuse their personal key", async () => {
    const upstream = await forThisTest(startRawServer());
    const record = await addForThisTest(patchbay, { url: upstream.url, auth: { type: "personalKey" } });
    const notes = loginsTo(patchbay, record);
    await ann.api("PUT", `${notes.path}/login`, { apiKey: "key-of-ann" });
    upstream.options.intercept = (exchange) => refuse(exchange, 401, -32000, "Expired");
    await Promise.all([notes.call(ann, "echo"), notes.call(ann, "echo")]);
    await expect.poll(() => kindsOf(ann, notes.name)).toEqual(["login.expired"]);

    const [{ link }] = await inboxOf(ann, notes.name);
    expect((await visit(patchbay, ann, link)).headers.get("location")).toContain(`/connections?login=${notes.name}`);
    expect(await inboxOf(owner, notes.name)).toEqual([]);
  });
});

test("logging in again marks as read what that member was told of that login, and nothing else", async () => {
  const upstream = await forThisTest(startRawServer());
  const addServer = async () =>
    loginsTo(patchbay, await addForThisTest(patchbay, { url: upstream.url, auth: { type: "personalKey" } }));
  const [notes, files, cy] = [await addServer(), await addServer(), await addMember(patchbay)];
  const logins = [
    [ann, notes],
    [ann, files],
    [cy, notes],
  ] as const;
  const areRead = async () =>
    (await Promise.all(logins.map(([member, { name }]) => inboxOf(member, name)))).flat().map(({ read }) => read);
  for (const [member, { path }] of logins) await member.api("PUT", `${path}/login`, { apiKey: "old-key" });
  upstream.options.intercept = (exchange) =>
    exchange.headers.authorization === "Bearer old-key" && refuse(exchange, 401, -32000, "Expired");
  for (const [member, server] of logins) await server.call(member, "echo");
  await expect.poll(areRead).toEqual([false, false, false]);

  await ann.api("PUT", `${notes.path}/login`, { apiKey: "new-key" });
  expect(await areRead()).toEqual([true, false, false]);
});

describe("the dashboard's socket", () => {
  test("names what has changed, in its own organization alone", async () => {
    const stranger = await addOrganization(patchbay);
    const [ours, theirs] = [await followLive(patchbay.url, bob), await followLive(patchbay.url, stranger)];
    await (await addChangingServer(patchbay)).addTool("one");
    await expect.poll(() => ours).toEqual(expect.arrayContaining(["notifications", "servers"]));
    expect(theirs).toEqual([]);
    expect(await followLive(patchbay.url, { ...stranger, organizationId: bob.organizationId })).toBeUndefined();
  });

  test("needs a session and Patchbay's own origin", async () => {
    expect(await followLive(patchbay.url, { ...bob, cookie: "" })).toBeUndefined();
    expect(await followLive(patchbay.url, bob, "https://elsewhere.example")).toBeUndefined();
    const plain = await visit(patchbay, bob, "/api/live", { origin: patchbay.url });
    expect([plain.status, plain.body.code]).toEqual([400, "not_a_websocket"]);
  });

  test("is limited for each member", async () => {
    const member = await addMember(patchbay);
    for (let open = 0; open < limits.liveSocketsPerMember; open++) {
      expect(await followLive(patchbay.url, member)).toBeDefined();
    }
    expect(await followLive(patchbay.url, member)).toBeUndefined();
    expect(await followLive(patchbay.url, bob)).toBeDefined();
  });
});

test("none of this is a fault", () => {
  expect(patchbay.output()).not.toMatch(/Fault|Uncaught/);
});
