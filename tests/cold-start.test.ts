import { readdirSync, readFileSync } from "node:fs";
import { basename, join } from "node:path";
import { afterAll, expect, test, vi } from "vitest";
import { root } from "../cli/launcher/paths.ts";
import { freePort } from "../cli/launcher/ports.ts";
import { startAuthorizationServer } from "./fixtures/authorization-server.ts";
import { startProtectedServer } from "./fixtures/protected-server.ts";
import { startSdkServer } from "./fixtures/sdk-servers.ts";
import { NO_CHECKS, startFreshWorker } from "./support/fresh-worker.ts";
import { inspect } from "./support/inspector.ts";
import { loginsTo } from "./support/logins.ts";
import { ownerOf } from "./support/members.ts";
import { oauthClient } from "./support/oauth.ts";
import { bareClient, endpoint, textOf } from "./support/rpc.ts";
import { forThisFile, patchbayForThisFile } from "./support/setup.ts";

const CHUNKS = join(root, "dist/worker/chunks");

/** What a tool call has no use for, by the paths of its source files. */
const UNNEEDED = {
  "sign-in":
    /better-auth|workers\/(accounts\/(auth|cookies|sessions|sign-ins|users|sso\/)|clients\/(provider|consent))/,
  "the dashboard's API": /zod-openapi|workers\/(api|.*routes|.*schemas)\.ts/,
  models: /@ai-sdk|workers\/(providers\/|executions\/(step|agent\/|(workflows|chats)\/(?!tables)))/,
  "libraries of schemas": /node_modules\/(zod|@modelcontextprotocol)\//,
};

const patchbay = await patchbayForThisFile(NO_CHECKS);
const owner = await ownerOf(patchbay);
const tokens = await (await oauthClient(patchbay)).signIn(owner);
await patchbay.addServer({ name: "plain", url: (await forThisFile(startSdkServer("legacy"))).url });
const guarded = await forThisFile(startProtectedServer(await forThisFile(startAuthorizationServer())));
const record = await patchbay.addServer({ name: "guarded", url: guarded.url, auth: { type: "oauth2" } });
await loginsTo(patchbay, record).logIn(owner, "olive");
await patchbay.halt();

const port = await freePort();
vi.stubEnv("WORKER_INSPECTOR_PORT", String(port));
afterAll(() => void vi.unstubAllEnvs());

/** The bundler heads each file's code with its path. */
function sourcesIn(chunk: string): string[] {
  return readFileSync(join(CHUNKS, chunk), "utf8").match(/(?<=^\/\/ )(workers|node_modules)\/\S+$/gm) ?? [];
}

/** The source files in the modules that V8 has compiled, which takes in all that it has evaluated. */
async function loadedSources(): Promise<string[]> {
  using inspector = await inspect(port);
  await inspector.ask("Debugger.enable");
  const urls: string[] = inspector.heard("Debugger.scriptParsed").map(({ url }) => url);
  return urls.filter((url) => url.includes("/chunks/")).flatMap((url) => sourcesIn(basename(url)));
}

test.each([
  ["with an API key", patchbay.apiKey, "plain__echo"],
  ["with an OAuth access token", tokens.access_token, "plain__echo"],
  ["to a server that takes the member's login", owner.apiKey, "guarded__whoami"],
])("the first call %s loads no sign-in, dashboard or model code", async (_way, key, tool) => {
  await using _worker = await startFreshWorker(patchbay);
  const { result } = await bareClient("modern", { ...endpoint(patchbay), key }).call(tool, { text: "olive" });
  expect(textOf(result)).toBe("olive");

  const loaded = await loadedSources();
  expect(loaded).toContain("workers/gateway/serve.ts");
  for (const [kind, pattern] of Object.entries(UNNEEDED)) {
    const unneeded = loaded.filter((path) => pattern.test(path));
    expect.soft(unneeded, kind).toEqual([]);
  }
});

test("requests that race to load the rest are all answered, and what they load is seen", async () => {
  await using _worker = await startFreshWorker(patchbay);
  const replies = await Promise.all(Array.from({ length: 10 }, () => owner.api("GET", "/api/mcp/servers")));
  expect(replies.map(({ status }) => status)).toEqual(Array(10).fill(200));
  expect(await loadedSources()).toContain("workers/api.ts");
});

test("each pattern names code that the Worker has", () => {
  const all = readdirSync(CHUNKS).flatMap(sourcesIn);
  for (const pattern of Object.values(UNNEEDED)) expect(all).toContainEqual(expect.stringMatching(pattern));
});
