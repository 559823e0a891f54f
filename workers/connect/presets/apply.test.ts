import { describe, expect, test } from "vitest";
import type { Env } from "../../platform/env.ts";
import { type ServerChanges, ServerUpdate } from "../../servers/schemas.ts";
import { NO_KEYS, type ServerRow } from "../../servers/tables.ts";
import { applyPreset } from "./apply.ts";
import { reference } from "./definition.ts";

const env = {} as Env;

type Options = { method?: string; allowWrites?: boolean };

function source(presetName: string, options?: Options): ServerChanges {
  return { source: { kind: "preset", presetName, ...options } };
}

function create(presetName: string, fields?: ServerChanges, options?: Options) {
  return applyPreset(env, { name: "mine", ...source(presetName, options), ...fields });
}

/** The parts of a row that such a request leaves behind. */
function stored(presetName: string, fields?: ServerChanges, options?: Options): ServerRow {
  const made = create(presetName, fields, options);
  const { type, url = null, command, args, mounts = [], envKeys, argKeys, personalKeys } = made;
  return {
    ...{ type, url, source: made.source, headerKeys: Object.keys(made.headers ?? {}), oauth: null },
    program: type === "stdio" ? { command, args, mounts } : null,
    keys: { ...NO_KEYS, envKeys, argKeys, personalKeys, envNames: Object.keys(made.env ?? {}) },
  } as ServerRow;
}

function refusal(field: string) {
  return expect.objectContaining({ status: 400, field });
}

describe("a new record", () => {
  test("that has no preset is left alone", () => {
    const input: ServerChanges = { name: "mine", type: "stdio", command: "node", credentials: { ALLEN_KEY: "k" } };
    expect(applyPreset(env, input)).toBe(input);
  });

  test("gets the preset's connection and title, and keeps its other settings", () => {
    expect(create("sentry", { sharing: "private", credentials: { SENTRY_ACCESS_TOKEN: "t" } })).toEqual({
      ...{ name: "mine", title: "Sentry", sharing: "private", ...source("sentry", { method: "shared-key" }) },
      ...{ type: "http", url: "https://mcp.sentry.dev/mcp", auth: { type: "none" } },
      headers: { Authorization: `Sentry-Bearer ${reference("SENTRY_ACCESS_TOKEN")}` },
      ...{ envKeys: ["SENTRY_ACCESS_TOKEN"], argKeys: [], personalKeys: [] },
      credentials: { SENTRY_ACCESS_TOKEN: "t" },
    });
  });

  test.each<[string, ServerChanges, string]>([
    ["linear", {}, "oauth"],
    ["linear", { credentials: { LINEAR_ACCESS_TOKEN: "" } }, "shared-key"],
    ["linear", { auth: { type: "personalKey" } }, "personal-key"],
    ["linear", { auth: { type: "apiKey", apiKey: "k" } }, "shared-key"],
    ["linear", { auth: { type: "none" } }, "shared-key"],
    ["github", {}, "shared-key"],
    ["github", { auth: { type: "oauth2" } }, "oauth-app"],
    ["gmail", {}, "oauth-app"],
    ["context7", { auth: { type: "none" } }, "none"],
    ["context7", { auth: { type: "apiKey", apiKey: "k" } }, "shared-key"],
    ["deepwiki", {}, "none"],
    ["jira", { auth: { type: "apiKey", apiKey: "k" } }, "service-account"],
    ["jira", { credentials: { JIRA_API_TOKEN: "k" } }, "shared-key"],
    ["jira", { type: "stdio" }, "shared-key"],
    ["slack", {}, "shared-key"],
    ["postgres", {}, "shared-key"],
  ])("of %s with %j takes the method %s", (presetName, fields, method) => {
    expect(create(presetName, fields).source).toMatchObject({ method });
  });

  test("tells a member's keys from those that all share", () => {
    expect(create("jira", {}, { method: "personal-key" })).toMatchObject({
      ...{ type: "stdio", auth: { type: "personalKey" } },
      envKeys: ["JIRA_URL", "JIRA_USERNAME", "JIRA_API_TOKEN"],
      personalKeys: ["JIRA_USERNAME", "JIRA_API_TOKEN"],
    });
  });

  test("may choose its app and its scopes, and keeps the preset's provider", () => {
    const auth = { type: "oauth2", clientId: "id", clientSecret: "secret", scopes: ["openid"] } satisfies object;
    expect(create("gmail", ServerUpdate.parse({ auth })).auth).toMatchObject({
      ...auth,
      tokenUrl: "https://oauth2.googleapis.com/token",
      authorizationParams: { access_type: "offline", prompt: "consent" },
    });
  });

  test.each(["postgres", "mysql", "mongodb", "supabase", "neon"])(
    "of %s is read-only unless told otherwise",
    (name) => {
      const readOnly = /readonly = true|--readOnly|read_?only=true/;
      expect(JSON.stringify(create(name))).toMatch(readOnly);
      expect(JSON.stringify(create(name, {}, { allowWrites: true }))).not.toMatch(readOnly);
    },
  );

  test("of a method with a connection of its own keeps that one when it may write", () => {
    const config = (allowWrites: boolean) => create("mysql", {}, { method: "connection-string", allowWrites }).files;
    expect(config(false)?.["dbhub.toml"]).toMatch(/MYSQL_CONNECTION_STRING.*readonly = true/s);
    expect(config(true)?.["dbhub.toml"]).toMatch(/MYSQL_CONNECTION_STRING.*readonly = false/s);
  });

  test.each<[string, ServerChanges, string]>([
    ["nonesuch", {}, "source.presetName"],
    ["linear", source("linear", { method: "bot" }), "source.method"],
    ["linear", source("linear", { allowWrites: true }), "source.allowWrites"],
    ["linear", { ...source("linear", { method: "oauth" }), auth: { type: "personalKey" } }, "auth.type"],
    ["deepwiki", { auth: { type: "oauth2" } }, "auth.type"],
    ["filesystem", {}, "mounts"],
    [
      "linear",
      { credentials: { LINEAR_ACCESS_TOKEN: "a", ALLEN_LINEAR_API_TOKEN: "b" } },
      "credentials.ALLEN_LINEAR_API_TOKEN",
    ],
    ["xapi", { credentials: { CLIENT_ID: "two\nlines" } }, "credentials.CLIENT_ID"],
    ["xapi", { auth: { type: "apiKey", apiKey: "k" }, credentials: { CLIENT_ID: "id" } }, "credentials.CLIENT_ID"],
  ])("of %s with %j is refused for its %s", (presetName, fields, field) => {
    expect(() => create(presetName, fields)).toThrow(refusal(field));
  });
});

