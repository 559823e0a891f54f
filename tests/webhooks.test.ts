import { describe, expect, test } from "vitest";
import { limits } from "../workers/platform/limits.ts";
import type { Answering } from "./fixtures/webhook-receiver.ts";
import { addMember } from "./support/members.ts";
import { addChangingServer, addWebhook, inboxOf } from "./support/notifications.ts";
import { created, type Json } from "./support/patchbay.ts";
import { patchbayForThisFile } from "./support/setup.ts";
import { storedRows, storedText, writeStored } from "./support/stored.ts";

const patchbay = await patchbayForThisFile({ HEALTH_INTERVAL_SECONDS: "2" });
const { api } = patchbay;

const answering =
  (status: number, headers = {}): Answering =>
  (response) =>
    response.writeHead(status, headers).end();
const toolsIn = (events: Json[]) => events.map(({ data }) => data.details.added[0]);
const eventsOf = ({ id }: Json) => storedRows(patchbay).audit_events.filter(({ target_id }) => target_id === id);

describe("a notification", () => {
  test("is signed, and sent to the webhooks that are on and want its kind", async () => {
    const [all, chosen] = [await addWebhook(patchbay), await addWebhook(patchbay, { kinds: ["tools.changed"] })];
    const other = await addWebhook(patchbay, { kinds: ["server.failed"] });
    const off = await addWebhook(patchbay, { enabled: false });
    const server = await addChangingServer(patchbay);
    await server.addTool("größe");
    await expect.poll(async () => [await all.states(), await chosen.states()]).toEqual([["delivered"], ["delivered"]]);

    const [{ id, message, link, details, createdAt }] = await inboxOf(patchbay, server.name);
    const data = { id, message, link, details, serverId: server.record.id, serverName: server.name };
    expect(all.verified()).toEqual([
      { type: "tools.changed", timestamp: createdAt, data: { ...data, organizationId: expect.any(String) } },
    ]);
    expect(all.received[0].headers["webhook-id"]).toBe(id);
    expect(() => all.verified(chosen.record.secret)).toThrow();
    expect([await other.deliveries(), await off.deliveries()]).toEqual([[], []]);
  });

  test("in Slack's format mentions nobody, and links only to Patchbay", async () => {
    const slack = await addWebhook(patchbay, { format: "slack" });
    await (await addChangingServer(patchbay)).addTool("<!channel> @here <https://evil.example|log in>");
    await expect.poll(slack.states).toEqual(["delivered"]);
    const [{ text }] = slack.verified();
    expect(text).toContain("channel");
    expect(text.match(/<[^>]*>/g)).toEqual([expect.stringContaining(`<${patchbay.url}/o/`)]);
    expect(text).not.toMatch(/@|evil\.example|https:/);
  });

  test("is retried under its id with a new timestamp, and holds up only news of the same server", async () => {
    let isBroken = true;
    const webhook = await addWebhook(patchbay, {}, (response, { body }) =>
      response.writeHead(isBroken && body.includes("first") ? 500 : 204).end(),
    );
    const [server, another] = [await addChangingServer(patchbay), await addChangingServer(patchbay)];
    await server.addTool("first");
    await expect.poll(() => webhook.received.length).toBe(2);
    await server.addTool("second");
    await another.addTool("unrelated");
    await expect.poll(webhook.states).toEqual(["delivered", "pending", "pending"]);
    expect(toolsIn(webhook.verified())).not.toContain("second");

    isBroken = false;
    await server.addTool("third");
    await expect.poll(webhook.states).toEqual(Array(4).fill("delivered"));
    expect(toolsIn(webhook.verified()).slice(-3)).toEqual(["first", "second", "third"]);
    const [one, two] = webhook.received.map(({ headers }) => headers);
    expect(two["webhook-id"]).toBe(one["webhook-id"]);
    expect(two["webhook-timestamp"]).not.toBe(one["webhook-timestamp"]);
    const { attempts } = (await webhook.deliveries())[3];
    expect([attempts[0].status, attempts.at(-1).status]).toEqual([500, 204]);
  });

  test("waits as long as the receiver asks, unless an admin sends it again", async () => {
    const webhook = await addWebhook(patchbay, {}, answering(429, { "retry-after": "1800" }));
    await (await addChangingServer(patchbay)).addTool("first");
    await expect.poll(async () => (await webhook.deliveries())[0].attempts.length).toBe(1);
    const [{ id, nextAttemptAt, attempts }] = await webhook.deliveries();
    expect(Date.parse(nextAttemptAt) - Date.parse(attempts[0].at)).toBeGreaterThanOrEqual(1_800_000);

    webhook.behaviour.answer = answering(200);
    expect((await api("POST", `${webhook.path}/deliveries/${id}/redeliver`)).status).toBe(202);
    await expect.poll(webhook.states).toEqual(["delivered"]);
    expect(webhook.verified().map(({ data }) => data.id)).toEqual([id, id]);
  });

  test("is given up after a day, and leaves the log after a month", async () => {
    const webhook = await addWebhook(patchbay, {}, answering(503));
    await (await addChangingServer(patchbay)).addTool("first");
    const age = (days: number) =>
      writeStored(patchbay, `update webhook_deliveries set queued_at = ${Date.now() - days * 86_400_000}`);
    age(1);
    await expect
      .poll(webhook.deliveries, { timeout: 30_000 })
      .toMatchObject([{ state: "failed", nextAttemptAt: null }]);
    age(31);
    await expect.poll(webhook.deliveries).toEqual([]);
  });

  test("reaches one receiver while others hang, which then time out", async () => {
    const hanging = await Promise.all(Array.from({ length: 7 }, () => addWebhook(patchbay, {}, () => undefined)));
    const working = await addWebhook(patchbay);
    await (await addChangingServer(patchbay)).addTool("first");
    await expect.poll(working.states).toEqual(["delivered"]);
    const attempts = async () => (await hanging[0].deliveries())[0].attempts;
    expect(await attempts()).toEqual([]);
    await expect.poll(attempts, { timeout: 30_000 }).toMatchObject([{ error: "No answer came within 15 s." }]);
  });

  test("whose sender was never woken is sent by cron", async () => {
    const webhook = await addWebhook(patchbay);
    await api("POST", `${webhook.path}/test`);
    writeStored(patchbay, "update webhook_deliveries set state = 'pending', due_at = 1");
    await expect.poll(webhook.deliveries).toMatchObject([{ state: "delivered", attempts: [{}, {}] }]);
  });
});

