import { and, eq } from "drizzle-orm";
import type { Member } from "../accounts/index.ts";
import { database } from "../platform/database.ts";
import type { Env } from "../platform/env.ts";
import { ApiError, notFound, notOwner } from "../platform/errors.ts";
import { type SealContext, unseal } from "../platform/sealing.ts";
import { allowsPrivate, urlProblem } from "../platform/url-guard.ts";
import {
  type AgentFiles,
  type AgentFilesRequest,
  askRunner,
  type RepositoryAccess,
  type Scan,
  type ScanRequest,
  type Tenant,
} from "../runner/index.ts";
import { type RepositoryRow, repositories } from "./tables.ts";

export function isFolder(url: string): boolean {
  return url.startsWith("/") || url.startsWith("file:///");
}

/** Whether a folder may be read is for the runner to say, since it is on the runner's machine. */
export function addressProblem(env: Env, { inOperatorOrganization }: Tenant, url: string): string | undefined {
  if (/\p{Cc}/u.test(url)) return "must be one line.";
  if (isFolder(url)) return inOperatorOrganization ? undefined : "must be a git URL: folders are for the operator.";
  const parsed = URL.parse(url);
  if (!parsed?.protocol.startsWith("http")) {
    return "must be an HTTPS git URL, such as https://git.example.com/team/tools.git, or a folder's absolute path.";
  }
  if (parsed.username || parsed.password)
    return "must not hold a user name or token. Enter the token in its own field.";
  return urlProblem(env, inOperatorOrganization, url);
}

export function tokenContext({ id, organizationId }: Pick<RepositoryRow, "id" | "organizationId">): SealContext {
  return { purpose: "repository-token", organizationId, recordId: id, field: "token" };
}

/** What the runner needs in order to fetch. The guard runs again, since the settings may have been narrowed. */
export async function accessTo(env: Env, tenant: Tenant, id: string): Promise<RepositoryAccess> {
  return open(env, tenant, await find(env, tenant, id));
}

/** The same, for a member's workspace or execution. */
export async function ownAccessTo(env: Env, member: Member, id: string): Promise<RepositoryAccess> {
  return open(env, member, await findOwn(env, member, id, "have agents work in it"));
}

/** The entries at the branch's head or, with `entryPath`, that one entry. */
export async function scanOwnRepository(env: Env, member: Member, id: string, entryPath?: string): Promise<Scan> {
  const row = await findOwn(env, member, id, "create servers from it");
  return scan(env, member, { repository: await open(env, member, row), entryPath });
}

/** The agent files at the branch's head or, with `path`, that one file. */
export async function readOwnAgentFiles(
  env: Env,
  member: Member,
  id: string,
  path?: string,
): Promise<AgentFiles & { repository: Pick<RepositoryRow, "id" | "name" | "url"> }> {
  const row = await findOwn(env, member, id, "import agents from it");
  const json: AgentFilesRequest = { repository: await open(env, member, row), path };
  const found = await askRunner<AgentFiles>(env, member, "/agent-files", { json });
  return { ...found, repository: { id, name: row.name, url: row.url } };
}

export function scan(env: Env, tenant: Tenant, request: ScanRequest): Promise<Scan> {
  return askRunner(env, tenant, "/scans", { json: request });
}

async function find(env: Env, { organizationId }: Tenant, id: string): Promise<RepositoryRow> {
  const isMeant = and(eq(repositories.id, id), eq(repositories.organizationId, organizationId));
  const row = await database(env).select().from(repositories).where(isMeant).get();
  if (row === undefined) throw notFound("repository");
  return row;
}

async function findOwn(env: Env, member: Member, id: string, use: string): Promise<RepositoryRow> {
  const row = await find(env, member, id);
  if (row.ownerId === member.id) return row;
  throw notOwner(`Only the repository's owner may scan it, or ${use}.`);
}

async function open(env: Env, tenant: Tenant, row: RepositoryRow): Promise<RepositoryAccess> {
  const { id, branch, sealedToken } = row;
  const problem = addressProblem(env, tenant, row.url);
  if (problem !== undefined) throw new ApiError(400, "private_address", `The repository's URL ${problem}`);
  const token =
    sealedToken &&
    (await unseal(env, tokenContext(row), sealedToken).catch(() => {
      throw new ApiError(400, "unreadable_secret", "The repository's token cannot be opened. Enter it again.");
    }));
  if (isFolder(row.url)) return { id, url: row.url, branch, token: null, allowPrivate: false };
  // As it was judged: git reads some URLs differently from the standard parser.
  const url = new URL(row.url);
  return { id, url: url.href, branch, token, allowPrivate: allowsPrivate(env, tenant.inOperatorOrganization, url) };
}
