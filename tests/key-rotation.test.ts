import { setTimeout as sleep } from "node:timers/promises";
import { decodeProtectedHeader } from "jose";
import { expect, test } from "vitest";
import { ownCommand } from "../cli/launcher/paths.ts";
import { loadSecrets, randomSecret, saveSecrets } from "../cli/launcher/secrets.ts";
import { limits } from "../workers/platform/limits.ts";
import { startRawServer } from "./fixtures/raw-server.ts";
import { QUICK_CHECKS } from "./support/health.ts";
import { addOAuthServer, addQuirkyServer, loginsTo, visit } from "./support/logins.ts";
import { maintain } from "./support/maintenance.ts";
import { addMember, addOrganization } from "./support/members.ts";
import { scriptedModel } from "./support/models.ts";
import { addWebhook } from "./support/notifications.ts";
import { created, launcherEnv, type Patchbay, startPatchbay } from "./support/patchbay.ts";
import { descendantsOf, processes, workerdsOf } from "./support/process-list.ts";
import { startProcess } from "./support/processes.ts";
import { addForThisTest, addRawServer, forThisTest } from "./support/setup.ts";
import { startSso } from "./support/sso.ts";
import { storedRows, writeStored } from "./support/stored.ts";

const SEALED = /eyJ[\w-]+\.\.[\w-]+\.[\w-]*\.[\w-]+/g;

/** By the look of the values, so that a column counts whatever its name is. */
function keysInUse(patchbay: Patchbay): unknown[] {
  const values = JSON.stringify(storedRows(patchbay)).match(SEALED) ?? [];
  return [...new Set(values.map((value) => decodeProtectedHeader(value).kid))];
}

function setKeys({ dataDir }: Patchbay, ...keys: string[]): void {
  saveSecrets(dataDir, { ...loadSecrets(dataDir), SEALING_KEYS: keys.join(",") });
}

/** Stores a secret of every kind, and returns a check that uses them. */
async function storeSecrets(patchbay: Patchbay): Promise<() => Promise<void>> {
  const [ann, bob] = [await addMember(patchbay), await addMember(patchbay)];
  const notes = await addOAuthServer(patchbay);
  await notes.logIn(ann);
  const wayBack = await notes.authorize(bob);
  const keyed = await addRawServer(patchbay, {}, { auth: { type: "apiKey", apiKey: "the-servers" } });
  await patchbay.api("PUT", "/api/secrets/SHARED", { value: "the-organizations" });
  const upstream = await forThisTest(startRawServer({}));
  const shared = { envKeys: ["SHARED"], headers: { "X-Shared": "${SHARED}" } };
  const record = await addForThisTest(patchbay, { url: upstream.url, auth: { type: "personalKey" }, ...shared });
  const personal = loginsTo(patchbay, record);
  await ann.api("PUT", `${personal.path}/login`, { apiKey: "the-members" });
  const sso = await forThisTest(startSso(patchbay));
  await sso.configure({ autoJoin: true });
  const webhook = await addWebhook(patchbay);
  const model = await scriptedModel(patchbay, { defaultModel: "scripted" });
  await forThisTest({ stop: model.close });
  created(await patchbay.api("POST", "/api/repos", { name: "private", url: upstream.url, token: "the-repositorys" }));

  return async () => {
    expect(await notes.whoami(ann)).toBe(ann.name);
    notes.server.refuseLastToken();
    expect(await notes.whoami(ann)).toBe(ann.name);
    await visit(patchbay, bob, wayBack);
    expect(await notes.whoami(bob)).toBe(bob.name);
    await patchbay.api("POST", `${keyed.path}/test`);
    expect(keyed.handled("tools/list")).toHaveLength(2);
    await personal.call(ann, "echo");
    expect(upstream.handled("tools/call")[0].headers).toMatchObject({
      authorization: "Bearer the-members",
      "x-shared": "the-organizations",
    });
    expect((await sso.signIn("carol")).reason).toBeNull();
    await patchbay.api("POST", `${webhook.path}/test`);
    await expect.poll(() => webhook.verified().length).toBeGreaterThan(0);
    model.reply = () => "Here.";
    expect((await patchbay.api("POST", "/api/providers/claude/test", {})).body).toMatchObject({ ok: true });
  };
}