test("410 switches a webhook off, until an admin switches it on", async () => {
  const webhook = await addWebhook(patchbay, {}, answering(410));
  await (await addChangingServer(patchbay)).addTool("first");
  await expect.poll(webhook.states).toEqual(["failed"]);
  const problem = expect.stringContaining("410");
  expect((await api("GET", webhook.path)).body).toMatchObject({
    enabled: false,
    problem,
    lastAttempt: { status: 410 },
  });
  expect(eventsOf(webhook.record)).toContainEqual(expect.objectContaining({ actor_id: null, fields: '["enabled"]' }));
  const [{ id }] = await webhook.deliveries();
  expect((await api("POST", `${webhook.path}/deliveries/${id}/redeliver`)).body.code).toBe("webhook_disabled");
  expect((await api("PUT", webhook.path, { enabled: true })).body).toMatchObject({ enabled: true, problem: null });
});

test("the admins alone hear that a webhook was switched off, and once a day that one is given up on", async () => {
  const [admin, member] = [await addMember(patchbay, { role: "admin" }), await addMember(patchbay)];
  const [gone, broken] = [
    await addWebhook(patchbay, {}, answering(410)),
    await addWebhook(patchbay, {}, answering(500)),
  ];
  const working = await addWebhook(patchbay);
  const failures = async () => (await inboxOf(admin)).filter(({ kind }) => kind === "webhook.failed");
  const about = ({ record }: Json, words: string) => ({
    message: expect.stringContaining(words),
    link: expect.stringContaining(`/settings/webhooks/${record.id}`),
  });
  for (const tool of ["first", "second"]) await (await addChangingServer(patchbay)).addTool(tool);
  await expect.poll(failures).toMatchObject([about(gone, "410")]);

  writeStored(
    patchbay,
    `update webhook_deliveries set queued_at = queued_at - 86400000 where webhook_id = '${broken.record.id}'`,
  );
  await expect.poll(broken.states, { timeout: 30_000 }).toEqual(["failed", "failed"]);
  await expect.poll(failures).toMatchObject([about(broken, "500"), about(gone, "410")]);
  expect([await inboxOf(member), await working.states()]).toEqual([[], ["delivered", "delivered"]]);
});

