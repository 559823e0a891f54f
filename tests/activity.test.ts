import { expect, test } from "vitest";
import { text } from "./fixtures/notebook.ts";
import { startRawServer } from "./fixtures/raw-server.ts";
import { loggedCalls } from "./support/activity.ts";
import { addOAuthServer } from "./support/logins.ts";
import { addMember, addOrganization, type TestMember } from "./support/members.ts";
import type { Json } from "./support/patchbay.ts";
import { bareClient, endpoint } from "./support/rpc.ts";
import { forThisFile, patchbayForThisFile } from "./support/setup.ts";
import { callLogOf, rowsNaming } from "./support/stored.ts";

const patchbay = await patchbayForThisFile({ SIGNUP: "open" });
const upstream = await forThisFile(
  startRawServer({
    tools: ["read", "write"],
    on: { "tools/call": ({ params, reply }) => reply({ ...text("Done."), isError: params.name === "write" }) },
  }),
);
for (const name of ["notes", "files"]) await patchbay.addServer({ name, url: upstream.url });
const [ann, bob] = [await addMember(patchbay, { name: "=Ann" }), await addMember(patchbay)];
const call = ({ apiKey }: TestMember, name: string, args?: object) =>
  bareClient("legacy", { ...endpoint(patchbay), key: apiKey }).call(name, args);

for (const name of ["notes__read", "notes__write", "files__read"]) await call(ann, name);
for (const name of ["notes__read", "files__ =1+1"]) await call(bob, name);
const all = async () => (await loggedCalls(patchbay, `to=${end}`, 5)).toReversed();
const end = new Date(Date.now() + 1).toISOString();
const idsOf = (calls: Json[]) => calls.map(({ id }) => id);

test("filters, alone and together", async () => {
  const calls = await all();
  const found = async (query: string) =>
    idsOf((await patchbay.api("GET", `/api/activity?${query}`)).body).map((id) => idsOf(calls).indexOf(id));
  expect(await found("server=notes")).toEqual([1, 3, 4]);
  expect(await found("tool=read")).toEqual([1, 2, 4]);
  expect(await found("outcome=tool_error")).toEqual([3]);
  expect(await found(`member=${ann.id}&server=notes&tool=read&outcome=ok`)).toEqual([4]);
  expect(await found(`server=files&from=${calls[0].at}`)).toEqual([0]);
  expect(await found(`to=${calls[4].at}`)).toEqual([]);
  expect(await found("server=' or 1=1 --")).toEqual([]);
});

test("finds a call by its request id, for whoever may see it", async () => {
  const [, , wanted] = await all();
  const found = async ({ api }: Pick<TestMember, "api">, query = "") =>
    (await api("GET", `/api/activity?requestId=${wanted.requestId}${query}`)).body;
  expect([await found(patchbay), await found(ann)]).toEqual([[wanted], [wanted]]);
  expect([await found(bob), await found(ann, "&server=notes")]).toEqual([[], []]);
});

test("pages by a Link header, unmoved by new calls", async () => {
  const before = idsOf(await all()).slice(2);
  const first = await ann.api("GET", "/api/activity?limit=2");
  await call(ann, "files__write");
  await loggedCalls(ann, "", 4);
  const next = /^<(.+)>; rel="next"$/.exec(first.headers.get("link") ?? "")?.[1] ?? "";
  const second = await ann.api("GET", next.replace(patchbay.url, ""));
  expect(idsOf([...first.body, ...second.body])).toEqual(before);
  expect(second.headers.get("link")).toBeNull();
});

test("a member gets their own calls alone, on every route", async () => {
  const calls = await all();
  expect((await bob.api("GET", "/api/activity")).body).toEqual([{ ...calls[0], serverId: null }, calls[1]]);
  expect((await bob.api("GET", `/api/activity/${calls[2].id}`)).status).toBe(404);
  expect((await bob.api("GET", "/api/activity/export")).text).not.toContain(ann.id);
  expect((await bob.api("GET", "/api/activity/summary")).body.totals).toMatchObject({ calls: 2, errors: 0, denied: 1 });
  for (const path of ["", "/export"]) {
    expect((await bob.api("GET", `/api/activity${path}?member=${ann.id}`)).status).toBe(403);
  }
});

test("exports what the filters match, with no formula in the CSV", async () => {
  const calls = await all();
  const lines = await patchbay.api("GET", `/api/activity/export?format=jsonl&to=${end}`);
  expect(lines.text).toBe(calls.map((each) => `${JSON.stringify(each)}\n`).join(""));

  const csv = await patchbay.api("GET", `/api/activity/export?format=csv&server=files&to=${end}`);
  expect(csv.headers.get("content-disposition")).toMatch(/^attachment; filename="patchbay-calls-[\d-]+\.csv"$/);
  expect(csv.text.split("\r\n")).toEqual([
    expect.stringMatching(/^"id","at","memberId",/),
    expect.stringContaining(`"files","' =1+1","deny"`),
    expect.stringContaining(`,"'=Ann",`),
    "",
  ]);
});

test.each([
  ["?outcome=fine", "outcome"],
  ["?requestId=7", "requestId"],
  ["?limit=0", "limit"],
  ["?limit=1001", "limit"],
  ["?cursor=abc", "cursor"],
  ["?from=yesterday", "from"],
  ["/export?format=xlsx", "format"],
  ["/summary?range=1y", "range"],
])("refuses %s", async (rest, field) => {
  expect(await patchbay.api("GET", `/api/activity${rest}`)).toMatchObject({ status: 400, body: { field } });
});

test.each(["legacy", "sse"] as const)("masks a login's token in what is kept of a %s server's call", async (kind) => {
  const notes = await addOAuthServer(patchbay, kind);
  await patchbay.api("PUT", notes.path, { logPayloads: true });
  await notes.logIn(ann);
  const token = notes.server.requests.at(-1)?.headers.authorization?.replace("Bearer ", "");
  await call(ann, `${notes.name}__whoami`, { token });
  const [{ id }] = await loggedCalls(ann, `server=${notes.name}`);
  expect((await ann.api("GET", `/api/activity/${id}`)).body.arguments.text).toBe('{"token":"[secret]"}');
});

test("an expired call is not served, and a deleted organization leaves no log", async () => {
  const di = await addOrganization(patchbay, { organizationName: "Brief" });
  await call(di, "absent");
  await loggedCalls(di, "");
  {
    using log = callLogOf(patchbay, di.id);
    log?.exec("update calls set id = id - 2 * 86400000 * 1000");
  }
  const [{ id }] = await loggedCalls(di, "");
  await di.api("PUT", "/api/organization", { activityRetentionDays: 1 });
  expect((await di.api("GET", "/api/activity")).body).toEqual([]);
  expect((await di.api("GET", `/api/activity/${id}`)).status).toBe(404);

  await call(di, "absent");
  await loggedCalls(di, "");
  expect((await di.api("DELETE", "/api/organization?confirm=Brief")).status).toBe(204);
  await expect.poll(() => rowsNaming(patchbay, di.organizationId)).toEqual({});
  expect(callLogOf(patchbay, di.id)).toBeUndefined();
});

test("calls survive a restart", async () => {
  const before = await all();
  await patchbay.restart();
  expect(await all()).toEqual(before);
});
