import { Webhook } from "standardwebhooks";
import { WebSocket } from "undici";
import { onTestFinished } from "vitest";
import { type Answering, startWebhookReceiver } from "../fixtures/webhook-receiver.ts";
import type { TestMember } from "./members.ts";
import { created, type Json, type Patchbay } from "./patchbay.ts";
import { addRawServer, forThisTest } from "./setup.ts";
import { writeStored } from "./stored.ts";

export async function inboxOf({ api }: Pick<TestMember, "api">, serverName?: string): Promise<Json[]> {
  const all: Json[] = (await api("GET", "/api/notifications")).body;
  return all.filter((notification) => serverName === undefined || notification.serverName === serverName);
}

/** Writes one into a member's inbox, for a test that does not care how it came about. Returns its id. */
export function addNotification(patchbay: Patchbay, member: TestMember, message: string): string {
  const id = crypto.randomUUID();
  writeStored(
    patchbay,
    `insert into notifications (organization_id, id, occasion, kind, message, path, details, created_at)
       values ('${member.organizationId}', '${id}', '${id}', 'key.expired', '${message}', '/', '{}', ${Date.now()});
     insert into inbox_entries values ('${member.id}', last_insert_rowid(), 0, 0)`,
  );
  return id;
}

/** A server whose `addTool` raises one notification. */
export async function addChangingServer(patchbay: Patchbay) {
  const server = await addRawServer(patchbay, { tools: ["echo"] });
  async function addTool(name: string): Promise<void> {
    server.options.tools?.push(name);
    await patchbay.api("POST", `${server.path}/test`);
  }
  return { ...server, addTool };
}

/** A webhook with a receiver of its own, until the test ends. */
export async function addWebhook(patchbay: Patchbay, fields: object = {}, answer?: Answering) {
  const receiver = await forThisTest(startWebhookReceiver(answer));
  const record = created(await patchbay.api("POST", "/api/webhooks", { name: "Pager", url: receiver.url, ...fields }));
  const path = `/api/webhooks/${record.id}`;
  onTestFinished(async () => void (await patchbay.api("DELETE", path)));
  const deliveries = async (): Promise<Json[]> => (await patchbay.api("GET", `${path}/deliveries`)).body;
  return {
    ...receiver,
    record,
    path,
    deliveries,
    states: async () => (await deliveries()).map(({ state }) => state),
    /** The payloads that have arrived. Throws if one is not signed with the secret. */
    verified: (secret: string = record.secret): Json[] =>
      receiver.received.map(({ body, headers }) => new Webhook(secret).verify(body, headers)),
  };
}

/** Opens the dashboard's socket, and returns the topics that it hears; or undefined, if it is refused. */
export function followLive(
  url: string,
  member: Pick<TestMember, "cookie" | "organizationId">,
  origin = url,
): Promise<string[] | undefined> {
  const address = `${url.replace("http", "ws")}/api/live?organization=${member.organizationId}`;
  const socket = new WebSocket(address, { headers: { cookie: member.cookie, origin } });
  onTestFinished(() => socket.close());
  const topics: string[] = [];
  socket.onmessage = ({ data }) => topics.push(data);
  return new Promise((resolve) => {
    socket.onopen = () => resolve(topics);
    socket.onerror = () => resolve(undefined);
  });
}
