// The monitor and remote servers, with a check every two seconds.
import { describe, expect, test } from "vitest";
import { sendJson } from "./fixtures/http.ts";
import { type Exchange, refuse, startRawServer } from "./fixtures/raw-server.ts";
import { QUICK_CHECKS, watch } from "./support/health.ts";
import { addOAuthServer } from "./support/logins.ts";
import { addMember } from "./support/members.ts";
import { created } from "./support/patchbay.ts";
import { bareClient, endpoint } from "./support/rpc.ts";
import { addForThisTest, addRawServer, addSdkServer, forThisTest, patchbayForThisFile } from "./support/setup.ts";
import { writeStored } from "./support/stored.ts";

const patchbay = await patchbayForThisFile(QUICK_CHECKS);
const [ann, bob] = [await addMember(patchbay), await addMember(patchbay)];

const breakDown = (exchange: Exchange) => refuse({ ...exchange, id: null }, 503, -32000, "Out of order");

test("an outage is told once, to the owner and the admins, and so is its end, across a restart", async () => {
  const server = await forThisTest(startRawServer());
  const record = created(await ann.api("POST", "/api/mcp/servers", { name: "anns", type: "http", url: server.url }));
  const monitor = watch(patchbay, record);
  await monitor.nextChecks(1);

  await server.stop();
  await monitor.turns("failed");
  expect(await monitor.record()).toMatchObject({ lastErrorCode: "refused" });
  await patchbay.restart();
  await monitor.nextChecks(2);
  const failed = { kind: "server.failed", message: expect.stringContaining("refused the connection") };
  expect([await monitor.notices(), await monitor.notices(ann), await monitor.notices(bob)]).toMatchObject([
    [failed],
    [failed],
    [],
  ]);

  await server.resume();
  await monitor.turns("connected");
  await monitor.nextChecks(2);
  const { incidents, uptime, hours, checks } = await monitor.health();
  expect(incidents).toMatchObject([{ code: "refused", ending: "recovered" }]);
  const outageSeconds = Math.round((Date.parse(incidents[0].endedAt) - Date.parse(incidents[0].startedAt)) / 1000);
  expect(await monitor.notices()).toMatchObject([
    failed,
    { kind: "server.recovered", message: expect.stringMatching(/outage of \d+ \w+/), details: { outageSeconds } },
  ]);
  expect([uptime > 0 && uptime < 1, hours.at(-1).upSeconds > 0]).toEqual([true, true]);
  expect(checks.at(-1)).toMatchObject({ isUp: true, durationMs: expect.any(Number) });
  expect(server.handled("tools/call")).toEqual([]);
});

test("one failed check is no outage, and a server that hangs delays no other", async () => {
  let failures = 0;
  const shaky = await addRawServer(patchbay, {
    intercept: (exchange) => exchange.method === "tools/list" && failures > 0 && failures-- && breakDown(exchange),
  });
  const hanging = await addRawServer(patchbay, {}, { timeoutSeconds: 3600 });
  hanging.options.intercept = () => true;
  await expect.poll(() => hanging.requests.at(-1)?.response.writableEnded).toBe(false);
  failures = 1;

  const monitor = watch(patchbay, shaky.record);
  expect((await monitor.nextChecks(3)).map(({ isUp }) => isUp)).not.toContain(false);
  expect([failures, await monitor.notices(), (await monitor.health()).incidents]).toEqual([0, [], []]);
  expect(hanging.requests.at(-1)?.response.writableEnded).toBe(false);
});

test("a server that hangs fails with that cause", async () => {
  const server = await addRawServer(patchbay, {}, { timeoutSeconds: 1 });
  server.options.intercept = () => true;
  const monitor = watch(patchbay, server.record);
  await monitor.turns("failed");
  expect(await monitor.notices()).toMatchObject([{ details: { code: "timed_out" } }]);
});

