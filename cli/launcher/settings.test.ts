import { resolve } from "node:path";
import { expect, test } from "vitest";
import { readSettings } from "./settings.ts";

test("has a default for everything, and takes an empty variable for an unset one", () => {
  expect(readSettings({ PORT: "", SETUP_TOKEN: "" })).toEqual({
    host: "127.0.0.1",
    port: 8787,
    publicUrl: "http://127.0.0.1:8787",
    dataDir: resolve(".data"),
    setupToken: undefined,
    allowPrivateUrls: "true",
    signup: "invite",
    rateLimitPerMinute: undefined,
    healthIntervalSeconds: 300,
    runnerUrl: undefined,
    credentialPrefix: "ALLEN_",
    credentials: {},
  });
});

test.each([
  [{ PORT: "9000" }, "http://127.0.0.1:9000"],
  [{ PORT: "80" }, "http://127.0.0.1"],
  [{ PUBLIC_URL: "https://Patchbay.example:443/" }, "https://patchbay.example"],
])("with %j the public URL is %s", (environment, publicUrl) => {
  expect(readSettings(environment).publicUrl).toBe(publicUrl);
});

test.each([
  [{ HOST: "localhost", PUBLIC_URL: "http://localhost:8787" }, "true"],
  [{ HOST: "::1", PUBLIC_URL: "http://[::1]:8787" }, "true"],
  [{ HOST: "0.0.0.0" }, "false"],
  [{ PUBLIC_URL: "https://patchbay.example" }, "false"],
  [{ PUBLIC_URL: "http://127.0.0.1.example" }, "false"],
  [{ ALLOW_PRIVATE_URLS: "FALSE" }, "false"],
  [{ HOST: "0.0.0.0", ALLOW_PRIVATE_URLS: "true" }, "true"],
  [{ ALLOW_PRIVATE_URLS: "Tools.internal, 10.0.0.7" }, "tools.internal,10.0.0.7"],
  [{ ALLOW_PRIVATE_URLS: "127.0.0.1:3000,[::1]:3000,[::1]" }, "127.0.0.1:3000,[::1]:3000,[::1]"],
])("with %j private URLs are allowed: %s", (environment, allowed) => {
  expect(readSettings(environment).allowPrivateUrls).toBe(allowed);
});

test.each([
  ["PORT", "0"],
  ["RUNNER_URL", "runner.example"],
  ["CREDENTIAL_PREFIX", "MY PREFIX"],
  ["PORT", "65536"],
  ["PORT", "80.5"],
  ["HOST", "http://localhost"],
  ["PUBLIC_URL", "patchbay.example"],
  ["PUBLIC_URL", "ftp://patchbay.example"],
  ["PUBLIC_URL", "https://example.com/patchbay"],
  ["ALLOW_PRIVATE_URLS", "1"],
  ["ALLOW_PRIVATE_URLS", "no"],
  ["ALLOW_PRIVATE_URLS", "http://tools.internal"],
  ["ALLOW_PRIVATE_URLS", "tools.internal:70000"],
  ["SIGNUP", "yes"],
  ["RATE_LIMIT_PER_MINUTE", "-1"],
  ["RATE_LIMIT_PER_MINUTE", "1.5"],
])("refuses %s=%s, and names both", (name, value) => {
  expect(() => readSettings({ [name]: value })).toThrow(new RegExp(`^${name} must be .+, not "${value}"\\.$`));
});
