import { describe, expect, test } from "vitest";
import { authorizeAs, startAuthorizationServer } from "./fixtures/authorization-server.ts";
import { startProtectedServer } from "./fixtures/protected-server.ts";
import { UPSTREAM_KINDS } from "./fixtures/sdk-servers.ts";
import { addOAuthServer, addQuirkyServer, loginsTo, visit } from "./support/logins.ts";
import { addMember, apiWith, ownerOf } from "./support/members.ts";
import { failureText } from "./support/rpc.ts";
import { addForThisTest, forThisTest, patchbayForThisFile } from "./support/setup.ts";
import { filledVaults, storedRows, storedText, writeStored } from "./support/stored.ts";

const patchbay = await patchbayForThisFile();
const owner = await ownerOf(patchbay);
const ann = await addMember(patchbay, { name: "ann" });
const bob = await addMember(patchbay, { name: "bob" });
const asPage = { accept: "text/html" };

test.each(UPSTREAM_KINDS)("from a %s server's URL alone, each member logs in and calls as themselves", async (kind) => {
  const notes = await addOAuthServer(patchbay, kind);
  expect(notes.record).toMatchObject({
    status: "untested",
    login: { state: "signed_out" },
    redirectUrl: `${patchbay.url}/api/oauth/callback/${ann.organizationId}/${notes.name}`,
  });

  const back = await notes.logIn(ann);
  expect(back.headers.get("location")).toBe(`/o/${ann.organizationId}/connections?login=${notes.name}`);
  expect((await ann.api("GET", notes.path)).body).toMatchObject({
    status: "connected",
    login: { state: "signed_in", problem: null },
    loginWarning: null,
  });
  expect(await notes.whoami(ann)).toBe("ann");

  const requestsSoFar = notes.server.requests.length;
  expect(failureText(await notes.call(bob))).toContain(`${patchbay.url}${notes.path}/login`);
  expect(notes.server.requests).toHaveLength(requestsSoFar);

  await notes.logIn(bob);
  const members = [ann, bob, ann, bob, bob, ann];
  expect(await Promise.all(members.map(notes.whoami))).toEqual(members.map(({ name }) => name));
  expect(notes.provider.registrations).toBe(1);
});

test("a login's catalog is its member's alone, and those who manage the server see the union", async () => {
  const notes = await addOAuthServer(patchbay);
  await notes.logIn(ann);
  await notes.logIn(bob);
  const diaries = (names: string[]) => names.filter((name) => name.startsWith("diary"));
  const catalogOf = async (member: typeof ann) =>
    diaries((await member.api("GET", `${notes.path}/catalog`)).body.tools.map(({ name }: { name: string }) => name));

  expect(diaries(await notes.toolsOf(ann))).toEqual(["diary_of_ann"]);
  expect((await notes.call(ann, "diary_of_bob")).error.message).toMatch(/Unknown tool/);
  expect(await catalogOf(bob)).toEqual(["diary_of_bob"]);
  expect(await catalogOf(owner)).toEqual(["diary_of_ann", "diary_of_bob"]);

  await owner.api("PUT", notes.path, { disabledTools: [`${notes.name}__diary_of_bob`] });
  expect(diaries(await notes.toolsOf(bob))).toEqual([]);
});

