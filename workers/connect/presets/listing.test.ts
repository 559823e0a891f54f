import { describe, expect, test } from "vitest";
import type { Env } from "../../platform/env.ts";
import { urlProblem } from "../../platform/url-guard.ts";
import { placeholdersIn } from "../../servers/placeholders.ts";
import { NewServer } from "../../servers/schemas.ts";
import { findLookalikes } from "../../servers/secret-lookalikes.ts";
import { applyPreset } from "./apply.ts";
import { listPresets } from "./listing.ts";
import { Preset } from "./schemas.ts";

const env = { PUBLIC_URL: "https://patchbay.example.com" } as Env;
const presets = listPresets();

test("no two presets share a name", () => {
  expect(new Set(presets.map(({ name }) => name)).size).toBe(presets.length);
});

describe.each(presets)("$name", (preset) => {
  const { name, methods } = preset;
  const source = { kind: "preset", presetName: name } as const;
  const mounts = preset.needsMounts ? [{ path: "/srv" }] : undefined;

  test("lists what a request gets by default, and methods for each member first", () => {
    const { type, command, args, url, envKeys, argKeys, defaultMethod } = Preset.parse(preset);
    const made = applyPreset(env, { source, mounts, type, command, args, url, envKeys, argKeys });
    expect(made.source).toMatchObject({ method: defaultMethod });

    const isShared = methods.map(({ kind }) => kind === "sharedKey" || kind === "none");
    expect(isShared).toEqual(isShared.toSorted());
    expect(new Set(methods.map(({ id }) => id)).size).toBe(methods.length);
  });

  test.each(methods)("$id makes a valid record, with a public URL or a pinned package", (method) => {
    const { files = {}, ...made } = applyPreset(env, { name, mounts, source: { ...source, method: method.id } });
    const { url, args = [], headers = {}, envKeys = [] } = NewServer.parse(made);
    if (url === undefined) expect(`${made.command} ${args.join(" ")} `).toMatch(/^(npx -y \S+@|uvx \S+==)[\d.]+ /);
    else expect(urlProblem(env, false, url)).toBeUndefined();
    expect(findLookalikes(made)).toEqual([]);
    expect(method.steps.length > 0).toBe(method.fields.length > 0);

    // A package without a configuration file reads its keys from the environment.
    const templates = Object.values({ ...headers, ...files });
    const used = templates.flatMap(placeholdersIn).map(({ key }) => key);
    if (url !== undefined || templates.length > 0) expect(used.toSorted()).toEqual(envKeys.toSorted());
  });
});
