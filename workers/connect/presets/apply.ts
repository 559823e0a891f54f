import type { Env } from "../../platform/env.ts";
import { invalidField } from "../../platform/errors.ts";
import { credentialPrefix } from "../../platform/prefix.ts";
import type { AuthInput, ServerChanges } from "../../servers/schemas.ts";
import type { ServerRow } from "../../servers/tables.ts";
import { CATALOG } from "./catalog/index.ts";
import { chooseMethod } from "./choose-method.ts";
import type { Method } from "./definition.ts";
import { type Choice, expand } from "./expand.ts";
import { checkFixedFields, FIXED_FIELDS } from "./fixed-fields.ts";
import { renameAll, renamer, sortSecrets } from "./given-keys.ts";

type Expanded = ServerChanges & { files?: Record<string, string> };
type PresetSource = NonNullable<ServerChanges["source"]> & { kind: "preset" };

const PRESET_FIELDS = [...FIXED_FIELDS, "source", "auth", "credentials"] as const;

/**
 * Turns a request for a preset's record into one that spells everything out. Any other comes back as it is. An update
 * gets the connection's fields only if it changes them, since they make the server start anew.
 */
export function applyPreset(env: Env, input: ServerChanges, stored?: ServerRow): Expanded {
  const before = stored?.source?.kind === "preset" ? stored.source : undefined;
  const source = sourceOf(input, stored);
  if (source === undefined) return input;
  // A record can still be switched off or shared after its preset has left the catalog.
  if (stored && !input.mounts && PRESET_FIELDS.every((field) => input[field] === undefined)) return input;

  const preset = CATALOG.find(({ name }) => name === source.presetName);
  if (preset === undefined) {
    throw invalidField("source.presetName", "names no preset. GET /api/mcp/presets lists them.");
  }
  const rename = renamer(preset, credentialPrefix(env));
  const named = [...Object.keys(input.credentials ?? {}), ...(input.envKeys ?? []), ...(input.argKeys ?? [])];
  const wishes = { id: source.method, auth: input.auth, type: input.type, keys: renameAll(named, rename) };
  const choice: Choice = {
    preset,
    method: chooseMethod(preset, wishes, before?.method),
    allowWrites: source.allowWrites ?? before?.allowWrites ?? false,
    mounts: input.mounts ?? stored?.program?.mounts,
  };
  checkChoice(choice, stored);
  checkFixedFields(input, choice, rename, stored);

  const { method, allowWrites } = choice;
  const changes: Expanded = { ...input };
  for (const field of PRESET_FIELDS) delete changes[field];
  Object.assign(changes, sortSecrets(input, method, rename));

  const expansion = expand(choice);
  const isNewMethod = method.id !== before?.method;
  const hasNewFolders = preset.needsMounts && pathsOf(choice.mounts) !== pathsOf(stored?.program?.mounts);
  if (!isNewMethod && !hasNewFolders && allowWrites === (before?.allowWrites ?? false)) return changes;

  return {
    ...(!stored && { title: preset.title }),
    ...changes,
    ...expansion,
    ...(stored?.headerKeys.length && { headers: { ...cleared(stored.headerKeys), ...expansion.headers } }),
    ...(stored?.keys.envNames.length && { env: { ...cleared(stored.keys.envNames), ...expansion.env } }),
    ...(isNewMethod && { auth: authFor(method, changes.auth) }),
    source: { kind: "preset", presetName: preset.name, method: method.id, ...(preset.writable && { allowWrites }) },
  };
}

/** The source as the request gives it, if the record is a preset's. */
function sourceOf({ source }: ServerChanges, stored?: ServerRow): PresetSource | undefined {
  const given = source?.kind === "preset" ? source : undefined;
  if (stored === undefined) return given;

  const presetName = stored.source?.kind === "preset" ? stored.source.presetName : undefined;
  if (source !== undefined && given?.presetName !== presetName) {
    throw invalidField("source", "cannot change to or from a preset, or to another one. Add a new server.");
  }
  return presetName === undefined ? undefined : (given ?? { kind: "preset", presetName });
}

function checkChoice(choice: Choice, stored: ServerRow | undefined): void {
  const { preset, method, allowWrites, mounts = [] } = choice;
  if (stored && expand(choice).type !== stored.type) {
    const change = stored.type === "stdio" ? "from a package to a remote server" : "from a remote server to a package";
    throw invalidField("source.method", `cannot become "${method.id}", which is a change ${change}. Add a new server.`);
  }
  if (allowWrites && !preset.writable) {
    throw invalidField("source.allowWrites", `does not apply, as the ${preset.title} preset has no read-only mode.`);
  }
  if (preset.needsMounts && mounts.length === 0) {
    throw invalidField("mounts", `must name at least one folder for the ${preset.title} preset to work on.`);
  }
}

function authFor({ kind, oauth }: Method, given: AuthInput | undefined): AuthInput {
  if (kind === "none" || kind === "sharedKey") return { type: "none" };
  if (kind === "personalKey") return { type: "personalKey" };
  // Settings that are left out would be kept from an earlier method.
  const blank = { clientId: null, authorizationUrl: null, tokenUrl: null, scopes: null, authorizationParams: null };
  const { authorizationUrl: _, tokenUrl: _fixed, ...chosen } = given?.type === "oauth2" ? given : {};
  return { type: "oauth2", ...blank, ...oauth, ...chosen };
}

function pathsOf(mounts: Choice["mounts"] = []): string {
  return JSON.stringify(mounts.map(({ path }) => path));
}

function cleared(names: string[]): Record<string, null> {
  return Object.fromEntries(names.map((name) => [name, null]));
}