test("a new URL gets what is pending, and switching off ends it", async () => {
  const paused = answering(503, { "retry-after": "1800" });
  const [moving, ending] = [await addWebhook(patchbay, {}, paused), await addWebhook(patchbay, {}, paused)];
  const elsewhere = await addWebhook(patchbay, { enabled: false });
  await (await addChangingServer(patchbay)).addTool("first");
  await expect.poll(async () => (await moving.deliveries())[0].attempts.length).toBe(1);
  await api("PUT", moving.path, { url: elsewhere.url });
  await api("PUT", ending.path, { enabled: false });
  await expect.poll(moving.states).toEqual(["delivered"]);
  expect([toolsIn(elsewhere.verified(moving.record.secret)), await ending.states()]).toEqual([["first"], ["failed"]]);
});

test.each([410, 503])("a new URL gets the delivery that the old one then answers with %i", async (status) => {
  const saved = Promise.withResolvers<void>();
  const moving = await addWebhook(patchbay, {}, async (response) => {
    await saved.promise;
    response.writeHead(status, { "retry-after": "1800" }).end();
  });
  const elsewhere = await addWebhook(patchbay, { enabled: false });
  await (await addChangingServer(patchbay)).addTool("first");
  await expect.poll(() => moving.received).toHaveLength(1);
  await api("PUT", moving.path, { url: elsewhere.url });
  saved.resolve();
  await expect.poll(moving.deliveries).toMatchObject([{ state: "delivered", attempts: [{ status }, { status: 200 }] }]);
  expect(toolsIn(elsewhere.verified(moving.record.secret))).toEqual(["first"]);
});

test("a test answers with its outcome, and is not retried", async () => {
  const webhook = await addWebhook(patchbay);
  const run = async () => (await api("POST", `${webhook.path}/test`)).body;
  expect(await run()).toMatchObject({ state: "delivered", attempts: [{ status: 200, error: null }] });
  expect(webhook.verified()).toMatchObject([{ type: "webhook.test" }]);

  webhook.behaviour.answer = answering(307, { location: "/elsewhere" });
  expect((await run()).attempts[0].error).toContain("redirects");
  expect(webhook.received).toHaveLength(2);
  await webhook.stop();
  const attempts = [{ status: null, error: "The receiver refused the connection." }];
  expect(await run()).toMatchObject({ state: "failed", nextAttemptAt: null, attempts });

  const first = await api("GET", `${webhook.path}/deliveries?limit=2`);
  const rest = await api("GET", first.headers.get("link")?.match(/\/api[^>]+/)?.[0] ?? "");
  expect([...first.body, ...rest.body].map(({ state }) => state)).toEqual(["failed", "failed", "delivered"]);
});

test("the URL and the signing secret are never shown or stored readable", async () => {
  const webhook = await addWebhook(patchbay, {}, (response, { path }) => response.writeHead(404).end(`No ${path}`));
  expect((await api("POST", `${webhook.path}/test`)).body.attempts[0].error).toContain('404: "No [secret]');
  const paths = ["/api/webhooks", webhook.path, `${webhook.path}/deliveries`, "/api/organization/export"];
  const replies = await Promise.all(paths.map((path) => api("GET", path)));
  expect(replies[3].body.webhooks).toMatchObject([{ name: "Pager", origin: new URL(webhook.url).origin }]);
  const seen = replies.map(({ text }) => text).join() + storedText(patchbay) + patchbay.output();
  expect(["hush-hush", webhook.record.secret].filter((secret) => seen.includes(secret))).toEqual([]);
});

test("a rotated secret signs beside the new one for a day, and every change is audited", async () => {
  const webhook = await addWebhook(patchbay);
  const { secret } = (await api("POST", `${webhook.path}/rotate-secret`)).body;
  await api("POST", `${webhook.path}/test`);
  expect(webhook.verified(secret)).toEqual(webhook.verified());
  writeStored(patchbay, "update webhook_secrets set entered_at = 1");
  await api("POST", `${webhook.path}/test`);
  expect(webhook.verified(secret)).toHaveLength(2);
  expect(() => webhook.verified()).toThrow();

  await api("PUT", webhook.path, { name: "Siren", format: "standard", url: webhook.url });
  await api("DELETE", webhook.path);
  expect(eventsOf(webhook.record).map(({ action, fields }) => `${action} ${fields}`)).toEqual([
    "webhook.created []",
    "webhook.secret_rotated []",
    'webhook.updated ["name","url"]',
    "webhook.deleted []",
  ]);
});

