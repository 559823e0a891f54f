import { expect, test, vi } from "vitest";
import { askStorage, isStorageFault, objectNamed } from "./storage-faults.ts";

const flagged = (flags: object) => Object.assign(new Error("Something"), flags);

test.each([
  [new Error("D1_ERROR: Network connection lost."), true, 4, true],
  [new Error("D1_ERROR: Network connection lost."), false, 1, true],
  [new Error("D1_ERROR: D1 DB is overloaded. Too many requests queued."), true, 1, true],
  [new Error("D1_ERROR: D1 DB storage operation exceeded timeout which caused object to be reset."), true, 1, true],
  [new Error("D1_ERROR: D1 DB exceeded its CPU time limit and was reset."), true, 1, true],
  [new Error("D1_ERROR: UNIQUE constraint failed: users.email"), true, 1, false],
  [flagged({ retryable: true }), true, 4, true],
  [flagged({ retryable: true, overloaded: true }), true, 1, true],
  [flagged({ name: "StorageFault", remote: true, cause: flagged({ retryable: true }) }), true, 1, true],
  [flagged({ remote: true }), true, 1, false],
])("%s, repeatable %s: asked %i times", async (error, isRepeatable, times, isOfStorage) => {
  const ask = vi.fn(() => Promise.reject(error));
  expect(await askStorage(ask, isRepeatable).catch(isStorageFault)).toBe(isOfStorage);
  expect(ask).toHaveBeenCalledTimes(times);
});

test("each attempt has a stub of its own, and only the methods that are named get another", async () => {
  let stubs = 0;
  function getByName() {
    const isBroken = ++stubs % 2 === 1;
    const method = async () => (isBroken ? Promise.reject(flagged({ retryable: true })) : "done");
    return { read: method, write: method };
  }
  const object = objectNamed({ getByName }, "any", ["read"]);
  expect(await object.read()).toBe("done");
  expect(await object.write().catch(isStorageFault)).toBe(true);
  expect(stubs).toBe(3);
});
