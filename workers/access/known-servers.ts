import type { Member } from "../accounts/index.ts";
import type { Credentials } from "../credentials/index.ts";
import type { OrganizationSecretRow, SecretRow } from "../credentials/tables.ts";
import type { ServerRow } from "../servers/tables.ts";
import { type Connection, type Era, eraOf } from "../upstream/index.ts";

/** A server as one member meets it: with their login and its catalog, or with the shared credentials and theirs. */
export type KnownServer = Credentials & {
  id: string;
  name: string;
  row: ServerRow;
  disabledTools: Set<string>;
  catalogHash: string | null;
  /** As of its last listing. */
  era: Era;
  /** Filled in by the first call, which opens the secrets. */
  connection?: Connection;
};

/** By name, in order of name. `byMember` has those who have logged in, and `common` is for everybody else. */
export type ServerIndex = Map<string, { common: KnownServer; byMember: Map<string, KnownServer> }>;

type Viewer = { member: Member; snapshot: { servers: ServerIndex } };

type Rows = {
  servers: ServerRow[];
  secrets: SecretRow[];
  organizationSecrets: OrganizationSecretRow[];
  logins: (NonNullable<Credentials["login"]> & { serverId: string; memberId: string })[];
  catalogs: { serverId: string; loginId: string | null; hash: string; protocolVersion: string }[];
};

export function indexServers(rows: Rows): ServerIndex {
  const secrets = Map.groupBy(rows.secrets, ({ serverId }) => serverId);
  const organizationSecrets = new Map(rows.organizationSecrets.map((secret) => [secret.key, secret]));
  const logins = Map.groupBy(rows.logins, ({ serverId }) => serverId);
  const catalogs = new Map(rows.catalogs.map((catalog) => [catalog.loginId ?? catalog.serverId, catalog]));
  const listedBy = (id: string): Pick<KnownServer, "catalogHash" | "era"> => ({
    catalogHash: catalogs.get(id)?.hash ?? null,
    era: eraOf(catalogs.get(id)?.protocolVersion),
  });

  const index: ServerIndex = new Map();
  for (const row of rows.servers) {
    const { id, name } = row;
    const common = {
      id,
      name,
      row,
      disabledTools: new Set(row.disabledTools),
      secrets: secrets.get(id) ?? [],
      organizationSecrets,
      ...listedBy(id),
    };
    const own = logins
      .get(id)
      ?.map((login): [string, KnownServer] => [login.memberId, { ...common, login, ...listedBy(login.id) }]);
    index.set(name, { common, byMember: new Map(own) });
  }
  return index;
}

/** Whether the member may use it is for `decide` to say. */
export function serverNamed({ member, snapshot }: Viewer, name: string): KnownServer | undefined {
  const found = snapshot.servers.get(name);
  return found?.byMember.get(member.id) ?? found?.common;
}

export function allServers({ member, snapshot }: Viewer): KnownServer[] {
  return [...snapshot.servers.values()].map(({ common, byMember }) => byMember.get(member.id) ?? common);
}
