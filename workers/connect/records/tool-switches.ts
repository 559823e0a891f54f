import { and, eq, sql } from "drizzle-orm";
import type { Member } from "../../accounts/index.ts";
import { audit, CHANGED_A_ROW } from "../../activity/index.ts";
import { ownToolNames } from "../../catalog/index.ts";
import { database } from "../../platform/database.ts";
import type { Env } from "../../platform/env.ts";
import { invalidField } from "../../platform/errors.ts";
import { limits } from "../../platform/limits.ts";
import { commitChange } from "../../platform/revisions.ts";
import { serverToManage } from "../../servers/index.ts";
import type { Server } from "../../servers/schemas.ts";
import { servers } from "../../servers/tables.ts";
import type { ToolSwitches } from "../schemas.ts";
import { readServer } from "./views.ts";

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
