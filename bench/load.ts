import { setTimeout as sleep } from "node:timers/promises";
import { type Dispatcher, Pool } from "undici";
import { type Endpoint, type Era, frame } from "../tests/support/rpc.ts";
import { cpuOf } from "./usage.ts";

/** One kind of request, and how to tell a right answer to it. */
export type Workload = {
  endpoint: Endpoint;
  headers: Record<string, string>;
  body(id: number): string;
  isRight(answer: string, id: number): boolean;
  /** In place of a plain POST, for a gateway that holds sessions. */
  send?: Send;
  /** The processes whose CPU time is counted. */
  pids?(): number[];
  /** How long they go on working after the last answer. That is counted too, and kept out of the next round. */
  settleMs?: number;
  /** With this, a failure ends only this workload, which then has no measurements. */
  onFailure?(error: unknown): void;
};

/** Resolves with the text of the answer. */
type Send = (body: string, id: number, connection: number) => Promise<string>;

export type Measurement = { perSecond: number; medianMs: number; p99Ms: number; cpuMicroseconds: number };

/** An answer that takes longer is a wrong one. */
export const PATIENCE_MS = 60_000;

export function median(values: number[]): number {
  const sorted = values.toSorted((a, b) => a - b);
  const middle = (sorted.length - 1) / 2;
  return ((sorted[Math.floor(middle)] ?? Number.NaN) + (sorted[Math.ceil(middle)] ?? Number.NaN)) / 2;
}

/** By nearest rank, so it is always one of the values. */
export function percentile(values: number[], percent: number): number {
  return values.toSorted((a, b) => a - b)[Math.ceil((percent * values.length) / 100) - 1] ?? Number.NaN;
}

export function headersFor({ key }: Endpoint): Record<string, string> {
  return {
    ...(key && { authorization: `Bearer ${key}` }),
    "content-type": "application/json",
    accept: "application/json, text/event-stream",
  };
}

function requests(endpoint: Endpoint, era: Era, method: string, params: object): Omit<Workload, "isRight"> {
  const { message, headers } = frame(era, method, params, "<id>");
  const template = JSON.stringify(message).replace('"<id>"', "<id>");
  return {
    endpoint,
    headers: { ...headers, ...headersFor(endpoint) },
    body: (id) => template.replaceAll("<id>", String(id)),
  };
}

/** A reply may come as an event stream, whose last event is the answer. */
function messageIn(answer: string): string {
  return answer.startsWith("{") ? answer : answer.slice(`\n${answer}`.lastIndexOf("\ndata:") + "data:".length);
}

/** Each call has a text of its own, so that neither an error nor another call's answer passes for a right one. */
export function calls(endpoint: Endpoint, era: Era, name: string): Workload {
  return {
    ...requests(endpoint, era, "tools/call", { name, arguments: { text: "call <id>" } }),
    isRight(answer, id) {
      const message = JSON.parse(messageIn(answer));
      return message.id === id && !message.result?.isError && message.result?.content[0]?.text === `call ${id}`;
    },
  };
}

export function listings(endpoint: Endpoint, era: Era, toolCount: number): Workload {
  return {
    ...requests(endpoint, era, "tools/list", {}),
    isRight(answer, id) {
      const message = JSON.parse(messageIn(answer));
      return message.id === id && message.result?.tools.length === toolCount;
    },
  };
}

/** Goes through the queries in turn. Each must find as many tools as it did before. */
export function searches(endpoint: Endpoint, era: Era, queries: { query: string; found: number }[]): Workload {
  const framed = (query: string): Omit<Workload, "isRight"> =>
    requests(endpoint, era, "tools/call", { name: "ToolSearch", arguments: { query } });
  const bodies = queries.map(({ query }) => framed(query).body);
  return {
    ...framed(""),
    body: (id) => bodies[id % bodies.length]?.(id) ?? "",
    isRight(answer, id) {
      const message = JSON.parse(messageIn(answer));
      return (
        message.id === id && message.result?.structuredContent.tools.length === queries[id % queries.length]?.found
      );
    },
  };
}

export async function textOf({ statusCode, body }: Dispatcher.ResponseData): Promise<string> {
  const text = await body.text();
  if (statusCode >= 300) throw new Error(`Status ${statusCode}: ${text.slice(0, 300)}`);
  return text;
}

/** A session may not meet an id twice, so they run on from round to round. */
let lastId = 0;

/** Keeps each connection busy with one request at a time, for a time or a count. It throws at the first wrong answer. */
export async function measure(
  workload: Workload,
  connections: number,
  { seconds = Number.POSITIVE_INFINITY, count = Number.POSITIVE_INFINITY },
): Promise<Measurement> {
  const { endpoint, headers } = workload;
  const { origin, pathname, search } = new URL(endpoint.url);
  const path = pathname + search;
  const pool = new Pool(origin, { connections, headersTimeout: PATIENCE_MS, bodyTimeout: PATIENCE_MS });
  const send: Send = workload.send ?? ((body) => pool.request({ path, method: "POST", headers, body }).then(textOf));
  const pids = workload.pids?.() ?? [];
  const latencies: number[] = [];
  const cpuAtStart = cpuOf(pids);
  const start = performance.now();
  let left = count;

  async function keepBusy(connection: number): Promise<void> {
    while (performance.now() - start < seconds * 1000 && left-- > 0) {
      const id = ++lastId;
      const sent = performance.now();
      const answer = await send(workload.body(id), id, connection);
      latencies.push(performance.now() - sent);
      if (!workload.isRight(answer, id)) throw new Error(`Wrong answer to request ${id}: ${answer.slice(0, 300)}`);
    }
  }

  try {
    await Promise.all(Array.from({ length: connections }, (_, connection) => keepBusy(connection)));
    const perSecond = (latencies.length * 1000) / (performance.now() - start);
    await sleep(workload.settleMs ?? 0);
    return {
      perSecond,
      cpuMicroseconds: (cpuOf(pids) - cpuAtStart) / latencies.length,
      medianMs: median(latencies),
      p99Ms: percentile(latencies, 99),
    };
  } finally {
    left = 0;
    await pool.destroy();
  }
}

/** The warm-up, in rounds. */
const WARM_UP = 3;

/** Measures every workload once a round, each round starting one further on, so that drift falls on all alike. */
export async function interleave(
  workloads: Workload[],
  { connections, rounds, seconds }: { connections: number; rounds: number; seconds: number },
): Promise<Measurement[][]> {
  const series = new Map(workloads.map((workload) => [workload, [] as Measurement[]]));
  for (let round = 0; round <= rounds; round++) {
    const first = round % workloads.length;
    for (const workload of [...workloads.slice(first), ...workloads.slice(0, first)]) {
      if (!series.has(workload)) continue;
      try {
        const measurement = await measure(workload, connections, { seconds: round ? seconds : WARM_UP * seconds });
        if (round > 0) series.get(workload)?.push(measurement);
      } catch (error) {
        if (!workload.onFailure) throw new Error(`The load on ${workload.endpoint.url} failed.`, { cause: error });
        workload.onFailure(error);
        series.delete(workload);
      }
    }
  }
  return workloads.map((workload) => series.get(workload) ?? []);
}
