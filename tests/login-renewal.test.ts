import { randomBytes } from "node:crypto";
import { readFileSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { setTimeout as sleep } from "node:timers/promises";
import { expect, test, vi } from "vitest";
import { UPSTREAM_KINDS } from "./fixtures/sdk-servers.ts";
import { addOAuthServer, addQuirkyServer } from "./support/logins.ts";
import { addMember } from "./support/members.ts";
import { failureText } from "./support/rpc.ts";
import { patchbayForThisFile } from "./support/setup.ts";
import { filledVaults, storedText } from "./support/stored.ts";

const patchbay = await patchbayForThisFile();
const ann = await addMember(patchbay, { name: "ann" });

const refreshesAt = ({ granted }: { granted: string[] }) => granted.filter((type) => type === "refresh_token").length;
const many = <T>(length: number, work: () => Promise<T>) => Promise.all(Array.from({ length }, work));

test("200 calls at once on an expired token cause one refresh and no failure", async () => {
  const notes = await addOAuthServer(patchbay);
  notes.provider.accessSeconds = 3;
  await notes.logIn(ann);
  notes.provider.accessSeconds = 3600;
  await sleep(3000);

  const before = { refreshes: refreshesAt(notes.provider), requests: notes.server.requests.length };
  expect(await many(200, () => notes.whoami(ann))).toEqual(Array(200).fill("ann"));
  expect(refreshesAt(notes.provider) - before.refreshes).toBe(1);
  expect(notes.provider.refused).toEqual([]);
  // The expired token was never sent.
  const tokens = notes.server.requests.slice(before.requests).map(({ headers }) => headers.authorization);
  expect(new Set(tokens).size).toBe(1);
});

test.each(UPSTREAM_KINDS)(
  "a %s server's 401 to many calls leads to one refresh, and each call runs once",
  async (kind) => {
    const notes = await addOAuthServer(patchbay, kind);
    await notes.logIn(ann);
    await notes.whoami(ann);
    notes.server.refuseLastToken();

    expect(await many(50, () => notes.whoami(ann))).toEqual(Array(50).fill("ann"));
    expect(refreshesAt(notes.provider)).toBe(1);
    expect(notes.server.calls).toHaveLength(51);
  },
);

test("a login lives through 1,000 rotations, a restart and a spell of 503s, and no token is readable", {
  timeout: 300_000,
}, async () => {
  const notes = await addOAuthServer(patchbay);
  const { provider, server } = notes;
  await notes.logIn(ann);
  for (let rotation = 1; rotation <= 1000; rotation++) {
    server.refuseLastToken();
    expect(await notes.whoami(ann)).toBe("ann");
    if (rotation === 500) await patchbay.restart();
  }
  expect(refreshesAt(provider)).toBe(1000);

  provider.outage = 503;
  server.refuseLastToken();
  const failures = await many(20, async () => failureText(await notes.call(ann)));
  // One refresh more than unclear refusals would be allowed.
  for (const pause of [1, 2, 4, 8, 16]) {
    await sleep(pause * 1000 + 100);
    failures.push(failureText(await notes.call(ann)));
  }
  for (const failure of failures) expect(failure).toMatch(/HTTP 503.*It is kept/);
  const record = await ann.api("GET", notes.path);
  expect(record.body).toMatchObject({ status: "connected", login: { state: "signed_in" } });

  provider.outage = undefined;
  await expect.poll(() => notes.whoami(ann), { timeout: 45_000, interval: 500 }).toBe("ann");
  expect(provider.refused).toEqual([]);

  const everything = storedText(patchbay) + patchbay.output() + record.text + failures.join();
  const sample = [...provider.secrets.slice(0, 5), ...provider.secrets.slice(-20)];
  expect(sample.filter((secret) => everything.includes(secret))).toEqual([]);
});

test("a grant that the provider has revoked ends the login, which keeps its tools and says why", async () => {
  const notes = await addOAuthServer(patchbay);
  await notes.logIn(ann);
  await (await notes.provider.provider.RefreshToken.find(notes.provider.secrets.at(-1))).destroy();
  notes.server.refuseLastToken();

  expect(failureText(await notes.call(ann))).toMatch(/has expired.*\/login/);
  expect(await notes.loginOf(ann)).toMatchObject({
    state: "expired",
    problem: expect.stringContaining("invalid_grant"),
  });
  expect(await notes.toolsOf(ann)).toContain("whoami");
  expect(filledVaults(patchbay)).toBe(0);
  await notes.logIn(ann);
  expect(await notes.whoami(ann)).toBe("ann");
});

test("a server that refuses the new token too gets one retry, and the token is not shown", async () => {
  const notes = await addQuirkyServer(patchbay);
  await notes.logIn(ann);
  notes.provider.verify = () => undefined;

  expect(failureText(await notes.call(ann))).toMatch(/refused your login.*Not a valid token: \[secret\].*\/login/);
  expect(notes.provider.refreshes()).toHaveLength(1);
  expect((await notes.loginOf(ann)).state).toBe("signed_in");
});

test("a refresh that ends after a log-out does not bring the login back, and its tokens are revoked", async () => {
  const notes = await addQuirkyServer(patchbay);
  const { provider } = notes;
  await notes.logIn(ann);
  const held = Promise.withResolvers<undefined>();
  provider.quirks.onToken = () => held.promise;
  notes.server.refuseLastToken();
  const calling = notes.call(ann);
  await expect.poll(provider.refreshes).toHaveLength(1);

  await notes.logOut(ann);
  held.resolve(undefined);
  expect(failureText(await calling)).toContain("/login");
  expect(provider.revoked.toSorted()).toEqual(provider.issued.toSorted());
  expect((await notes.loginOf(ann)).state).toBe("signed_out");
  expect(filledVaults(patchbay)).toBe(0);
});

test("a refusal of an older login's token never ends a newer login", async () => {
  const notes = await addQuirkyServer(patchbay);
  await notes.logIn(ann);
  const held = Promise.withResolvers<{ status: number; body: object }>();
  notes.provider.quirks.onToken = ({ form }) => (form.refresh_token ? held.promise : undefined);
  notes.server.refuseLastToken();
  const calling = notes.call(ann);
  await expect.poll(notes.provider.refreshes).toHaveLength(1);

  await notes.logIn(ann);
  held.resolve({ status: 400, body: { error: "invalid_grant" } });
  await calling;
  expect(await notes.whoami(ann)).toBe("quirk");
});

test.each([
  ["answers 429", () => ({ status: 429, body: { error: "invalid_grant" } })],
  ["answers with a proxy's page", () => ({ status: 403, body: "<h1>Blocked</h1>" })],
  ["is unreachable", undefined],
])("when a refresh is due and the provider %s, the login and its token go on", async (_name, onToken) => {
  const notes = await addQuirkyServer(patchbay, { tokens: { expires_in: 12 } });
  await notes.logIn(ann);
  if (onToken) notes.provider.quirks.onToken = onToken;
  else await notes.provider.stop();
  await sleep(6000);

  for (let call = 0; call < 10; call++) expect(await notes.whoami(ann)).toBe("quirk");
  expect((await notes.loginOf(ann)).state).toBe("signed_in");
  if (onToken) expect(notes.provider.refreshes().length).toSatisfy((tries: number) => tries >= 1 && tries <= 3);
});

test("while the provider leaves a refresh unanswered, calls go on with the token that is left", async () => {
  const notes = await addQuirkyServer(patchbay, { tokens: { expires_in: 16 } });
  await notes.logIn(ann);
  notes.provider.quirks.onToken = () => new Promise(() => {});
  await sleep(8000);
  expect(await many(5, () => notes.whoami(ann))).toEqual(Array(5).fill("quirk"));
  expect(notes.provider.refreshes()).toHaveLength(1);
  expect((await notes.loginOf(ann)).state).toBe("signed_in");
});

test("errors that say nothing of the grant never end a login, however often they come", async () => {
  const answers = [
    { status: 404, body: { error: "Not Found" } },
    { status: 403, body: { error: "Access Denied" } },
    { status: 401, body: { error: "unauthorized_client" } },
  ];
  const outlast = async (answer: (typeof answers)[number]) => {
    const notes = await addQuirkyServer(patchbay, {}, { clientId: "patchbay", clientSecret: "the-client-secret" });
    await notes.logIn(ann);
    notes.provider.quirks.onToken = () => answer;
    notes.server.refuseLastToken();
    while (notes.provider.refreshes().length < 5) {
      expect(failureText(await notes.call(ann))).toContain("It is kept");
      await sleep(500);
    }
    return (await notes.loginOf(ann)).state;
  };
  expect(await Promise.all(answers.map(outlast))).toEqual(Array(3).fill("signed_in"));
});

test("a dead grant that is answered with invalid_request for ever ends after five tries", async () => {
  const notes = await addQuirkyServer(patchbay);
  await notes.logIn(ann);
  notes.provider.quirks.onToken = () => ({ status: 400, body: { error: "invalid_request" } });
  notes.server.refuseLastToken();

  await expect.poll(() => notes.whoami(ann), { timeout: 40_000, interval: 250 }).toMatch(/has expired/);
  expect(notes.provider.refreshes()).toHaveLength(5);
  expect((await notes.loginOf(ann)).problem).toContain("invalid_request");
});

test("an idle login is renewed before its refresh token lapses, each time with the newest one", async () => {
  const notes = await addQuirkyServer(patchbay, { tokens: { refresh_expires_in: 2 } });
  await notes.logIn(ann);
  await expect.poll(() => notes.provider.refreshes().length).toBeGreaterThanOrEqual(3);
  const used = notes.provider.refreshes().map(({ form }) => form.refresh_token);
  expect(used).toEqual(notes.provider.issued.filter((token) => token.startsWith("refresh")).slice(0, used.length));
});

test("an idle login's renewal and a call's are one refresh, whichever begins first", async () => {
  const notes = await addQuirkyServer(patchbay, { tokens: { refresh_expires_in: 2 } });
  const held = Promise.withResolvers<undefined>();
  notes.provider.quirks.onToken = ({ form }) => (form.refresh_token ? held.promise : undefined);
  await notes.logIn(ann);
  notes.server.refuseLastToken();
  const calling = notes.whoami(ann);
  await expect.poll(notes.provider.refreshes).not.toEqual([]);

  // The vault's alarm is due half-way through the refresh token's life, and nothing shows that it has rung.
  await sleep(1500);
  expect(notes.provider.refreshes()).toHaveLength(1);
  held.resolve(undefined);
  expect(await calling).toBe("quirk");
});

test("a provider that issues no refresh token is flagged, and the login expires with its token", async () => {
  const notes = await addQuirkyServer(patchbay, { tokens: { refresh_token: undefined, expires_in: "2" } });
  await notes.logIn(ann);
  expect((await ann.api("GET", notes.path)).body.loginWarning).toMatch(/no refresh token.*offline_access/);
  await expect.poll(async () => (await notes.loginOf(ann)).state).toBe("expired");

  notes.provider.quirks.tokens = {};
  await notes.logIn(ann);
  expect((await ann.api("GET", notes.path)).body.loginWarning).toBeNull();
});

test("a token that cannot be renewed outlives a stray 401, and ends when it is refused twice", async () => {
  const notes = await addQuirkyServer(patchbay, { tokens: { refresh_token: undefined, expires_in: undefined } });
  await notes.logIn(ann);
  vi.spyOn(notes.provider, "verify").mockReturnValueOnce(undefined);
  expect(await notes.whoami(ann)).toBe("quirk");

  notes.server.refuseLastToken();
  expect(failureText(await notes.call(ann))).toContain("/login");
  expect((await notes.loginOf(ann)).state).toBe("expired");
});

test("tokens move to a new sealing key without a refresh", async () => {
  const notes = await addQuirkyServer(patchbay, { tokens: { refresh_token: undefined } });
  await notes.logIn(ann);
  const file = join(patchbay.dataDir, "secrets.json");
  const secrets = JSON.parse(readFileSync(file, "utf8"));
  const key = randomBytes(32).toString("base64url");
  for (const keys of [`${key},${secrets.SEALING_KEYS}`, key]) {
    writeFileSync(file, JSON.stringify({ ...secrets, SEALING_KEYS: keys }));
    await patchbay.restart();
    expect(await notes.whoami(ann)).toBe("quirk");
  }
});
