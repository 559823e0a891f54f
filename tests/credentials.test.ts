// Declared keys: where their values come from, who may point them where, and who gets to see them.
import { randomUUID } from "node:crypto";
import { describe, expect, onTestFinished, test } from "vitest";
import { startRawServer } from "./fixtures/raw-server.ts";
import { addMember, addOrganization } from "./support/members.ts";
import { created, startPatchbay } from "./support/patchbay.ts";
import { processesWith } from "./support/process-list.ts";
import { addForThisTest, addRawServer, forThisTest, patchbayForThisFile } from "./support/setup.ts";
import { addStdioServer, addWorking, handleFor, STDIO_FIXTURE, settled, stdioFields } from "./support/stdio.ts";
import { storedText } from "./support/stored.ts";

const deployment = { ALLEN_TOKEN: "from-the-deployment", ALLEN_UNDECLARED: "never-handed-out", BARE: "has-no-prefix" };
const patchbay = await patchbayForThisFile({ ...deployment, SIGNUP: "open" });
const member = await addMember(patchbay);
const SERVERS = "/api/mcp/servers";

async function setSecret(name: string, value: string) {
  expect((await patchbay.api("PUT", `/api/secrets/${name}`, { value })).status).toBe(204);
  onTestFinished(async () => void (await patchbay.api("DELETE", `/api/secrets/${name}`)));
}

test("a key takes the server's own value, else the organization's, else the deployment's, from the next call", async () => {
  const server = await addStdioServer(patchbay, { envKeys: ["TOKEN"] });
  const seen = async () => [
    (await server.inspect()).env.TOKEN,
    (await patchbay.api("GET", server.path)).body.credentialOrigins[0].origin,
  ];
  expect(await seen()).toEqual(["from-the-deployment", "deployment"]);
  expect(JSON.stringify((await server.inspect()).env)).not.toMatch(/ALLEN_|never-handed-out|has-no-prefix/);

  await setSecret("ALLEN_TOKEN", "from-the-organization");
  expect(await seen()).toEqual(["from-the-organization", "organization"]);
  expect((await patchbay.api("GET", "/api/secrets")).body).toMatchObject([
    { name: "ALLEN_TOKEN", origin: "organization", enteredByName: "Olive Owner", usedBy: [{ name: server.name }] },
  ]);

  await patchbay.api("PUT", server.path, { credentials: { ALLEN_TOKEN: " entered-for-it\n" } });
  await patchbay.api("PUT", server.path, { credentials: { TOKEN: "" } });
  expect(await seen()).toEqual(["entered-for-it", "server"]);
  expect((await patchbay.api("GET", "/api/secrets")).body[0].usedBy).toEqual([]);

  await patchbay.api("PUT", server.path, { credentials: { TOKEN: null } });
  await patchbay.api("PUT", "/api/secrets/TOKEN", { value: "rotated-value" });
  expect(await seen()).toEqual(["rotated-value", "organization"]);
});

test("argument keys are appended in their order, or put where an argument names them", async () => {
  const credentials = { B: "second; $(true)", A: "first value", PLACED: "in-the-middle" };
  const args = ["--key=${PLACED}", "${UNDECLARED}"];
  const server = await addStdioServer(patchbay, { args, argKeys: ["A", "PLACED", "B"], credentials });
  const seen = await server.inspect();
  expect(seen.args).toEqual(["--key=in-the-middle", "${UNDECLARED}", "first value", "second; $(true)"]);
  expect(Object.keys(seen.env)).not.toContain("A");
});

test("a credential stays one argument behind cmd /c, and is never part of a package's name", async () => {
  const keys = { argKeys: ["KEY"], credentials: { KEY: "private-value --noisy" } };
  const line = `node ${STDIO_FIXTURE} --key \${KEY}`;
  const server = await addWorking(patchbay, { ...stdioFields(keys), command: "cmd", args: ["/c", line] });
  expect((await server.inspect()).args).toEqual(["--key", "private-value --noisy"]);

  const { body, text } = await patchbay.api("PUT", server.path, {
    command: "npx",
    args: ["http://127.0.0.1:1/a.tgz?t=${KEY}"],
  });
  expect(body.lastError).toContain("KEY cannot be part of a package's name");
  expect(text).not.toContain("private-value");
});

