// No container can run here, so the platform's side is a stand-in that follows its documented interface.
import { env } from "cloudflare:workers";
import { expect, test } from "vitest";
import { organizations } from "../accounts/tables.ts";
import { database } from "../platform/database.ts";
import { askRunner } from "./client.ts";
import { ContainerDoor } from "./container.ts";

function doorToContainer() {
  const container = {
    running: false,
    images: { runner: "the-image" },
    starts: [],
    passed: [],
    refusals: 2,
    sleepsAfterMs: 0,
    start(options) {
      container.running = true;
      container.starts.push(options);
    },
    async destroy() {
      await scheduler.wait(1);
      container.running = false;
    },
    async setInactivityTimeout(milliseconds) {
      container.sleepsAfterMs = milliseconds;
    },
    getTcpPort: () => ({
      async fetch(request) {
        if (container.refusals-- > 0) throw new Error("The container is not listening");
        if (typeof request !== "string") container.passed.push(new URL(request.url).pathname);
        return Response.json({ keepsFiles: false });
      },
    }),
  };
  const stored = new Map();
  const storage = Object.assign(stored, { put: stored.set });
  const settings = { RUNNER_PUBLIC_KEY: "public" };
  const door = new ContainerDoor(container, storage, settings);
  const ask = async (path: string, headers = {}) =>
    (await door.pass(new Request(`http://runner/v1${path}`, { headers }))).json();
  return { container, settings, door, ask };
}

test("requests that arrive together start one container, and wait for its port", async () => {
  const { container, ask } = doorToContainer();
  await Promise.all([ask("/holdings"), ask("/scans")]);
  expect(container.starts).toMatchObject([
    { image: "the-image", env: { RUNNER_PUBLIC_KEY: "public", RUNNER_SLEEP_SECONDS: "900" } },
  ]);
  expect([container.passed, container.sleepsAfterMs]).toEqual([["/v1/holdings", "/v1/scans"], 900_000]);
});

test("a sleeping container is woken for work, and not for a look", async () => {
  const { container, ask } = doorToContainer();
  await ask("/status");
  container.running = false;
  expect(await ask("/status")).toEqual({ keepsFiles: false });
  expect(await ask("/holdings", { "x-patchbay-no-wake": "1" })).toMatchObject({ code: "runner_asleep" });
  expect(container.starts).toHaveLength(1);
  await ask("/scans");
  expect(container.starts).toHaveLength(2);
});

test("a running container is replaced once after a new image, and after a new key", async () => {
  const { container, settings, ask } = doorToContainer();
  await ask("/scans");
  container.images.runner = "the-next-image";
  await Promise.all([ask("/holdings"), ask("/scans")]);
  settings.RUNNER_PUBLIC_KEY = "another";
  await ask("/scans");
  await ask("/scans");
  expect(container.starts.map(({ image, env }) => [image, env.RUNNER_PUBLIC_KEY])).toEqual([
    ["the-image", "public"],
    ["the-next-image", "public"],
    ["the-next-image", "another"],
  ]);
});

test("no request of a check wakes a container", async () => {
  const { container, door } = doorToContainer();
  const RUNNER = { getByName: () => ({ fetch: (url, init) => door.pass(new Request(url, init)) }) };
  const tenant = { organizationId: "any", inOperatorOrganization: false, isCheck: true };
  const asking = askRunner({ ...env, RUNNER }, tenant, "/servers/any/start", { json: {} });
  await expect(asking).rejects.toMatchObject({ code: "runner_asleep" });
  expect(container.starts).toEqual([]);
});

test("a deployment without containers says what it needs", async () => {
  const times = { createdAt: new Date(), updatedAt: new Date() };
  await database(env)
    .insert(organizations)
    .values({ id: "any", name: "Acme", isOperator: false, ...times });
  const asking = askRunner(env, { organizationId: "any", inOperatorOrganization: false }, "/status");
  await expect(asking).rejects.toThrow("Deploy it with Containers, or set RUNNER_URL");
});
