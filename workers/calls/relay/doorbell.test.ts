import { env } from "cloudflare:workers";
import { expect, test, vi } from "vitest";
import type { Env } from "../../platform/env.ts";
import { Mailbox } from "./mailbox.ts";

function listening(mailbox: Mailbox, refused: string[] = []) {
  const lists: string[][] = [];
  const end = Promise.withResolvers<void>();
  const deliver = async (uris: string[]) => (lists.push(uris) ? refused : []);
  const following = mailbox.followSubscriptions("scope", { deliver, finished: () => end.promise });
  const stop = () => {
    end.resolve();
    return following;
  };
  return vi.waitUntil(() => lists.length > 0).then(() => ({ lists, stop }));
}

const newMailbox = () => new Mailbox({ env: env as Env, waitUntil() {} }, crypto.randomUUID(), "session");

test("the first subscriptions wake the waiting stream, in time for its server to refuse one", async () => {
  const mailbox = newMailbox();
  const stream = await listening(mailbox, ["b"]);
  const outcomes = await Promise.all(["a", "b"].map((uri) => mailbox.subscribe("scope", uri)));
  expect(outcomes).toEqual(["subscribed", "refused"]);
  expect(stream.lists.at(-1)).toEqual(["a"]);
  await stream.stop();
});

test("of two waiting streams only the newer is woken, and a later one follows at once", async () => {
  const mailbox = newMailbox();
  const [older, newer] = [await listening(mailbox), await listening(mailbox)];
  await mailbox.subscribe("scope", "a");
  expect([older.lists, newer.lists.at(-1)]).toEqual([[[]], ["a"]]);
  const later = await listening(mailbox);
  expect(later.lists).toEqual([["a"]]);
  await Promise.all([older, newer, later].map(({ stop }) => stop()));
});