test("a server that never worked raises nothing, even when it starts to", async () => {
  const server = await forThisTest(startRawServer({ intercept: breakDown }));
  const monitor = watch(patchbay, await addForThisTest(patchbay, { url: server.url }));
  await monitor.nextChecks(2);
  expect(await monitor.health()).toMatchObject({ uptime: 0, incidents: [] });
  server.options.intercept = undefined;
  await monitor.turns("connected");
  await monitor.nextChecks(1);
  expect([await monitor.notices(), (await monitor.record()).toolCount]).toEqual([[], 1]);
});

test("a server that is switched off is not checked, and its outage ends in silence", async () => {
  const [server, clock] = [await addRawServer(patchbay), await addRawServer(patchbay)];
  const monitor = watch(patchbay, server.record);
  server.options.intercept = breakDown;
  await monitor.turns("failed");
  await patchbay.api("PATCH", `${server.path}/toggle`, { enabled: false });
  await expect.poll(async () => (await monitor.health()).incidents).toMatchObject([{ ending: "disabled" }]);

  server.options.intercept = undefined;
  await watch(patchbay, clock.record).nextChecks(1);
  const asked = server.requests.length;
  await watch(patchbay, clock.record).nextChecks(2);
  expect([server.requests.length, await monitor.kinds()]).toEqual([asked, ["server.failed"]]);
});

test("a flapping server is reported as such, and then not again until it has settled", async () => {
  const server = await addRawServer(patchbay);
  const monitor = watch(patchbay, server.record);
  for (let outage = 0; outage < 4; outage++) {
    server.options.intercept = breakDown;
    await monitor.turns("failed");
    server.options.intercept = undefined;
    await monitor.turns("connected");
  }
  await monitor.nextChecks(1);
  const told = ["server.failed", "server.recovered", "server.failed", "server.recovered", "server.flapping"];
  expect([await monitor.kinds(), (await monitor.health()).incidents.length]).toEqual([told, 4]);

  writeStored(patchbay, "update incidents set started_at = started_at - 1800000, ended_at = ended_at - 1800000");
  await expect.poll(monitor.kinds).toEqual([...told, "server.recovered"]);
});

describe("with an hour between checks", () => {
  const hourly = { checkIntervalSeconds: 3600 };

  test("a failed call prompts a check, and a good one ends the outage", async () => {
    const server = await addRawServer(patchbay, {}, hourly);
    const monitor = watch(patchbay, server.record);
    const call = () => bareClient("modern", endpoint(patchbay)).call(`${server.name}__echo`);
    expect(await monitor.health()).toMatchObject({ intervalSeconds: 3600, uptime: null, checks: [] });
    await call();
    server.options.intercept = breakDown;
    await call();
    await monitor.turns("failed");
    server.options.intercept = undefined;
    await call();
    await expect.poll(monitor.kinds).toEqual(["server.failed", "server.recovered"]);
  });

  test("an outage that a person's test finds is told too", async () => {
    const server = await addRawServer(patchbay, {}, hourly);
    const monitor = watch(patchbay, server.record);
    server.options.intercept = breakDown;
    await patchbay.api("POST", `${server.path}/test`);
    await expect.poll(monitor.kinds).toEqual(["server.failed"]);
    server.options.intercept = undefined;
    await patchbay.api("POST", `${server.path}/test`);
    await expect.poll(monitor.kinds).toEqual(["server.failed", "server.recovered"]);
  });

  test("going back to the default interval takes effect without waiting out the hour", async () => {
    const server = await addRawServer(patchbay, {}, hourly);
    const tooShort = await patchbay.api("PUT", server.path, { checkIntervalSeconds: 59 });
    expect(tooShort.body.error).toBe("checkIntervalSeconds: must be at least 60.");
    await patchbay.api("PUT", server.path, { checkIntervalSeconds: null });
    expect(await watch(patchbay, server.record).nextChecks(1)).toMatchObject([{ isUp: true }]);
  });
});

