import { expect, test } from "vitest";
import { limits } from "../platform/limits.ts";
import { LegacySubscriptions } from "./legacy-subscriptions.ts";
import { coversUri } from "./protocol.ts";

function arrange() {
  const asked: string[] = [];
  const subscriptions = new LegacySubscriptions(async (method, { uri }) => {
    asked.push(`${method} ${uri}`);
    return { result: {} };
  });
  const add = (uris: string[]) =>
    new Promise<{ accepted: string[]; leave(): void }>((resolve, reject) => {
      const hear = (json: string) =>
        resolve({ accepted: JSON.parse(json).params.notifications.resourceSubscriptions, leave });
      const leave = subscriptions.add(uris, { hear, end: reject });
    });
  return { asked, add };
}

test("the server is asked for the first subscriber, and told after the last, in order", async () => {
  const { asked, add } = arrange();
  const [first, second] = await Promise.all([add(["a"]), add(["a"])]);
  first.leave();
  await add(["b"]);
  second.leave();
  await add(["a"]);
  expect(asked).toEqual(
    ["subscribe a", "subscribe b", "unsubscribe a", "subscribe a"].map((each) => `resources/${each}`),
  );
});

test("a session at its limit takes no new resource until one is given up", async () => {
  const { add } = arrange();
  const uris = Array.from({ length: limits.subscriptionsPerSession }, (_, at) => String(at));
  const many = await add(uris);
  expect(many.accepted).toEqual(uris);
  expect((await add(["0", "new"])).accepted).toEqual(["0"]);
  many.leave();
  expect((await add(["new"])).accepted).toEqual(["new"]);
});

test.each([
  ["file:///a", "file:///a", true],
  ["file:///a", "file:///a/b", true],
  ["file:///a/", "file:///a/b", true],
  ["file:///a", "file:///ab", false],
  ["file:///a/b", "file:///a", false],
])("a subscription to %s covers %s: %s", (subscribed, updated, covers) => {
  expect(coversUri(subscribed, updated)).toBe(covers);
});
