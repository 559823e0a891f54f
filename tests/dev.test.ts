import { cpSync, mkdtempSync, readFileSync, rmSync, symlinkSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { expect, onTestFinished, test } from "vitest";
import { root } from "../cli/launcher/paths.ts";
import { freePort } from "../cli/launcher/ports.ts";
import { apiWith, cookieOf } from "./support/members.ts";
import { followLive } from "./support/notifications.ts";
import { launcherEnv, READY } from "./support/patchbay.ts";
import { startProcess } from "./support/processes.ts";
import { forThisTest } from "./support/setup.ts";

const FILES = ["package.json", "package-lock.json", "tools.env", "tsconfig.base.json", "wrangler.toml"];

/** A copy, since the test edits sources that other tests are built from. */
function copyCheckout(): string {
  const copy = mkdtempSync(join(tmpdir(), "patchbay-"));
  onTestFinished(() => rmSync(copy, { recursive: true, force: true }));
  for (const path of ["cli", "migrations", "runner", "web", "workers", ...FILES]) {
    cpSync(join(root, path), join(copy, path), { recursive: true });
  }
  symlinkSync(join(root, "node_modules"), join(copy, "node_modules"));
  return copy;
}

test("the development server follows changes to the Worker and the dashboard", { timeout: 180_000 }, async () => {
  const copy = copyCheckout();
  const env = launcherEnv({ PORT: String(await freePort()), SETUP_TOKEN: "a-token-for-development" });
  const dev = await forThisTest(startProcess(process.execPath, ["--env-file=tools.env", "cli/dev.ts"], env, copy));
  await dev.printed(READY);
  const url = `http://127.0.0.1:${env.PORT}`;
  const read = async (path: string) => (await fetch(url + path)).text();

  const account = { token: env.SETUP_TOKEN, email: "dev@example.com", password: "correct horse battery", name: "Dev" };
  const cookie = cookieOf(await apiWith({ url })("POST", "/api/setup", account));
  const { organization } = (await apiWith({ url }, { cookie })("GET", "/api/me")).body;
  expect(await followLive(url, { cookie, organizationId: organization.id })).toEqual([]);

  for (const [file, path, words] of [
    ["workers/accounts/sign-in-routes.ts", "/api/openapi.json", "Find out whether anyone may sign up"],
    ["web/accounts/sign-in-page.tsx", "/accounts/sign-in-page.tsx", "Create an account"],
  ]) {
    expect(await read(path)).toContain(words);
    writeFileSync(join(copy, file), readFileSync(join(copy, file), "utf8").replace(words, "Words just edited"));
    await expect.poll(() => read(path), { timeout: 60_000, interval: 500 }).toContain("Words just edited");
  }
});
