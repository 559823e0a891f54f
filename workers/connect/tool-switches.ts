import { and, eq, sql } from "drizzle-orm";
import type { Member } from "../accounts/index.ts";
import { audit, CHANGED_A_ROW } from "../activity/index.ts";
import { findOwn, readUnion, splitName } from "../catalog/index.ts";
import { database } from "../platform/database.ts";
import type { Env } from "../platform/env.ts";
import { invalidField } from "../platform/errors.ts";
import { limits } from "../platform/limits.ts";
import { commitChange } from "../platform/revisions.ts";
import { serverToManage } from "../servers/index.ts";
import type { Server } from "../servers/schemas.ts";
import { servers } from "../servers/tables.ts";
import type { ToolSwitches } from "./schemas.ts";
import { readServer } from "./server-views.ts";

/** A wire name that ends in a hash does not tell which name it was made from. */
const ALTERED = /_[0-9a-f]{8}$/;

/** Switches some tools and leaves the rest. One statement, so that two people's switches never undo each other. */
export async function switchTools(env: Env, member: Member, id: string, input: ToolSwitches): Promise<Server> {
  const server = await serverToManage(env, member, id);
  const names = await ownToolNames(env, server, input.names, "names");
  if (!input.enabled && new Set([...server.disabledTools, ...names]).size > limits.entriesPerList) {
    throw invalidField("names", `at most ${limits.entriesPerList} tools can be switched off.`);
  }
  const disabledTools = sql`(select json_group_array(value) from (
    select value from json_each(${servers.disabledTools})
    ${input.enabled ? sql`except` : sql`union`}
    select value from json_each(${JSON.stringify(names)})))`;
  const differs = sql`json_array_length(${disabledTools}) <> json_array_length(${servers.disabledTools})`;
  await commitChange(env, member.organizationId, [
    database(env)
      .update(servers)
      .set({ disabledTools, updatedAt: new Date() })
      .where(and(eq(servers.id, id), differs)),
    audit(env, member, { action: "server.updated", target: server, fields: ["disabledTools"], onlyIf: CHANGED_A_ROW }),
  ]);
  return readServer(env, member, id);
}

/** Rules follow the tool, not its spelling: a wire name or a full name is stored as the server's own. */
export async function ownToolNames(
  env: Env,
  server: { id: string; name: string },
  names: string[],
  field = "disabledTools",
): Promise<string[]> {
  if (names.length === 0) return [];
  const catalog = await readUnion(env, server);
  const ownName = (name: string): string => {
    const listed = findOwn(catalog, "tools", name);
    const parts = splitName(name);
    if (listed !== undefined || parts?.serverName !== server.name) return listed?.name ?? name;
    if (parts.isFull || !ALTERED.test(name)) return parts.rest;
    throw invalidField(field, `"${name}" stands for no tool that has been listed. Give the server's own name for it.`);
  };
  return [...new Set(names.map(ownName))];
}
