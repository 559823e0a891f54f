import type { UseQueryResult } from "@tanstack/react-query";
import type { ReactNode } from "react";
import { efforts } from "../../providers/model-fields.tsx";
import { CodeBlock } from "../../ui/code-block.tsx";
import { Fact, Facts } from "../../ui/facts.tsx";
import { NameChips } from "../../ui/name-chips.tsx";
import { QueryView } from "../../ui/query-view.tsx";
import { AgentLink } from "../agent-link.tsx";
import { agentTypes } from "../editor/identity-fields.tsx";
import { type Agent, useAgents, useTeams } from "../queries.ts";
import type { AgentAccess } from "./access-queries.ts";
import { AccessSummary } from "./access-summary.tsx";

function AgentLinks({ agents }: { agents: Agent[] }): ReactNode {
  return (
    <span className="flex flex-wrap gap-x-3">
      {agents.length === 0 && "Nobody"}
      {agents.map(({ name, displayName }) => (
        <AgentLink key={name} name={name}>
          {displayName}
        </AgentLink>
      ))}
    </span>
  );
}

function Settings({ agent }: { agent: Agent }): ReactNode {
  const agents = useAgents().data ?? [];
  const team = useTeams().data?.find(({ name }) => name === agent.teamName);
  const runtime = [
    `${agent.model}, from ${agent.provider}`,
    agent.reasoningEffort && `reasoning ${efforts[agent.reasoningEffort].toLowerCase()}`,
    agent.planMode && "plan mode",
  ];
  return (
    <Facts>
      <Fact label="Name" code>
        {agent.name}
      </Fact>
      <Fact label="Type">{agentTypes[agent.type].label}</Fact>
      <Fact label="Team">
        {agent.teamRole === "lead" ? "Lead" : "Member"} of {team?.displayName ?? agent.teamName}
      </Fact>
      <Fact label="May spawn">
        <AgentLinks agents={agents.filter(({ name }) => agent.spawnTargets.includes(name))} />
      </Fact>
      <Fact label="Spawned by">
        <AgentLinks agents={agents.filter(({ spawnTargets }) => spawnTargets.includes(agent.name))} />
      </Fact>
      <Fact label="Runtime">{runtime.filter(Boolean).join(" · ")}</Fact>
      <Fact label="Personality">{agent.personality}</Fact>
      <Fact label="Capabilities">
        {agent.capabilities.length > 0 && <NameChips label="Capabilities" names={agent.capabilities} />}
      </Fact>
      <Fact label="Owner">{agent.isBuiltIn ? "Built in. Admins can change it" : agent.ownerName}</Fact>
      <Fact label="Imported from" code>
        {[agent.sourceRepoPath, agent.sourceFile, agent.sourceSha && `SHA-256 ${agent.sourceSha.slice(0, 12)}…`]
          .filter(Boolean)
          .join("\n")}
      </Fact>
    </Facts>
  );
}

export function AgentOverview({ agent, access }: { agent: Agent; access: UseQueryResult<AgentAccess> }): ReactNode {
  return (
    <div className="grid grid-cols-1 items-start gap-6 lg:grid-cols-[minmax(0,3fr)_minmax(0,2fr)]">
      <section className="flex flex-col gap-2">
        <h2 className="font-semibold text-md">Settings</h2>
        <div className="flex flex-col gap-4">
          <Settings agent={agent} />
          <CodeBlock title="Instructions" text={agent.system} />
        </div>
      </section>
      <section aria-label="What it can change" className="flex flex-col gap-2">
        <h2 className="font-semibold text-md">What it can change</h2>
        <QueryView query={access}>{(loaded) => <AccessSummary access={loaded} systemTools={agent.tools} />}</QueryView>
      </section>
    </div>
  );
}
