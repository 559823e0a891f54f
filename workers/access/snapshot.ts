import { and, asc, eq, ne } from "drizzle-orm";
import { type Member, memberColumns, type Scope } from "../accounts/index.ts";
import { apiKeys, members, organizations, users } from "../accounts/tables.ts";
import { type Boundary, boundaryOf, seedOrganization, selectBoundaries } from "../agents/index.ts";
import { catalogs } from "../catalog/tables.ts";
import { describeClient } from "../clients/index.ts";
import { grants, oauthClients } from "../clients/tables.ts";
import { logins, organizationSecrets, serverSecrets } from "../credentials/tables.ts";
import { database } from "../platform/database.ts";
import type { Env } from "../platform/env.ts";
import { selectRevision } from "../platform/revisions.ts";
import { servers } from "../servers/tables.ts";
import { indexServers, type ServerIndex } from "./known-servers.ts";
import { standingApprovals } from "./tables.ts";
import { BUILT_IN } from "./tool-source.ts";

type KnownKey = {
  id: string;
  member: Member;
  agent: Boundary | undefined;
  scopes: Scope[];
  expiresAt: Date | null;
  lastUsedAt: Date | null;
};

type KnownGrant = { id: string; member: Member; endpoint: string; lastUsedAt: Date | null };

type WayIn = { via: "key" | "client"; name: string; isAgentsKey: boolean; expiresAt?: Date | null };

/** All that an organization's calls need, as of one revision. Plain data, since it outlives the request that read it. */
export type Snapshot = {
  organizationId: string;
  revision: number;
  /** By id. */
  members: Map<string, Member>;
  /** By hash. */
  keys: Map<string, KnownKey>;
  /** By id. */
  grants: Map<string, KnownGrant>;
  servers: ServerIndex;
  /** By name. */
  agents: Map<string, Boundary>;
  /** The definition that a member always allows, by `standingKey`. */
  standingApprovals: Map<string, string>;
  /** When the newest of those was given, in milliseconds. */
  lastStandingAt: number;
  /** For the call log, by id: members, and keys and grants. */
  memberNames: Map<string, string>;
  waysIn: Map<string, WayIn>;
  approximateBytes: number;
};

export function standingKey(memberId: string, sourceId: string, toolName: string): string {
  return `${memberId} ${sourceId} ${toolName}`;
}

/** One batch, so that the parts agree with each other and with the revision. */
export async function readSnapshot(env: Env, organizationId: string): Promise<Snapshot> {
  const db = database(env);
  const rows = await db.batch([
    selectRevision(env, organizationId),
    db
      .select({ ...memberColumns, name: users.name })
      .from(members)
      .innerJoin(users, eq(users.id, members.userId))
      .innerJoin(organizations, eq(organizations.id, members.organizationId))
      .where(eq(members.organizationId, organizationId)),
    db.select().from(apiKeys).where(eq(apiKeys.organizationId, organizationId)),
    db
      .select({
        id: grants.id,
        memberId: grants.memberId,
        endpoint: grants.endpoint,
        lastUsedAt: grants.lastUsedAt,
        clientId: grants.clientId,
        name: oauthClients.name,
      })
      .from(grants)
      .innerJoin(oauthClients, eq(oauthClients.clientId, grants.clientId))
      .where(eq(grants.organizationId, organizationId)),
    db.select().from(servers).where(eq(servers.organizationId, organizationId)).orderBy(asc(servers.name)),
    db.select().from(serverSecrets).where(eq(serverSecrets.organizationId, organizationId)),
    db.select().from(organizationSecrets).where(eq(organizationSecrets.organizationId, organizationId)),
    db
      .select({
        id: logins.id,
        serverId: logins.serverId,
        memberId: logins.memberId,
        state: logins.state,
        sealedKey: logins.sealedKey,
      })
      .from(logins)
      .where(and(eq(logins.organizationId, organizationId), ne(logins.state, "signed_out"))),
    db
      .select({
        serverId: catalogs.serverId,
        loginId: catalogs.loginId,
        hash: catalogs.hash,
        protocolVersion: catalogs.protocolVersion,
      })
      .from(catalogs)
      .where(eq(catalogs.organizationId, organizationId)),
    selectBoundaries(env, organizationId),
    db.select().from(standingApprovals).where(eq(standingApprovals.organizationId, organizationId)),
  ]);
  const [[head], memberRows, keyRows, grantRows, serverRows, secretRows, sharedRows, loginRows, ...rest] = rows;
  const [catalogRows, agentRows, standingRows] = rest;
  if (agentRows.length === 0 && (await seedOrganization(env, organizationId))) return readSnapshot(env, organizationId);
  const agentsById = new Map(agentRows.map((row) => [row.id, boundaryOf(row)]));
  const membersById = new Map(memberRows.map(({ name: _, ...member }) => [member.id, member]));
  const keys = keyRows.flatMap(
    ({ hash, memberId, agentId, id, scopes, expiresAt, lastUsedAt }): [string, KnownKey][] => {
      const member = membersById.get(memberId);
      const agent = agentId === null ? undefined : agentsById.get(agentId);
      const isOrphan = member === undefined || (agentId !== null && agent === undefined);
      return isOrphan ? [] : [[hash, { id, member, agent, scopes, expiresAt, lastUsedAt }]];
    },
  );
  const knownGrants = grantRows.flatMap(({ memberId, id, endpoint, lastUsedAt }): [string, KnownGrant][] => {
    const member = membersById.get(memberId);
    return member === undefined ? [] : [[id, { id, member, endpoint, lastUsedAt }]];
  });

  return {
    organizationId,
    revision: head?.revision ?? 0,
    members: membersById,
    keys: new Map(keys),
    grants: new Map(knownGrants),
    servers: indexServers({
      servers: serverRows,
      secrets: secretRows,
      organizationSecrets: sharedRows,
      logins: loginRows,
      catalogs: catalogRows,
    }),
    agents: new Map(agentsById.values().map((agent) => [agent.name, agent])),
    standingApprovals: new Map(
      standingRows.map((row) => [
        standingKey(row.memberId, row.serverId ?? BUILT_IN.id, row.toolName),
        row.definitionKey,
      ]),
    ),
    lastStandingAt: standingRows.reduce((last, { createdAt }) => Math.max(last, createdAt.getTime()), 0),
    memberNames: new Map(memberRows.map(({ id, name }) => [id, name])),
    waysIn: new Map([
      ...keyRows.map(({ id, name, agentId, expiresAt }): [string, WayIn] => [
        id,
        { via: "key", name, isAgentsKey: agentId !== null, expiresAt },
      ]),
      ...grantRows.map((grant): [string, WayIn] => [
        grant.id,
        { via: "client", name: describeClient(grant).name, isAgentsKey: false },
      ]),
    ]),
    approximateBytes: JSON.stringify(rows).length,
  };
}
