import { eq } from "drizzle-orm";
import type { Member } from "../../accounts/index.ts";
import { audit, CHANGED_A_ROW } from "../../activity/index.ts";
import { endStandingOfServer } from "../../calls/index.ts";
import { acceptChanges, advanceReview, dropCatalogs, wasOvertaken } from "../../catalog/index.ts";
import {
  auditEndedLogins,
  dropSecrets,
  emptyRetiredVaults,
  forgetRegistration,
  keyOrigins,
  requireValues,
  retireLogins,
  sharedValuesOf,
  storeSecrets,
} from "../../credentials/index.ts";
import { database, type Statement, violates } from "../../platform/database.ts";
import type { Env, Runtime } from "../../platform/env.ts";
import { changedMeanwhile, invalidField } from "../../platform/errors.ts";
import { commitChange } from "../../platform/revisions.ts";
import { expireBundles, keepBundle, sweepBundles } from "../../repositories/index.ts";
import {
  applyPolicy,
  nextCheckAt,
  requireConnectionVersion,
  serverChanged,
  serverToManage,
} from "../../servers/index.ts";
import type { Server, ServerChanges } from "../../servers/schemas.ts";
import { type Keys, type ServerRow, servers } from "../../servers/tables.ts";
import { applyPreset } from "../presets/apply.ts";
import { tidyRunner } from "../runner/tidy.ts";
import { dropTests, testWithPatience } from "../startups.ts";
import { NEVER_LISTED, UNTESTED } from "../test-server.ts";
import { changedServerFields } from "./changed-fields.ts";
import { planConnection } from "./plan-connection.ts";
import { toolRulesIn } from "./tool-rules.ts";
import { readServer } from "./views.ts";

/** Changes the fields that are given. A server that is switched on, or reached in a new way, is tested again. */
export async function updateServer(
  runtime: Runtime,
  member: Member,
  id: string,
  request: ServerChanges,
): Promise<Server> {
  const { env } = runtime;
  const server = await serverToManage(env, member, id);
  const input = applyPreset(env, request, server);
  const { name = server.name, title, description, enabled, protection, approval, timeoutSeconds, auth } = input;
  const { toolChanges, logPayloads, checkIntervalSeconds, approvalNeedsBrowser, mayAlwaysAllow } = input;
  if (name !== server.name) throw invalidField("name", "never changes, because clients know the tools by it.");

  const { sharing, approvers } = await applyPolicy(env, member, input, server);
  const plan = await planConnection(env, member, input, server);
  const { columns, values, hasMoved, endsLogins, reconnects } = plan;
  if (reconnects) await requireNoNewGaps(env, member, server.keys, columns.keys);
  const startsOver = hasMoved || endsLogins;
  // A stored secret goes to no other provider unless it is entered again.
  const entersClient = auth?.type === "oauth2" && (columns.oauth?.hasClientSecret ? auth.clientSecret : auth.clientId);

  const settings = {
    ...{ title, description, enabled, protection, approval, timeoutSeconds, toolChanges, logPayloads },
    ...{ checkIntervalSeconds, approvalNeedsBrowser, mayAlwaysAllow },
    ...(await toolRulesIn(env, server, input)),
    ...(input.approvers && { approvers }),
    ...(input.sharing && { sharing }),
  };
  const update = database(env)
    .update(servers)
    .set({
      ...settings,
      ...(checkIntervalSeconds !== undefined && {
        checkDueAt: nextCheckAt(env, { id, checkIntervalSeconds }, server.lastTestedAt?.getTime() ?? 0),
      }),
      ...((reconnects || auth) && columns),
      ...(reconnects && { ...UNTESTED, connectionVersion: server.connectionVersion + 1 }),
      ...(startsOver && NEVER_LISTED),
      updatedAt: new Date(),
    })
    .where(eq(servers.id, id));
  try {
    await commitChange(env, member.organizationId, [
      requireConnectionVersion(env, server),
      update,
      ...auditUpdate(env, member, server, changedServerFields(server, settings, plan)),
      ...(startsOver ? [auditEndedLogins(env, member, { serverId: id })] : []),
      ...switchReview(env, member, server, toolChanges),
      ...(startsOver ? [...retireLogins(env, { serverId: id }), ...dropCatalogs(env, id)] : []),
      ...(hasMoved ? [dropSecrets(env, id)] : []),
      ...(startsOver || entersClient ? [forgetRegistration(env, id)] : []),
      ...(reconnects || enabled === false ? [dropTests(env, id)] : []),
      ...(approvalNeedsBrowser && !server.approvalNeedsBrowser ? endStandingOfServer(env, id) : []),
      ...swapBundle(env, server, columns.bundleId),
      ...(await storeSecrets(env, member, id, values)),
    ]);
  } catch (error) {
    if (!serverChanged(error) && !wasOvertaken(error) && !violates(error, "UNIQUE", "servers.bundle_id")) throw error;
    throw changedMeanwhile("Someone changed the server at the same moment. Check it and try again.");
  }

  if (startsOver) runtime.waitUntil(emptyRetiredVaults(env));
  if (server.type === "stdio" && (reconnects || enabled === false)) await tidyRunner(env, member);
  if ((enabled ?? server.enabled) && (reconnects || !server.enabled)) await testWithPatience(runtime, member, id);
  return readServer(env, member, id);
}

