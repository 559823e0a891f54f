import type { Member } from "../accounts/index.ts";
import type { Boundary } from "../agents/index.ts";
import type { Catalog, Entry } from "../catalog/index.ts";
import { effectiveApproval, isSharedWith } from "../servers/index.ts";
import type { ListKind } from "../upstream/index.ts";
import { type ApprovalFacts, type Decision, decide, type Facts } from "./decide.ts";
import { hasAbility, isSystemTool, type Narrowing, type Run } from "./run.ts";
import { type Snapshot, standingKey } from "./snapshot.ts";
import { BUILT_IN, definitionKeyOf, isReadOnly, mayAlwaysAllow, type ToolSource } from "./tool-source.ts";

/** Who a request acts as, and the state of their organization that it acts on. An agent narrows what the member may do. */
export type Access = { member: Member; snapshot: Snapshot; agent?: Boundary; run?: Run };

/** Without a kind, it is about the server as a whole. A resource may be in no list, and then has no entry. */
export function decideFor(access: Access, source: ToolSource, kind?: ListKind, entry?: Entry): Decision {
  const facts = factsOf(access, source, kind, entry);
  if (kind === "tools" && entry !== undefined && entry.role !== "logsIn") {
    facts.approval = approvalFactsOf(access, source, entry);
  }
  return decide(facts);
}

/** Whether it is offered: with or without an approval. */
export function mayUse(access: Access, source: ToolSource, kind?: ListKind, entry?: Entry): boolean {
  return decide(factsOf(access, source, kind, entry)).verdict !== "deny";
}

export function usableEntries(access: Access, source: ToolSource, catalog: Catalog, kind: ListKind): Entry[] {
  return catalog.entries[kind].filter((entry) => mayUse(access, source, kind, entry));
}

function factsOf(access: Access, source: ToolSource, kind?: ListKind, entry?: Entry): Facts {
  const { member, agent, run } = access;
  const tool = kind === "tools" ? entry : undefined;
  // The login tool only hands out a link, and without it a narrow agent could not say why its tools are missing.
  const isRuled = kind !== undefined && tool?.role !== "logsIn" && !(tool && isSystemTool(tool));
  const isSelected = ({ serverIds }: Narrowing): boolean => source === BUILT_IN || (serverIds?.has(source.id) ?? true);
  const isNamed = ({ allowedTools }: Narrowing): boolean => {
    const named = isRuled ? allowedTools.get(source.name) : undefined;
    // Prompts and resources are not among the tools named.
    return named === undefined || (tool !== undefined && named.has(tool.name));
  };
  const isEnabled = ({ disabledTools }: Narrowing): boolean =>
    !(tool && disabledTools.get(source.name)?.has(tool.name));
  return {
    shared: isSharedWith(member, source.row),
    serverEnabled: source.row.enabled,
    selectedByAgent: agent === undefined || isSelected(agent),
    withheld: entry !== undefined && entry.problem !== null,
    held: entry?.isHeld ?? false,
    toolEnabled: tool === undefined || !source.disabledTools.has(tool.name),
    namedByAgent: agent === undefined || isNamed(agent),
    enabledForAgent: agent === undefined || isEnabled(agent),
    withinRun:
      (tool?.needs === undefined || hasAbility(access, tool.needs)) &&
      (run?.narrowings.every((layer) => isSelected(layer) && isNamed(layer) && isEnabled(layer)) ?? true),
    fitsPlanMode: !run?.isPlanning || tool === undefined || isReadOnly(source, tool),
  };
}

function approvalFactsOf({ member, snapshot, run }: Access, source: ToolSource, tool: Entry): ApprovalFacts {
  const { row } = source;
  const allowedFor = snapshot.standingApprovals.get(standingKey(member.id, source.id, tool.name));
  const isAuto = row.autoTools.includes(tool.name);
  return {
    changesAgents: tool.role === "changesAgents",
    publishes: tool.role === "publishes",
    isWorkOfRun: tool.role === "works" && run !== undefined,
    alwaysAllowed:
      allowedFor !== undefined && mayAlwaysAllow(member, source) && allowedFor === definitionKeyOf(source, tool),
    toolRule: row.manualTools.includes(tool.name) ? "manual" : isAuto ? "auto" : undefined,
    serverRule: effectiveApproval(row),
    confirmedReadOnly: tool.role === "reads" || row.readOnlyTools.includes(tool.name),
  };
}
