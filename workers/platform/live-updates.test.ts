import { runDurableObjectAlarm, runInDurableObject } from "cloudflare:test";
import { env } from "cloudflare:workers";
import { expect, test } from "vitest";
import { limits } from "./limits.ts";
import { nudge, openLiveSocket } from "./live-updates.ts";

async function open(organizationId: string, memberId: string) {
  const socket = (await openLiveSocket(env, organizationId, memberId)).webSocket as WebSocket;
  const heard: unknown[] = [];
  socket.accept();
  socket.addEventListener("message", ({ data }) => void heard.push(data));
  socket.addEventListener("close", () => void heard.push("closed"));
  return { socket, heard };
}

test("a socket ends when its time is up, and a younger one goes on", async () => {
  const [old, young] = [await open("acme", "ann"), await open("acme", "bob")];
  const stub = env.LIVE_UPDATES.getByName("acme");
  await runInDurableObject(stub, (_, state) => state.getWebSockets("ann")[0]?.serializeAttachment(1));
  expect(await runDurableObjectAlarm(stub)).toBe(true);
  await nudge(env, "acme", "servers");
  young.socket.send("ping");
  await expect.poll(() => [old.heard, young.heard]).toEqual([["closed"], ["servers", "pong"]]);
  expect(await runDurableObjectAlarm(stub)).toBe(true);
});

test("a socket that was closed makes room for another", async () => {
  const first = await open("apex", "ann");
  for (let count = 1; count < limits.liveSocketsPerMember; count++) await open("apex", "ann");
  await expect(open("apex", "ann")).rejects.toMatchObject({ status: 429 });
  first.socket.close();
  await expect.poll(() => first.heard).toEqual(["closed"]);
  expect((await open("apex", "ann")).socket.readyState).toBe(WebSocket.OPEN);
});

test("an organization's sockets are limited, however many members share them", async () => {
  for (let count = 0; count < limits.liveSocketsPerOrganization; count++) await open("crowd", `member-${count}`);
  await expect(open("crowd", "one-more")).rejects.toMatchObject({ status: 429 });
});
