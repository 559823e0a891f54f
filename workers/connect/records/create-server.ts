import { eq, sql } from "drizzle-orm";
import type { Member } from "../../accounts/index.ts";
import { audit } from "../../activity/index.ts";
import { keyOrigins, requireValues, sharedValuesOf, storeSecrets } from "../../credentials/index.ts";
import { database, violates } from "../../platform/database.ts";
import type { Env, Runtime } from "../../platform/env.ts";
import { ApiError, changedMeanwhile } from "../../platform/errors.ts";
import { commitIf } from "../../platform/revisions.ts";
import { keepBundle } from "../../repositories/index.ts";
import { applyPolicy, nextCheckAt } from "../../servers/index.ts";
import type { NewServer, Server } from "../../servers/schemas.ts";
import { type ServerRow, servers } from "../../servers/tables.ts";
import { applyPreset } from "../presets/apply.ts";
import { testWithPatience } from "../startups.ts";
import { NEVER_LISTED, UNTESTED } from "../test-server.ts";
import { secretFields } from "./changed-fields.ts";
import { type ConnectionPlan, planConnection } from "./plan-connection.ts";
import { serverLimitOf } from "./server-limit.ts";
import { NO_TOOL_RULES, toolRulesIn } from "./tool-rules.ts";
import { readServer } from "./views.ts";

/** A record that has passed every check, and is not stored yet. */
export type PlannedServer = { row: ServerRow; values: ConnectionPlan["values"] };

/** Stores a record with its secrets, all or nothing, and then tests it. */
export async function createServer(runtime: Runtime, member: Member, input: NewServer): Promise<Server> {
  const { env } = runtime;
  const planned = await planServer(env, member, input);
  await storeServer(env, member, planned, "server.created");
  const { id, enabled } = planned.row;
  if (enabled) await testWithPatience(runtime, member, id);
  return readServer(env, member, id);
}

export async function planServer(
  env: Env,
  member: Member,
  request: NewServer,
  { allowMissing = false } = {},
): Promise<PlannedServer> {
  const { name } = request;
  const input = applyPreset(env, request);
  const people = await applyPolicy(env, member, input);
  const { columns, values } = await planConnection(env, member, input);
  if (!allowMissing) requireValues(keyOrigins(env, columns.keys, await sharedValuesOf(env, member)));

  const id = crypto.randomUUID();
  const { checkIntervalSeconds = null } = input;
  const row: ServerRow = {
    ...columns,
    ...UNTESTED,
    ...NEVER_LISTED,
    id,
    organizationId: member.organizationId,
    ownerId: member.id,
    name,
    title: input.title ?? null,
    description: input.description ?? null,
    enabled: input.enabled ?? true,
    ...people,
    protection: input.protection ?? "external",
    approval: input.approval ?? null,
    approvalNeedsBrowser: input.approvalNeedsBrowser ?? false,
    mayAlwaysAllow: input.mayAlwaysAllow ?? true,
    ...NO_TOOL_RULES,
    ...(await toolRulesIn(env, { id, name }, input)),
    timeoutSeconds: input.timeoutSeconds ?? null,
    toolChanges: input.toolChanges ?? "accept",
    logPayloads: input.logPayloads ?? false,
    checkIntervalSeconds,
    checkDueAt: nextCheckAt(env, { id, checkIntervalSeconds }, Date.now()),
    reviewSerial: 0,
    heldToolCount: 0,
    connectionVersion: 1,
    reinstall: null,
    createdAt: new Date(),
    updatedAt: new Date(),
  };
  return { row, values };
}

export async function storeServer(
  env: Env,
  member: Member,
  { row, values }: PlannedServer,
  action: "server.created" | "server.imported",
): Promise<void> {
  const db = database(env);
  const { most, refusal } = await serverLimitOf(env, row.organizationId);
  const hasRoom = sql`${db.$count(servers, eq(servers.organizationId, row.organizationId))} < ${most}`;
  const statements = [
    db.insert(servers).values(row),
    audit(env, member, { action, target: row, fields: secretFields(values) }),
    ...(row.bundleId === null ? [] : [keepBundle(env, row.bundleId)]),
    ...(await storeSecrets(env, member, row.id, values)),
  ];
  try {
    await commitIf(env, row.organizationId, [hasRoom], statements, refusal);
  } catch (error) {
    if (violates(error, "UNIQUE", "servers.name")) {
      throw new ApiError(409, "duplicate_name", `name: there is already a server named "${row.name}".`, "name");
    }
    if (!violates(error, "UNIQUE", "servers.bundle_id") && !violates(error, "FOREIGN KEY")) throw error;
    throw changedMeanwhile("Its repository or bundle was deleted or taken at the same moment.");
  }
}
