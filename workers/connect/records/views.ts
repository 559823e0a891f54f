import { eq } from "drizzle-orm";
import type { Member } from "../../accounts/index.ts";
import { users } from "../../accounts/tables.ts";
import { loginsOf, redirectUrlOf, type SharedValues, sharedValuesOf } from "../../credentials/index.ts";
import type { LoginRow } from "../../credentials/tables.ts";
import { database } from "../../platform/database.ts";
import type { Env } from "../../platform/env.ts";
import { limits } from "../../platform/limits.ts";
import { cutPage, type Page } from "../../platform/paging.ts";
import {
  canManage,
  effectiveApproval,
  isSharedWith,
  type OwnedServer,
  takesLogins,
  visibleServer,
  visibleServers,
  withoutLookalikes,
} from "../../servers/index.ts";
import type { Login, Server } from "../../servers/schemas.ts";
import { type ServerRow, type StartupRow, startups } from "../../servers/tables.ts";
import { presentProgram } from "./program-views.ts";

/** What a record shows besides its row. The maps are by server. */
type Context = { logins: Map<string, LoginRow>; shared: SharedValues; startups: Map<string, StartupRow[]> };

const NO_REFRESH_TOKEN =
  "The provider issued no refresh token, so members have to log in again whenever their access token ends. " +
  "The usual remedy is the scope offline_access or, with Google, the parameters access_type=offline and prompt=consent.";

/** By name, starting after `cursor`, which is the last name of the page before. */
export async function listServers(
  env: Env,
  member: Member,
  page: { limit?: number; cursor?: string },
): Promise<Page<Server>> {
  const limit = page.limit ?? limits.serversPerOrganization;
  const [found, context] = await Promise.all([
    visibleServers(env, member, page.cursor ?? "", limit + 1),
    readContext(env, member),
  ]);
  const records = found.map((each) => present(env, member, each, context));
  return cutPage(records, limit, ({ name }) => name);
}

export async function readServer(env: Env, member: Member, id: string): Promise<Server> {
  const [found, context] = await Promise.all([visibleServer(env, member, id), readContext(env, member, id)]);
  return present(env, member, found, context);
}

/** Records of the member's own, as they would read once they were stored. */
export async function presentPlanned(env: Env, member: Member, rows: ServerRow[]): Promise<Server[]> {
  const [[owner], context] = await Promise.all([
    database(env)
      .select({ ownerName: users.name, ownerEmail: users.email })
      .from(users)
      .where(eq(users.id, member.userId)),
    readContext(env, member),
  ]);
  return rows.map((row) => present(env, member, { row, ownerName: "", ownerEmail: "", ...owner }, context));
}

async function readContext(env: Env, member: Member, serverId?: string): Promise<Context> {
  const [logins, shared, startupRows] = await Promise.all([
    loginsOf(env, member, serverId),
    sharedValuesOf(env, member),
    database(env).select().from(startups).where(eq(startups.organizationId, member.organizationId)),
  ]);
  return {
    logins: new Map(logins.map((login) => [login.serverId, login])),
    shared,
    startups: Map.groupBy(startupRows, (row) => row.serverId),
  };
}

function present(env: Env, member: Member, { row, ownerName, ownerEmail }: OwnedServer, context: Context): Server {
  const server: Server = {
    id: row.id,
    name: row.name,
    title: row.title,
    description: row.description,
    enabled: row.enabled,
    type: row.type,
    url: row.url,
    headerKeys: row.headerKeys,
    ...presentProgram(env, row, context.shared, context.startups.get(row.id) ?? []),
    auth: row.oauth ? { type: "oauth2", ...row.oauth } : { type: row.authType === "oauth2" ? "none" : row.authType },
    redirectUrl: row.oauth ? redirectUrlOf(env, row) : undefined,
    login: takesLogins(row) ? presentLogin(context.logins.get(row.id)) : undefined,
    loginWarning: row.issuesNoRefreshToken ? NO_REFRESH_TOKEN : null,
    sharing: row.sharing,
    protection: row.protection,
    approval: row.approval,
    effectiveApproval: effectiveApproval(row),
    disabledTools: row.disabledTools,
    pinnedTools: row.pinnedTools,
    autoTools: row.autoTools,
    manualTools: row.manualTools,
    readOnlyTools: row.readOnlyTools,
    approvers: row.approvers,
    approvalNeedsBrowser: row.approvalNeedsBrowser,
    mayAlwaysAllow: row.mayAlwaysAllow,
    timeoutSeconds: row.timeoutSeconds,
    toolChanges: row.toolChanges,
    logPayloads: row.logPayloads,
    checkIntervalSeconds: row.checkIntervalSeconds,
    status: row.enabled ? row.testStatus : "disabled",
    lastError: row.lastError,
    lastErrorCode: row.lastErrorCode,
    serverInfo: row.serverInfo,
    protocolVersion: row.protocolVersion,
    toolCount: row.toolCount,
    heldToolCount: row.heldToolCount,
    lastTestedAt: row.lastTestedAt?.toISOString() ?? null,
    ownerId: row.ownerId,
    ownerName,
    ownerEmail,
    canManage: canManage(member, row),
    canUse: isSharedWith(member, row),
    createdAt: row.createdAt.toISOString(),
    updatedAt: row.updatedAt.toISOString(),
  };
  return server.canManage ? server : { ...withoutLookalikes(server), warnings: [] };
}

function presentLogin(login: LoginRow | undefined): Login {
  return {
    state: login?.state ?? "signed_out",
    since: login?.signedInAt?.toISOString() ?? null,
    problem: login?.problem ?? null,
    missingScopes: login?.missingScopes ?? [],
  };
}