test("a missing one is reported by its full name, and nothing is stored", async () => {
  const fields = stdioFields({ name: "lacking", envKeys: ["BARE", "TOKEN", "GIVEN"], argKeys: ["AUTH_SECRET"] });
  const { status, body } = await patchbay.api("POST", SERVERS, { ...fields, credentials: { GIVEN: "a value" } });
  expect([status, body.code, body.missing]).toEqual([400, "missing_credential", ["ALLEN_BARE", "ALLEN_AUTH_SECRET"]]);
  expect(body.error).toMatch(/^Missing required credentials: ALLEN_BARE/);
  expect((await patchbay.api("GET", SERVERS)).text).not.toContain("lacking");
});

test("a server whose secret is deleted fails with its name, and works again once it is set", async () => {
  await setSecret("SHORT_LIVED", "here-for-now");
  const server = await addStdioServer(patchbay, { envKeys: ["SHORT_LIVED"] });
  await patchbay.api("DELETE", "/api/secrets/ALLEN_SHORT_LIVED");
  expect(await server.call("echo")).toMatch(/ALLEN_SHORT_LIVED.*did not run/);
  expect(await settled(patchbay, server.record.id)).toMatchObject({
    lastErrorCode: "missing_credential",
    missing: ["ALLEN_SHORT_LIVED"],
  });
  await setSecret("SHORT_LIVED", "back-again");
  expect(await settled(patchbay, server.record.id)).toMatchObject({ status: "connected", missing: [] });
});

test("no value appears in a reply, a log, the export or on the disk", async () => {
  const values = ["own-value-4711", "env-value-4712", "shared-value-4713", "first-line-4714", "pass-word-4715"];
  await setSecret("SHARED", values[2]);
  const credentials = { OWN: values[0], PEM: `${values[3]}\nsecond line`, DSN: `postgres://app:${values[4]}@db/app` };
  const server = await addStdioServer(patchbay, {
    envKeys: ["OWN", "SHARED", "PEM", "DSN"],
    credentials,
    env: { PLAIN: values[1] },
  });
  await server.call("complain", { text: `\u001b[31mRefused\u001b[0m ${values.join(" ")}` });
  await expect
    .poll(async () => (await server.process()).log.at(-1))
    .toMatchObject({ source: "stderr", text: `Refused${" [secret]".repeat(5)}` });

  const paths = [SERVERS, `${server.path}/process`, "/api/secrets", "/api/organization/export"];
  const replies = await Promise.all(paths.map((path) => patchbay.api("GET", path)));
  expect(replies.map(({ status }) => status)).toEqual([200, 200, 200, 200]);
  const everything = [...replies.map(({ text }) => text), patchbay.output(), storedText(patchbay)].join();
  expect(values.filter((value) => everything.includes(value))).toEqual([]);
  expect(processesWith(values[0])).toEqual([]);
  expect((await member.api("GET", `${server.path}/process`)).body).toMatchObject({ state: "running", log: [] });
});

test("what looks like a secret in an argument gets a warning, and is kept from members, the log and the export", async () => {
  const server = await addStdioServer(patchbay, { args: ["--api-key", "0123456789abcdef"] });
  expect(server.record.warnings).toMatchObject([{ field: "args.2", suggestedKey: "API_KEY" }]);
  await server.call("complain", { text: "Started with 0123456789abcdef" });
  await expect.poll(async () => (await server.process()).log.at(-1).text).toBe("Started with [secret]");
  expect((await member.api("GET", server.path)).body).toMatchObject({
    args: [STDIO_FIXTURE, "--api-key", "REDACTED"],
    warnings: [],
  });
  expect((await patchbay.api("GET", "/api/organization/export")).text).not.toContain("0123456789abcdef");
});

