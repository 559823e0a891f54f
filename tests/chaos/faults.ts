import { randomUUID } from "node:crypto";
import { setTimeout as sleep } from "node:timers/promises";
import { expect } from "vitest";
import { sendJson } from "../fixtures/http.ts";
import { text } from "../fixtures/notebook.ts";
import type { Exchange } from "../fixtures/raw-server.ts";
import { wipeRunner } from "../support/stdio.ts";
import type { StoragePlan } from "../support/storage-faults.ts";
import type { Family } from "./family.ts";
import { LANES, type Lane, type Load } from "./load.ts";
import type { Random } from "./random.ts";
import { receiptFor } from "./servers.ts";
import type { World } from "./world.ts";

export type Scene = { world: World; family: Family; load: Load; random: Random };

export type Fault = {
  name: string;
  /** Calls in any other lane must all be answered. */
  hurts: readonly Lane[];
  /** It can come between a provider's rotating a refresh token and Patchbay's storing the new one. */
  cutsRefresh?: boolean;
  /** The API may answer 503, or not at all. */
  hurtsApi?: boolean;
  /** `hits` counts the requests that have met the fault. */
  strike(scene: Scene): Promise<{ hits(): number | Promise<number>; mend?(): unknown }>;
};

const PATIENTLY = { timeout: 30_000 };
const ENOUGH_STRIKES = 20;
const OF_FAULTY_SERVERS = ["modern", "legacy", "relayed", "guarded"] as const;

function failures({ calls }: Load, ...lanes: Lane[]): number {
  return calls.filter(({ lane, isAnswered }) => lanes.includes(lane) && !isAnswered).length;
}

/** Opens a call in each lane that stays open, and returns how many of those have since been cut off. */
async function holdCalls({ world, load }: Scene, ...lanes: Lane[]): Promise<() => number> {
  const [member] = world.members;
  const tickets = lanes.map(() => load.ticketFor(member));
  lanes.forEach((lane, at) => void load.call(lane, member, { ticket: tickets[at], takesMs: 600_000 }));
  const arrived = () => world.ledger.read().filter(({ ticket }) => tickets.includes(ticket));
  await expect.poll(arrived, PATIENTLY).toHaveLength(lanes.length);
  return () => load.calls.filter(({ ticket }) => tickets.includes(ticket)).length;
}

/** Hits count once every one of the ways has been taken. */
function misbehaving(name: string, ways: ((exchange: Exchange) => unknown)[], isHarmless = false): Fault {
  return {
    name,
    hurts: isHarmless ? [] : [...OF_FAULTY_SERVERS, "oauth"],
    async strike(scene) {
      const { http, oauth } = scene.world;
      const servers = [http.modern, http.legacy, http.guarded, oauth];
      const order = scene.random.shuffled(ways);
      let hits = 0;
      for (const server of servers) server.misbehave = (exchange) => order[hits++ % order.length](exchange);
      return {
        hits: () => (hits < ways.length ? 0 : hits),
        mend: () => servers.map((server) => (server.misbehave = undefined)),
      };
    },
  };
}

function answerTo({ id, params }: Pick<Exchange, "id" | "params">): string {
  const result = { resultType: "complete", ...text(receiptFor(params.arguments.ticket)) };
  return JSON.stringify({ jsonrpc: "2.0", id, result });
}

const STREAM = { "content-type": "text/event-stream" };

export const OUTSIDE_FAULTS: Fault[] = [
  {
    name: "servers die",
    hurts: OF_FAULTY_SERVERS,
    async strike(scene) {
      const { modern, legacy, guarded } = scene.world.http;
      const hits = await holdCalls(scene, "modern", "legacy", "relayed");
      for (const server of [modern, legacy, guarded]) await server.stop().then(server.forgetSessions);
      return { hits, mend: () => Promise.all([modern, legacy, guarded].map((server) => server.resume())) };
    },
  },
  {
    name: "an SSE server loses its streams",
    hurts: ["sse"],
    async strike(scene) {
      const hits = await holdCalls(scene, "sse");
      for (const { socket } of scene.world.sse.requests.splice(0)) socket.destroy();
      return { hits };
    },
  },
  {
    name: "servers hang",
    hurts: ["modern", "legacy", "relayed"],
    async strike({ world: { patchbay, records, http }, load }) {
      const names = ["modern", "legacy"] as const;
      const allow = (name: string, timeoutSeconds: number | null) =>
        patchbay.api("PUT", `/api/mcp/servers/${records[name].id}`, { timeoutSeconds });
      for (const name of names) await allow(name, 1);
      // A call that began under the longer time-out still gets its answer.
      const late = async ({ reply, params }: Exchange) =>
        reply(await sleep(3000, text(receiptFor(params.arguments.ticket))));
      for (const name of names) http[name].misbehave = late;
      return {
        hits: () => failures(load, ...names),
        async mend() {
          for (const name of names) http[name].misbehave = undefined;
          for (const name of names) await allow(name, null);
        },
      };
    },
  },
  misbehaving(
    "servers drip",
    [false, true].map((isStream) => async (exchange) => {
      const { response } = exchange;
      response.writeHead(200, isStream ? STREAM : { "content-type": "application/json" });
      const whole = isStream ? `data: ${answerTo(exchange)}\n\n` : answerTo(exchange);
      for (const piece of whole.match(/.{1,7}/gs) ?? []) await sleep(50, response.write(piece));
      response.end();
    }),
    true,
  ),
  {
    name: "servers lose their sessions",
    hurts: [],
    async strike({ world: { http } }) {
      const turnedAway = () =>
        http.legacy.requests.filter(({ method, response }) => method === "tools/call" && response.statusCode === 404);
      const before = turnedAway().length;
      for (const server of [http.legacy, http.guarded]) server.forgetSessions();
      return { hits: () => turnedAway().length - before };
    },
  },
  misbehaving("servers return garbage", [
    ({ response }) => sendJson(response, 200, "{not json"),
    ({ response }) => sendJson(response, 200, { ok: true }),
    ({ response }) => response.writeHead(200, STREAM).end(Buffer.from([0xff, 0xfe, 0, 10, 10])),
    ({ response, headers }) => response.writeHead(500).end(`<h1>Failed</h1>${JSON.stringify(headers)}`),
    ({ response, headers, id }) =>
      sendJson(response, 200, { jsonrpc: "2.0", id, error: { code: -32603, message: JSON.stringify(headers) } }),
    // The answer to somebody else's call.
    ({ response }) =>
      sendJson(response, 200, answerTo({ id: randomUUID(), params: { arguments: { ticket: "ticket-other-0" } } })),
  ]),
  misbehaving("servers end replies half-way", [
    ({ response }) => response.socket?.resetAndDestroy(),
    (exchange) => {
      const { response } = exchange;
      response.writeHead(200, { "content-type": "application/json", "content-length": 1000 });
      response.write(answerTo(exchange).slice(0, 70), () => response.destroy());
    },
    (exchange) => exchange.response.writeHead(200, STREAM).end(`data: ${answerTo(exchange).slice(0, 70)}`),
    ({ notify, params, response }) => {
      notify("notifications/progress", { progressToken: params._meta.progressToken, progress: 1 });
      response.end();
    },
  ]),
  {
    name: "the authorization server fails",
    hurts: ["oauth"],
    async strike({ world: { oauth }, load, random }) {
      oauth.provider.outage = random.pick([429, 500, 502, 503]);
      return { hits: () => failures(load, "oauth"), mend: () => (oauth.provider.outage = undefined) };
    },
  },
  {
    // Refresh tokens rotate all the time.
    name: "the authorization server rotates every access token early",
    hurts: [],
    async strike({ world: { oauth } }) {
      const before = oauth.refusals();
      oauth.endAccessTokens();
      return { hits: () => oauth.refusals() - before };
    },
  },
];

