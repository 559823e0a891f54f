import { eq, sql } from "drizzle-orm";
import { standingApprovals } from "../access/tables.ts";
import { endSignIns } from "../accounts/index.ts";
import {
  accounts,
  apiKeys,
  deviceLogins,
  invitations,
  members,
  organizations,
  sessions,
  ssoIdentities,
  ssoProviders,
  ssoSignIns,
  users,
} from "../accounts/tables.ts";
import { scheduleSweep, sweepLog } from "../activity/index.ts";
import { activityLogs, auditEvents } from "../activity/tables.ts";
import { agents, importPreviews, teams } from "../agents/tables.ts";
import { approvals } from "../calls/tables.ts";
import { dropDefinitionsOf } from "../catalog/index.ts";
import { catalogs, definitions, toolBaselines, toolChanges, toolVersions } from "../catalog/tables.ts";
import { endGrants } from "../clients/index.ts";
import { accessTokens, grants, oauthConsents, refreshTokens } from "../clients/tables.ts";
import { tidyRunnerOf } from "../connect/index.ts";
import { emptyRetiredVaults, retireLogins } from "../credentials/index.ts";
import { loginAttempts, logins, organizationSecrets, registrations, serverSecrets } from "../credentials/tables.ts";
import { deleteExpiredExecutions, expireExecutions } from "../executions/index.ts";
import { chats, executions, workflows } from "../executions/tables.ts";
import { incidents } from "../health/tables.ts";
import { inboxEntries, notifications, webhookDeliveries, webhookSecrets, webhooks } from "../notifications/tables.ts";
import { database } from "../platform/database.ts";
import type { Runtime } from "../platform/env.ts";
import { logFault } from "../platform/errors.ts";
import { revisions } from "../platform/tables.ts";
import { modelPrices, providers } from "../providers/tables.ts";
import { abandonWorkspaces, expireBundles, sweepBundles, sweepWorkspaces } from "../repositories/index.ts";
import { bundles, repositories, workspaces } from "../repositories/tables.ts";
import { forgetMember } from "../servers/index.ts";
import { installLocks, servers, startups } from "../servers/tables.ts";
import type { Feature } from "./feature.ts";
import { listMembers } from "./members/members.ts";
import {
  exportAgents,
  exportProviders,
  exportRepositories,
  exportSecrets,
  exportServers,
  exportSso,
  exportTeams,
  exportWebhooks,
  exportWorkflows,
} from "./organization/export-sections.ts";
import { readOrganization } from "./organization/organization.ts";
import { exposedSecrets, passwordResets } from "./tables.ts";

