// Reading the audit log, and the events that no single route accounts for.
import { expect, test } from "vitest";
import { startRawServer } from "./fixtures/raw-server.ts";
import { addFullMember } from "./support/full-member.ts";
import { addQuirkyServer } from "./support/logins.ts";
import { addMember, addOrganization, apiWithCookie, ownerOf } from "./support/members.ts";
import { created, type Json } from "./support/patchbay.ts";
import { addForThisTest, forThisFile, patchbayForThisFile } from "./support/setup.ts";
import { storedRows, writeStored } from "./support/stored.ts";

const patchbay = await patchbayForThisFile({ SIGNUP: "open", HEALTH_INTERVAL_SECONDS: "2" });
const { api } = patchbay;
const owner = await ownerOf(patchbay);
const upstream = await forThisFile(startRawServer());

const events = async (query = "", who: { api: typeof api } = owner): Promise<Json[]> =>
  (await who.api("GET", `/api/audit?${query}`)).body;
const actions = async (...given: Parameters<typeof events>) => (await events(...given)).map(({ action }) => action);
const addKey = async (who: { api: typeof api }, name: string) =>
  created(await who.api("POST", "/api/keys", { name, scopes: ["mcp"] }));

async function exported({ apiKey }: { apiKey: string }, query: string): Promise<string[]> {
  const response = await fetch(`${patchbay.url}/api/audit/export?${query}`, { headers: { "x-api-key": apiKey } });
  return (await response.text()).trim().split(/\r?\n/);
}

test("an event says who, through which key, what, and in which request", async () => {
  const { id, name } = await addForThisTest(patchbay, { url: upstream.url, headers: { "X-Token": "old" } });
  const path = `/api/mcp/servers/${id}`;
  const moved = await api("PUT", path, { url: `${upstream.url}?moved`, protection: "external", title: "Notes" });
  await apiWithCookie(patchbay, owner.cookie)("PUT", path, { enabled: false });

  const [switched, updated] = await events(`target=${id}`);
  expect(switched).toMatchObject({ action: "server.disabled", actorId: owner.id, keyId: null, keyName: null });
  expect(updated).toEqual({
    id: expect.any(String),
    at: expect.toSatisfy((at) => Math.abs(Date.parse(at) - Date.parse(moved.body.updatedAt)) < 60_000),
    action: "server.updated",
    actorId: owner.id,
    actorName: "Olive Owner",
    keyId: expect.any(String),
    keyName: "Setup",
    targetKind: "server",
    targetId: id,
    targetName: name,
    fields: ["title", "url", "headers.x-token"],
    requestId: moved.headers.get("x-request-id"),
  });
});

test("a change that is refused, or that changes nothing, leaves no event", async () => {
  const { id, name } = await addForThisTest(patchbay, { url: upstream.url, auth: { type: "personalKey" } });
  const path = `/api/mcp/servers/${id}`;
  const member = await addMember(patchbay);
  const before = await events();

  const replies = [
    await api("POST", "/api/mcp/servers", { name, type: "http", url: upstream.url }),
    await member.api("DELETE", path),
    await api("DELETE", "/api/invitations/none"),
    await api("PUT", path, { url: upstream.url, enabled: true, title: null, auth: { type: "personalKey" } }),
    await api("PATCH", `${path}/tools`, { names: ["echo"], enabled: true }),
    await api("POST", `${path}/logout`),
    await api("PUT", `/api/members/${member.id}`, { role: "member" }),
    await api("PUT", "/api/organization", { onlyAdminsAdd: false }),
  ];
  expect(replies.map(({ status }) => status)).toEqual([409, 403, 404, 200, 200, 204, 200, 200]);
  expect(await events()).toEqual(before);
});

test("a change whose event cannot be stored is not made", async () => {
  writeStored(patchbay, "create trigger no_room before insert on audit_events begin select raise(abort, 'full'); end");
  const { status } = await api("POST", "/api/keys", { name: "unrecorded", scopes: ["mcp"] });
  writeStored(patchbay, "drop trigger no_room");
  expect(status).toBe(500);
  expect((await api("GET", "/api/keys")).text).not.toContain("unrecorded");
});