function killing(name: string, kill: (scene: Scene) => unknown): Fault {
  return {
    name,
    hurts: ["stdio"],
    async strike(scene) {
      const hits = await holdCalls(scene, "stdio");
      scene.family.current();
      await kill(scene);
      return { hits };
    },
  };
}

function killingPatchbay(name: string, kill: (scene: Scene) => unknown): Fault {
  return { ...killing(name, kill), hurts: LANES, hurtsApi: true, cutsRefresh: true };
}

/** What a service manager does. Whatever is left by then would hold the port and the data. */
async function startAgain({ world, family }: Scene): Promise<void> {
  await world.patchbay.halt();
  await expect.poll(() => family.orphans(), { message: "Processes are left over" }).toEqual([]);
  await world.patchbay.restart();
}

function storage(name: string, plan: Omit<StoragePlan, "seed">, hurts: readonly Lane[]): Fault {
  return {
    name,
    hurts,
    hurtsApi: true,
    cutsRefresh: plan.how === "reset",
    async strike({ world: { patchbay, http }, random }) {
      await patchbay.failStorage({ ...plan, seed: String(random.next()) });
      // A warm call asks no object, but one that needs a new handshake does.
      if (plan.target === "objects" && plan.how !== "reset") http.legacy.forgetSessions();
      const hits = () => patchbay.storageStrikes().then((strikes) => (strikes < ENOUGH_STRIKES ? 0 : strikes));
      return { hits, mend: patchbay.mendStorage };
    },
  };
}

const THROUGH_OBJECTS = ["sse", "relayed"] as const;
const NEED_OBJECTS = [...THROUGH_OBJECTS, "legacy", "guarded", "oauth"] as const;

export const INSIDE_FAULTS: Fault[] = [
  killing("a stdio server is killed", ({ family }) => process.kill(family.byPart().stdio[0], "SIGKILL")),
  killing("the runner is killed", ({ family }) => process.kill(family.byPart().runner[0], "SIGKILL")),
  killing("the runner is killed and its disk is wiped", ({ world }) => wipeRunner(world.patchbay)),
  killingPatchbay("Patchbay is killed", (scene) => {
    process.kill(-scene.world.patchbay.pid(), "SIGKILL");
    return startAgain(scene);
  }),
  killingPatchbay("the launcher alone is killed", (scene) => {
    process.kill(scene.world.patchbay.pid(), "SIGKILL");
    return startAgain(scene);
  }),
  killingPatchbay("workerd alone is killed", async ({ world, family }) => {
    const [killed] = family.byPart().workerd;
    process.kill(killed, "SIGKILL");
    const isBack = async () =>
      !family.byPart().workerd.includes(killed) && (await world.patchbay.api("GET", "/healthz")).status === 200;
    await expect.poll(isBack, PATIENTLY).toBe(true);
  }),
  storage("D1 fails before it acts", { target: "d1", how: "before", share: 0.3 }, ["guarded"]),
  storage("D1 fails after it has acted", { target: "d1", how: "after", share: 0.3 }, ["guarded"]),
  storage("D1 is overloaded", { target: "d1", how: "overloaded", share: 1 }, LANES),
  storage("objects fail before they act", { target: "objects", how: "before", share: 0.4 }, THROUGH_OBJECTS),
  storage("objects fail after they have acted", { target: "objects", how: "after", share: 0.4 }, THROUGH_OBJECTS),
  storage("objects are overloaded", { target: "objects", how: "overloaded", share: 1 }, NEED_OBJECTS),
  storage("objects are reset", { target: "objects", how: "reset", share: 0.2 }, NEED_OBJECTS),
];