describe("Allen's keys", () => {
  const app = { auth: { type: "oauth2", clientId: "id", clientSecret: "s" } };
  const google = { GOOGLE_OAUTH_CLIENT_ID: "id", GOOGLE_OAUTH_CLIENT_SECRET: "s" };
  const mysql = { MYSQL_HOST: "h", MYSQL_PORT: "1", MYSQL_USER: "u", MYSQL_PASSWORD: "p", MYSQL_DATABASE: "d" };
  const same = (credentials: Record<string, string>) => [credentials, { credentials }] as const;

  describe.each(["", "ALLEN_", "ACME_"])('with the prefix "%s"', (prefix) => {
    test.each<[string, Record<string, string>, object]>([
      ["google-workspace", { ...google, OAUTHLIB_INSECURE_TRANSPORT: "1" }, { credentials: google }],
      ["google-docs", { ...google, OAUTHLIB_INSECURE_TRANSPORT: "1" }, app],
      ["google-sheets", google, app],
      ["google-meet", google, app],
      ["xapi", { CLIENT_ID: "id", CLIENT_SECRET: "s" }, app],
      ["linear", ...same({ LINEAR_ACCESS_TOKEN: "k" })],
      ["github", ...same({ GITHUB_PERSONAL_ACCESS_TOKEN: "k" })],
      ["jira", ...same({ JIRA_URL: "u", JIRA_USERNAME: "n", JIRA_API_TOKEN: "k" })],
      ["figma", {}, {}],
      ["playwright", {}, {}],
      ["notion", ...same({ NOTION_TOKEN: "k" })],
      ["postgres", ...same({ POSTGRES_CONNECTION_STRING: "c" })],
      ["mysql", ...same(mysql)],
      ["mongodb", { MONGODB_CONNECTION_STRING: "c" }, { credentials: { MDB_MCP_CONNECTION_STRING: "c" } }],
      ["slack", { SLACK_BOT_TOKEN: "k", SLACK_TEAM_ID: "T1" }, { credentials: { SLACK_MCP_XOXB_TOKEN: "k" } }],
      ["posthog", { POSTHOG_AUTH_HEADER: "Bearer phx_k" }, { credentials: { POSTHOG_API_KEY: "phx_k" } }],
    ])("reach their place in %s", (presetName, given, expected) => {
      const credentials = Object.fromEntries(Object.entries(given).map(([key, value]) => [prefix + key, value]));
      const settings = { CREDENTIAL_PREFIX: prefix === "ACME_" ? prefix : undefined } as Env;
      const made = applyPreset(settings, { ...source(presetName), credentials });
      expect(made).toMatchObject(expected);
      expect(made.envKeys).toEqual(expect.arrayContaining(Object.keys(made.credentials ?? {})));
    });
  });

  test("may be declared, too", () => {
    expect(create("slack", { type: "stdio", envKeys: ["SLACK_BOT_TOKEN", "SLACK_TEAM_ID"] }).envKeys).toEqual([
      "SLACK_MCP_XOXB_TOKEN",
    ]);
  });
});

