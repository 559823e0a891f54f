import { mkdtempSync, rmSync, statSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { describe, expect, onTestFinished, test } from "vitest";
import { freePort } from "../cli/launcher/ports.ts";
import { launch, launcherEnv, READY, startPatchbay } from "./support/patchbay.ts";
import { processes } from "./support/process-list.ts";
import { startProcess } from "./support/processes.ts";
import { bareClient, endpoint, textOf } from "./support/rpc.ts";
import { addRawServer, forThisTest, patchbayForThisFile } from "./support/setup.ts";

const patchbay = await patchbayForThisFile();

async function freshSettings() {
  const DATA_DIR = mkdtempSync(join(tmpdir(), "patchbay-"));
  onTestFinished(() => rmSync(DATA_DIR, { recursive: true, force: true }));
  return { DATA_DIR, PORT: String(await freePort()) };
}

/** The commands of a process group's living members. */
function membersOf(group: number): string[] {
  return processes()
    .filter((each) => each.group === group && !each.isZombie)
    .map(({ name }) => name);
}

test("the API, its reference and the dashboard are on one port", async () => {
  expect((await fetch(`${patchbay.url}/healthz`)).status).toBe(200);
  expect((await patchbay.api("GET", "/api/openapi.json")).body.paths).toHaveProperty(["/api/mcp/servers"]);
  for (const path of ["/", "/setup", "/some/deep/link"]) {
    const page = await fetch(patchbay.url + path);
    expect([page.status, page.headers.get("content-type")]).toEqual([200, expect.stringContaining("text/html")]);

    const script = (await page.text()).match(/src="(\/assets\/[^"]+\.js)"/)?.[1];
    expect((await fetch(patchbay.url + script)).headers.get("content-type")).toContain("javascript");
  }
});

test("miniflare's control routes are not on that port", async () => {
  const dashboard = await (await fetch(`${patchbay.url}/`)).text();
  for (const path of ["/cdn-cgi/local/scheduled", "/cdn-cgi/local/explorer/api/d1/database"]) {
    expect(await (await fetch(patchbay.url + path)).text()).toBe(dashboard);
    expect(await (await fetch(patchbay.url, { headers: { "MF-Original-URL": patchbay.url + path } })).text()).toBe(
      dashboard,
    );
  }
});

test("only its owner can read the secrets", () => {
  expect(statSync(join(patchbay.dataDir, "secrets.json")).mode & 0o777).toBe(0o600);
});

test("a restart loses nothing, builds nothing, and prints no setup link once that is done", async () => {
  const server = await addRawServer(patchbay, { era: "legacy" });
  const before = patchbay.output();
  await patchbay.restart();

  expect(patchbay.output().slice(before.length)).toBe(`Patchbay is running at ${patchbay.url}\n`);
  expect((await patchbay.api("GET", "/api/mcp/servers")).body).toEqual([server.record]);
  expect(textOf((await bareClient("legacy", endpoint(patchbay)).call(`${server.name}__echo`)).result)).toBe("echo");
});

test("the setup link uses PUBLIC_URL and SETUP_TOKEN, and works once", async () => {
  const env = { PUBLIC_URL: "https://patchbay.example/", SETUP_TOKEN: "open sesame&more" };
  const { setupLink, api, owner } = await forThisTest(startPatchbay({ env, setUp: false }));
  expect(setupLink).toBe("https://patchbay.example/setup?token=open%20sesame%26more");

  const setUp = async (token: string) => (await api("POST", "/api/setup", { token, ...owner })).status;
  expect([await setUp("wrong"), await setUp(env.SETUP_TOKEN), await setUp(env.SETUP_TOKEN)]).toEqual([403, 201, 409]);
});

test("it listens on HOST alone", async () => {
  const settings = await freshSettings();
  const launcher = await forThisTest(launch({ ...settings, HOST: "127.0.0.2" }));
  await launcher.printed(READY);
  expect((await fetch(`http://127.0.0.2:${settings.PORT}/healthz`)).status).toBe(200);
  await expect(fetch(`http://127.0.0.1:${settings.PORT}/healthz`)).rejects.toMatchObject({
    cause: { code: "ECONNREFUSED" },
  });
});

test("instances that start at once share nothing", async () => {
  const [one, two] = await Promise.all([forThisTest(startPatchbay()), forThisTest(startPatchbay())]);
  await addRawServer(one);

  expect(new URL(one.setupLink).search).not.toBe(new URL(two.setupLink).search);
  expect((await two.api("GET", "/api/mcp/servers")).body).toEqual([]);
  expect((await bareClient("modern", { ...endpoint(two), key: one.apiKey }).request("tools/list")).status).toBe(401);
});

describe("npm start", () => {
  test.each([
    ["Ctrl-C", (pid: number) => process.kill(-pid, "SIGINT")],
    ["SIGTERM to its process group", (pid: number) => process.kill(-pid, "SIGTERM")],
    ["SIGTERM to npm alone", (pid: number) => process.kill(pid, "SIGTERM")],
  ])("leaves no process after %s", async (_how, signal) => {
    const npm = await forThisTest(startProcess("npm", ["start"], launcherEnv(await freshSettings())));
    await npm.printed(READY);
    expect(membersOf(npm.pid)).toContainEqual(expect.stringContaining("workerd"));

    signal(npm.pid);
    await npm.exited;
    expect(membersOf(npm.pid)).toEqual([]);
  });
});

test("a data folder can be used again after its instance was killed outright", async () => {
  const settings = await freshSettings();
  const killed = launch(settings);
  await killed.printed(/token=\S+\n/);
  process.kill(-killed.pid, "SIGKILL");
  await killed.exited;

  const next = await forThisTest(launch({ ...settings, PORT: String(await freePort()) }));
  await next.printed(/token=\S+\n/);
  expect(next.output().match(/token=\S+/)?.[0]).toBe(killed.output().match(/token=\S+/)?.[0]);
});

test.each([
  ["a bad value", () => ({ PORT: "eighty" }), "PORT must be"],
  ["a port in use", () => ({ PORT: new URL(patchbay.url).port }), "is in use"],
  ["a data folder in use", () => ({ DATA_DIR: patchbay.dataDir }), "Another Patchbay is using"],
  ["a data folder that is a file", () => ({ DATA_DIR: join(patchbay.dataDir, "secrets.json") }), "DATA_DIR must be"],
  [
    "damaged secrets",
    (dataDir: string) => writeFileSync(join(dataDir, "secrets.json"), "{") ?? {},
    "secrets.json is damaged",
  ],
])("%s ends the start with one line", async (_name, spoil, message) => {
  const settings = await freshSettings();
  const launcher = await forThisTest(launch({ ...settings, ...spoil(settings.DATA_DIR) }));

  expect(await launcher.exited).toBe(1);
  expect(launcher.output().trimEnd().split("\n")).toEqual([expect.stringContaining(message)]);
});
