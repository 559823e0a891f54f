import { describe, expect, onTestFinished, test } from "vitest";
import { startRawServer } from "./fixtures/raw-server.ts";
import { connect } from "./support/clients.ts";
import { endpointOf, visit } from "./support/logins.ts";
import { addMember, addOrganization, ownerOf, type TestMember } from "./support/members.ts";
import { bareClient } from "./support/rpc.ts";
import { forThisFile, patchbayForThisFile } from "./support/setup.ts";

const patchbay = await patchbayForThisFile({ SIGNUP: "open" });
const upstream = await forThisFile(startRawServer());
const admin = await ownerOf(patchbay);
const [ann, bob, cy] = await Promise.all(["Ann", "Bob", "Cy"].map((name) => addMember(patchbay, { name })));

let added = 0;
async function add(member: TestMember, fields: object = {}) {
  const name = `shared-${++added}`;
  const reply = await member.api("POST", "/api/mcp/servers", { name, type: "http", url: upstream.url, ...fields });
  const path = `/api/mcp/servers/${reply.body.id}`;
  onTestFinished(async () => void (await admin.api("DELETE", path)));
  return { ...reply, name, path };
}

/** Whether each way to reach a server works for the member. */
async function waysTo({ name, path }: { name: string; path: string }, member: TestMember) {
  const all = bareClient("modern", endpointOf(patchbay, member));
  const reads = upstream.handled("resources/read").length;
  await all.request("resources/read", { uri: `patchbay://${name}/note://a` });
  return [
    (await all.tools(name)).length > 0,
    (await all.call(`${name}__echo`)).result !== undefined,
    (await all.call(`mcp__${name}__echo`)).result !== undefined,
    upstream.handled("resources/read").length > reads,
    (await bareClient("legacy", endpointOf(patchbay, member, name)).request("tools/list")).status === 200,
    (await member.api("GET", "/api/mcp/tools")).text.includes(name),
    (await member.api("POST", `${path}/call`, { name: "echo" })).status === 200,
  ];
}

async function viewsOf({ name, path }: { name: string; path: string }, member: TestMember) {
  const replies = await Promise.all([member.api("GET", path), member.api("GET", `${path}/catalog`)]);
  return [
    ...replies.map(({ status }) => status !== 404),
    (await member.api("GET", "/api/mcp/servers")).text.includes(name),
  ];
}

test.each([
  ["by default", undefined, [ann, bob, cy, admin]],
  ["if private", "private", [ann]],
  ["with an empty list", [], [ann]],
  ["with chosen members", [bob.id], [ann, bob]],
])("%s, exactly the right members use and see a server", async (_name, sharing, users) => {
  const server = await add(ann, { sharing, approval: "auto" });
  for (const member of [ann, bob, cy, admin]) {
    const uses = users.includes(member);
    expect(new Set(await waysTo(server, member)), member.name).toEqual(new Set([uses]));
    expect(new Set(await viewsOf(server, member)), member.name).toEqual(new Set([uses || member === admin]));
  }
});

test("a member sees the owner's details, and can change nothing", async () => {
  const { path } = await add(ann);
  expect((await bob.api("GET", path)).body).toMatchObject({
    sharing: "organization",
    ownerId: ann.id,
    ownerName: "Ann",
    ownerEmail: ann.email,
    canManage: false,
    canUse: true,
  });
  const changes: [string, string, object?][] = [
    ["PUT", "", { title: "Mine" }],
    ["PATCH", "/tools", { names: ["echo"], enabled: false }],
    ["POST", "/test"],
    ["PATCH", "/toggle"],
    ["DELETE", ""],
  ];
  for (const [method, suffix, body] of changes) {
    expect((await bob.api(method, path + suffix, body)).status, method + suffix).toBe(403);
    expect((await admin.api(method, path + suffix, body)).status, method + suffix).toBeLessThan(300);
  }
});

