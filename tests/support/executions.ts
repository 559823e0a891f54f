import { expect } from "vitest";
import type { Json, Patchbay } from "./patchbay.ts";

type Api = Patchbay["api"];

const ENDED = ["completed", "failed", "cancelled"];

/** Starts a direct run, and returns its id. */
export async function run(api: Api, agentName: string, prompt = "Go.", extra: object = {}): Promise<string> {
  const { status, text, body } = await api("POST", `/api/agents/${agentName}/run`, { prompt, ...extra });
  if (status !== 202) throw new Error(`Expected 202, got ${status}: ${text}`);
  return body.execution_id;
}

/** Waits until the execution has the status, and returns it. Another ending fails at once, and says why. */
export async function until(api: Api, id: string, status: string): Promise<Json> {
  let execution: Json;
  const isSettled = async () => {
    execution = (await api("GET", `/api/executions/${id}`)).body;
    return execution.status === status || ENDED.includes(execution.status);
  };
  await expect.poll(isSettled, { timeout: 40_000 }).toBe(true);
  expect(execution.status, execution.errorMessage ?? execution.output).toBe(status);
  return execution;
}

/** The first page of its events, or those of one type. */
export async function eventsOf(api: Api, id: string, type?: string): Promise<Json[]> {
  const { body } = await api("GET", `/api/executions/${id}/traces`);
  return body.filter((event: Json) => (type ?? event.type) === event.type);
}

/** A model's script: these calls in its first turn, and then their results as its answer. */
export function calling(...calls: [name: string, input?: object | string][]) {
  return ({ results }: Json) =>
    results.length === 0
      ? { calls: calls.map(([name, input = {}]) => ({ name, input })) }
      : results.map(({ text }: Json) => text).join(" | ");
}

export function toolNames(request: Json, prefix = ""): string[] {
  return request.tools.map(({ name }: Json) => name).filter((name: string) => name.startsWith(prefix));
}

export const NEVER = new Promise<never>(() => undefined);

/** Kills the whole process group outright, and starts it again on the same data. */
export async function crash(patchbay: Patchbay): Promise<void> {
  process.kill(-patchbay.pid(), "SIGKILL");
  await patchbay.restart();
}
