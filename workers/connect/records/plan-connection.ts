import { isDeepStrictEqual } from "node:util";
import { type Member, requireAdmin } from "../../accounts/index.ts";
import {
  ENV_FIELD_PREFIX,
  NO_SECRETS,
  planKeyChanges,
  planSecretChanges,
  withoutSecrets,
} from "../../credentials/index.ts";
import type { Env } from "../../platform/env.ts";
import { invalidField } from "../../platform/errors.ts";
import { guardUrl } from "../../platform/url-guard.ts";
import { requireRunner } from "../../runner/index.ts";
import { NO_KEYS, OAUTH_ENDPOINTS, type ServerRow } from "../../servers/tables.ts";
import { type Input, type Origin, planProgram, planSource } from "./plan-program.ts";

/** How a request changes the way that a server is reached. */
export type ConnectionPlan = {
  columns: Origin & Pick<ServerRow, "type" | "url" | "authType" | "headerKeys" | "oauth" | "keys">;
  /** Each sealed field's new value, or null to delete it. */
  values: Map<string, string | null>;
  hasMoved: boolean;
  endsLogins: boolean;
  /** Whether sessions and processes of the old settings are of no more use. */
  reconnects: boolean;
};

const STDIO_ONLY = ["command", "args", "cwd", "env", "argKeys", "mounts", "python", "bundleId"] as const;
const REMOTE_ONLY = ["url", "headers"] as const;

export async function planConnection(
  env: Env,
  member: Member,
  input: Input,
  stored?: ServerRow,
): Promise<ConnectionPlan> {
  const type = chooseType(input, stored);
  const isStdio = type === "stdio";
  if (isStdio) requireAdmin(member, "add a server that starts a process");
  if (isStdio && stored === undefined) requireRunner(env, member);
  refuseForeignFields(input, isStdio);

  const url = isStdio ? null : (input.url ?? stored?.url);
  if (url === undefined) throw invalidField("url", "is required for a remote server.");
  const hasMoved = url !== null && url !== stored?.url;
  if (hasMoved) checkUrl(env, member, "url", url);
  for (const endpoint of OAUTH_ENDPOINTS) {
    const endpointUrl = input.auth?.type === "oauth2" ? input.auth[endpoint] : undefined;
    if (typeof endpointUrl === "string") checkUrl(env, member, `auth.${endpoint}`, endpointUrl);
  }

  // Secrets were given for the old address, and must not follow the record to a new one.
  const kept =
    stored && hasMoved ? { ...withoutSecrets(stored), keys: NO_KEYS } : (stored ?? { ...NO_SECRETS, keys: NO_KEYS });
  const authType = input.auth?.type ?? kept.authType;
  const { keys, values } = planKeyChanges(env, member, { type, authType, keys: kept.keys }, input);
  const secrets = planSecretChanges(kept, input, keys.personalKeys.length > 0);
  const origin: Origin = isStdio
    ? await planProgram(env, member, input, stored)
    : { program: null, source: await planSource(env, member, input, stored), repositoryId: null, bundleId: null };

  const columns = { type, url, keys, ...secrets.summary, ...origin };
  const differs = (view: (row: ConnectionPlan["columns"]) => unknown): boolean =>
    stored !== undefined && !isDeepStrictEqual(view(stored), view(columns));
  // Members gave their own credentials to one program, as they would to one address.
  const isAnotherProgram =
    differs(({ program, bundleId }) => [program?.command, program?.args, program?.cwd, bundleId]) ||
    [...values.keys()].some((field) => field.startsWith(ENV_FIELD_PREFIX));
  const endsLogins =
    secrets.endsLogins || differs((row) => row.keys.personalKeys) || (authType === "personalKey" && isAnotherProgram);
  const allValues = new Map([...secrets.values, ...values]);
  const isChanged = differs((row) => [row.type, row.program, row.source, row.bundleId, row.keys]);
  return {
    columns,
    values: allValues,
    hasMoved,
    endsLogins,
    reconnects: hasMoved || endsLogins || isChanged || allValues.size > 0,
  };
}

function chooseType(input: Input, stored: ServerRow | undefined): ServerRow["type"] {
  const isInstalled = input.source?.kind === "repo" || Boolean(input.bundleId);
  const type = input.type ?? stored?.type ?? (isInstalled ? "stdio" : undefined);
  if (type === undefined) throw invalidField("type", 'is required: "http", "sse" or "stdio".');
  if (stored && (type === "stdio") !== (stored.type === "stdio")) {
    throw invalidField("type", "cannot change between a remote and a stdio server. Add another server instead.");
  }
  if (isInstalled && type !== "stdio") throw invalidField("type", 'must be "stdio" for a repository or a bundle.');
  return type;
}

/** An empty value passes, since forms and scripts send those for every field. */
function refuseForeignFields(input: Input, isStdio: boolean): void {
  const field = (isStdio ? REMOTE_ONLY : STDIO_ONLY).find((name) => Object.keys(input[name] ?? {}).length > 0);
  if (field !== undefined) throw invalidField(field, `is for ${isStdio ? "remote" : "stdio"} servers only.`);
  if (!isStdio && input.network === false) throw invalidField("network", "is for stdio servers only.");
  if (isStdio && (input.auth?.type === "apiKey" || input.auth?.type === "oauth2")) {
    throw invalidField("auth", 'must be "none" or "personalKey" for a stdio server, which gets its keys by envKeys.');
  }
}

function checkUrl(env: Env, member: Member, field: string, url: string): void {
  guardUrl(env, member.inOperatorOrganization, url, (problem) => invalidField(field, problem));
}
