import { runInDurableObject } from "cloudflare:test";
import { env } from "cloudflare:workers";
import { expect, onTestFinished, test, vi } from "vitest";
import { executionOf } from "./stub.ts";

/** One that has no alarm, so that the test takes every step. */
async function addExecution() {
  const id = crypto.randomUUID();
  const within = (work) => runInDurableObject(env.EXECUTION.getByName(id), work);
  const setup = { id, organizationId: "gone", memberId: "gone", parentId: null, task: { kind: "agent" } };
  await within((_object, { storage }) => storage.kv.put("setup", new TextEncoder().encode(JSON.stringify(setup))));
  return {
    report: () => executionOf(env, id).report(),
    within,
    step: () => within((object, { storage }) => object.alarm().then(() => storage.deleteAlarm())),
  };
}

function replaceBatches(replacement: () => Promise<never>) {
  const spy = vi.spyOn(Object.getPrototypeOf(env.DB), "batch").mockImplementation(replacement);
  onTestFinished(() => spy.mockRestore());
  return spy;
}

test.each([
  ["D1_ERROR: D1 DB is overloaded. Too many requests queued.", "running"],
  ["D1_ERROR: no such table", "failed"],
])("after eight steps that meet %j it is %s", async (message, status) => {
  const { step, report } = await addExecution();
  replaceBatches(() => Promise.reject(new Error(message)));
  for (let time = 0; time < 8; time++) await step();
  expect((await report()).status).toBe(status);
});

// Last, since an import that is cut off with its object never ends, and holds up the next.
test("a step that never ends, since it takes its object down, is not taken for ever", async () => {
  const { within, step, report } = await addExecution();
  const hanging = replaceBatches(() => new Promise(() => undefined));
  for (let time = 0; time < 10; time++) {
    const dying = within(async (object, state) => {
      void object.alarm();
      await state.storage.sync();
      state.abort("Out of memory");
    });
    await expect(dying).rejects.toThrow("Out of memory");
  }
  hanging.mockRestore();
  await step();
  expect(await report()).toMatchObject({ status: "failed", errorMessage: expect.stringContaining("cut off every") });
});
