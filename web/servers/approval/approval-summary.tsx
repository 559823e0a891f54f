import type { ReactNode } from "react";
import { count } from "../../lib/format.ts";
import type { Server, Tool } from "../queries.ts";
import { ServerLink } from "../server-link.tsx";
import { decisionFor, NOTHING_CONFIRMED } from "./rules.ts";

export function partitionByApproval(server: Server, tools: Tool[]): { asking: Tool[]; running: Tool[] } {
  const { ask = [], allow = [] } = Object.groupBy(tools, ({ name }) => decisionFor(server, name).verdict);
  return { asking: ask, running: allow };
}

export function approvalTally(server: Server, tools: Tool[]): string {
  const { asking, running } = partitionByApproval(server, tools);
  if (asking.length === 0) return "No tool needs approval.";
  if (running.length === 0) return "Every tool needs approval.";
  return `${asking.length} of ${count(tools.length, "tool")} ${asking.length === 1 ? "needs" : "need"} approval.`;
}

export function confirmsNothing({ effectiveApproval, readOnlyTools }: Server): boolean {
  return effectiveApproval === "writes" && readOnlyTools.length === 0;
}

/** A line above a server's tools. */
export function ApprovalSummary({ server, tools }: { server: Server; tools: Tool[] }): ReactNode {
  if (tools.length === 0) return null;
  return (
    <p className="text-muted">
      {approvalTally(server, tools)} {confirmsNothing(server) && NOTHING_CONFIRMED}{" "}
      {server.canManage && (
        <ServerLink id={server.id} tab="settings" hash="approval">
          Change the server's rule
        </ServerLink>
      )}
    </p>
  );
}