export async function toggleServer(runtime: Runtime, member: Member, id: string, enabled?: boolean): Promise<Server> {
  const changes = { enabled: enabled ?? !(await serverToManage(runtime.env, member, id)).enabled };
  return updateServer(runtime, member, id, changes);
}

export async function deleteServer(runtime: Runtime, member: Member, id: string): Promise<void> {
  const { env } = runtime;
  const server = await serverToManage(env, member, id);
  const remove = database(env).delete(servers).where(eq(servers.id, id));
  const statements = [
    auditEndedLogins(env, member, { serverId: id }),
    ...retireLogins(env, { serverId: id }),
    ...swapBundle(env, server, null),
    remove,
  ];
  const event = audit(env, member, { action: "server.deleted", target: server, onlyIf: CHANGED_A_ROW });
  await commitChange(env, member.organizationId, [...statements, event]);
  runtime.waitUntil(emptyRetiredVaults(env));
  if (server.bundleId !== null) runtime.waitUntil(sweepBundles(env));
  if (server.type === "stdio") await tidyRunner(env, member);
}

/** Switching a server on or off is an event of its own. An update that changes nothing is none. */
function auditUpdate(env: Env, member: Member, target: ServerRow, changed: string[]): Statement[] {
  const fields = changed.filter((field) => field !== "enabled");
  const switched = target.enabled ? "server.disabled" : "server.enabled";
  const change = { target, onlyIf: CHANGED_A_ROW };
  return [
    ...(fields.length > 0 ? [audit(env, member, { ...change, action: "server.updated", fields })] : []),
    ...(changed.includes("enabled") ? [audit(env, member, { ...change, action: switched })] : []),
  ];
}

/** An imported record may lack several values, and gets them one at a time. */
async function requireNoNewGaps(env: Env, member: Member, before: Keys, after: Keys): Promise<void> {
  const shared = await sharedValuesOf(env, member);
  const gaps = keyOrigins(env, before, shared).flatMap(({ key, origin }) => (origin === "missing" ? [key] : []));
  requireValues(keyOrigins(env, after, shared).filter(({ key }) => !gaps.includes(key)));
}

/** A server that no longer holds changes has none waiting. A listing under way is compared again, by the new rule. */
function switchReview(env: Env, member: Member, server: ServerRow, rule: ServerChanges["toolChanges"]): Statement[] {
  if (rule === undefined || rule === server.toolChanges) return [];
  return rule === "accept" ? acceptChanges(env, server, member.id) : [advanceReview(env, server)];
}

function swapBundle(env: Env, { bundleId: old }: ServerRow, next: string | null): Statement[] {
  if (old === null || old === next) return [];
  return [expireBundles(env, { id: old }), ...(next === null ? [] : [keepBundle(env, next)])];
}
