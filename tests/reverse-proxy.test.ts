// Patchbay behind a TLS proxy that tells it nothing: no Host, and no X-Forwarded header.
import { execFileSync } from "node:child_process";
import { X509Certificate } from "node:crypto";
import { setDefaultCACertificates } from "node:tls";
import { expect, test } from "vitest";
import { freePort } from "../cli/launcher/ports.ts";
import { startReverseProxy } from "./fixtures/reverse-proxy.ts";
import { addAgent } from "./support/agents.ts";
import { NEVER, run } from "./support/executions.ts";
import { addOAuthServer } from "./support/logins.ts";
import { apiWith, ownerOf } from "./support/members.ts";
import { scriptedModel } from "./support/models.ts";
import { addChangingServer, followLive } from "./support/notifications.ts";
import { decide, leadsTo, REDIRECT_URI } from "./support/oauth.ts";
import { frame } from "./support/rpc.ts";
import { signInWithSdk } from "./support/sdk-sign-in.ts";
import { forThisFile, forThisTest, patchbayForThisFile } from "./support/setup.ts";
import { startSso } from "./support/sso.ts";
import { addStdioServer } from "./support/stdio.ts";

const certificate = "req -x509 -newkey ec -pkeyopt ec_paramgen_curve:P-256 -nodes -days 1 -subj /CN=proxy -keyout -";
const pem = execFileSync("openssl", [...certificate.split(" "), "-addext", "subjectAltName=IP:127.0.0.1"], {
  stdio: "pipe",
});
setDefaultCACertificates([new X509Certificate(pem).toString()]);

const port = await freePort();
const url = `https://127.0.0.1:${port}`;
const patchbay = await patchbayForThisFile({ PUBLIC_URL: url });
const inner = patchbay.url;
await forThisFile(startReverseProxy(port, new URL(inner), pem));
patchbay.url = url;
const owner = await ownerOf(patchbay);
const bearer = { authorization: `Bearer ${patchbay.apiKey}` };

/** What a stream that stays open has sent by the time that `wanted` is in it. */
async function readUntil(response: Response, wanted: string): Promise<string> {
  let text = "";
  for await (const chunk of response.body?.pipeThrough(new TextDecoderStream()) ?? []) {
    text += chunk;
    if (text.includes(wanted)) break;
  }
  return text;
}

test("cookies are secure, and only the public origin may use them", async () => {
  const signedIn = await apiWith(patchbay, { origin: url })("POST", "/api/auth/sign-in/email", {
    email: owner.email,
    password: owner.password,
  });
  expect(signedIn.headers.getSetCookie()).not.toEqual([]);
  for (const cookie of signedIn.headers.getSetCookie()) expect(cookie).toMatch(/; Secure/);
  const rename = (origin: string) =>
    apiWith(patchbay, { cookie: owner.cookie, origin })("PUT", "/api/me", { name: "O" });
  expect([(await rename(url)).status, (await rename(inner)).status]).toEqual([204, 403]);
});

test("an SDK client finds its way to a token from the public address alone", async () => {
  const { sdk } = await signInWithSdk("modern", `${url}/mcp`, REDIRECT_URI, async (address) => {
    const page = await leadsTo(address);
    expect(page.origin).toBe(url);
    return new URL((await decide(patchbay, owner, page)).body.url);
  });
  expect((await sdk.listTools()).tools).not.toEqual([]);
});

test("a server's provider and single sign-on redirect to the public address", async () => {
  const notes = await addOAuthServer(patchbay);
  expect(new URL(notes.record.redirectUrl).origin).toBe(url);
  await notes.logIn(owner, "olive");
  expect(await notes.whoami(owner)).toBe("olive");

  const sso = await forThisTest(startSso(patchbay));
  await sso.configure({ autoJoin: true });
  const { cookie } = await sso.signIn("carol");
  expect((await apiWith(patchbay, { cookie })("GET", "/api/me")).status).toBe(200);
});

test("event streams arrive as they go, and ask not to be buffered", async () => {
  const local = await addStdioServer(patchbay);
  const { headers, message } = frame("legacy", "tools/call", {
    name: `${local.name}__echo`,
    arguments: { text: "late", afterMs: 1500 },
  });
  const json = { "content-type": "application/json", accept: "application/json, text/event-stream" };
  const init = { method: "POST", headers: { ...bearer, ...json, ...headers }, body: JSON.stringify(message) };
  const call = await fetch(`${url}/mcp`, init);
  expect(await readUntil(call, "late")).toContain("late");

  const model = await scriptedModel(patchbay);
  await forThisTest({ stop: model.close });
  model.reply = () => NEVER;
  const id = await run(patchbay.api, (await addAgent(patchbay)).name);
  const events = await fetch(`${url}/api/executions/${id}/stream`, { headers: bearer });
  expect(await readUntil(events, "running")).toContain("running");
  await patchbay.api("POST", `/api/executions/${id}/cancel`);
  for (const { headers } of [call, events]) {
    expect(Object.fromEntries(headers)).toMatchObject({
      "content-type": "text/event-stream",
      "x-accel-buffering": "no",
    });
  }
});

test("the dashboard's WebSocket hears of a change", async () => {
  const server = await addChangingServer(patchbay);
  const topics = await followLive(url, owner);
  await server.addTool("new");
  await expect.poll(() => topics).toContain("notifications");
});

test("a forwarded address neither lifts a rate limit nor changes a link", async () => {
  const claiming = (n: number) => {
    const address = `192.0.2.${n}`;
    const host = { "x-forwarded-host": "other.example", "x-forwarded-proto": "http" };
    return apiWith(patchbay, {
      "x-forwarded-for": address,
      "x-real-ip": address,
      "cf-connecting-ip": address,
      ...host,
    });
  };
  const guess = (n: number) =>
    claiming(n)("POST", "/api/auth/sign-in/email", { email: "a@example.com", password: "x" });
  for (let n = 1; n <= 10; n++) expect((await guess(n)).status).toBe(401);
  expect((await guess(11)).status).toBe(429);
  // Everyone comes from the proxy's address, and is not locked out with the guesser.
  expect((await ownerOf(patchbay)).id).toBe(owner.id);
  expect((await claiming(1)("GET", "/.well-known/oauth-authorization-server")).body.issuer).toBe(url);
});

test("miniflare's routes and control headers do nothing", async () => {
  const textOf = async (path: string, headers = {}) => (await fetch(url + path, { headers })).text();
  const [dashboard, health] = [await textOf("/"), await textOf("/healthz")];
  const paths = ["local/scheduled", "handler/scheduled", "mf/scheduled", "local/explorer/api/d1/database", "mf/reload"];
  for (const path of [...paths, "local/platform-proxy", "platform-proxy"]) {
    expect(await textOf(`/cdn-cgi/${path}`), path).toBe(dashboard);
  }
  const headers = [
    { "MF-Original-URL": `${url}/api/setup` },
    { "MF-Route-Override": "core:entry" },
    { "MF-Op": "GET", "MF-Op-Target": "1", "MF-Op-Key": "DB" },
    { "MF-Custom-Fetch-Service": "0/#NETWORK_PROBE" },
    { "MF-CF-Blob": "not json" },
  ];
  for (const each of headers) {
    expect([await textOf("/", each), await textOf("/healthz", each)], JSON.stringify(each)).toEqual([
      dashboard,
      health,
    ]);
  }
});