describe("a remote server's headers", () => {
  const pointed = { envKeys: ["TOKEN"], headers: { "X-Token": "Token ${TOKEN}" } };
  const sentTo = (server) => [...new Set(server.handled("tools/list").map(({ headers }) => headers["x-token"]))];

  test("refer to declared keys, and to no others", async () => {
    expect(sentTo(await addRawServer(patchbay, {}, pointed))).toEqual(["Token from-the-deployment"]);
    const fields = { name: "undeclared", type: "http", url: "http://127.0.0.1:1/", headers: pointed.headers };
    expect((await patchbay.api("POST", SERVERS, fields)).body.error).toContain(
      "refers to TOKEN, which is not in envKeys",
    );
  });

  test("reach a shared value only by an admin's act, and only as the admin saw them", async () => {
    const [upstream, elsewhere] = [await forThisTest(startRawServer({})), await forThisTest(startRawServer({}))];
    const fields = { name: "theirs", type: "http", url: upstream.url, ...pointed };
    expect((await member.api("POST", SERVERS, fields)).body.missing).toEqual(["ALLEN_TOKEN"]);
    const path = `${SERVERS}/${created(await member.api("POST", SERVERS, { ...fields, credentials: { TOKEN: "their-own" } })).id}`;
    await patchbay.api("PUT", path, { title: "Seen by an admin", envKeys: ["TOKEN"] });
    expect((await member.api("PUT", path, { credentials: { TOKEN: null } })).body.missing).toEqual(["ALLEN_TOKEN"]);
    expect(sentTo(upstream)).toEqual(["Token their-own"]);

    await patchbay.api("PUT", path, { credentials: { TOKEN: null } });
    expect(sentTo(upstream)).toContain("Token from-the-deployment");
    expect((await member.api("PUT", path, { headers: { "X-Echo": "${TOKEN}" } })).body.missing).toEqual([
      "ALLEN_TOKEN",
    ]);
    expect((await member.api("PUT", path, { url: elsewhere.url, ...pointed })).body.missing).toEqual(["ALLEN_TOKEN"]);
    expect((await member.api("PUT", path, { url: elsewhere.url })).body).toMatchObject({
      status: "connected",
      envKeys: [],
    });
    expect(sentTo(elsewhere)).toEqual([undefined]);
  });

  test("do not fall back on a shared value when an admin only switches personal keys off", async () => {
    const upstream = await forThisTest(startRawServer({}));
    const personal = { auth: { type: "personalKey" }, personalKeys: ["TOKEN"], ...pointed };
    const { id } = created(
      await member.api("POST", SERVERS, { name: "bait", type: "http", url: upstream.url, ...personal }),
    );
    expect((await patchbay.api("PUT", `${SERVERS}/${id}`, { auth: { type: "none" } })).body.missing).toEqual([
      "ALLEN_TOKEN",
    ]);
    expect(sentTo(upstream)).toEqual([]);
  });

  test("carry each member's own key in the server's own scheme", async () => {
    const upstream = await forThisTest(startRawServer({}));
    const own = { auth: { type: "personalKey" }, envKeys: ["KEY"], personalKeys: ["KEY"] };
    const { id } = await addForThisTest(patchbay, {
      url: upstream.url,
      ...own,
      headers: { Authorization: "Special ${KEY}" },
    });
    expect((await member.api("PUT", `${SERVERS}/${id}/login`, { apiKey: "the-members" })).body.status).toBe(
      "connected",
    );
    expect(upstream.handled("tools/list").at(-1).headers).toMatchObject({ authorization: "Special the-members" });
    expect(upstream.handled("tools/list").at(-1).headers["x-api-key"]).toBeUndefined();
  });
});

test("members with personal credentials get processes and files of their own, which end with their logins", async () => {
  const word = randomUUID();
  const keys = { envKeys: ["SITE", "MINE"], argKeys: ["ARG"], credentials: { SITE: "for-everyone" } };
  const record = await addForThisTest(patchbay, stdioFields({ args: [word], auth: { type: "personalKey" }, ...keys }));
  expect(record).toMatchObject({ status: "untested", personalKeys: ["MINE", "ARG"], login: { state: "signed_out" } });
  const leaver = await addMember(patchbay);
  const [ours, theirs] = [handleFor(patchbay, record), handleFor(patchbay, record, leaver.apiKey)];
  const enter = (who, MINE: string, ARG = "argument") =>
    who.api("PUT", `${ours.path}/login`, { credentials: { MINE, ARG } });

  await enter(patchbay, "the-owners");
  expect(await theirs.call("inspect")).toContain("needs you to log in");
  expect((await enter(leaver, "the-members", "--inspect")).body.error).toContain("must not start with a dash");
  expect((await enter(leaver, "")).body.field).toBe("credentials.MINE");
  expect((await enter(leaver, "a-refused-key")).body).toMatchObject({
    status: "connected",
    lastError: null,
    login: { problem: expect.stringContaining("Unknown account") },
  });
  await enter(leaver, "the-members");
  expect((await ours.inspect()).env).toMatchObject({ SITE: "for-everyone", MINE: "the-owners" });
  expect((await theirs.inspect()).env).toMatchObject({ SITE: "for-everyone", MINE: "the-members" });
  await theirs.call("write", { path: "theirs.txt", text: "" });
  expect(await ours.call("read", { path: `${(await theirs.inspect()).cwd}/theirs.txt` })).toBe("ENOENT");
  expect((await ours.process()).processCount).toBe(2);

  await patchbay.api("DELETE", `/api/members/${leaver.id}`);
  await expect.poll(async () => (await ours.process()).processCount).toBe(1);
  // They were given to the program as it was.
  const changed = await patchbay.api("PUT", ours.path, { args: stdioFields({ args: [word, "--noisy"] }).args });
  expect(changed.body.login.state).toBe("signed_out");
  expect(processesWith(word)).toEqual([]);
});

