import { and, eq, isNull } from "drizzle-orm";
import { database, type Query } from "../platform/database.ts";
import type { Env } from "../platform/env.ts";
import { type AgentRow, agents, type ToolsByServer } from "./tables.ts";

export type BoundaryRow = Pick<
  AgentRow,
  "id" | "name" | "serverIds" | "disabledTools" | "allowedTools" | "pinnedTools" | "spawnTargetIds" | "systemTools"
>;

type ToolSets = Map<string, Set<string>>;

/** What an agent may reach, ready for look-up. The sets of tools are by the server's name. */
export type Boundary = Pick<AgentRow, "id" | "name" | "spawnTargetIds" | "systemTools"> & {
  serverIds: Set<string>;
  disabledTools: ToolSets;
  allowedTools: ToolSets;
  pinnedTools: ToolSets;
};

export function selectBoundaries(env: Env, organizationId: string): Query<BoundaryRow> {
  const { id, name, serverIds, disabledTools, allowedTools, pinnedTools, spawnTargetIds, systemTools } = agents;
  return database(env)
    .select({ id, name, serverIds, disabledTools, allowedTools, pinnedTools, spawnTargetIds, systemTools })
    .from(agents)
    .where(and(eq(agents.organizationId, organizationId), isNull(agents.deletedAt)));
}

export function boundaryOf(row: BoundaryRow): Boundary {
  return {
    id: row.id,
    name: row.name,
    spawnTargetIds: row.spawnTargetIds,
    systemTools: row.systemTools,
    serverIds: new Set(row.serverIds),
    disabledTools: asSets(row.disabledTools),
    allowedTools: asSets(row.allowedTools),
    pinnedTools: asSets(row.pinnedTools),
  };
}

export function asSets(tools: ToolsByServer): ToolSets {
  return new Map(Object.entries(tools).map(([serverName, names]) => [serverName, new Set(names)]));
}
