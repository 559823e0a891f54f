import { existsSync, rmSync } from "node:fs";
import { join } from "node:path";
import { expect, test } from "vitest";
import { freePort } from "../cli/launcher/ports.ts";
import { codexEntries, homeAt } from "./support/bridge.ts";
import { connect } from "./support/clients.ts";
import { addMember, addOrganization, apiWith } from "./support/members.ts";
import { type Json, startPatchbay } from "./support/patchbay.ts";
import { textOf } from "./support/rpc.ts";
import { forThisTest } from "./support/setup.ts";
import { settled, stdioFields, temporaryFolder, writeFiles } from "./support/stdio.ts";
import { storedRows } from "./support/stored.ts";

test("once the operator has switched it on, the launcher keeps Codex current", async () => {
  const home = temporaryFolder();
  const patchbay = await forThisTest(startPatchbay({ env: { ...homeAt(home), CODEX_HOME: "", SIGNUP: "open" } }));
  const switchTo = (enabled: boolean, api = patchbay.api) => api("PUT", "/api/sync/codex", { enabled });
  const lastResult = async () => (await patchbay.api("GET", "/api/sync")).body[0].lastResult;
  const keys = async (): Promise<Json[]> =>
    (await patchbay.api("GET", "/api/keys")).body.filter(({ name }: Json) => name.startsWith("Codex"));
  const expectEntries = (...names: string[]) => expect.poll(() => Object.keys(codexEntries(home))).toEqual(names);
  const add = async (name: string) => settled(patchbay, (await patchbay.addServer(stdioFields({ name }))).id);
  const first = `/api/mcp/servers/${(await add("first")).id}`;

  writeFiles(home, { ".codex/config.toml": "" });
  for (const { api } of [await addMember(patchbay), await addOrganization(patchbay)]) {
    expect([(await api("GET", "/api/sync")).body, (await switchTo(true, api)).status]).toEqual([[], 404]);
  }
  expect((await apiWith(patchbay)("GET", "/api/sync/source")).status).toBe(401);
  await expectEntries();

  const on = await switchTo(true);
  expect(on.body).toMatchObject({ enabled: true, lastResult: { entries: { added: ["patchbay-first"] } } });
  expect(on.text).not.toContain("pb_");
  expect(await keys()).toMatchObject([{ scopes: ["mcp"] }]);
  const client = await connect("legacy", codexEntries(home)["patchbay-first"]);
  expect(textOf(await client.call("echo", { text: "hello" }))).toBe("hello");
  await patchbay.api("PATCH", `${first}/toggle`);
  await expectEntries();

  // Neither a broken file nor a missing client is a record's concern.
  writeFiles(home, { ".codex/config.toml": "[" });
  const second = await add("second");
  expect(second.status).toBe("connected");
  await expect.poll(lastResult).toMatchObject({ status: "failed", reason: expect.stringContaining("not valid TOML") });
  rmSync(join(home, ".codex"), { recursive: true });
  await patchbay.restart({ PATH: "/nowhere" });
  await expect.poll(lastResult).toMatchObject({ status: "skipped" });
  expect([existsSync(join(home, ".codex")), (await switchTo(true)).status]).toEqual([false, 409]);
  writeFiles(home, { ".codex/config.toml": "" });
  await patchbay.api("PATCH", `${first}/toggle`);
  await expectEntries("patchbay-first", "patchbay-second");
  await patchbay.api("DELETE", `/api/mcp/servers/${second.id}`);
  await expectEntries("patchbay-first");

  const PORT = String(await freePort());
  await patchbay.restart({ PORT });
  patchbay.url = `http://127.0.0.1:${PORT}`;
  await expect.poll(() => codexEntries(home)["patchbay-first"]?.args).toContain(patchbay.url);

  await patchbay.api("DELETE", `/api/keys/${(await keys())[0].id}`);
  await expect.poll(lastResult).toMatchObject({ status: "failed", reason: expect.stringContaining("revoked") });
  const [again, off] = [await switchTo(true), await switchTo(false)];
  expect(again.body.lastResult.status).toBe("synchronized");
  expect([codexEntries(home), await keys()]).toEqual([{}, []]);
  const eventsOf = ({ headers }: typeof on) =>
    storedRows(patchbay).audit_events.filter((event: Json) => event.request_id === headers.get("x-request-id"));
  expect([again, off].map(eventsOf)).toMatchObject([[{ action: "key.created" }], [{ action: "key.revoked" }]]);
});
