import type { ReactNode } from "react";
import { RunDialog } from "../../executions/run/run-dialog.tsx";
import { AgentDialog } from "../editor/agent-dialog.tsx";
import type { Agent } from "../queries.ts";
import { useAgentsSearch } from "../search.ts";
import { LeadDialog } from "./lead-dialog.tsx";
import { ModelDialog } from "./model-dialog.tsx";
import { MoveDialog } from "./move-dialog.tsx";
import { RetireDialog } from "./retire-dialog.tsx";
import type { Roster } from "./roster.ts";
import { AddTeamDialog, EditTeamDialog } from "./team-dialogs.tsx";

/** The dialog that the address names, if what it is about still exists. */
export function RosterDialogs({ roster, selected }: { roster: Roster; selected: Agent[] }): ReactNode {
  const [search, go] = useAgentsSearch();
  const { dialog } = search;
  const team = roster.teams.find(({ name }) => name === search.team);
  const agent = roster.agents.find(({ name }) => name === search.agent);
  const agents = agent ? [agent] : selected;
  const onClose = (): void => go({ dialog: undefined, agent: undefined, team: undefined });
  const shared = { roster, onClose };

  if (dialog === "create") return <AgentDialog teamName={team?.name} onClose={onClose} />;
  if (dialog === "edit" && agent?.canManage) return <AgentDialog agent={agent} onClose={onClose} />;
  if (dialog === "run" && agent) return <RunDialog agentName={agent.name} onClose={onClose} />;
  if (dialog === "add-team") return <AddTeamDialog {...shared} />;
  if (dialog === "edit-team" && team) return <EditTeamDialog {...shared} team={team} />;
  if (dialog === "retire" && team) return <RetireDialog {...shared} team={team} />;
  if (dialog === "lead" && team) return <LeadDialog {...shared} team={team} proposed={agent} />;
  if (dialog === "move" && agents.length > 0) return <MoveDialog {...shared} agents={agents} />;
  if (dialog === "model" && agents.length > 0) return <ModelDialog agents={agents} onClose={onClose} />;
  return null;
}
