// Nothing enforces D1's limit locally, so the queries are counted here.
import { env } from "cloudflare:workers";
import { expect, test } from "vitest";
import type { Member } from "../../accounts/index.ts";
import { members, organizations, users } from "../../accounts/tables.ts";
import { database } from "../../platform/database.ts";
import { limits } from "../../platform/limits.ts";
import { commitChange } from "../../platform/revisions.ts";
import { importServers } from "./import-servers.ts";

const QUERIES_PER_REQUEST = 1000;

/** Not an admin, so that the organization's policies are read too. */
async function addMember(): Promise<Member> {
  const db = database(env);
  const id = crypto.randomUUID();
  const row = { id, name: "Ann", createdAt: new Date(), updatedAt: new Date() };
  const member = { id, organizationId: id, userId: id, role: "member", inOperatorOrganization: false } as const;
  await commitChange(env, id, [
    db.insert(organizations).values({ ...row, isOperator: false }),
    db.insert(users).values({ ...row, email: `${id}@example.com`, emailVerified: false }),
    db.insert(members).values({ ...row, ...member }),
  ]);
  return member;
}

/** Every server asks for a login, so that each record is tested, corrected and tested again. */
async function importCounting(count: number, dryRun: boolean) {
  let queries = 0;
  const prepare = (query: string) => {
    queries++;
    return env.DB.prepare(query);
  };
  const batch = (statements: D1PreparedStatement[]) => {
    queries -= statements.length - 1;
    return env.DB.batch(statements);
  };
  const challenge = 'Bearer resource_metadata="https://mcp.example.invalid/.well-known/oauth-protected-resource"';
  const fetch = async () => new Response(null, { status: 401, headers: { "www-authenticate": challenge } });
  const runtime = { env: { ...env, DB: { prepare, batch }, PUBLIC_NETWORK: { fetch } }, waitUntil: () => {} };

  const entry = { type: "http", url: "https://mcp.example.invalid/mcp", disabledTools: ["erase"] };
  const text = JSON.stringify({ mcpServers: Array.from({ length: count }, (_, n) => ({ name: `s${n}`, ...entry })) });
  const { servers } = await importServers(runtime, await addMember(), { text, dryRun });
  return { servers, queries };
}

test("the largest preview stays within the queries of one request", async () => {
  const { servers, queries } = await importCounting(limits.importEntries, true);
  expect(servers).toHaveLength(limits.importEntries);
  expect(queries).toBeLessThan(QUERIES_PER_REQUEST);
});

test("so does the largest import", async () => {
  const { servers, queries } = await importCounting(limits.serversPerImport, false);
  expect(servers.map(({ auth }) => auth.type)).toEqual(Array(limits.serversPerImport).fill("oauth2"));
  expect(queries).toBeLessThan(QUERIES_PER_REQUEST);
});
