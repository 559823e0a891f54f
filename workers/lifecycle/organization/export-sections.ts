import { eq } from "drizzle-orm";
import type { Member } from "../../accounts/index.ts";
import { ssoProviders } from "../../accounts/tables.ts";
import { listAgents, listTeams } from "../../agents/index.ts";
import { listSecrets, listServers } from "../../connect/index.ts";
import { workflows } from "../../executions/tables.ts";
import { listWebhooks } from "../../notifications/index.ts";
import { database } from "../../platform/database.ts";
import type { Env } from "../../platform/env.ts";
import { listPrices, providersOf } from "../../providers/index.ts";
import { listRepositories } from "../../repositories/index.ts";
import { withoutLookalikes } from "../../servers/index.ts";
import { Server } from "../../servers/schemas.ts";

/** A server's settings: its record, less what tests found and what differs from caller to caller. */
const ServerSettings = Server.omit({
  status: true,
  lastError: true,
  lastErrorCode: true,
  serverInfo: true,
  protocolVersion: true,
  toolCount: true,
  heldToolCount: true,
  lastTestedAt: true,
  effectiveApproval: true,
  canManage: true,
  canUse: true,
  login: true,
  loginWarning: true,
  redirectUrl: true,
  credentialOrigins: true,
  missing: true,
  warnings: true,
  starting: true,
  reinstall: true,
});

export async function exportServers(env: Env, owner: Member): Promise<{ servers: object[] }> {
  const { page } = await listServers(env, owner, {});
  return { servers: page.map((server) => ServerSettings.parse(withoutLookalikes(server))) };
}

export async function exportRepositories(env: Env, owner: Member): Promise<{ repositories: object[] }> {
  return { repositories: (await listRepositories(env, owner)).map(({ isOwn: _, ...repository }) => repository) };
}

export async function exportProviders(
  env: Env,
  { organizationId }: Member,
): Promise<{ providers: object[]; modelPrices: object[] }> {
  const [providers, prices] = await Promise.all([providersOf(env, organizationId), listPrices(env, organizationId)]);
  return {
    providers: providers.filter(({ hasRecord }) => hasRecord).map(({ hasRecord: _, ...provider }) => provider),
    modelPrices: prices.filter(({ origin }) => origin !== "shipped"),
  };
}

export async function exportAgents(env: Env, owner: Member): Promise<{ agents: object[] }> {
  return { agents: (await listAgents(env, owner)).page.map(({ canManage: _, ...agent }) => agent) };
}

export async function exportTeams(env: Env, owner: Member): Promise<{ teams: object[] }> {
  return { teams: (await listTeams(env, owner)).map(({ canManage: _, ...team }) => team) };
}

export async function exportSecrets(env: Env, owner: Member): Promise<{ secretNames: string[] }> {
  const secrets = await listSecrets(env, owner);
  return { secretNames: secrets.filter(({ origin }) => origin === "organization").map(({ name }) => name) };
}

export async function exportSso(env: Env, owner: Member): Promise<{ singleSignOn: object | null }> {
  const { issuer, clientId, required, autoJoin, domains } = ssoProviders;
  const settings = await database(env)
    .select({ issuer, clientId, required, autoJoin, domains })
    .from(ssoProviders)
    .where(eq(ssoProviders.organizationId, owner.organizationId))
    .get();
  return { singleSignOn: settings ?? null };
}

export async function exportWebhooks(env: Env, owner: Member): Promise<{ webhooks: object[] }> {
  return { webhooks: (await listWebhooks(env, owner)).map(({ lastAttempt: _, problem: __, ...settings }) => settings) };
}

export async function exportWorkflows(env: Env, owner: Member): Promise<{ workflows: object[] }> {
  const { id, name, ownerId, version, yaml, organizationId } = workflows;
  const query = database(env).select({ id, name, ownerId, version, yaml }).from(workflows);
  return { workflows: await query.where(eq(organizationId, owner.organizationId)).orderBy(name) };
}