/** A feature that stores anything joins removal, export and deletion here. features.test.ts fails until it does. */
export const features: Feature[] = [
  {
    tables: [revisions],
    export: null,
    // An isolate that finds no revision reloads its snapshot, which is then empty.
    deleteOrganization: (env, id) => [database(env).delete(revisions).where(eq(revisions.organizationId, id))],
  },
  {
    tables: [organizations, members, users, accounts, sessions, invitations],
    export: async (env, { organizationId }) => ({
      organization: await readOrganization(env, organizationId),
      members: await listMembers(env, organizationId),
    }),
    removeMember: (env, { userId, organizationId }) => endSignIns(env, userId, organizationId),
  },
  {
    tables: [apiKeys, deviceLogins],
    export: null,
    endAccess: (env, { id }) => [
      database(env).delete(apiKeys).where(eq(apiKeys.memberId, id)),
      database(env).delete(deviceLogins).where(eq(deviceLogins.memberId, id)),
    ],
  },
  {
    tables: [ssoProviders, ssoIdentities, ssoSignIns],
    secrets: {
      kind: "sso",
      table: ssoProviders,
      recordId: ssoProviders.organizationId,
      recordName: sql`${"Single sign-on"}`,
      field: sql`${"clientSecret"}`,
      sealed: ssoProviders.sealedClientSecret,
    },
    export: exportSso,
    // Otherwise two people could share the account unawares: one by the new password, and one through the provider.
    endAccess: (env, { id }) => [database(env).delete(ssoIdentities).where(eq(ssoIdentities.memberId, id))],
  },
  {
    tables: [repositories],
    records: { kind: "repository", table: repositories },
    secrets: {
      kind: "repository",
      table: repositories,
      recordId: repositories.id,
      recordName: sql`${repositories.name}`,
      field: sql`${"token"}`,
      sealed: repositories.sealedToken,
    },
    export: exportRepositories,
  },
  {
    tables: [workspaces],
    export: null,
    deleteOrganization: (env, id) => [abandonWorkspaces(env, eq(workspaces.organizationId, id))],
    afterwards: sweepWorkspaces,
  },
  {
    tables: [bundles],
    export: null,
    deleteOrganization: (env, organizationId) => [expireBundles(env, { organizationId })],
    afterwards: sweepBundles,
  },
  {
    tables: [organizationSecrets],
    secrets: {
      kind: "secret",
      table: organizationSecrets,
      recordId: organizationSecrets.key,
      recordName: sql`${organizationSecrets.key}`,
      field: sql`${"value"}`,
      sealed: organizationSecrets.sealed,
    },
    export: exportSecrets,
  },
  {
    tables: [servers, serverSecrets, registrations, catalogs, definitions, installLocks, startups],
    records: { kind: "server", table: servers },
    secrets: {
      kind: "server",
      table: serverSecrets,
      recordId: serverSecrets.serverId,
      recordName: sql`(select ${servers.name} from ${servers} where ${servers.id} = ${serverSecrets.serverId})`,
      field: serverSecrets.field,
      sealed: serverSecrets.sealed,
    },
    export: exportServers,
    removeMember: forgetMember,
    afterwards: tidyRunnerOf,
  },
  {
    tables: [providers, modelPrices],
    secrets: {
      kind: "provider",
      table: providers,
      recordId: providers.id,
      recordName: sql`${providers.name}`,
      field: sql`${"apiKey"}`,
      sealed: providers.sealedKey,
    },
    export: exportProviders,
  },
  { tables: [agents, importPreviews], records: { kind: "agent", table: agents }, export: exportAgents },
  { tables: [teams], records: { kind: "team", table: teams }, export: exportTeams },
  { tables: [workflows], records: { kind: "workflow", table: workflows }, export: exportWorkflows },
  {
    tables: [grants, oauthConsents, accessTokens, refreshTokens],
    export: null,
    endAccess: (env, { id }) => endGrants(env, id),
  },
  {
    tables: [logins, loginAttempts],
    export: null,
    endAccess: (env, { id }) => [dropDefinitionsOf(env, id), ...retireLogins(env, { memberId: id })],
    deleteOrganization: (env, organizationId) => retireLogins(env, { organizationId }),
    afterwards: (env) => emptyRetiredVaults(env),
  },
  { tables: [toolVersions, toolBaselines, toolChanges, incidents], export: null },
  { tables: [approvals, standingApprovals], export: null },
  {
    tables: [executions, chats],
    export: null,
    removeMember: (env, { id }) => [expireExecutions(env, eq(executions.memberId, id))],
    deleteOrganization: (env, id) => [expireExecutions(env, eq(executions.organizationId, id))],
    afterwards: deleteExpiredExecutions,
  },
  { tables: [auditEvents], export: null },
  {
    tables: [activityLogs],
    export: null,
    deleteOrganization: (env, organizationId) => [scheduleSweep(env, organizationId, new Date(0))],
    afterwards: sweepLog,
  },
  { tables: [notifications, inboxEntries], export: null },
  {
    tables: [webhooks, webhookSecrets, webhookDeliveries],
    secrets: {
      kind: "webhook",
      table: webhookSecrets,
      recordId: webhookSecrets.webhookId,
      recordName: sql`(select ${webhooks.name} from ${webhooks} where ${webhooks.id} = ${webhookSecrets.webhookId})`,
      field: webhookSecrets.field,
      sealed: webhookSecrets.sealed,
    },
    export: exportWebhooks,
  },
  { tables: [passwordResets, exposedSecrets], export: null },
];

/** Starts each feature's work outside D1. A provider that is slow to revoke a token does not hold up the reply. */
export function finishOutsideDatabase(runtime: Runtime, organizationId: string): void {
  for (const { afterwards } of features) {
    if (afterwards)
      runtime.waitUntil(afterwards(runtime.env, organizationId).catch((error) => logFault("cleaning up", error)));
  }
}