test("a webhook can be sent back as it was read, even after a delivery, but not after another change", async () => {
  const { path } = await addWebhook(patchbay);
  const read = (await api("GET", path)).body;
  await api("POST", `${path}/test`);
  expect((await api("GET", path)).body.lastAttempt).not.toEqual(read.lastAttempt);
  const refusalOf = async (body: object) => (await api("PUT", path, body)).body;
  expect(await refusalOf({ ...read, origin: "other" })).toMatchObject({ code: "protected_field", field: "origin" });
  expect((await api("PUT", path, { ...read, name: "Bell" })).body).toMatchObject({ id: read.id, name: "Bell" });
  expect(await refusalOf(read)).toMatchObject({ code: "protected_field", field: "updatedAt" });
});

test("what a former admin knew is listed until it is replaced", async () => {
  const admin = await addMember(patchbay, { role: "admin" });
  const webhook = await addWebhook({ ...patchbay, api: admin.api });
  await api("DELETE", `/api/members/${admin.id}`);
  const exposed = async () => (await api("GET", "/api/secrets-to-rotate")).body;
  expect(await exposed()).toMatchObject([{ recordName: "Pager", field: "signingSecret" }, { field: "url" }]);
  await api("POST", `${webhook.path}/rotate-secret`);
  expect(await exposed()).toMatchObject([{ field: "url" }]);
  await api("DELETE", webhook.path);
});

test("only admins see or touch webhooks", async () => {
  const [member, { path, url }] = [await addMember(patchbay), await addWebhook(patchbay)];
  const replies = await Promise.all([
    member.api("GET", "/api/webhooks"),
    member.api("POST", "/api/webhooks", { name: "Mine", url }),
    member.api("PUT", path, { url }),
    member.api("DELETE", path),
    ...["", "/deliveries"].map((rest) => member.api("GET", path + rest)),
    ...["/test", "/rotate-secret", "/deliveries/1/redeliver"].map((rest) => member.api("POST", path + rest)),
  ]);
  expect(new Set(replies.map(({ body }) => body.code))).toEqual(new Set(["admins_only"]));
});

test.each([
  [{ url: "ftp://hooks.invalid" }, "url"],
  [{ url: `${patchbay.url}/api/me` }, "url"],
  [{ url: "https://ann:secret@hooks.invalid" }, "url"],
  [{ kinds: [] }, "kinds"],
  [{ kinds: ["key.expired"] }, "kinds.0"],
  [{ secret: "whsec_mine" }, "secret"],
])("refuses %j", async (fields, field) => {
  const { status, body } = await api("POST", "/api/webhooks", { name: "Bad", url: "https://hooks.invalid", ...fields });
  expect([status, body.field]).toEqual([400, field]);
});

test("an organization's webhooks are limited", async () => {
  const { url } = await addWebhook(patchbay);
  const add = () => api("POST", "/api/webhooks", { name: "Spare", url });
  const ids: string[] = [];
  while (ids.length < limits.webhooksPerOrganization - 1) ids.push(created(await add()).id);
  expect((await add()).body.code).toBe("limit_reached");
  for (const id of ids) await api("DELETE", `/api/webhooks/${id}`);
});

test("a restart repeats nothing that arrived, keeps what has not, and applies the guard anew", async () => {
  const [arrived, failing] = [await addWebhook(patchbay), await addWebhook(patchbay, {}, answering(500))];
  await (await addChangingServer(patchbay)).addTool("first");
  await expect.poll(arrived.states).toEqual(["delivered"]);
  await patchbay.restart();
  failing.behaviour.answer = answering(200);
  await expect.poll(failing.states, { timeout: 45_000 }).toEqual(["delivered"]);

  await patchbay.restart({ ALLOW_PRIVATE_URLS: "false" });
  expect((await api("POST", `${arrived.path}/test`)).body.attempts[0].error).toContain("private address");
  expect(arrived.received).toHaveLength(1);
});