test("good calls save checks", async () => {
  const server = await addRawServer(patchbay);
  const client = bareClient("modern", endpoint(patchbay));
  const calling = setInterval(() => client.call(`${server.name}__echo`).catch(() => undefined), 100);
  try {
    const monitor = watch(patchbay, server.record);
    const isSaved = ({ isUp, durationMs }) => isUp && durationMs === null;
    await expect.poll(async () => (await monitor.health()).checks.filter(isSaved).length).toBeGreaterThan(1);
    const made = (await monitor.health()).checks.filter((each) => !isSaved(each));
    // Besides the test at the start, and a check that may be under way.
    expect(server.handled("tools/list").length).toBeLessThanOrEqual(made.length + 2);
  } finally {
    clearInterval(calling);
  }
});

test("servers of every transport pass, whatever they say to ping or GET", async () => {
  const servers = [
    await addRawServer(patchbay, { era: "legacy", on: { ping: (exchange) => refuse(exchange, 200, -32603, "No") } }),
    await addSdkServer(patchbay, "legacy"),
    await addSdkServer(patchbay, "sse"),
  ];
  const checks = await Promise.all(servers.map(({ record }) => watch(patchbay, record).nextChecks(2)));
  expect(checks.flat().map(({ isUp }) => isUp)).not.toContain(false);
});

/** Answers 405 to GET, and 401 to any key but those in the set. */
function guardedBy(keys: Set<string>) {
  return ({ headers, method, response }: Exchange) => {
    if (method === undefined) return response.writeHead(405).end();
    if (keys.has(String(headers["x-api-key"]))) return false;
    sendJson(response, 401, { error: "Who are you?" });
    return true;
  };
}

test("a server that refuses its shared key has failed", async () => {
  const keys = new Set(["the-shared-key"]);
  const auth = { type: "apiKey", apiKey: "the-shared-key" };
  const monitor = watch(patchbay, (await addRawServer(patchbay, { intercept: guardedBy(keys) }, { auth })).record);
  keys.clear();
  await monitor.turns("failed");
  expect(await monitor.notices()).toMatchObject([{ kind: "server.failed", details: { code: "key_refused" } }]);
});

test("a server with personal keys is reachable without any, and one member's refused key is no outage", async () => {
  const keys = new Set(["the-key-of-ann", "the-key-of-bob"]);
  const server = await forThisTest(startRawServer({ intercept: guardedBy(keys) }));
  const record = await addForThisTest(patchbay, { url: server.url, auth: { type: "personalKey" } });
  const monitor = watch(patchbay, record);
  const path = `/api/mcp/servers/${record.id}`;
  expect([await monitor.nextChecks(1), (await monitor.record()).status]).toMatchObject([[{ isUp: true }], "untested"]);

  await ann.api("PUT", `${path}/login`, { apiKey: "the-key-of-ann" });
  await bob.api("PUT", `${path}/login`, { apiKey: "the-key-of-bob" });
  keys.delete("the-key-of-ann");
  expect((await monitor.nextChecks(3)).map(({ isUp }) => isUp)).not.toContain(false);
  expect([(await monitor.record()).status, await monitor.notices(), await monitor.notices(bob)]).toEqual([
    "connected",
    [],
    [],
  ]);
  expect(await monitor.notices(ann)).toMatchObject([{ kind: "login.expired" }]);
  expect((await ann.api("GET", path)).body.login.problem).toContain("refused your personal API key");

  await patchbay.api("PUT", path, { sharing: "private" });
  await monitor.nextChecks(1);
  const asked = server.requests.length;
  await monitor.nextChecks(2);
  expect(server.requests.slice(asked).filter(({ headers }) => headers["x-api-key"])).toEqual([]);
  await server.stop();
  await monitor.turns("failed");
});

test("an OAuth server stays connected when its only login has expired", async () => {
  const notes = await addOAuthServer(patchbay);
  const monitor = watch(patchbay, notes.record);
  await notes.logIn(ann);
  await monitor.nextChecks(1);
  writeStored(patchbay, `update logins set state = 'expired' where server_id = '${notes.record.id}'`);
  expect((await monitor.nextChecks(2)).map(({ isUp }) => isUp)).not.toContain(false);
  expect([(await monitor.record()).status, await monitor.notices()]).toEqual(["connected", []]);
});