test("a client that the owner entered logs in, and a new secret keeps every login", async () => {
  const redirect = `${patchbay.url}/api/oauth/callback/${ann.organizationId}/entered`;
  const client = {
    client_id: "patchbay",
    client_secret: "first: s&cret+",
    redirect_uris: [redirect],
    grant_types: ["authorization_code", "refresh_token"],
  };
  const provider = await forThisTest(startAuthorizationServer({ clients: [client] }));
  const server = await forThisTest(startProtectedServer(provider));
  const settings = {
    type: "oauth2",
    clientId: "patchbay",
    authorizationUrl: `${provider.url}/auth`,
    tokenUrl: `${provider.url}/token`,
    scopes: ["notes:read", "offline_access"],
  };
  const record = await addForThisTest(patchbay, {
    name: "entered",
    url: server.url,
    auth: { ...settings, clientSecret: client.client_secret },
  });
  const notes = loginsTo(patchbay, record);
  expect(record.auth).toMatchObject({ ...settings, hasClientSecret: true });
  await notes.logIn(ann);

  (await provider.provider.Client.find("patchbay")).clientSecret = "second secret";
  server.refuseLastToken();
  expect(failureText(await notes.call(ann))).toMatch(/invalid_client.*It is kept/);
  const changed = await owner.api("PUT", notes.path, { auth: { type: "oauth2", clientSecret: "second secret" } });
  await expect.poll(() => notes.whoami(ann)).toBe("ann");

  await notes.logOut(ann);
  expect(await provider.provider.RefreshToken.find(provider.secrets.at(-1))).toBeUndefined();
  expect(JSON.stringify(record) + changed.text + storedText(patchbay)).not.toMatch(/s&cret|second secret/);
  expect(provider.registrations).toBe(0);
});

describe("a provider's answer", () => {
  test("completes a login only in the browser of the member who began it, and only once", async () => {
    const notes = await addOAuthServer(patchbay);
    const answer = await notes.authorize(ann);

    expect((await apiWith(patchbay)("GET", answer.replace(patchbay.url, ""))).status).toBe(401);
    expect((await visit(patchbay, bob, answer)).body.code).toBe("stale_login");
    expect(notes.provider.granted).toEqual([]);

    const twice = await Promise.all([visit(patchbay, ann, answer), visit(patchbay, ann, answer)]);
    expect(twice.map(({ status }) => status).sort()).toEqual([302, 400]);
    expect((await visit(patchbay, ann, answer, asPage)).headers.get("location")).toMatch(/refused=stale_login$/);
    expect(await notes.whoami(ann)).toBe("ann");
    expect((await notes.loginOf(bob)).state).toBe("signed_out");
  });

  test("is not taken at another server's redirect URL", async () => {
    const [one, other] = [await addOAuthServer(patchbay), await addOAuthServer(patchbay)];
    const answer = (await one.authorize(ann)).replace(`/${one.name}?`, `/${other.name}?`);
    expect((await visit(patchbay, ann, answer)).body.code).toBe("stale_login");
  });

  test.each([
    ["names another issuer", "&iss=https://other.example"],
    ["lacks the issuer that was promised", ""],
  ])("that %s is neither used nor shown", async (_name, iss) => {
    const notes = await addOAuthServer(patchbay);
    const answer = (await notes.authorize(ann)).replace(/&iss=[^&]*/, `${iss}&error=call_this_number`);
    const { body } = await visit(patchbay, ann, answer);
    expect(body.error).toMatch(/issuer/);
    expect(body.error).not.toContain("call_this_number");
    expect(notes.provider.granted).toEqual([]);
  });

  test("that refuses is explained, and leaves an earlier login working", async () => {
    const notes = await addQuirkyServer(patchbay);
    await notes.logIn(ann);
    notes.provider.quirks.onAuthorize = () => ({ error: "access_denied" });
    expect((await visit(patchbay, ann, await notes.authorize(ann), asPage)).status).toBe(302);
    expect(await notes.loginOf(ann)).toMatchObject({
      state: "signed_in",
      problem: expect.stringContaining('"access_denied". If you did not decline it yourself'),
    });
    expect(await notes.whoami(ann)).toBe("quirk");
  });

  test("that comes after the server has moved is not redeemed", async () => {
    const notes = await addOAuthServer(patchbay);
    const answer = await notes.authorize(ann);
    await owner.api("PUT", notes.path, { url: `${notes.server.url}/elsewhere` });
    expect((await visit(patchbay, ann, answer)).status).toBe(400);
    expect(notes.provider.granted).toEqual([]);
  });
});