test("a member who leaves is still named, with all that ended or was handed over", async () => {
  const leaver = await addFullMember(patchbay);
  await leaver.addServer({ name: "left-behind" });
  await leaver.api("DELETE", `/api/members/${leaver.id}`);

  const theirs = await events(`actor=${leaver.id}`);
  expect(theirs.map(({ action, targetName }) => `${action}: ${targetName}`).reverse()).toEqual([
    `member.joined: ${leaver.name}`,
    "key.created: Invitation",
    `login.created: ${leaver.notes.name}`,
    "client.authorized: Test client",
    "server.created: left-behind",
    `member.left: ${leaver.name}`,
    "server.handed_over: left-behind",
    `login.ended: ${leaver.name} at ${leaver.notes.name}`,
    "client.revoked: Test client",
    "key.revoked: Invitation",
  ]);
  expect(theirs[0]).toMatchObject({ actorName: leaver.name, keyName: "Invitation" });
});

test("a login that expires is Patchbay's own event", async () => {
  const notes = await addQuirkyServer(patchbay, { tokens: { refresh_token: undefined, expires_in: "1" } });
  await notes.logIn(owner);
  const byPatchbay = () => events(`actor=patchbay&target=${notes.record.id}`);
  await expect
    .poll(byPatchbay)
    .toMatchObject([{ action: "login.expired", actorName: null, targetName: `Olive Owner at ${notes.name}` }]);
});

test("members see what they did, admins all, and other organizations none of it", async () => {
  const [member, admin] = [await addMember(patchbay), await addMember(patchbay, { role: "admin" })];
  expect(await actions("", member)).toEqual(["key.created", "member.joined"]);
  expect(await events(`actor=${owner.id}`, member)).toEqual([]);
  expect(await exported(member, "format=jsonl")).toHaveLength(2);
  expect(await events("", admin)).toEqual(await events());
  expect(await events(`actor=${owner.id}`, await addOrganization(patchbay))).toEqual([]);
});

test("filters narrow the list, and its pages join up", async () => {
  const ann = await addOrganization(patchbay);
  for (const name of ["a", "b", "c"]) await addKey(ann, name);
  const all = await events("", ann);
  expect(await actions("kind=member", ann)).toEqual(["member.joined"]);
  expect(await events("action=key.created", ann)).toHaveLength(4);
  const { at } = all[1];
  expect(await events(`from=${at}`, ann)).toEqual(all.filter((event) => event.at >= at));
  expect(await events(`to=${at}`, ann)).toEqual(all.filter((event) => event.at < at));

  const first = await ann.api("GET", "/api/audit?limit=4");
  const next = first.headers.get("link")?.match(/<(.+)>/)?.[1] ?? "";
  const second = await ann.api("GET", next.replace(patchbay.url, ""));
  expect([...first.body, ...second.body]).toEqual(all);
  expect(second.headers.get("link")).toBeNull();

  for (const field of ["cursor", "from", "action", "kind", "limit"]) {
    expect((await ann.api("GET", `/api/audit?${field}=soon`)).body).toMatchObject({ code: "invalid_field", field });
  }
});

test("exports as JSON Lines, and as CSV in which a name is no formula", async () => {
  const ann = await addOrganization(patchbay);
  await addKey(ann, "=HYPERLINK(1)");
  expect((await exported(ann, "format=jsonl")).map((line) => JSON.parse(line))).toEqual(await events("", ann));
  const [header, newest, ...rest] = await exported(ann, "format=csv&kind=key");
  expect(header).toContain("targetName");
  expect(newest).toContain(`"'=HYPERLINK(1)"`);
  expect(rest).toHaveLength(1);
});

test("cron deletes the events that are past the organization's retention", async () => {
  const ann = await addOrganization(patchbay);
  const twoDays = 2 * 86_400_000;
  writeStored(
    patchbay,
    `update audit_events set id = printf('%012x', ${Date.now() - twoDays}) || substr(id, 13)
      where organization_id = '${ann.organizationId}' and action <> 'member.joined'`,
  );
  expect(await events("", ann)).toHaveLength(3);

  await ann.api("PUT", "/api/organization", { auditRetentionDays: 1 });
  expect(await actions("", ann)).toEqual(["organization.updated", "member.joined"]);
  const stored = () => storedRows(patchbay).audit_events.filter((row) => row.organization_id === ann.organizationId);
  await expect.poll(stored).toHaveLength(2);
});