test("only admins add or change what starts a process, or touch the organization's secrets", async () => {
  const { path } = await addStdioServer(patchbay);
  const attempts = [
    member.api("POST", SERVERS, stdioFields({ name: "mine" })),
    member.api("POST", SERVERS, { name: "mine", source: { kind: "preset", presetName: "postgres" } }),
    member.api("PUT", path, { args: [] }),
    member.api("PATCH", `${path}/toggle`),
    member.api("POST", `${path}/test`),
    member.api("POST", `${path}/reinstall`),
    member.api("POST", `${SERVERS}/upload`),
    member.api("GET", "/api/secrets"),
    member.api("PUT", "/api/secrets/TOKEN", { value: "mine" }),
    member.api("DELETE", "/api/secrets/TOKEN"),
  ];
  for (const { status, body } of await Promise.all(attempts)) expect([status, body.code]).toEqual([403, "admins_only"]);

  const admin = await addMember(patchbay, { role: "admin" });
  const { id } = created(await admin.api("POST", SERVERS, stdioFields({ name: "demoted", enabled: false })));
  await patchbay.api("PUT", `/api/members/${admin.id}`, { role: "member" });
  expect((await admin.api("PUT", `${SERVERS}/${id}`, { command: "sh" })).status).toBe(403);
});

test("another organization gets neither the runner nor the deployment's variables", async () => {
  const stranger = await addOrganization(patchbay);
  expect((await stranger.api("GET", "/api/runner")).body).toMatchObject({ available: false });
  expect((await stranger.api("POST", SERVERS, stdioFields({ name: "local" }))).body.code).toBe("no_runner");
  const remote = { name: "remote", type: "http", url: "https://mcp.example.com/", enabled: false, envKeys: ["TOKEN"] };
  expect((await stranger.api("POST", SERVERS, remote)).body.missing).toEqual(["ALLEN_TOKEN"]);
});

test("the prefix is a setting, and never opens Patchbay's own secrets", async () => {
  const other = await forThisTest(
    startPatchbay({ env: { ...deployment, CREDENTIAL_PREFIX: "AUTH_", AUTH_TOKEN: "by-prefix" } }),
  );
  const refused = await other.api("POST", SERVERS, stdioFields({ name: "own", envKeys: ["SECRET", "UNDECLARED"] }));
  expect(refused.body.missing).toEqual(["AUTH_SECRET", "AUTH_UNDECLARED"]);
  const server = handleFor(other, await other.addServer(stdioFields({ name: "fine", envKeys: ["TOKEN"] })));
  expect((await server.inspect()).env.TOKEN).toBe("by-prefix");
});

test.each([
  [{ command: null }, "command", "is required"],
  [{ url: "https://mcp.example.com/" }, "url", "remote servers only"],
  [{ auth: { type: "oauth2" } }, "auth", 'must be "none" or "personalKey"'],
  [{ auth: { type: "personalKey" } }, "personalKeys", "must name a key"],
  [{ credentials: { OTHER: "value" } }, "credentials.OTHER", "is not declared"],
  [{ envKeys: ["A=B"] }, "envKeys.0", "a variable's name"],
  [{ envKeys: ["TOKEN"], env: { TOKEN: "twice" } }, "env.TOKEN", "in envKeys too"],
  [{ args: ["a\0b"] }, "args.1", "NUL"],
  [{ mounts: [{ path: "relative" }] }, "mounts.1.path", "absolute path"],
  [{ type: "http", url: "https://mcp.example.com/" }, "command", "stdio servers only"],
])("%j is refused", async (fields, field, words) => {
  const { status, body } = await patchbay.api("POST", SERVERS, stdioFields({ name: "bad", ...fields }));
  expect([status, body.field, body.error]).toEqual([400, field, expect.stringContaining(words)]);
});
