import { Link, useNavigate } from "@tanstack/react-router";
import type { ReactNode } from "react";
import { useOrganizationParams } from "../../accounts/queries.ts";
import { unwrap } from "../../api/client.ts";
import { useClients } from "../../clients/queries.ts";
import { useKeys } from "../../keys/queries.ts";
import { ConfirmDialog } from "../../ui/confirm-dialog.tsx";
import { Dependents, DependentsAmong } from "../../ui/dependents.tsx";
import { Fact } from "../../ui/facts.tsx";
import { toast } from "../../ui/toast.tsx";
import { useWorkflows } from "../../workflows/queries.ts";
import { type Agent, agentApi, refreshAgents, useAgents } from "../queries.ts";
import { isLead } from "../teams/roster.ts";

/** What stops working when these agents are deleted. */
export function AgentDependents({ agents }: { agents: Agent[] }): ReactNode {
  const isGoing = (name: string | null): boolean => agents.some((agent) => agent.name === name);
  return (
    <>
      <DependentsAmong
        label="Run by workflows"
        among={useWorkflows()}
        where={({ agentNames }) => agentNames.some(isGoing)}
      />
      <DependentsAmong
        label="Spawned by"
        among={useAgents()}
        where={({ name, spawnTargets }) => !isGoing(name) && spawnTargets.some(isGoing)}
      />
      <Dependents label="Used by" names={[...new Set(agents.flatMap(({ usedBy }) => usedBy))]} />
      <DependentsAmong label="Keys of yours" among={useKeys()} where={({ agent }) => isGoing(agent)} />
      <DependentsAmong
        label="Clients of yours"
        among={useClients()}
        where={({ endpoint }) => agents.some(({ name }) => endpoint === `/mcp/agents/${name}`)}
      />
    </>
  );
}

export function DeleteDialog({ agent, open, onClose }: { agent: Agent; open: boolean; onClose(): void }): ReactNode {
  const navigate = useNavigate();
  const params = useOrganizationParams();

  async function remove(): Promise<void> {
    await unwrap(agentApi.$delete({ param: { name: agent.name } }));
    toast(`Deleted ${agent.displayName}`);
    await Promise.all([navigate({ to: "/o/$organizationId/agents", params, replace: true }), refreshAgents()]);
  }

  const changeLead = (
    <Link
      to="/o/$organizationId/agents"
      params={params}
      search={{ dialog: "lead", team: agent.teamName }}
      className="link"
    >
      Give the team another lead
    </Link>
  );
  return (
    <ConfirmDialog
      open={open}
      onClose={onClose}
      title={isLead(agent) ? `${agent.displayName} leads a team` : `Delete ${agent.displayName}?`}
      action="Delete agent"
      facts={
        <>
          <Fact label="Owner">{agent.ownerName}</Fact>
          <AgentDependents agents={[agent]} />
        </>
      }
      obstacle={isLead(agent) && <>A lead cannot be deleted. {changeLead} first.</>}
      onConfirm={remove}
    >
      Deleting it closes its endpoint, and revokes every member's keys and connected clients for it. Its settings do not
      come back if you use the name again.
    </ConfirmDialog>
  );
}