test.each<[string, string, ServerChanges]>([
  ["postgres", "command", { command: "sh" }],
  ["postgres", "command", { command: null }],
  ["postgres", "args", { args: [] }],
  ["postgres", "type", { type: "http" }],
  ["postgres", "env", { env: { NODE_OPTIONS: "--inspect" } }],
  ["postgres", "cwd", { cwd: "/srv" }],
  ["postgres", "bundleId", { bundleId: "b" }],
  ["postgres", "envKeys", { envKeys: ["POSTGRES_CONNECTION_STRING", "OTHER"] }],
  ["postgres", "argKeys", { argKeys: ["OTHER"] }],
  ["github", "url", { url: "https://example.com/mcp" }],
  ["github", "headers", { headers: { Authorization: null } }],
  ["gmail", "auth.tokenUrl", { auth: { type: "oauth2", tokenUrl: "https://example.com/token" } }],
])("%s keeps its %s, when it is made and later", (presetName, field, fields) => {
  expect(() => create(presetName, fields)).toThrow(refusal(field));
  expect(() => applyPreset(env, fields, stored(presetName))).toThrow(refusal(field));
});

describe("an update", () => {
  test("of policies, mounts or the network returns no more than that", () => {
    const input: ServerChanges = { enabled: false, approval: "manual", network: false, mounts: [{ path: "/srv" }] };
    expect(applyPreset(env, input, stored("postgres"))).toEqual(input);
  });

  test("may send the record back as it was read, even with a version that the catalog has left behind", () => {
    const row = stored("postgres", {}, { allowWrites: true });
    row.program?.args.splice(1, 1, "@bytebase/dbhub@0.0.1");
    const { type, program, keys } = row;
    const read = { type, command: "npx", args: program?.args, envKeys: keys.envKeys, cwd: null, source: row.source };
    const input = ServerUpdate.parse({ ...read, auth: { type: "none" }, title: "Shop" });
    expect(applyPreset(env, input, row)).toEqual({ title: "Shop" });
  });

  test("of a credential or an app returns that alone", () => {
    expect(applyPreset(env, { auth: { type: "apiKey", apiKey: "new" } }, stored("github"))).toEqual({
      credentials: { GITHUB_PERSONAL_ACCESS_TOKEN: "new" },
    });
    expect(applyPreset(env, { credentials: { ALLEN_GOOGLE_OAUTH_CLIENT_SECRET: "new" } }, stored("gmail"))).toEqual({
      auth: { type: "oauth2", clientSecret: "new" },
    });
  });

  test("to another method clears what the old one had set", () => {
    expect(applyPreset(env, source("github", { method: "oauth-app" }), stored("github"))).toMatchObject({
      ...{ headers: { Authorization: null }, envKeys: [], auth: { type: "oauth2" } },
    });
  });

  test("cannot swap a package for a remote server", () => {
    const bot = stored("slack", {}, { method: "bot" });
    expect(() => applyPreset(env, { auth: { type: "personalKey" } }, bot)).toThrow(refusal("source.method"));
  });

  test("of the method or of allowWrites keeps the other", () => {
    const personal = stored("postgres", {}, { method: "personal-key" });
    const writable = stored("postgres", {}, { allowWrites: true });
    const both = source("postgres", { method: "personal-key", allowWrites: true });
    expect(applyPreset(env, source("postgres", { allowWrites: true }), personal)).toMatchObject(both);
    expect(applyPreset(env, source("postgres", { method: "personal-key" }), writable)).toMatchObject(both);
  });

  test("of the filesystem's mounts changes its arguments", () => {
    const row = stored("filesystem", { mounts: [{ path: "/a" }] });
    expect(applyPreset(env, { mounts: [{ path: "/b" }, { path: "/c" }] }, row).args?.slice(2)).toEqual(["/b", "/c"]);
    expect(() => applyPreset(env, { mounts: [] }, row)).toThrow(refusal("mounts"));
  });

  test("cannot change the preset, drop it or add one", () => {
    const plain = { ...stored("github"), source: null };
    expect(() => applyPreset(env, source("linear"), stored("github"))).toThrow(refusal("source"));
    expect(() => applyPreset(env, { source: null }, stored("github"))).toThrow(refusal("source"));
    expect(() => applyPreset(env, source("github"), plain)).toThrow(refusal("source"));
  });

  test("can switch off a record whose preset has left the catalog", () => {
    const row: ServerRow = { ...stored("github"), source: { kind: "preset", presetName: "retired" } };
    expect(applyPreset(env, { enabled: false }, row)).toEqual({ enabled: false });
  });
});