test("a login link leads a stranger to sign in, and works for no other member", async () => {
  const notes = await addOAuthServer(patchbay);
  const link = failureText(await notes.call(ann)).match(/http\S+/)?.[0] ?? "";
  const path = link.replace(patchbay.url, "");

  const signIn = new URL((await apiWith(patchbay, asPage)("GET", path)).headers.get("location") ?? "", patchbay.url);
  expect([signIn.pathname, signIn.searchParams.get("next")]).toEqual(["/sign-in", path]);
  expect((await visit(patchbay, bob, link)).body.code).toBe("other_member");
  await visit(
    patchbay,
    ann,
    await authorizeAs("ann", (await visit(patchbay, ann, link)).headers.get("location") ?? ""),
  );
  expect(await notes.whoami(ann)).toBe("ann");
});

test("logging in again switches the account, with a new session and catalog", async () => {
  const notes = await addOAuthServer(patchbay, "legacy");
  await notes.logIn(ann, "work");
  expect(await notes.whoami(ann)).toBe("work");
  await notes.logIn(ann, "home");
  expect(await notes.whoami(ann)).toBe("home");
  expect(await notes.toolsOf(ann)).not.toContain("diary_of_work");
  await expect.poll(() => filledVaults(patchbay)).toBe(1);
});

test("one URL under two names holds two accounts", async () => {
  const work = await addOAuthServer(patchbay, "legacy");
  const home = loginsTo(patchbay, await addForThisTest(patchbay, { url: work.server.url, auth: { type: "oauth2" } }));
  await work.logIn(ann, "work");
  await home.logIn(ann, "home");
  expect(await Promise.all([work, home, work].map((each) => each.whoami(ann)))).toEqual(["work", "home", "work"]);
  await work.logOut(ann);
  expect(await home.whoami(ann)).toBe("home");
});

test.each([
  ["logging out", "POST", "/logout", undefined],
  ["deleting the server", "DELETE", "", undefined],
  ["changing the method", "PUT", "", { auth: { type: "personalKey" } }],
  ["changing the client", "PUT", "", { auth: { type: "oauth2", clientId: "another" } }],
  ["changing the URL", "PUT", "", { url: "https://moved.invalid/mcp" }],
])("%s revokes the tokens and deletes them", async (_name, method, suffix, body) => {
  const notes = await addQuirkyServer(patchbay);
  await notes.logIn(owner);
  expect(filledVaults(patchbay)).toBe(1);

  expect((await owner.api(method, notes.path + suffix, body)).status).toBeLessThan(300);
  await expect.poll(() => notes.provider.revoked.toSorted()).toEqual(notes.provider.issued.toSorted());
  expect(filledVaults(patchbay)).toBe(0);
  expect(await notes.whoami(owner)).not.toBe("quirk");
});

test("a log-out answers once its own tokens are revoked, and leaves other vaults to the sweep", async () => {
  const notes = await addQuirkyServer(patchbay);
  await notes.logIn(owner);
  // Not the owner's login, but one whose vault is waiting to be emptied.
  writeStored(patchbay, "insert into retired_logins (id, revoke) values ('anothers', 1)");
  await notes.logOut(owner);
  expect(notes.provider.revoked.toSorted()).toEqual(notes.provider.issued.toSorted());
  expect(storedRows(patchbay).retired_logins).toMatchObject([{ id: "anothers" }]);
});

test("logging out deletes even when the provider is gone", async () => {
  const notes = await addOAuthServer(patchbay);
  await notes.logIn(ann);
  await notes.provider.stop();
  expect((await notes.logOut(ann)).status).toBe(204);
  expect(await notes.toolsOf(ann)).toEqual(["patchbay_login"]);
  expect(filledVaults(patchbay)).toBe(0);
});

