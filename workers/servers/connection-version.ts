import { and, eq, type SQL, sql } from "drizzle-orm";
import { database, type Statement, violates } from "../platform/database.ts";
import type { Env } from "../platform/env.ts";
import { type ServerRow, servers } from "./tables.ts";

type Read = Pick<ServerRow, "id" | "connectionVersion">;

/** Selects the server, if its connection is still the one that was read. */
export function isUnchanged(read: Read): SQL | undefined {
  return and(eq(servers.id, read.id), eq(servers.connectionVersion, read.connectionVersion));
}

/**
 * A statement that aborts its batch unless the server's connection is still the one that was read. An update that
 * matches no row would let the rest of the batch through, so this one writes a NULL where none may be.
 */
export function requireConnectionVersion(env: Env, read: Read, also?: SQL): Statement {
  return database(env)
    .update(servers)
    .set({ connectionVersion: sql`case when ${and(isUnchanged(read), also)} then ${servers.connectionVersion} end` })
    .where(eq(servers.id, read.id));
}

/** Whether a batch failed because its server was changed or deleted in the meantime. */
export function serverChanged(error: unknown): boolean {
  return violates(error, "NOT NULL", "servers.connection_version") || violates(error, "FOREIGN KEY");
}