test("one command replaces the key, and every login and secret works without the old one", async () => {
  const patchbay = await forThisTest(startPatchbay());
  const useSecrets = await storeSecrets(patchbay);
  const settings = { DATA_DIR: patchbay.dataDir };
  const before = loadSecrets(patchbay.dataDir);
  expect(await maintain(settings, "rotate-key")).toEqual({ code: 1, output: expect.stringContaining("Stop it first") });
  expect(loadSecrets(patchbay.dataDir)).toEqual(before);

  await patchbay.halt();
  const { code, output } = await maintain(settings, "rotate-key", "--json");
  expect(code, output).toBe(0);
  const report = JSON.parse(output);
  expect(report).toMatchObject({ remaining: 0, unreadable: 0 });
  const after = loadSecrets(patchbay.dataDir);
  expect(after).toEqual({ ...before, SEALING_KEYS: expect.stringMatching(/^[\w-]{43}$/) });
  expect(after.SEALING_KEYS).not.toBe(before.SEALING_KEYS);

  await patchbay.restart();
  expect(keysInUse(patchbay)).toEqual([report.keyIds[0]]);
  await useSecrets();
});

// What is begun then would be cut off a moment later, and a token that is renewed but not stored ends its login.
test("no login is renewed and no server is checked meanwhile, and both go on afterwards", async () => {
  const patchbay = await forThisTest(startPatchbay({ env: QUICK_CHECKS }));
  const server = await addRawServer(patchbay);
  const notes = await addQuirkyServer(patchbay, { tokens: { refresh_expires_in: 2 } });
  await notes.logIn(await addMember(patchbay));
  await patchbay.halt();
  await sleep(2000);
  const sent = () => ({ checks: server.requests.length, refreshes: notes.provider.refreshes().length });
  const before = sent();

  const settings = { DATA_DIR: patchbay.dataDir };
  expect(await maintain(settings, "rotate-key")).toMatchObject({ code: 0 });
  expect(sent()).toEqual(before);
  await patchbay.restart();
  await expect.poll(() => sent().checks).toBeGreaterThan(before.checks);
  await expect.poll(() => sent().refreshes).toBeGreaterThan(before.refreshes);
});

test("a rotation that is killed outright leaves no workerd behind", async () => {
  const patchbay = await forThisTest(startPatchbay());
  await patchbay.halt();
  const env = launcherEnv({ DATA_DIR: patchbay.dataDir });
  const rotation = startProcess(ownCommand.command, [...ownCommand.args, "rotate-key"], env);
  await expect.poll(() => workerdsOf(rotation.pid), { interval: 20, timeout: 40_000 }).toHaveLength(1);
  const [workerd] = workerdsOf(rotation.pid);
  // Held still, it cannot finish first.
  process.kill(workerd, "SIGSTOP");
  await expect.poll(() => descendantsOf(rotation.pid).length).toBe(2);
  process.kill(rotation.pid, "SIGKILL");
  await expect.poll(() => processes().some(({ pid, isZombie }) => pid === workerd && !isZombie)).toBe(false);
});

test("the operator re-seals all organizations while it runs, and is told what no key opens", async () => {
  const patchbay = await forThisTest(startPatchbay({ env: { SIGNUP: "open" } }));
  const useSecrets = await storeSecrets(patchbay);
  const [member, stranger] = [await addMember(patchbay), await addOrganization(patchbay)];
  for (let n = 0; n <= limits.resealedPerStep; n++)
    await stranger.api("PUT", `/api/secrets/N${n}`, { value: "theirs" });
  writeStored(patchbay, "update organization_secrets set sealed = 'damaged' where key = 'N0'");
  expect((await member.api("POST", "/api/operator/reseal")).status).toBe(403);
  expect((await stranger.api("POST", "/api/operator/reseal")).status).toBe(404);
  expect((await patchbay.api("POST", "/api/operator/reseal?cursor=x")).status).toBe(400);

  const key = randomSecret();
  setKeys(patchbay, key, loadSecrets(patchbay.dataDir).SEALING_KEYS);
  await patchbay.restart();
  const { revisions } = storedRows(patchbay);
  const service = { PATCHBAY_URL: patchbay.url, PATCHBAY_API_KEY: patchbay.apiKey };
  const { code, output } = await maintain(
    { ...service, PATCHBAY_CONFIG_DIR: patchbay.dataDir },
    "rotate-key",
    "--remote",
  );
  expect(code, output).toBe(0);
  expect(output).toContain("No key opens 1 in organization_secrets.sealed.");
  expect(output).toContain("can now be removed");
  expect(keysInUse(patchbay)).toEqual([/key (\S+):/.exec(output)?.[1]]);
  // An isolate can outlive a change of secrets, so it must let go of the values that it holds under the old key.
  for (const before of revisions) expect(storedRows(patchbay).revisions).not.toContainEqual(before);

  setKeys(patchbay, key);
  await patchbay.restart();
  await useSecrets();
});
