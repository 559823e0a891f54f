import { expect, test } from "vitest";
import { findLookalikes } from "../../../workers/servers/secret-lookalikes.ts";
import type { Server } from "../queries.ts";
import { moveStored, reference } from "./move-secret.ts";

const secret = "s3cr3t-v4lue";
const blank = { source: null, command: "node", args: [], envKeys: ["TOKEN"], argKeys: [], envNames: [] };

test.each([
  [
    "the value of a flag",
    { args: ["--api-key", secret] },
    { args: ["--api-key", reference("API_KEY")], argKeys: ["API_KEY"], credentials: { API_KEY: secret } },
  ],
  [
    "a password in a URL",
    { args: [`db://ann:${secret}@host`] },
    { args: [`db://ann:${reference("PASSWORD")}@host`], argKeys: ["PASSWORD"], credentials: { PASSWORD: secret } },
  ],
  [
    "a shell's variable before the program",
    { command: `API_KEY=${secret}`, args: ["npx", "pkg"] },
    { command: "npx", args: ["pkg"], envKeys: ["TOKEN", "API_KEY"], credentials: { API_KEY: secret } },
  ],
  [
    "one whose key is taken",
    { description: `Use token=${secret}` },
    {
      description: `Use token=${reference("TOKEN_2")}`,
      envKeys: ["TOKEN", "TOKEN_2"],
      credentials: { TOKEN_2: secret },
    },
  ],
  [
    "one in a preset's title, which is only removed",
    { title: `key=${secret}`, source: { kind: "preset" } },
    { title: `key=${reference("KEY")}` },
  ],
])("moves %s", (_name, fields, change) => {
  const server = { ...blank, ...fields } as Server;
  expect(findLookalikes(server).map((found) => moveStored(server, found))).toEqual([change]);
  expect(findLookalikes({ ...server, ...change })).toEqual([]);
});
