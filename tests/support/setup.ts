// Fixtures that end with the file or the test that asked for them.
import { afterAll, onTestFinished } from "vitest";
import { type RawOptions, startRawServer } from "../fixtures/raw-server.ts";
import { startSdkServer, type UpstreamKind } from "../fixtures/sdk-servers.ts";
import { type Json, type Patchbay, startPatchbay } from "./patchbay.ts";

type Stoppable = { stop(): Promise<unknown> };

export async function forThisTest<T extends Stoppable>(starting: T | Promise<T>): Promise<T> {
  const started = await starting;
  onTestFinished(async () => void (await started.stop()));
  return started;
}

/** Await it at the top of a test file. */
export async function forThisFile<T extends Stoppable>(starting: Promise<T>): Promise<T> {
  const started = await starting;
  afterAll(() => started.stop());
  return started;
}

export function patchbayForThisFile(env?: Record<string, string>): Promise<Patchbay> {
  return forThisFile(startPatchbay({ env }));
}

let added = 0;

/** Adds a server under a name of its own, whatever its test finds, and deletes it when the test ends. */
export async function addForThisTest(patchbay: Patchbay, fields: Record<string, unknown>): Promise<Json> {
  const record = await patchbay.addServer({ name: `server-${++added}`, ...fields });
  onTestFinished(async () => void (await patchbay.api("DELETE", `/api/mcp/servers/${record.id}`)));
  return record;
}

/** For a server that came by import, preset or dashboard: it is external, so its calls would wait for approval. */
export async function stopAsking(patchbay: Patchbay, { id }: { id: string }): Promise<Json> {
  const reply = await patchbay.api("PUT", `/api/mcp/servers/${id}`, { approval: "auto" });
  if (reply.status !== 200) throw new Error(`Expected 200, got ${reply.status}: ${reply.text}`);
  return reply.body;
}

async function addConnected(patchbay: Patchbay, fields: Record<string, unknown>) {
  const record = await addForThisTest(patchbay, fields);
  if (record.status !== "connected") throw new Error(`The fixture is ${record.status}: ${record.lastError}`);
  return { record, name: record.name as string, path: `/api/mcp/servers/${record.id}` };
}

export async function addRawServer(patchbay: Patchbay, options: RawOptions = {}, fields: object = {}) {
  const server = await forThisTest(startRawServer(options));
  return { ...server, ...(await addConnected(patchbay, { url: server.url, ...fields })) };
}

export async function addSdkServer(patchbay: Patchbay, kind: UpstreamKind, fields: object = {}) {
  const server = await forThisTest(startSdkServer(kind));
  return { ...server, ...(await addConnected(patchbay, { type: server.type, url: server.url, ...fields })) };
}