test("taking a server away counts at once, for a listening client and for logins too", async () => {
  const server = await add(ann, { sharing: [bob.id], approval: "auto" });
  const client = await connect("legacy", endpointOf(patchbay, bob));
  await client.listen();
  await ann.api("PUT", server.path, { sharing: "private" });
  expect(await waysTo(server, bob)).not.toContain(true);
  await expect.poll(() => client.heard).toHaveLength(1);

  await ann.api("PUT", server.path, { auth: { type: "personalKey" } });
  expect((await visit(patchbay, bob, `${server.path}/login`)).status).toBe(404);
  expect((await bob.api("PUT", `${server.path}/login`, { apiKey: "k" })).status).toBe(404);
  expect((await bob.api("POST", `${server.path}/logout`)).status).toBe(404);
  expect((await admin.api("PUT", `${server.path}/login`, { apiKey: "k" })).body.code).toBe("not_shared");
});

test.each([
  [["nobody"], "sharing.0"],
  [[ann.userId], "sharing.0"],
  ["everyone", "sharing"],
  [null, "sharing"],
])("the sharing %j is refused", async (sharing, field) => {
  expect(await add(ann, { sharing })).toMatchObject({ status: 400, body: { field } });
});

test.each(["sharing", "approvers"])("%s cannot name a member of another organization", async (field) => {
  const stranger = await addOrganization(patchbay);
  expect(await add(ann, { [field]: [stranger.id] })).toMatchObject({ status: 400, body: { field: `${field}.0` } });
});

describe("admins can keep to themselves", () => {
  async function keep(policy: string) {
    await admin.api("PUT", "/api/organization", { [policy]: true });
    onTestFinished(async () => void (await admin.api("PUT", "/api/organization", { [policy]: false })));
  }
  const refused = { status: 403, body: { code: "admins_only" } };
  const moved = { url: `${upstream.url}?moved` };

  test("adding", async () => {
    await keep("onlyAdminsAdd");
    expect(await add(ann)).toMatchObject(refused);
    expect((await add(admin)).status).toBe(201);
  });

  test("sharing, which its owner may still narrow", async () => {
    await keep("onlyAdminsShare");
    expect(await add(ann, { sharing: "organization" })).toMatchObject(refused);
    const { body, path } = await add(ann);
    expect(body.sharing).toBe("private");

    await admin.api("PUT", path, { sharing: [bob.id, admin.id] });
    expect(await ann.api("PUT", path, { sharing: [bob.id, cy.id] })).toMatchObject(refused);
    expect(await ann.api("PUT", path, moved)).toMatchObject(refused);
    const elsewhere = { type: "oauth2", authorizationUrl: "https://a.invalid/a", tokenUrl: "https://a.invalid/t" };
    expect(await ann.api("PUT", path, { auth: elsewhere })).toMatchObject(refused);
    expect((await ann.api("PUT", path, { title: "Notes", sharing: [bob.id] })).body.sharing).toEqual([bob.id]);
  });

  test("marking secure, and with it calls that need no approval", async () => {
    await keep("onlyAdminsMarkSecure");
    expect(await add(ann, { protection: "secure" })).toMatchObject(refused);
    for (const looser of [{ approval: "auto" }, { autoTools: ["echo"] }, { readOnlyTools: ["echo"] }]) {
      expect(await add(ann, looser)).toMatchObject(refused);
    }
    const strict = await add(ann, { manualTools: ["echo"] });
    expect(await ann.api("PUT", strict.path, { manualTools: [] })).toMatchObject(refused);

    const { path } = await add(ann);
    await admin.api("PUT", path, { protection: "secure", approval: "manual" });
    expect((await ann.api("PUT", path, { protection: "secure", title: "Notes" })).status).toBe(200);
    expect(await ann.api("PUT", path, { approval: null })).toMatchObject(refused);
    expect(await ann.api("PUT", path, moved)).toMatchObject(refused);
    expect((await ann.api("PUT", path, { ...moved, protection: "external" })).status).toBe(200);
  });

  test("asking for writes where nothing asked is stricter, and so stays open to the owner", async () => {
    await keep("onlyAdminsMarkSecure");
    const { path } = await add(ann);
    expect(await ann.api("PUT", path, { approval: "writes" })).toMatchObject(refused);
    await admin.api("PUT", path, { protection: "secure" });
    expect((await ann.api("PUT", path, { approval: "writes", readOnlyTools: ["echo"] })).status).toBe(200);
    for (const looser of [{ readOnlyTools: ["echo", "erase"] }, { approval: "auto" }]) {
      expect(await ann.api("PUT", path, looser)).toMatchObject(refused);
    }
  });
});
