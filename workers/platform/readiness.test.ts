import { createExecutionContext } from "cloudflare:test";
import { env } from "cloudflare:workers";
import { expect, test } from "vitest";
import worker from "../index.ts";
import { seal, unseal } from "./sealing.ts";

const WEAK_KEY = "A".repeat(43);

const get = (path: string, settings: object) =>
  worker.fetch(new Request(env.PUBLIC_URL + path), { ...env, ...settings }, createExecutionContext());

test.each([
  [{ AUTH_SECRET: undefined }, "AUTH_SECRET is not set."],
  [{ AUTH_SECRET: "hunter2" }, "AUTH_SECRET is too weak: it must have at least 32 characters."],
  [{ AUTH_SECRET: "secret".repeat(8) }, "AUTH_SECRET is too weak: it must be random."],
  [{ SEALING_KEYS: WEAK_KEY }, "SEALING_KEYS is too weak: it must be random."],
  [{ SEALING_KEYS: `${env.SEALING_KEYS},` }, "SEALING_KEYS must be comma-separated keys of 32 bytes in base64url."],
  [{ SEALING_KEYS: "", PUBLIC_URL: undefined }, "SEALING_KEYS is not set. PUBLIC_URL is not set."],
  [
    { PUBLIC_URL: "https://patchbay.example/" },
    "PUBLIC_URL must be an http or https address in lower case, with no path or trailing slash.",
  ],
])("with %o nothing is served, even after sound settings were", async (settings, fault) => {
  expect((await get("/mcp", {})).status).toBe(401);
  for (const path of ["/mcp", "/api/setup", "/healthz"]) {
    const response = await get(path, settings);
    expect(response.status).toBe(503);
    expect(await response.json()).toMatchObject({
      code: "not_configured",
      error: `Patchbay is not configured. ${fault}`,
    });
  }
});

test("a weak key may still open what it sealed", async () => {
  expect((await get("/mcp", { SEALING_KEYS: `${env.SEALING_KEYS},${WEAK_KEY}` })).status).toBe(401);
});

test("a key with base64's padding is taken, since what it sealed names it as it is written", async () => {
  const padded = { SEALING_KEYS: `${env.SEALING_KEYS}=` };
  const place = { purpose: "login", organizationId: "o", recordId: "r", field: "f" } as const;
  expect(await unseal(padded, place, await seal(padded, place, "kept"))).toBe("kept");
  expect((await get("/mcp", padded)).status).toBe(401);
});

test("cron does nothing without the secrets", async () => {
  await env.DB.exec("insert into retired_logins (id, revoke) values ('left-alone', 0)");
  await worker.scheduled({}, { ...env, SEALING_KEYS: undefined });
  expect(await env.DB.prepare("select id from retired_logins").first("id")).toBe("left-alone");
});