test("other changes keep logins, and new endpoints drop the client secret too", async () => {
  const notes = await addQuirkyServer(patchbay, {}, { clientId: "id", clientSecret: "a secret" });
  await notes.logIn(owner);
  await owner.api("PUT", notes.path, {
    title: "Notes",
    headers: { "X-Team": "a" },
    auth: { type: "oauth2", scopes: ["b"] },
  });
  expect(await notes.whoami(owner)).toBe("quirk");

  const elsewhere = { authorizationUrl: "https://other.invalid/authorize", tokenUrl: "https://other.invalid/token" };
  const { body } = await owner.api("PUT", notes.path, { auth: { type: "oauth2", ...elsewhere } });
  expect(body).toMatchObject({
    auth: { clientId: "id", hasClientSecret: false, scopes: ["b"] },
    login: { state: "signed_out" },
  });
});

test("a test without a login says so, and is not held against the server", async () => {
  const notes = await addOAuthServer(patchbay);
  await notes.logIn(ann);
  expect((await owner.api("POST", `${notes.path}/test`)).body).toMatchObject({ status: "failed", code: "needs_login" });
  expect((await owner.api("GET", notes.path)).body.status).toBe("connected");
});

describe("personal keys", () => {
  const keys: Record<string, string> = { "key-of-ann": "ann", "key-of-bob": "bob" };
  async function arrange() {
    const server = await forThisTest(
      startProtectedServer({ verify: (key) => (keys[key] ? { accountId: keys[key] } : undefined) }, "legacy"),
    );
    const notes = loginsTo(
      patchbay,
      await addForThisTest(patchbay, { url: server.url, auth: { type: "personalKey" } }),
    );
    return {
      ...notes,
      server,
      enter: (member: typeof ann, apiKey: string) => member.api("PUT", `${notes.path}/login`, { apiKey }),
    };
  }

  test("make each call run as its member, and are never shown or stored readable", async () => {
    const notes = await arrange();
    const entered = await notes.enter(ann, "key-of-ann\n");
    expect(entered.body).toMatchObject({ status: "connected", login: { state: "signed_in" } });
    expect(failureText(await notes.call(bob))).toMatch(/personal API key.*\/login/);
    expect((await notes.begin(bob)).headers.get("location")).toMatch(/\/connections\?login=/);

    await notes.enter(bob, "key-of-bob");
    expect(await Promise.all([ann, bob].map(notes.whoami))).toEqual(["ann", "bob"]);
    expect(entered.text + storedText(patchbay)).not.toContain("key-of-");
    await notes.logOut(ann);
    expect(failureText(await notes.call(ann))).toContain("/login");
  });

  test("that the server refuses do not replace one that works", async () => {
    const notes = await arrange();
    await notes.enter(ann, "key-of-ann");
    const refused = await notes.enter(ann, "key-of-nobody");
    expect(refused.body).toMatchObject({ field: "apiKey", error: expect.stringContaining("[secret]") });
    expect(await notes.whoami(ann)).toBe("ann");
  });
});

test.each([
  [{ apiKey: "k" }, {}, "auth.apiKey"],
  [{}, { Authorization: "Basic v" }, "headers.Authorization"],
  [{ clientSecret: "s" }, {}, "auth.clientId"],
  [{ tokenUrl: "https://a.invalid/token" }, {}, "auth.authorizationUrl"],
  [{ tokenUrl: "https://a.invalid/token", authorizationUrl: "javascript:alert(1)" }, {}, "auth.authorizationUrl"],
  [{ scopes: "read write" }, {}, "auth.scopes"],
  [{ scopes: ["read write"] }, {}, "auth.scopes.0"],
  ...["state", "redirect_uri", "code_challenge", "Code_Challenge_Method"].map((name) => [
    { authorizationParams: { [name]: "x" } },
    {},
    `auth.authorizationParams.${name}`,
  ]),
])("OAuth settings %j with the headers %j are refused at %s", async (auth, headers, field) => {
  const input = {
    name: "refused",
    type: "http",
    url: "https://a.invalid/mcp",
    headers,
    auth: { type: "oauth2", ...(auth as object) },
  };
  expect(await owner.api("POST", "/api/mcp/servers", input)).toMatchObject({ status: 400, body: { field } });
});
