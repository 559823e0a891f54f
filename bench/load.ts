import { Pool } from "undici";
import { type Endpoint, type Era, frame } from "../tests/support/rpc.ts";

/** One kind of request, and how to tell a right answer to it. */
export type Workload = {
  endpoint: Endpoint;
  headers: Record<string, string>;
  body(id: number): string;
  isRight(answer: string, id: number): boolean;
};

export type Measurement = { perSecond: number; medianMs: number };

export function median(values: number[]): number {
  const sorted = values.toSorted((a, b) => a - b);
  const middle = (sorted.length - 1) / 2;
  return ((sorted[Math.floor(middle)] ?? Number.NaN) + (sorted[Math.ceil(middle)] ?? Number.NaN)) / 2;
}

function requests(endpoint: Endpoint, era: Era, method: string, params: object): Omit<Workload, "isRight"> {
  const { message, headers } = frame(era, method, params, "<id>");
  const template = JSON.stringify(message).replace('"<id>"', "<id>");
  return {
    endpoint,
    headers: {
      ...headers,
      authorization: `Bearer ${endpoint.key}`,
      "content-type": "application/json",
      accept: "application/json, text/event-stream",
    },
    body: (id) => template.replaceAll("<id>", String(id)),
  };
}

/** A reply that took a second or more comes as an event stream. */
function messageIn(answer: string): string {
  return answer.startsWith("{") ? answer : answer.slice(answer.lastIndexOf("data:") + "data:".length);
}

/** Each call has a text of its own, so that neither an error nor another call's answer passes for a right one. */
export function calls(endpoint: Endpoint, era: Era, name: string): Workload {
  return {
    ...requests(endpoint, era, "tools/call", { name, arguments: { text: "call <id>" } }),
    isRight(answer, id) {
      const message = JSON.parse(messageIn(answer));
      return message.id === id && message.result?.content[0].text === `call ${id}`;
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

/** Keeps each connection busy with one request at a time. It throws at the first wrong answer. */
async function measure(workload: Workload, connections: number, seconds: number): Promise<Measurement> {
  const { origin, pathname, search } = new URL(workload.endpoint.url);
  const path = pathname + search;
  const pool = new Pool(origin, { connections });
  const latencies: number[] = [];
  const start = performance.now();
  let lastId = 0;

  async function keepBusy(): Promise<void> {
    while (performance.now() - start < seconds * 1000) {
      const id = ++lastId;
      const sent = performance.now();
      const response = await pool.request({ path, method: "POST", headers: workload.headers, body: workload.body(id) });
      const answer = await response.body.text();
      latencies.push(performance.now() - sent);
      if (response.statusCode !== 200 || !workload.isRight(answer, id)) {
        throw new Error(`Wrong answer from ${workload.endpoint.url}: ${response.statusCode} ${answer.slice(0, 300)}`);
      }
    }
  }

  try {
    await Promise.all(Array.from({ length: connections }, keepBusy));
    return { perSecond: (latencies.length * 1000) / (performance.now() - start), medianMs: median(latencies) };
  } finally {
    await pool.destroy();
  }
}

/** Measures every workload once a round, each round starting one further on, so that drift falls on all alike. */
export async function interleave(
  workloads: Workload[],
  { connections, rounds, seconds }: { connections: number; rounds: number; seconds: number },
): Promise<Measurement[][]> {
  const series = workloads.map((workload) => ({ workload, measurements: [] as Measurement[] }));
  for (const { workload } of series) await measure(workload, connections, 2 * seconds);
  for (let round = 0; round < rounds; round++) {
    const first = round % series.length;
    for (const { workload, measurements } of [...series.slice(first), ...series.slice(0, first)]) {
      measurements.push(await measure(workload, connections, seconds));
    }
  }
  return series.map(({ measurements }) => measurements);
}
